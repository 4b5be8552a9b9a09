package rewrite

import (
	"context"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// clusterPasses go over the rows: to rank them, deal them out, and encode them.
	clusterPasses = 3
	// At least minDealDepth levels of cells are dealt out in one pass.
	minDealDepth = 7
	// minDealtArray is the bytes below which a cell's share of a column spills badly.
	minDealtArray = 8 << 10
)

// clustering is the state of a group's rewrite along a curve.
type clustering struct {
	*groupRewrite
	rankers []*ranker
	curve   curve
	// placed is the stored columns and then, if keys need it, the row's place on the curve.
	placed      table.Schema
	placedArrow *arrow.Schema
	// keys order the rows of a row group.
	keys []spill.Key
	file *spill.File
}

// cluster deals the rows out to cells of about one row group, and encodes each.
func (r *groupRewrite) cluster(ctx context.Context) ([]table.NewFile, error) {
	c := &clustering{groupRewrite: r}
	root, err := c.plan(ctx)
	if err != nil {
		return nil, err
	}
	c.file = spill.NewFile(r.SpillDirectory, c.placedArrow)
	defer c.file.Close()
	return r.run(ctx, func(ctx context.Context, submit func(job) error) error {
		var sources []source
		for _, spans := range divide(r.spans, r.workers(), rowsOf) {
			sources = append(sources, func(ctx context.Context) table.Batches { return r.readCounted(ctx, spans) })
		}
		return c.submitCell(ctx, root, sources, r.workerMemory()/2, submit)
	})
}

// source is a part of a cell's rows, with or without their places.
type source func(ctx context.Context) table.Batches

// submitCell submits the row groups of a cell. If it is split, a worker for each
// source first deals the rows out to smaller cells, holding up to memory bytes.
func (c *clustering) submitCell(ctx context.Context, whole *cell, sources []source, memory int64, submit func(job) error) error {
	if whole.low == nil {
		return submit(job{output: whole.output, rows: func(ctx context.Context) table.Batches { return c.rowGroup(ctx, sources) }})
	}
	router, dealt := newCellRouter(whole, c.dealDepth(memory)), make([]*spill.Buckets, len(sources))
	rankers := c.rankers
	if len(c.placed) == len(c.columns) {
		rankers = router.coarsen(rankers) // no row needs its place on the curve
	}
	err := parallel.For(ctx, len(sources), len(sources), func(ctx context.Context, i int) error {
		dealt[i] = spill.NewBuckets(c.file, memory)
		for rows, err := range c.readAhead(ctx, sources[i]) {
			if err != nil {
				return err
			}
			ranks := c.rank(rows, rankers)
			if err := dealt[i].Add(ctx, c.withPlaces(rows, ranks), router.route(ranks)); err != nil {
				return err
			}
		}
		return dealt[i].Seal(ctx)
	})
	if err != nil {
		return err
	}
	for number, part := range router.cells {
		parts := make([]source, len(dealt))
		for i, buckets := range dealt {
			parts[i] = func(ctx context.Context) table.Batches { return buckets.Read(ctx, number) }
		}
		// A further deal shares the memory with the sorts of earlier cells.
		if err := c.submitCell(ctx, part, parts, c.workerMemory()/8, submit); err != nil {
			return err
		}
	}
	return nil
}

// dealDepth is as deep as memory allows, since each further pass spills every row again.
func (c *clustering) dealDepth(memory int64) int {
	cells := memory / (minDealtArray * countLeaves(c.placed))
	return max(minDealDepth, bits.Len64(uint64(cells)))
}

// rowGroup streams the stored columns of a cell's rows, sorted.
func (c *clustering) rowGroup(ctx context.Context, sources []source) table.Batches {
	arriving := batch.Chain(sources, func(read source) table.Batches { return read(ctx) })
	placed := batch.Transform(arriving, c.place)
	return c.withoutKeys(c.sorted(ctx, table.Rows{Schema: c.placed, Batches: placed}, c.keys))
}

// place gives rows their places on the curve, if they need and lack them.
func (c *clustering) place(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
	if c.hasPlaces(rows) {
		return rows, nil
	}
	return c.withPlaces(rows, c.rank(rows, c.rankers)), nil
}

// rank returns, for each clustering column, the rank of each row.
func (c *clustering) rank(rows arrow.RecordBatch, rankers []*ranker) [][]uint32 {
	ranks := make([][]uint32, len(rankers))
	for column, path := range c.group.Ordering.ZOrderBy {
		ranks[column] = rankers[column].rankAll(fieldKeys(rows, path), int(rows.NumRows()))
	}
	return ranks
}

func (c *clustering) hasPlaces(rows arrow.RecordBatch) bool {
	return int(rows.NumCols()) == len(c.placed)
}

func (c *clustering) withPlaces(rows arrow.RecordBatch, ranks [][]uint32) arrow.RecordBatch {
	if c.hasPlaces(rows) {
		return rows
	}
	column := batch.Integers(c.curve.places(ranks))
	return array.NewRecordBatch(c.placedArrow, append(slices.Clip(rows.Columns()), column), rows.NumRows())
}
