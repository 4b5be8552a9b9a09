package rewrite

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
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
	read := func(ctx context.Context) table.Batches {
		return transform(r.read(ctx, r.spans, r.columns), func(rows arrow.RecordBatch) arrow.RecordBatch {
			r.advance(rows.NumRows())
			return rows
		})
	}
	if !routed {
		return r.run(ctx, func(ctx context.Context, submit func(job) error) error {
			return r.submitStream(&output{Placement: r.placement(), rows: r.rows}, r.inOrder(ctx, order, read(ctx)), submit)
		})
	}
	repartitioned := *r.Snapshot
	repartitioned.Spec = r.group.Into
	router := newPartitionRouter(&repartitioned, repartitioned.Layout.Lineage.Columns())
	file := spill.NewFile(r.SpillDirectory, router.stored)
	defer file.Close()
	buckets := spill.NewBuckets(file, r.Memory)
	if err := router.fill(ctx, buckets, read(ctx)); err != nil {
		return nil, err
	}
	return r.run(ctx, func(ctx context.Context, submit func(job) error) error {
		for number, partition := range router.partitions {
			to := &output{Placement: r.placement(), rows: buckets.Rows(number)}
			to.Partition = partition
			if err := r.submitStream(to, r.inOrder(ctx, order, buckets.Read(ctx, number)), submit); err != nil {
				return err
			}
		}
		return nil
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
			order.keyed[column].Nullable = true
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
	return linearOrder{keys: c.keys, keyed: c.placed, addKeys: func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		return c.withPlaces(rows, c.rank(rows, c.rankers)), nil
	}}, nil
}

func (r *groupRewrite) inOrder(ctx context.Context, order linearOrder, input table.Batches) table.Batches {
	if order.keys == nil {
		return input
	}
	keyed := func(yield func(arrow.RecordBatch, error) bool) {
		for rows, err := range input {
			if err == nil {
				rows, err = order.addKeys(rows)
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
	}
	stored := r.columns.Arrow()
	sorted := spill.Sort(ctx, table.Rows{Schema: order.keyed, Batches: keyed}, order.keys, spill.Budget{Memory: r.Memory, Directory: r.SpillDirectory})
	return transform(sorted, func(rows arrow.RecordBatch) arrow.RecordBatch {
		return array.NewRecordBatch(stored, rows.Columns()[:len(r.columns)], rows.NumRows())
	})
}
