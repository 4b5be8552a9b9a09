package table

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Allocator backs every array. Its memory is the garbage collector's, so
// arrays and batches are never changed, retained or released.
var Allocator memory.Allocator = memory.NewGoAllocator()

var flatArrowTypes = map[Kind]arrow.DataType{
	Void:              arrow.Null,
	Boolean:           arrow.FixedWidthTypes.Boolean,
	Byte:              arrow.PrimitiveTypes.Int8,
	Short:             arrow.PrimitiveTypes.Int16,
	Integer:           arrow.PrimitiveTypes.Int32,
	Long:              arrow.PrimitiveTypes.Int64,
	Float:             arrow.PrimitiveTypes.Float32,
	Double:            arrow.PrimitiveTypes.Float64,
	String:            arrow.BinaryTypes.String,
	Binary:            arrow.BinaryTypes.Binary,
	Date:              arrow.FixedWidthTypes.Date32,
	Timestamp:         &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	TimestampNTZ:      &arrow.TimestampType{Unit: arrow.Microsecond},
	YearMonthInterval: arrow.PrimitiveTypes.Int32,
	DayTimeInterval:   arrow.PrimitiveTypes.Int64,
}

// Arrow returns the one Arrow type that holds t in memory. It has logical
// names, and every field but a map's key is nullable.
func (t Type) Arrow() arrow.DataType {
	switch t.Kind {
	case Decimal:
		return &arrow.Decimal128Type{Precision: t.Precision, Scale: t.Scale}
	case Struct, Variant:
		return arrow.StructOf(t.Fields.arrowFields()...)
	case Array:
		return arrow.ListOf(t.Fields[0].Type.Arrow())
	case Map:
		return arrow.MapOf(t.Fields[0].Type.Arrow(), t.Fields[1].Type.Arrow())
	default:
		return flatArrowTypes[t.Kind]
	}
}

// Arrow returns the schema of batches that hold these columns.
func (s Schema) Arrow() *arrow.Schema { return arrow.NewSchema(s.arrowFields(), nil) }

func (s Schema) arrowFields() []arrow.Field {
	fields := make([]arrow.Field, len(s))
	for i, field := range s {
		fields[i] = arrow.Field{Name: field.Name, Type: field.Type.Arrow(), Nullable: true}
	}
	return fields
}

// ValueAt copies one cell out of an array whose type came from Type.Arrow.
func ValueAt(column arrow.Array, row int) Value {
	if column.IsNull(row) {
		return Null
	}
	switch column := column.(type) {
	case *array.Boolean:
		return BoolValue(column.Value(row))
	case *array.Int8:
		return IntValue(int64(column.Value(row)))
	case *array.Int16:
		return IntValue(int64(column.Value(row)))
	case *array.Int32:
		return IntValue(int64(column.Value(row)))
	case *array.Int64:
		return IntValue(column.Value(row))
	case *array.Date32:
		return IntValue(int64(column.Value(row)))
	case *array.Timestamp:
		return IntValue(int64(column.Value(row)))
	case *array.Float32:
		return FloatValue(float64(column.Value(row)))
	case *array.Float64:
		return FloatValue(column.Value(row))
	case *array.Decimal128:
		return DecimalValue(column.Value(row))
	case *array.String:
		return StringValue(strings.Clone(column.Value(row)))
	case *array.Binary:
		return StringValue(string(column.Value(row)))
	case *array.Struct:
		items := make([]Value, column.NumField())
		for i := range items {
			items[i] = ValueAt(column.Field(i), row)
		}
		return NestedValue(items...)
	case array.ListLike:
		start, end := column.ValueOffsets(row)
		items := make([]Value, end-start)
		for i := range items {
			items[i] = ValueAt(column.ListValues(), int(start)+i)
		}
		return NestedValue(items...)
	default:
		return Null // void
	}
}

// AppendValue adds a cell to a builder whose type came from Type.Arrow.
func AppendValue(builder array.Builder, value Value) {
	if value.IsNull() {
		builder.AppendNull()
		return
	}
	switch builder := builder.(type) {
	case *array.BooleanBuilder:
		builder.Append(value.Bool())
	case *array.Int8Builder:
		builder.Append(int8(value.Int()))
	case *array.Int16Builder:
		builder.Append(int16(value.Int()))
	case *array.Int32Builder:
		builder.Append(int32(value.Int()))
	case *array.Int64Builder:
		builder.Append(value.Int())
	case *array.Date32Builder:
		builder.Append(arrow.Date32(value.Int()))
	case *array.TimestampBuilder:
		builder.Append(arrow.Timestamp(value.Int()))
	case *array.Float32Builder:
		builder.Append(float32(value.Float()))
	case *array.Float64Builder:
		builder.Append(value.Float())
	case *array.Decimal128Builder:
		builder.Append(value.Decimal())
	case *array.StringBuilder:
		builder.Append(value.Str())
	case *array.BinaryBuilder:
		builder.AppendString(value.Str())
	case *array.StructBuilder:
		builder.Append(true)
		for i, item := range value.Items() {
			AppendValue(builder.FieldBuilder(i), item)
		}
	case *array.MapBuilder:
		builder.Append(true)
		for _, entry := range value.Items() {
			AppendValue(builder.KeyBuilder(), entry.Items()[0])
			AppendValue(builder.ItemBuilder(), entry.Items()[1])
		}
	case *array.ListBuilder:
		builder.Append(true)
		for _, item := range value.Items() {
			AppendValue(builder.ValueBuilder(), item)
		}
	}
}

// NewArray returns an array of these values.
func NewArray(valueType Type, values ...Value) arrow.Array {
	builder := array.NewBuilder(Allocator, valueType.Arrow())
	builder.Reserve(len(values))
	for _, value := range values {
		AppendValue(builder, value)
	}
	return builder.NewArray()
}

// Repeat returns an array that holds one value count times.
func Repeat(valueType Type, value Value, count int) arrow.Array {
	builder := array.NewBuilder(Allocator, valueType.Arrow())
	builder.Reserve(count)
	for range count {
		AppendValue(builder, value)
	}
	return builder.NewArray()
}
