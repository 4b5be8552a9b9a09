package table

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// PartitionSpec is one of the ways in which a table has derived partition
// values from its rows. The files still store every column.
type PartitionSpec struct {
	ID     int32
	Fields []PartitionField
}

// IdentityTransform is the PartitionField.Transform that changes no value.
const IdentityTransform = "identity"

// PartitionField is one value of a partition.
type PartitionField struct {
	// Field has the name and type of the value.
	Field
	// Source is the column or struct field that it comes from, or nil if that was dropped.
	Source Path
	// Transform is spelled as in "identity", "day" or "bucket[16]".
	Transform string
	// Title is how PARTITIONED BY spells the field, as in "bucket(16, id)".
	Title string
	// Apply derives the value from that of Source. Nil leaves it as it is.
	Apply func(Value) (Value, error)
}

// PartitionFields describes the partition values that follow a spec, which is
// the snapshot's own partitioning if nil.
func (s *Snapshot) PartitionFields(spec *PartitionSpec) []PartitionField {
	if spec == nil {
		spec = s.Spec
	}
	if spec != nil {
		return spec.Fields
	}
	fields := make([]PartitionField, len(s.PartitionColumns))
	for i, column := range s.PartitionColumns {
		fields[i] = PartitionField{Field: column, Source: Path{column.Name}, Transform: IdentityTransform, Title: column.Name}
	}
	return fields
}

// IdentityColumns returns, for each value of a partition that follows a spec,
// the index in the schema of the column that equals it in every row, or -1.
func (s *Snapshot) IdentityColumns(spec *PartitionSpec) []int {
	fields := s.PartitionFields(spec)
	columns := make([]int, len(fields))
	for i, field := range fields {
		if columns[i] = -1; field.Transform == IdentityTransform && len(field.Source) == 1 {
			columns[i] = s.Schema.Index(field.Source[0])
		}
	}
	return columns
}

// Derive returns the field's value for each row of a batch with these columns.
func (f PartitionField) Derive(columns Schema, rows arrow.RecordBatch) (arrow.Array, error) {
	if f.Source == nil {
		return Repeat(f.Type, Null, int(rows.NumRows())), nil
	}
	index := columns.Index(f.Source[0])
	source, field := rows.Column(index), columns[index]
	if f.Apply == nil && len(f.Source) == 1 {
		return source, nil
	}
	var parents []arrow.Array
	for _, name := range f.Source[1:] {
		index = field.Type.Fields.Index(name)
		parents, source, field = append(parents, source), source.(*array.Struct).Field(index), field.Type.Fields[index]
	}
	builder := array.NewBuilder(Allocator, f.Type.Arrow())
	builder.Reserve(source.Len())
	for row := range source.Len() {
		value := ValueAt(source, row)
		for _, parent := range parents {
			if parent.IsNull(row) {
				value = Null
			}
		}
		if f.Apply != nil {
			var err error
			if value, err = f.Apply(value); err != nil {
				return nil, err
			}
		}
		AppendValue(builder, value)
	}
	return builder.NewArray(), nil
}
