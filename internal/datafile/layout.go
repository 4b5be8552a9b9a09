package datafile

import (
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Layout is how a table schema is stored in Parquet. It may be shared.
type Layout struct {
	schema   *parquet.Schema
	key      string
	bindings []*binding
	// described is the fields that a table.NewFile has statistics for.
	described []*binding
}

// NewLayout returns our own layout for these columns.
func NewLayout(columns table.Schema) (*Layout, error) { return newLayout(columns, nil) }

// Key is equal for layouts with identical Parquet schemas.
func (l *Layout) Key() string { return l.key }

// newLayout follows the physical types and nullability of like, if that is given.
func newLayout(columns table.Schema, like []*binding) (*Layout, error) {
	elements, err := appendGroup(nil, parquet.Element{Name: "schema"}, columns, nil, like)
	if err != nil {
		return nil, err
	}
	layout := new(Layout)
	if layout.schema, err = parquet.NewSchema(elements); err != nil {
		return nil, fault.New(classUnstorable, "the columns cannot be stored in Parquet").WithCause(err)
	}
	if layout.bindings, err = (binder{schema: layout.schema}).bindFields(columns, nil, layout.schema.Root); err != nil {
		return nil, err
	}
	layout.key, layout.described = layout.schema.Key(), describedFields(nil, layout.bindings)
	return layout, nil
}

func describedFields(described, bindings []*binding) []*binding {
	for _, bound := range bindings {
		if bound.field.Type.Kind == table.Struct {
			described = describedFields(described, bound.children)
		} else {
			described = append(described, bound)
		}
	}
	return described
}

func appendGroup(elements []parquet.Element, group parquet.Element, fields table.Schema, path table.Path, like []*binding) ([]parquet.Element, error) {
	at := len(elements)
	elements = append(elements, group)
	for i, field := range fields {
		if field.Type.Kind == table.Void {
			continue
		}
		var model *binding
		if like != nil {
			model = like[i]
		}
		var err error
		if elements, err = appendField(elements, field, append(slices.Clip(path), field.Name), model); err != nil {
			return nil, err
		}
		elements[at].Fields++
	}
	if elements[at].Fields > 0 {
		return elements, nil
	}
	what := "the table has no column"
	if len(path) > 0 {
		what = "the struct " + path.String() + " has no field"
	}
	return nil, fault.New(classUnstorable, "%s that a data file can store", what).
		WithNext("add one whose type is not void and that is not a partition column")
}

func appendField(elements []parquet.Element, field table.Field, path table.Path, model *binding) ([]parquet.Element, error) {
	element := parquet.Element{Name: field.NameInFiles(), ID: field.ID, Repetition: thrift.New(parquet.Required)}
	var like []*binding
	if model != nil {
		like = model.children
	}
	if field.Nullable || model != nil && model.node.Repetition.V == parquet.Optional {
		element.Repetition.V = parquet.Optional
	}
	repeated := parquet.Element{Repetition: thrift.New(parquet.Repeated)}
	switch field.Form.Kind {
	case table.UsualForm:
	case table.SpatialForm:
		return nil, unsupportedForm(path, field.Form)
	case table.VariantForm:
		element.Annotate(parquet.Annotation{Meaning: parquet.Variant})
	default:
		describeForm(&element, field.Form)
		return append(elements, element), nil
	}
	switch field.Type.Kind {
	case table.Struct, table.Variant:
		return appendGroup(elements, element, field.Type.Fields, path, like)
	case table.Array:
		repeated.Name = "list"
		element.Annotate(parquet.Annotation{Meaning: parquet.List})
	case table.Map:
		repeated.Name = "key_value"
		element.Annotate(parquet.Annotation{Meaning: parquet.Map})
	default:
		describeLeaf(&element, field.Type, model)
		return append(elements, element), nil
	}
	if slices.ContainsFunc(field.Type.Fields, func(part table.Field) bool { return part.Type.Contains(table.Void) }) {
		return nil, fault.New(classUnstorable, "%s has the type %s, and void cannot be stored in an array or map", path, field.Type).
			WithNext("cast its NULLs to another type")
	}
	element.Fields = 1
	return appendGroup(append(elements, element), repeated, field.Type.Fields, path, like)
}

// leafForms gives the physical type and annotation of each kind but Decimal.
var leafForms = map[table.Kind]struct {
	physical   parquet.Type
	annotation parquet.Annotation
}{
	table.Boolean:           {physical: parquet.Boolean},
	table.Byte:              {parquet.Int32, parquet.Annotation{Meaning: parquet.Integer, Bits: 8}},
	table.Short:             {parquet.Int32, parquet.Annotation{Meaning: parquet.Integer, Bits: 16}},
	table.Integer:           {physical: parquet.Int32},
	table.Long:              {physical: parquet.Int64},
	table.Float:             {physical: parquet.Float},
	table.Double:            {physical: parquet.Double},
	table.String:            {parquet.ByteArray, parquet.Annotation{Meaning: parquet.String}},
	table.Binary:            {physical: parquet.ByteArray},
	table.Date:              {parquet.Int32, parquet.Annotation{Meaning: parquet.Date}},
	table.Timestamp:         {parquet.Int64, parquet.Annotation{Meaning: parquet.Timestamp}},
	table.TimestampNTZ:      {parquet.Int64, parquet.Annotation{Meaning: parquet.Timestamp, Local: true}},
	table.YearMonthInterval: {physical: parquet.Int32},
	table.DayTimeInterval:   {physical: parquet.Int64},
}

func describeLeaf(element *parquet.Element, leafType table.Type, model *binding) {
	form := leafForms[leafType.Kind]
	if leafType.Kind == table.Decimal {
		form.annotation = parquet.Annotation{Meaning: parquet.Decimal, Precision: leafType.Precision, Scale: leafType.Scale}
		switch size := decimalSize(leafType.Precision); {
		case size <= 4:
			form.physical = parquet.Int32
		case size <= 8:
			form.physical = parquet.Int64
		default:
			form.physical, element.Length = parquet.FixedLenByteArray, int32(size)
		}
	}
	if model != nil {
		form.physical, element.Length = model.node.Type.V, 0
		if form.physical == parquet.FixedLenByteArray {
			element.Length = model.node.Length
		}
	}
	element.Type = thrift.New(form.physical)
	if form.physical != parquet.Int96 {
		element.Annotate(form.annotation)
	}
}

// decimalSize returns the fewest bytes that hold that many digits and a sign.
func decimalSize(precision int32) int {
	return int(math.Ceil((float64(precision)*math.Log2(10) + 1) / 8))
}
