package rewrite

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

// sortPasses go over the rows: to read them, and to encode them.
const sortPasses = 2

// linearOrder is a sort by stored columns, and by others that are added for it.
type linearOrder struct {
	keys []spill.Key
	// keyed is the stored columns and then the added ones, which addKeys computes.
	keyed   table.Schema
	addKeys func(arrow.RecordBatch) (arrow.RecordBatch, error)
}

// stream writes the rows of each partition as one stream, sorted if the group has
// an order, so that consecutive files hold consecutive ranges.
func (r *groupRewrite) stream(ctx context.Context) ([]table.NewFile, error) {
	order, err := r.linearOrder(ctx)
	if err != nil {
		return nil, err
	}
	routed := r.group.Into != nil && len(r.group.Into.Fields) > 0
	// The encoders share the memory with the sort and with the partitions' rows.
	users := int64(1)
	if order.keys != nil {
		users++
	}
	if routed {
		users++
	}
	r.Memory /= users
	if !routed {
		return r.run(ctx, func(ctx context.Context, submit func(job) error) error {
			return r.submitStream(&output{Placement: r.placement(), rows: r.rows}, r.inOrder(ctx, order, r.readCounted(ctx, r.spans)), submit)
		})
	}
	repartitioned := *r.Snapshot
	repartitioned.Spec = r.group.Into
	router := newPartitionRouter(&repartitioned, repartitioned.Layout.Lineage.Columns())
	return r.runPartitioned(ctx, router, r.placement(), r.readCounted(ctx, r.spans), func(ctx context.Context, rows table.Batches) table.Batches {
		return r.inOrder(ctx, order, rows)
	})
}

func (r *groupRewrite) linearOrder(ctx context.Context) (linearOrder, error) {
	if r.group.Cluster {
		return r.curveOrder(ctx)
	}
	order := linearOrder{keyed: slices.Clip(r.columns)}
	var derived []table.SortKey
	for _, key := range r.group.SortBy {
		column := r.columns.Index(key.Source[0])
		if key.Transform != table.IdentityTransform || len(key.Source) > 1 {
			column, derived, order.keyed = len(order.keyed), append(derived, key), append(order.keyed, table.Column("", key.Type))
		}
		order.keys = append(order.keys, spill.Key{Column: column, Descending: key.Descending, NullsLast: key.NullsLast})
	}
	schema := order.keyed.Arrow()
	order.addKeys = func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		columns := slices.Clip(rows.Columns())
		for _, key := range derived {
			values, err := key.Derive(r.columns, rows)
			if err != nil {
				return nil, err
			}
			columns = append(columns, values)
		}
		return array.NewRecordBatch(schema, columns, rows.NumRows()), nil
	}
	return order, nil
}

// curveOrder clusters rows that change partitions, for which cells cannot be planned beforehand.
func (r *groupRewrite) curveOrder(ctx context.Context) (linearOrder, error) {
	c := &clustering{groupRewrite: r}
	if _, err := c.sampleRanks(ctx, max(ceilDiv(table.TotalSize(r.group.Files), r.TargetSize), ceilDiv(r.rows, maxRowGroupRows))); err != nil {
		return linearOrder{}, err
	}
	c.sortBy([]spill.Key{{Column: len(c.columns)}})
	return linearOrder{keys: c.keys, keyed: c.placed, addKeys: c.place}, nil
}

func (r *groupRewrite) inOrder(ctx context.Context, order linearOrder, input table.Batches) table.Batches {
	if order.keys == nil {
		return input
	}
	keyed := table.Rows{Schema: order.keyed, Batches: batch.Transform(input, order.addKeys)}
	return r.withoutKeys(spill.Sort(ctx, keyed, order.keys, spill.Budget{Memory: r.Memory, Directory: r.SpillDirectory}))
}

// withoutKeys drops the columns that were added for sorting.
func (r *groupRewrite) withoutKeys(sorted table.Batches) table.Batches {
	stored := r.columns.Arrow()
	return batch.Transform(sorted, func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		return array.NewRecordBatch(stored, rows.Columns()[:len(r.columns)], rows.NumRows()), nil
	})
}
