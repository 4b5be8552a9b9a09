package digest

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/table"
)

// The byte that starts each value. The numbers are permanent.
const (
	nullTag byte = iota
	falseTag
	trueTag
	integerTag
	decimalTag
	floatTag
	stringTag
	binaryTag
	dateTag
	timestampTag
	timestampNTZTag
	monthsTag
	microsTag
	structTag
	arrayTag
	mapTag
	variantTag
	variantPrimitiveTag
)

var integerTags = map[table.Kind]byte{
	table.Byte: integerTag, table.Short: integerTag, table.Integer: integerTag, table.Long: integerTag,
	table.Date: dateTag, table.Timestamp: timestampTag, table.TimestampNTZ: timestampNTZTag,
	table.YearMonthInterval: monthsTag, table.DayTimeInterval: microsTag,
}

// speller appends the value in one row of an array.
type speller func(out []byte, row int) []byte

// builder makes spellers, and notes what they could not spell.
type builder struct{ badVariant bool }

func (b *builder) speller(columnType table.Type, column arrow.Array) speller {
	if columnType.Kind == table.Void {
		return func(out []byte, _ int) []byte { return append(out, nullTag) }
	}
	spell := b.valueSpeller(columnType, column)
	if column.NullN() == 0 {
		return spell
	}
	return func(out []byte, row int) []byte {
		if column.IsNull(row) {
			return append(out, nullTag)
		}
		return spell(out, row)
	}
}

func (b *builder) valueSpeller(columnType table.Type, column arrow.Array) speller {
	switch tag := integerTags[columnType.Kind]; column := column.(type) {
	case *array.Boolean:
		return func(out []byte, row int) []byte {
			if column.Value(row) {
				return append(out, trueTag)
			}
			return append(out, falseTag)
		}
	case *array.Int8:
		return integers(tag, column.Values())
	case *array.Int16:
		return integers(tag, column.Values())
	case *array.Int32:
		return integers(tag, column.Values())
	case *array.Int64:
		return integers(tag, column.Values())
	case *array.Date32:
		return integers(tag, column.Values())
	case *array.Timestamp:
		return integers(tag, column.Values())
	case *array.Float32:
		return floats(column.Values())
	case *array.Float64:
		return floats(column.Values())
	case *array.Decimal128:
		return func(out []byte, row int) []byte { return appendDecimal(out, column.Value(row), columnType.Scale) }
	case *array.String:
		return func(out []byte, row int) []byte { return appendBytes(out, stringTag, column.Value(row)) }
	case *array.Binary:
		return func(out []byte, row int) []byte { return appendBytes(out, binaryTag, column.Value(row)) }
	case *array.List:
		return b.arrays(columnType, column)
	case *array.Map:
		return b.maps(columnType, column)
	case *array.Struct:
		if columnType.Kind == table.Variant {
			return b.variants(column)
		}
		return b.structs(columnType, column)
	default:
		panic("no digest is defined for " + columnType.String())
	}
}

func integers[T ~int8 | ~int16 | ~int32 | ~int64](tag byte, values []T) speller {
	return func(out []byte, row int) []byte { return appendInteger(out, tag, int64(values[row])) }
}

func floats[T float32 | float64](values []T) speller {
	return func(out []byte, row int) []byte { return appendFloat(out, float64(values[row])) }
}

func (b *builder) structs(columnType table.Type, column *array.Struct) speller {
	fields := make([]speller, len(columnType.Fields))
	for i, field := range columnType.Fields {
		fields[i] = b.speller(field.Type, column.Field(i))
	}
	return func(out []byte, row int) []byte {
		out = appendCount(out, structTag, len(fields))
		for _, spell := range fields {
			out = spell(out, row)
		}
		return out
	}
}

func (b *builder) arrays(columnType table.Type, column *array.List) speller {
	element := b.speller(columnType.Fields[0].Type, column.ListValues())
	return func(out []byte, row int) []byte {
		start, end := column.ValueOffsets(row)
		out = appendCount(out, arrayTag, int(end-start))
		for i := start; i < end; i++ {
			out = element(out, int(i))
		}
		return out
	}
}

func (b *builder) maps(columnType table.Type, column *array.Map) speller {
	key, value := b.speller(columnType.Fields[0].Type, column.Keys()), b.speller(columnType.Fields[1].Type, column.Items())
	var entries [][]byte
	var scratch []byte
	return func(out []byte, row int) []byte {
		start, end := column.ValueOffsets(row)
		entries, scratch = entries[:0], scratch[:0]
		for i := int(start); i < int(end); i++ {
			before := len(scratch)
			scratch = value(key(scratch, i), i)
			entries = append(entries, scratch[before:])
		}
		return appendEntries(out, entries)
	}
}

func appendEntries(out []byte, entries [][]byte) []byte {
	slices.SortFunc(entries, bytes.Compare)
	out = appendCount(out, mapTag, len(entries))
	for _, entry := range entries {
		out = append(out, entry...)
	}
	return out
}

func appendCount(out []byte, tag byte, count int) []byte {
	return binary.LittleEndian.AppendUint32(append(out, tag), uint32(count))
}

func appendBytes[T string | []byte](out []byte, tag byte, value T) []byte {
	return append(appendCount(out, tag, len(value)), value...)
}

func appendInteger(out []byte, tag byte, value int64) []byte {
	return binary.LittleEndian.AppendUint64(append(out, tag), uint64(value))
}

func appendFloat(out []byte, value float64) []byte {
	const quietNaN = 0x7ff8000000000000
	if math.IsNaN(value) {
		return appendInteger(out, floatTag, quietNaN)
	}
	return appendInteger(out, floatTag, int64(math.Float64bits(value)))
}

// appendDecimal drops trailing zeros, so that widening a column leaves its digest alone.
func appendDecimal(out []byte, unscaled decimal128.Num, scale int32) []byte {
	ten := decimal128.FromI64(10)
	for ; scale > 0 && !fitsInt64(unscaled); scale-- {
		quotient, remainder := unscaled.Div(ten)
		if remainder.Sign() != 0 {
			break
		}
		unscaled = quotient
	}
	if fitsInt64(unscaled) {
		small := int64(unscaled.LowBits())
		for ; scale > 0 && small%10 == 0; scale-- {
			small /= 10
		}
		if scale == 0 {
			return appendInteger(out, integerTag, small)
		}
		unscaled = decimal128.FromI64(small)
	}
	out = binary.LittleEndian.AppendUint64(append(out, decimalTag, byte(scale)), unscaled.LowBits())
	return binary.LittleEndian.AppendUint64(out, uint64(unscaled.HighBits()))
}

func fitsInt64(number decimal128.Num) bool { return number.HighBits() == int64(number.LowBits())>>63 }
