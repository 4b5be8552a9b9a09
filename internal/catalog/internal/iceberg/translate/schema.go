// Package translate turns Iceberg's schemas, values and partition specs into
// those of the table model, and back. It does no IO.
package translate

import (
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// UnsupportedType is the class of the error for a type that one side lacks.
const UnsupportedType = "ICEBERG_UNSUPPORTED_DATA_TYPE"

// plainTypes pairs the types that have no parameters.
var plainTypes = []struct {
	iceberg iceberg.Type
	kind    table.Kind
	form    table.FormKind
}{
	{iceberg.BooleanType{}, table.Boolean, table.UsualForm},
	{iceberg.Int32Type{}, table.Integer, table.UsualForm},
	{iceberg.Int32Type{}, table.Short, table.UsualForm},
	{iceberg.Int32Type{}, table.Byte, table.UsualForm},
	{iceberg.Int64Type{}, table.Long, table.UsualForm},
	{iceberg.Float32Type{}, table.Float, table.UsualForm},
	{iceberg.Float64Type{}, table.Double, table.UsualForm},
	{iceberg.StringType{}, table.String, table.UsualForm},
	{iceberg.BinaryType{}, table.Binary, table.UsualForm},
	{iceberg.DateType{}, table.Date, table.UsualForm},
	{iceberg.TimestampTzType{}, table.Timestamp, table.UsualForm},
	{iceberg.TimestampType{}, table.TimestampNTZ, table.UsualForm},
	{iceberg.UnknownType{}, table.Void, table.UsualForm},
	{iceberg.VariantType{}, table.Variant, table.VariantForm},
	{iceberg.VariantType{}, table.Variant, table.UsualForm},
	{iceberg.UUIDType{}, table.String, table.UUIDForm},
	{iceberg.TimeType{}, table.String, table.TimeForm},
	{iceberg.TimestampNsType{}, table.String, table.NanosForm},
	{iceberg.TimestampTzNsType{}, table.String, table.NanosUTCForm},
}

// Schema returns a schema's columns. The mapping, which may be nil, names them
// in files that have no field ids.
func Schema(schema *iceberg.Schema, mapping iceberg.NameMapping) (table.Schema, error) {
	names := map[int][]string{}
	collectNames(names, mapping)
	return fieldsOf(schema.Fields(), names)
}

func collectNames(names map[int][]string, mapping []iceberg.MappedField) {
	for _, mapped := range mapping {
		if mapped.FieldID != nil {
			names[*mapped.FieldID] = mapped.Names
		}
		collectNames(names, mapped.Fields)
	}
}

func fieldsOf(fields []iceberg.NestedField, names map[int][]string) (table.Schema, error) {
	columns := make(table.Schema, len(fields))
	for i, field := range fields {
		var err error
		if columns[i], err = fieldOf(field, names); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func fieldOf(from iceberg.NestedField, names map[int][]string) (field table.Field, err error) {
	field = table.Field{Name: from.Name, Nullable: !from.Required, Comment: from.Doc, ID: int32(from.ID), MappedNames: names[from.ID]}
	if from.ID <= 0 {
		// Zero is how a field says that it has no id.
		return field, fault.New(InvalidMetadata, "%s has the field id %d, and lakesql needs ids from 1 up", table.QuoteName(from.Name), from.ID).
			WithKind(fault.Refused).WithNext("copy the table with the engine that made it")
	}
	switch stored := from.Type.(type) {
	case *iceberg.StructType:
		field.Type.Kind = table.Struct
		field.Type.Fields, err = fieldsOf(stored.Fields(), names)
	case *iceberg.ListType:
		field.Type.Kind = table.Array
		field.Type.Fields, err = fieldsOf(stored.Fields(), names)
	case *iceberg.MapType:
		field.Type.Kind = table.Map
		field.Type.Fields, err = fieldsOf(stored.Fields(), names)
	case iceberg.DecimalType:
		field.Type = table.DecimalOf(int32(stored.Precision()), int32(stored.Scale()))
	case iceberg.FixedType:
		field.Type, field.Form = table.Of(table.Binary), table.Form{Kind: table.FixedForm, Length: int32(stored.Len())}
	case iceberg.GeometryType, iceberg.GeographyType:
		field.Type, field.Form.Kind = table.Of(table.Binary), table.SpatialForm
	default:
		field.Type, field.Form.Kind, err = plainType(from)
	}
	if err != nil {
		return field, err
	}
	if field.Initial, err = Default(field, from.InitialDefault); err != nil {
		return field, fault.New(InvalidMetadata, "the initial default of %s cannot be read", table.QuoteName(from.Name)).WithCause(err).
			WithNext("repair the table's schema with the engine that wrote it")
	}
	return field, nil
}

func plainType(field iceberg.NestedField) (table.Type, table.FormKind, error) {
	for _, pair := range plainTypes {
		if pair.iceberg.Equals(field.Type) {
			return table.Of(pair.kind), pair.form, nil
		}
	}
	return table.Type{}, 0, fault.New(UnsupportedType, "%s has the type %s, which lakesql does not know", table.QuoteName(field.Name), field.Type).
		WithKind(fault.Refused).WithNext("use the engine that made the table")
}

// NewFields returns columns as Iceberg fields, numbered by nextID whatever ids
// they had: first a struct's own fields, then what is inside each. As in Spark,
// tinyint and smallint become int, and CHAR and VARCHAR become string.
func NewFields(columns table.Schema, nextID func() int) ([]iceberg.NestedField, error) {
	fields := make([]iceberg.NestedField, len(columns))
	for i, column := range columns {
		fields[i] = iceberg.NestedField{ID: nextID(), Name: column.Name, Required: !column.Nullable, Doc: column.Comment}
	}
	for i, column := range columns {
		var err error
		if fields[i].Type, err = newType(column, nextID); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func newType(field table.Field, nextID func() int) (iceberg.Type, error) {
	kind := field.Type.Kind
	if !kind.Nested() || kind == table.Variant {
		return LeafType(field)
	}
	parts, err := NewFields(field.Type.Fields, nextID)
	switch {
	case err != nil:
		return nil, err
	case kind == table.Array:
		return &iceberg.ListType{ElementID: parts[0].ID, Element: parts[0].Type, ElementRequired: parts[0].Required}, nil
	case kind == table.Map:
		return &iceberg.MapType{KeyID: parts[0].ID, KeyType: parts[0].Type, ValueID: parts[1].ID, ValueType: parts[1].Type, ValueRequired: parts[1].Required}, nil
	default:
		return &iceberg.StructType{FieldList: parts}, nil
	}
}

// LeafType returns the Iceberg type of a field that is no struct, array or map.
func LeafType(field table.Field) (iceberg.Type, error) {
	switch {
	case field.Type.Kind == table.Decimal:
		return iceberg.DecimalTypeOf(int(field.Type.Precision), int(field.Type.Scale)), nil
	case field.Form.Kind == table.FixedForm:
		return iceberg.FixedTypeOf(int(field.Form.Length)), nil
	}
	for _, pair := range plainTypes {
		if pair.kind == field.Type.Kind && pair.form == field.Form.Kind {
			return pair.iceberg, nil
		}
	}
	var name fmt.Stringer = field.Type
	if field.Form.Kind != table.UsualForm {
		name = field.Form
	}
	return nil, fault.New(UnsupportedType, "%s has the type %s, which cannot be written to an Iceberg table", table.QuoteName(field.Name), name).
		WithNext("cast it to another type")
}

// FindID returns the column or struct field with an id, and its path.
func FindID(columns table.Schema, id int) (table.Field, table.Path, bool) {
	for _, column := range columns {
		if int(column.ID) == id {
			return column, table.Path{column.Name}, true
		}
		if column.Type.Kind != table.Struct {
			continue
		}
		if field, path, ok := FindID(column.Type.Fields, id); ok {
			return field, slices.Insert(path, 0, column.Name), true
		}
	}
	return table.Field{}, nil, false
}
