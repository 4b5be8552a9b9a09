// Package batch picks, joins, measures and streams the rows of Arrow arrays and
// record batches. It takes every type that table.Type.Arrow gives, slices, and
// batches without columns. Inputs are never changed, and a result may be an input.
//
// Its only error of its own is a column that would pass Arrow's limit of 2 GiB.
package batch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"github.com/lakesql/lakesql/internal/table"
)

// Ref names a row of one of several batches or arrays. A negative Row is NULL.
type Ref struct{ Batch, Row int32 }

// Gatherer copies rows out of several batches of one schema. It is prepared
// once, for any number of calls, and may be shared between goroutines.
type Gatherer struct {
	schema  *arrow.Schema
	columns []gatherFunc
}

// NewGatherer prepares to copy rows of the batches, which have the schema.
func NewGatherer(schema *arrow.Schema, batches []arrow.RecordBatch) *Gatherer {
	columns := make([]gatherFunc, schema.NumFields())
	for c := range columns {
		columns[c] = prepare(schema.Field(c).Type, columnOf(batches, c))
	}
	return &Gatherer{schema: schema, columns: columns}
}

// Gather returns the rows that refs name, in that order.
func (g *Gatherer) Gather(refs []Ref) (arrow.RecordBatch, error) {
	columns := make([]arrow.Array, len(g.columns))
	for c, gather := range g.columns {
		data, err := gather(refs)
		if err != nil {
			return nil, err
		}
		columns[c] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(g.schema, columns, int64(len(refs))), nil
}

// GatherArray returns the cells that refs name, of one or more arrays of one type.
func GatherArray(sources []arrow.Array, refs []Ref) (arrow.Array, error) {
	data, err := prepare(sources[0].DataType(), sources)(refs)
	if err != nil {
		return nil, err
	}
	return array.MakeFromData(data), nil
}

// Take returns the rows at the indices. A negative index gives a row of NULLs.
func Take(rows arrow.RecordBatch, indices []int32) (arrow.RecordBatch, error) {
	return NewGatherer(rows.Schema(), []arrow.RecordBatch{rows}).Gather(refsOf(indices))
}

// TakeArray returns the cells at the indices. A negative index gives NULL.
func TakeArray(column arrow.Array, indices []int32) (arrow.Array, error) {
	return GatherArray([]arrow.Array{column}, refsOf(indices))
}

func refsOf(indices []int32) []Ref {
	refs := make([]Ref, len(indices))
	for i, index := range indices {
		refs[i].Row = index
	}
	return refs
}

// Selected returns the positions at which mask is true, and not NULL.
func Selected(mask *array.Boolean) []int32 {
	if mask.Len() == 0 {
		return nil
	}
	values, offset := mask.Data().Buffers()[1].Bytes(), mask.Data().Offset()
	indices := make([]int32, 0, bitutil.CountSetBits(values, offset, mask.Len()))
	noNulls := mask.NullN() == 0
	for row := range mask.Len() {
		if bitutil.BitIsSet(values, offset+row) && (noNulls || mask.IsValid(row)) {
			indices = append(indices, int32(row))
		}
	}
	return indices
}

// Filter returns the rows at which mask is true, and not NULL.
func Filter(rows arrow.RecordBatch, mask *array.Boolean) (arrow.RecordBatch, error) {
	indices := Selected(mask)
	if len(indices) == int(rows.NumRows()) {
		return rows, nil
	}
	return Take(rows, indices)
}

// Concat returns the rows of the batches, which have the schema, as one batch.
func Concat(schema *arrow.Schema, batches []arrow.RecordBatch) (arrow.RecordBatch, error) {
	switch len(batches) {
	case 0:
		return NewGatherer(schema, nil).Gather(nil)
	case 1:
		return batches[0], nil
	}
	columns := make([]arrow.Array, schema.NumFields())
	for c := range columns {
		var err error
		if columns[c], err = concatArrays(columnOf(batches, c)); err != nil {
			return nil, err
		}
	}
	var rows int64
	for _, part := range batches {
		rows += part.NumRows()
	}
	return array.NewRecordBatch(schema, columns, rows), nil
}

// concatArrays returns the cells of one or more arrays of one type as one array.
func concatArrays(parts []arrow.Array) (arrow.Array, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	cells := 0
	for _, part := range parts {
		cells += part.Len()
	}
	if _, fixed := parts[0].DataType().(arrow.FixedWidthDataType); fixed && cells > 0 {
		return array.Concatenate(parts, table.Allocator)
	}
	refs := make([]Ref, 0, cells)
	for p, part := range parts {
		for row := range int32(part.Len()) {
			refs = append(refs, Ref{Batch: int32(p), Row: row})
		}
	}
	return GatherArray(parts, refs)
}

func columnOf(batches []arrow.RecordBatch, c int) []arrow.Array {
	return mapped(batches, func(rows arrow.RecordBatch) arrow.Array { return rows.Column(c) })
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
