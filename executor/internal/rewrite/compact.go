package rewrite

import (
	"context"
	"math"
	"slices"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/table"
)

// compact merges the group's files: it copies the row groups that it may, and
// encodes the rest into large ones.
func (r *groupRewrite) compact(ctx context.Context) ([]table.NewFile, error) {
	maxRows := int64(maxRowGroupRows)
	var keys []spill.Key
	if r.group.Ordering.VOrder {
		sample, err := r.sample(ctx)
		if err != nil {
			return nil, err
		}
		if keys, err = r.compressingKeys(ctx, sample); err != nil {
			return nil, err
		}
		if keys != nil {
			maxRows = r.sortableRows(sample)
		}
	}
	var copied, decoded []span
	for _, part := range r.spans {
		if part.copyable {
			copied = append(copied, part)
		} else {
			decoded = append(decoded, part)
		}
	}
	to := &output{Placement: r.placement(), rows: r.rows}
	return r.run(ctx, func(_ context.Context, submit func(job) error) error {
		for _, part := range joinNeighbours(copied) {
			if err := submit(job{output: to, copied: &part}); err != nil {
				return err
			}
		}
		for _, spans := range r.planRowGroups(decoded, maxRows) {
			err := submit(job{output: to, rows: func(ctx context.Context) table.Batches {
				return r.sorted(ctx, table.Rows{Schema: r.columns, Batches: r.read(ctx, spans, r.columns)}, keys)
			}})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// planRowGroups says which spans make up each new row group.
func (r *groupRewrite) planRowGroups(spans []span, maxRows int64) [][]span {
	if r.keepsRowGroups() {
		return slices.Collect(slices.Chunk(spans, 1))
	}
	maxBytes := r.rowGroupBytes()
	if table.TotalSize(r.group.Files) > r.TargetSize {
		// Files end between row groups, so each needs a few to come near the target.
		maxBytes = max(1, min(maxBytes, r.TargetSize/3))
	}
	cost := func(part span) float64 {
		return max(float64(part.size)/float64(maxBytes), float64(part.rows)/float64(maxRows))
	}
	var total float64
	for _, part := range spans {
		total += min(1, cost(part))
	}
	return divide(spans, int(math.Ceil(total)), func(part span) float64 { return min(1, cost(part)) })
}
