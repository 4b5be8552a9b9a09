package expr

import (
	"bytes"
	"iter"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lakesql/lakesql/internal/table"
)

// vector is an expression's value for each row. A constant keeps one cell that
// stands for all of them.
type vector struct {
	array    arrow.Array
	constant bool
}

func constant(valueType table.Type, value table.Value) vector {
	return vector{array: table.NewArray(valueType, value), constant: true}
}

// expand returns a cell for each row.
func (v vector) expand(valueType table.Type, rows int) arrow.Array {
	if v.constant {
		return table.Repeat(valueType, table.ValueAt(v.array, 0), rows)
	}
	return v.array
}

// spread turns a row into a cell's index without a branch: row & spread.
func (v vector) spread() int {
	if v.constant {
		return 0
	}
	return -1
}

// valid marks the rows that are not NULL.
func (v vector) valid(rows int) mask {
	switch nulls := v.array.NullN(); {
	case v.array.DataType().ID() == arrow.NULL || nulls == v.array.Len():
		return newMask(rows)
	case nulls == 0:
		return fullMask(rows)
	default:
		return v.bitmap(0, rows)
	}
}

// where marks the rows of a Boolean vector that hold the value.
func (v vector) where(value bool, rows int) mask {
	valid := v.valid(rows)
	switch {
	case valid.empty():
		return valid
	case v.constant && table.ValueAt(v.array, 0).Bool() == value:
		return valid
	case v.constant:
		return newMask(rows)
	case value:
		return valid.and(v.bitmap(1, rows))
	default:
		return valid.without(v.bitmap(1, rows))
	}
}

func (v vector) bitmap(buffer, rows int) mask {
	data, copied := v.array.Data(), newMask(rows)
	bitutil.CopyBitmap(data.Buffers()[buffer].Bytes(), data.Offset(), rows, copied, 0)
	return copied
}

// mask is a set of rows, laid out as an Arrow bitmap. Spare bits are zero.
type mask []byte

func newMask(rows int) mask { return make(mask, (rows+7)/8) }

func fullMask(rows int) mask {
	m := bytes.Repeat([]byte{0xff}, (rows+7)/8)
	if rows%8 != 0 {
		m[len(m)-1] = 1<<(rows%8) - 1
	}
	return m
}

func (m mask) remove(row int) { m[row>>3] &^= 1 << (row & 7) }

// put adds the row if present is set.
func (m mask) put(row int, present bool) { m[row>>3] |= bit(present) << (row & 7) }

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

func (m mask) empty() bool {
	for _, b := range m {
		if b != 0 {
			return false
		}
	}
	return true
}

func (m mask) combine(other mask, op func(a, b byte) byte) mask {
	result := make(mask, len(m))
	for i := range result {
		result[i] = op(m[i], other[i])
	}
	return result
}

func (m mask) and(other mask) mask { return m.combine(other, func(a, b byte) byte { return a & b }) }
func (m mask) or(other mask) mask  { return m.combine(other, func(a, b byte) byte { return a | b }) }

func (m mask) without(other mask) mask {
	return m.combine(other, func(a, b byte) byte { return a &^ b })
}

// rows yields the set's rows in order. The current one may be removed.
func (m mask) rows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, b := range m {
			for ; b != 0; b &= b - 1 {
				if !yield(i<<3 | bits.TrailingZeros8(b)) {
					return
				}
			}
		}
	}
}

// newData wraps buffers that nothing will change again.
func newData(dataType arrow.DataType, rows int, valid mask, children []arrow.ArrayData, contents ...[]byte) *array.Data {
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid)}
	for _, content := range contents {
		buffers = append(buffers, memory.NewBufferBytes(content))
	}
	return array.NewData(dataType, rows, buffers, children, rows-bitutil.CountSetBits(valid, 0, rows), 0)
}

func booleanArray(truth, valid mask, rows int) *array.Boolean {
	return array.NewBooleanData(newData(arrow.FixedWidthTypes.Boolean, rows, valid, nil, truth))
}
