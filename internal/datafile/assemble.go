package datafile

import (
	"bytes"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// assembler builds arrays from the entries that leaves have for the same rows.
type assembler map[*parquet.Node]*parquet.Entries

// scope picks out the entries that begin a cell of an array: those that begin a
// row, or an item of the nearest list or map above.
type scope struct{ rep, def uint8 }

var errShape = errors.New("its nested fields disagree on their shape")

func (a assembler) columns(bindings []*binding, rows int) ([]arrow.Array, error) {
	columns := make([]arrow.Array, len(bindings))
	for i, bound := range bindings {
		data, err := a.build(bound, scope{}, rows)
		if err != nil {
			return nil, inColumn(bound.path, err)
		}
		columns[i] = array.MakeFromData(data)
	}
	return columns, nil
}

func (a assembler) build(bound *binding, within scope, cells int) (arrow.ArrayData, error) {
	if bound.node == nil {
		return table.Repeat(bound.field.Type, bound.absent, cells).Data(), nil
	}
	if bound.shredded != nil {
		stored, err := a.build(bound.shredded, within, cells)
		if err != nil {
			return nil, err
		}
		return unshred(bound, array.MakeFromData(stored))
	}
	entries := a[bound.guide]
	valid, nulls, err := validity(entries, within, bound.present, cells)
	if err != nil {
		return nil, err
	}
	if bound.convert != nil {
		values, err := bound.convert(entries.Values)
		if err != nil {
			return nil, err
		}
		if values.Len() != cells-nulls {
			return nil, errShape
		}
		return leafData(bound.arrowType, values, valid, cells), nil
	}
	buffers, items := []*memory.Buffer{bufferOf(valid)}, cells
	if bound.repeated != nil {
		inner := scope{rep: bound.repeated.Rep, def: bound.repeated.Def}
		offsets := itemOffsets(entries, within, inner, cells)
		buffers, items, within = append(buffers, bufferOf(arrow.GetBytes(offsets))), int(offsets[cells]), inner
	}
	children := make([]arrow.ArrayData, len(bound.children))
	for i, child := range bound.children {
		if children[i], err = a.build(child, within, items); err != nil {
			return nil, err
		}
	}
	if mapType, ok := bound.arrowType.(*arrow.MapType); ok {
		if children[0].NullN() > 0 {
			return nil, errors.New("a map has a NULL key")
		}
		children = []arrow.ArrayData{array.NewData(mapType.Elem(), items, []*memory.Buffer{nil}, children, 0, 0)}
	}
	return array.NewData(bound.arrowType, cells, buffers, children, nulls, 0), nil
}

func bufferOf(data []byte) *memory.Buffer {
	if data == nil {
		return nil
	}
	return memory.NewBufferBytes(data)
}

// validity returns a bit for each cell, or nil if none is NULL.
func validity(entries *parquet.Entries, within scope, present uint8, cells int) (valid []byte, nulls int, err error) {
	defs := entries.Defs
	if entries.Reps != nil {
		defs = make([]uint8, 0, cells)
		for i, def := range entries.Defs {
			if entries.Reps[i] <= within.rep && def >= within.def {
				defs = append(defs, def)
			}
		}
		if len(defs) != cells {
			return nil, 0, errShape
		}
	}
	if present == 0 || bytes.Count(defs, []byte{present}) == cells {
		return nil, 0, nil
	}
	valid = packAtLeast(defs, present)
	if nulls = cells - bitutil.CountSetBits(valid, 0, cells); nulls == 0 {
		return nil, 0, nil
	}
	return valid, nulls, nil
}

// packAtLeast sets a bit for each number that reaches least.
func packAtLeast(numbers []uint8, least uint8) []byte {
	bitmap := make([]byte, (len(numbers)+7)/8)
	for i, number := range numbers {
		var bit byte
		if number >= least {
			bit = 1
		}
		bitmap[i>>3] |= bit << (i & 7)
	}
	return bitmap
}

func itemOffsets(entries *parquet.Entries, outer, inner scope, cells int) []int32 {
	offsets, items := make([]int32, 0, cells+1), int32(0)
	for i, def := range entries.Defs {
		rep := entries.Reps[i]
		if rep <= outer.rep && def >= outer.def {
			offsets = append(offsets, items)
		}
		if rep <= inner.rep && def >= inner.def {
			items++
		}
	}
	return append(offsets, items)
}

// leafData makes an array whose valid cells hold the values.
func leafData(arrowType arrow.DataType, values parquet.Values, valid []byte, cells int) arrow.ArrayData {
	nulls := cells - values.Len()
	if nulls > 0 {
		values = spread(values, valid, cells)
	}
	if arrowType.ID() == arrow.BOOL {
		values.Data = packAtLeast(values.Data, 1)
	}
	buffers := []*memory.Buffer{bufferOf(valid)}
	if values.Width == 0 {
		buffers = append(buffers, bufferOf(arrow.GetBytes(values.Offsets)))
	}
	return array.NewData(arrowType, cells, append(buffers, memory.NewBufferBytes(values.Data)), nil, nulls, 0)
}

// spread leaves a blank among the values for each NULL.
func spread(values parquet.Values, valid []byte, cells int) parquet.Values {
	if values.Width == 0 {
		offsets, taken := make([]int32, cells+1), 0
		for i := range cells {
			taken += int(valid[i>>3] >> (i & 7) & 1)
			offsets[i+1] = values.Offsets[taken]
		}
		return parquet.Values{Data: values.Data, Offsets: offsets}
	}
	spaced, rest := parquet.NewValues(values.Width, cells), values.Data
	for i := 0; len(rest) > 0; i++ {
		start := i
		for i < cells && bitutil.BitIsSet(valid, i) {
			i++
		}
		rest = rest[copy(spaced.Data[start*values.Width:i*values.Width], rest):]
	}
	return spaced
}
