package query

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (r *runner) explode(ctx context.Context, operator *plan.Explode, shown bool) table.Batches {
	schema, column := operator.Schema().Arrow(), table.Schema{table.Column("", operator.Collection.Type())}
	input := r.rows(ctx, operator.Input, shown)
	if constant, ok := expr.AsLiteral(operator.Collection); ok {
		// Each row gets its own copy of a constant.
		input = sliced(input, int64(1+fewRepeats*batchRows/(1+len(constant.Items()))))
	}
	return batch.Stream(func(emit batch.Emit) error {
		for rows, err := range input {
			if err != nil {
				return err
			}
			projected, err := expr.Project([]expr.Expr{operator.Collection}, column, rows)
			if err != nil {
				return err
			}
			collections, passed := projected.Column(0).(array.ListLike), make([]arrow.Array, len(operator.Passed))
			for i, c := range operator.Passed {
				passed[i] = rows.Column(c)
			}
			for pairs := range pairEntries(collections, operator.Outer, r.repeatsAtOnce(passed, collections)) {
				exploded, err := pairs.gather(schema, passed, collections)
				if err = cmp.Or(err, ctx.Err()); err == nil {
					err = emit(exploded)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func sliced(input table.Batches, most int64) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		return batch.Each(input, func(rows arrow.RecordBatch) error { return emit.InSlices(rows, most) })
	})
}

// fewRepeats of a row are not worth measuring it for.
const fewRepeats = 16

// repeatsAtOnce keeps a batch small even if every row of it repeats the largest input row.
func (r *runner) repeatsAtOnce(passed []arrow.Array, collections array.ListLike) int {
	var largest int64
	for row := range int64(collections.Len()) {
		if start, end := collections.ValueOffsets(int(row)); end-start > fewRepeats {
			var size int64
			for _, column := range passed {
				size += batch.ArraySize(array.NewSlice(column, row, row+1))
			}
			largest = max(largest, size)
		}
	}
	return int(min(batchRows, 1+r.Memory/readAheadShare/(largest+1)))
}

// entryPairs name rows and their entries. A negative entry is none.
type entryPairs struct{ rows, entries, positions []int32 }

func pairEntries(collections array.ListLike, outer bool, atOnce int) iter.Seq[entryPairs] {
	return func(yield func(entryPairs) bool) {
		var pairs entryPairs
		for row := range collections.Len() {
			start, end := collections.ValueOffsets(row)
			if collections.IsNull(row) || start == end {
				if start, end = -1, 0; !outer {
					continue
				}
			}
			for entry := start; entry < end; entry++ {
				pairs.rows, pairs.entries = append(pairs.rows, int32(row)), append(pairs.entries, int32(entry))
				if pairs.positions = append(pairs.positions, int32(entry-start)); len(pairs.rows) == atOnce {
					if !yield(pairs) {
						return
					}
					pairs = entryPairs{}
				}
			}
		}
		if len(pairs.rows) > 0 {
			yield(pairs)
		}
	}
}

func (p entryPairs) gather(schema *arrow.Schema, passed []arrow.Array, collections array.ListLike) (_ arrow.RecordBatch, err error) {
	positions := array.NewInt32Builder(table.Allocator)
	for i, position := range p.positions {
		if p.entries[i] < 0 {
			positions.AppendNull()
		} else {
			positions.Append(position)
		}
	}
	parts := []arrow.Array{collections.ListValues()}
	if entries, isMap := collections.(*array.Map); isMap {
		parts = []arrow.Array{entries.Keys(), entries.Items()}
	}
	columns := slices.Concat(passed, []arrow.Array{positions.NewArray()}, parts)
	for c := 0; err == nil && c < len(columns); c++ {
		if c < len(passed) {
			columns[c], err = batch.TakeArray(columns[c], p.rows)
		} else if c > len(passed) {
			columns[c], err = batch.TakeArray(columns[c], p.entries)
		}
	}
	if err != nil {
		return nil, err
	}
	return array.NewRecordBatch(schema, columns, int64(len(p.rows))), nil
}
