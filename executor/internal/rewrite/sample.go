package rewrite

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	minSampleRows, maxSampleRows   = 4 << 10, 64 << 10
	minSampleSpans, maxSampleSpans = 4, 512
)

// sample returns the first rows of spans from all over the group. It shows how
// much room rows take, in memory and encoded, which no metadata tells.
func (r *groupRewrite) sample(ctx context.Context) (arrow.RecordBatch, error) {
	wanted, spans := min(max(r.rows/8, minSampleRows), maxSampleRows), int64(len(r.spans))
	count := min(max(ceilDiv(wanted*spans, r.rows), minSampleSpans), maxSampleSpans, spans)
	parts := make([]arrow.RecordBatch, count)
	err := parallel.For(ctx, r.samplers(r.workers()), len(parts), func(ctx context.Context, i int) (err error) {
		index := (2*int64(i) + 1) * spans / (2 * count)
		parts[i], err = r.head(ctx, r.spans[index], ceilDiv(wanted, count), r.Memory/8/count)
		return err
	})
	if err != nil {
		return nil, err
	}
	return batch.Concat(r.columns.Arrow(), parts)
}

// head returns a span's first rows: at least one, and otherwise within the limits.
func (r *groupRewrite) head(ctx context.Context, part span, maxRows, maxBytes int64) (arrow.RecordBatch, error) {
	var batches []arrow.RecordBatch
	var refs []batch.Ref
	for rows, err := range r.read(ctx, []span{part}, r.columns) {
		if err != nil {
			return nil, err
		}
		size := batch.Size(rows)
		taken := min(rows.NumRows(), maxRows-int64(len(refs)), 1+maxBytes*rows.NumRows()/max(1, size))
		for row := range int32(taken) {
			refs = append(refs, batch.Ref{Batch: int32(len(batches)), Row: row})
		}
		batches = append(batches, rows)
		if maxBytes -= size; len(refs) > 0 && (int64(len(refs)) == maxRows || maxBytes <= 0) {
			break
		}
	}
	return batch.NewGatherer(r.columns.Arrow(), batches).Gather(refs)
}

// encodedSize returns the bytes that rows take as one row group.
func encodedSize(encoder *datafile.Encoder, input table.Batches) (int64, error) {
	if err := batch.Each(input, encoder.Append); err != nil {
		return 0, err
	}
	return encoder.Finish().Size, nil
}

// sortMemory is the part of a worker's memory that its sort may use.
func (r *groupRewrite) sortMemory() int64 { return r.workerMemory() * 3 / 4 }

// sortableRows is how many rows like the sample's make a row group that sorts
// in memory, with room for a bad estimate.
func (r *groupRewrite) sortableRows(sample arrow.RecordBatch) int64 {
	width := batch.Size(sample)/sample.NumRows() + spill.KeyOverhead
	return min(max(1, r.sortMemory()*2/3/width), maxRowGroupRows)
}

// sorted orders one job's rows by the keys, if there are any.
func (r *groupRewrite) sorted(ctx context.Context, rows table.Rows, keys []spill.Key) table.Batches {
	if len(keys) == 0 {
		return rows.Batches
	}
	return spill.Sort(ctx, rows, keys, spill.Budget{Memory: r.sortMemory(), Directory: r.SpillDirectory})
}
