package query

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (r *runner) union(ctx context.Context, operator *plan.Union, shown bool) table.Batches {
	schema := operator.Columns.Arrow()
	parts := batch.Chain(operator.Parts, func(part plan.Operator) table.Batches { return r.rows(ctx, part, shown) })
	return batch.Transform(parts, func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		return array.NewRecordBatch(schema, rows.Columns(), rows.NumRows()), nil
	})
}

// intersect counts the right rows of each value, and streams the left ones past those counts.
func (r *runner) intersect(ctx context.Context, operator *plan.Intersect, shown bool) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		var types []table.Type
		for _, field := range operator.Schema() {
			types = append(types, field.Type)
		}
		index, memory := newKeyIndex(types), holding{runner: r}
		defer memory.release()
		var unclaimed []int64
		for rows, err := range r.rows(ctx, operator.Right, false) {
			if err != nil {
				return err
			}
			ids, firsts := index.assign(rows.Columns())
			unclaimed = append(unclaimed, make([]int64, len(firsts))...)
			for _, id := range ids {
				unclaimed[id]++
			}
			if err := memory.resizeInput("INTERSECT or EXCEPT", index.size()+int64(arrow.Int64SizeBytes*cap(unclaimed)), len(unclaimed)); err != nil {
				return err
			}
		}
		kept := batch.Transform(r.rows(ctx, operator.Left, shown), func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
			var chosen []int32
			for row, id := range index.find(rows.Columns()) {
				claimed := id != noRow && unclaimed[id] > 0
				if claimed {
					unclaimed[id]--
				}
				if claimed != operator.Except {
					chosen = append(chosen, int32(row))
				}
			}
			return batch.Take(rows, chosen)
		})
		return batch.Each(kept, emit)
	})
}
