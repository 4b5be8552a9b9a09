package translate

import (
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Spec returns a partition spec over these columns. The table's schemas, oldest
// first, give the types of source columns that are not among them.
func Spec(spec iceberg.PartitionSpec, columns table.Schema, schemas []*iceberg.Schema) (*table.PartitionSpec, error) {
	result := &table.PartitionSpec{ID: int32(spec.ID()), Fields: make([]table.PartitionField, spec.NumFields())}
	for i := range result.Fields {
		var err error
		if result.Fields[i], err = partitionField(spec.Field(i), columns, schemas); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func partitionField(from iceberg.PartitionField, columns table.Schema, schemas []*iceberg.Schema) (field table.PartitionField, err error) {
	source, path, found := FindID(columns, from.SourceID())
	if !found {
		if source, err = formerField(schemas, from.SourceID()); err != nil {
			return field, err
		}
	}
	field = table.PartitionField{Source: path, Transform: from.Transform.String(), Title: from.Name}
	field.Field = table.Field{Name: from.Name, Type: source.Type, Form: source.Form, Nullable: true, ID: int32(from.FieldID)}
	arguments := path.String()
	switch transform := from.Transform.(type) {
	case iceberg.IdentityTransform:
		if found {
			field.Title = arguments
		}
		if source.Form.Kind != table.UsualForm {
			field.Apply = func(value table.Value) (table.Value, error) { return canonical(source, value) }
		}
		return field, nil
	case iceberg.VoidTransform:
		field.Apply = func(table.Value) (table.Value, error) { return table.Null, nil }
		return field, nil
	case iceberg.TruncateTransform:
		field.Title = fmt.Sprintf("truncate(%d, %s)", transform.Width, arguments)
	case iceberg.BucketTransform:
		field.Title, field.Type, field.Form = fmt.Sprintf("bucket(%d, %s)", transform.NumBuckets, arguments), table.Of(table.Integer), table.Form{}
	case iceberg.DayTransform:
		field.Title, field.Type, field.Form = "days("+arguments+")", table.Of(table.Date), table.Form{}
	case iceberg.YearTransform, iceberg.MonthTransform, iceberg.HourTransform:
		field.Title, field.Type, field.Form = field.Transform+"s("+arguments+")", table.Of(table.Integer), table.Form{}
	default:
		field.Title, field.Type, field.Form = field.Transform+"("+arguments+")", table.Of(table.String), table.Form{}
	}
	field.Apply = applier(from.Transform, source, field.Field)
	return field, nil
}

func applier(transform iceberg.Transform, source, result table.Field) func(table.Value) (table.Value, error) {
	return func(value table.Value) (table.Value, error) {
		literal, err := Literal(source, value)
		if literal == nil {
			return table.Null, err
		}
		applied := transform.Apply(iceberg.Optional[iceberg.Literal]{Val: literal, Valid: true})
		if !applied.Valid {
			return table.Null, fault.New("ICEBERG_UNSUPPORTED_TRANSFORM", "the table is partitioned by %s of %s, which lakesql cannot compute", transform, table.QuoteName(source.Name)).
				WithKind(fault.Refused).WithNext("write to it with the engine that made it")
		}
		return valueOfDatum(result, applied.Val.Any())
	}
}

// formerField returns a field as the last of a table's schemas that has it does.
// Of a field that none has, only NULL is known.
func formerField(schemas []*iceberg.Schema, id int) (table.Field, error) {
	for _, schema := range slices.Backward(schemas) {
		if field, ok := schema.FindFieldByID(id); ok {
			return fieldOf(field, nil)
		}
	}
	return table.Field{Name: fmt.Sprintf("field %d", id), Nullable: true, ID: int32(id)}, nil
}

// Partition reads the partition values of a file that follows a spec.
func Partition(spec *table.PartitionSpec, file iceberg.DataFile) ([]table.Value, error) {
	if len(spec.Fields) == 0 {
		return nil, nil
	}
	data, values := file.Partition(), make([]table.Value, len(spec.Fields))
	for i, field := range spec.Fields {
		datum, present := data[int(field.ID)]
		value, err := valueOfDatum(field.Field, datum)
		switch {
		case !present && field.Source != nil && field.Transform != "void":
			err = fmt.Errorf("its manifest has no value for %s", field.Name)
		case err != nil && (field.Source == nil || !knownTransform(field.Transform)):
			// The value only tells partitions apart.
			value, err = table.StringValue(fmt.Sprint(datum)), nil
		}
		if err != nil {
			return nil, fault.New(InvalidMetadata, "the partition of %s cannot be read", file.FilePath()).WithCause(err).
				WithNext("rewrite the table's manifests with the engine that wrote them")
		}
		values[i] = value
	}
	return values, nil
}

func knownTransform(name string) bool {
	transform, err := iceberg.ParseTransform(name)
	_, unknown := transform.(iceberg.UnknownTransform)
	return err == nil && !unknown
}

// PartitionData is the reverse of Partition, as iceberg.NewDataFileBuilder takes it.
func PartitionData(spec *table.PartitionSpec, values []table.Value) (map[int]any, error) {
	data := make(map[int]any, len(values))
	for i, field := range spec.Fields {
		literal, err := Literal(field.Field, values[i])
		if err != nil {
			return nil, err
		}
		if data[int(field.ID)] = nil; literal != nil {
			data[int(field.ID)] = literal.Any()
		}
	}
	return data, nil
}
