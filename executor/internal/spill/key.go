package spill

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
)

// Key is one column to sort by.
type Key struct {
	Column     int
	Descending bool
	// NullsLast puts NULL after every value, whatever the direction.
	NullsLast bool
}

// KeyEncoder appends a row's key. Keys compare as bytes in the order of their
// rows, and none is a prefix of another, so that keys can be joined.
type KeyEncoder func(key []byte, row int) []byte

// The first byte of a cell, or the byte that ends an array.
const (
	lowMark byte = iota
	valueMark
	highMark
)

// Ascending encodes the cells of a column in the order of table.Compare.
func Ascending(column arrow.Array) KeyEncoder { return encodeCells(column, Key{}) }

// IsNull reports whether a key from Ascending is that of NULL.
func IsNull(key []byte) bool { return key[0] == lowMark }

func encodeRows(rows arrow.RecordBatch, keys []Key) KeyEncoder {
	encoders := make([]KeyEncoder, len(keys))
	for i, key := range keys {
		encoders[i] = encodeCells(rows.Column(key.Column), key)
	}
	return Join(encoders)
}

// Join encodes by the first encoder, then by the second, and so on.
func Join(encoders []KeyEncoder) KeyEncoder {
	if len(encoders) == 1 {
		return encoders[0]
	}
	return func(key []byte, row int) []byte {
		for _, encode := range encoders {
			key = encode(key, row)
		}
		return key
	}
}

func encodeCells(column arrow.Array, order Key) KeyEncoder {
	nullMark := lowMark
	if order.NullsLast {
		nullMark = highMark
	}
	if column.DataType().ID() == arrow.NULL {
		return func(key []byte, _ int) []byte { return append(key, nullMark) }
	}
	encode, hasNulls := encodeValues(column), column.NullN() > 0
	return func(key []byte, row int) []byte {
		if hasNulls && column.IsNull(row) {
			return append(key, nullMark)
		}
		start := len(key) + 1
		key = encode(append(key, valueMark), row)
		if order.Descending {
			for i := start; i < len(key); i++ {
				key[i] = ^key[i]
			}
		}
		return key
	}
}

func encodeValues(column arrow.Array) KeyEncoder {
	switch column := column.(type) {
	case *array.Boolean:
		return func(key []byte, row int) []byte {
			if column.Value(row) {
				return append(key, 1)
			}
			return append(key, 0)
		}
	case *array.Int8:
		return encodeNarrow(column.Int8Values())
	case *array.Int16:
		return encodeNarrow(column.Int16Values())
	case *array.Int32, *array.Date32:
		return encodeNarrow(batch.Values[int32](column))
	case *array.Float32:
		return func(key []byte, row int) []byte { return appendFloat(key, float64(column.Value(row))) }
	case *array.Float64:
		return func(key []byte, row int) []byte { return appendFloat(key, column.Value(row)) }
	case *array.Decimal128:
		return func(key []byte, row int) []byte {
			number := column.Value(row)
			return binary.BigEndian.AppendUint64(appendLong(key, number.HighBits()), number.LowBits())
		}
	case *array.String:
		return func(key []byte, row int) []byte { return terminate(append(key, column.Value(row)...), len(key)) }
	case *array.Binary:
		return func(key []byte, row int) []byte { return terminate(append(key, column.Value(row)...), len(key)) }
	case *array.Struct:
		fields := make([]KeyEncoder, column.NumField())
		for i := range fields {
			fields[i] = Ascending(column.Field(i))
		}
		return Join(fields)
	case array.ListLike:
		element := Ascending(column.ListValues())
		return func(key []byte, row int) []byte {
			start, end := column.ValueOffsets(row)
			for i := start; i < end; i++ {
				key = element(append(key, valueMark), int(i))
			}
			return append(key, lowMark)
		}
	default: // bigint and the timestamps
		values := batch.Values[int64](column)
		return func(key []byte, row int) []byte { return appendLong(key, values[row]) }
	}
}

func encodeNarrow[T int8 | int16 | int32](values []T) KeyEncoder {
	return func(key []byte, row int) []byte {
		return binary.BigEndian.AppendUint32(key, uint32(int32(values[row]))^(1<<31))
	}
}

func appendLong(key []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(n)^(1<<63))
}

func appendFloat(key []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return appendLong(key, math.MaxInt64)
	case f < 0:
		return appendLong(key, -int64(math.Float64bits(-f)))
	default:
		return appendLong(key, int64(math.Float64bits(math.Abs(f))))
	}
}

// terminate ends the text in key[start:] with two zeros, and escapes its own.
func terminate(key []byte, start int) []byte {
	if bytes.IndexByte(key[start:], 0) >= 0 {
		key = append(key[:start], bytes.ReplaceAll(key[start:], []byte{0}, []byte{0, 0xFF})...)
	}
	return append(key, 0, 0)
}

// Word returns the eight bytes of a key from an offset on, padded with zeros,
// as a number that compares as they do.
func Word(key []byte, offset int) uint64 {
	if len(key) >= offset+8 {
		return binary.BigEndian.Uint64(key[offset:])
	}
	var word uint64
	for i := offset; i < len(key); i++ {
		word |= uint64(key[i]) << (56 - 8*(i-offset))
	}
	return word
}

// SharedPrefix counts the leading bytes that two keys have in common.
func SharedPrefix(a, b []byte) int {
	limit := min(len(a), len(b))
	for i := range limit {
		if a[i] != b[i] {
			return i
		}
	}
	return limit
}

// keyBlock is the keys of one batch.
type keyBlock struct {
	data   []byte
	starts []int
}

func newKeyBlock(rows arrow.RecordBatch, keys []Key) keyBlock {
	count, encode := int(rows.NumRows()), encodeRows(rows, keys)
	var expected int64
	for _, key := range keys {
		expected += batch.ArraySize(rows.Column(key.Column)) + int64(count)
	}
	block := keyBlock{data: make([]byte, 0, expected), starts: make([]int, count+1)}
	for row := range count {
		block.data = encode(block.data, row)
		block.starts[row+1] = len(block.data)
	}
	return block
}

func (b *keyBlock) key(row int32) []byte { return b.data[b.starts[row]:b.starts[row+1]] }

func (b *keyBlock) footprint() int64 { return int64(cap(b.data) + 8*len(b.starts)) }
