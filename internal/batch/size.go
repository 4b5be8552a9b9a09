package batch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
)

// Size returns the bytes that a copy of the rows would take. A slice counts its
// own rows only, though it keeps all of its parent alive.
func Size(rows arrow.RecordBatch) int64 {
	var total int64
	for _, column := range rows.Columns() {
		total += ArraySize(column)
	}
	return total
}

// ArraySize is Size for one column.
func ArraySize(column arrow.Array) int64 { return rangeSize(column, 0, int32(column.Len())) }

func rangeSize(column arrow.Array, from, to int32) int64 {
	cells := int64(to - from)
	if cells == 0 || column.DataType().ID() == arrow.NULL {
		return 0
	}
	size := bitutil.BytesForBits(cells)
	if fixed, ok := column.DataType().(arrow.FixedWidthDataType); ok {
		return size + bitutil.BytesForBits(cells*int64(fixed.BitWidth()))
	}
	if structs, ok := column.(*array.Struct); ok {
		for f := range structs.NumField() {
			size += rangeSize(structs.Field(f), from, to)
		}
		return size
	}
	offsets := offsetsOf(column)
	size += (cells + 1) * int64(arrow.Int32SizeBytes)
	if lists, ok := column.(array.ListLike); ok {
		return size + rangeSize(lists.ListValues(), offsets[from], offsets[to])
	}
	return size + int64(offsets[to]-offsets[from])
}
