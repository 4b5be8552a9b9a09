package rewrite

import (
	"context"
	"iter"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// splitBatch cuts a batch into parts of about maxBytes at most, none of them empty.
func splitBatch(rows arrow.RecordBatch, maxBytes int64) iter.Seq[arrow.RecordBatch] {
	return func(yield func(arrow.RecordBatch) bool) {
		count := rows.NumRows()
		step := max(1, ceilDiv(count, 1+batch.Size(rows)/max(1, maxBytes)))
		if step == count {
			yield(rows)
			return
		}
		for start := int64(0); start < count; start += step {
			if !yield(rows.NewSlice(start, min(start+step, count))) {
				return
			}
		}
	}
}

// transform passes each batch of a stream through a function.
func transform(input table.Batches, change func(arrow.RecordBatch) arrow.RecordBatch) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for rows, err := range input {
			if err == nil {
				rows = change(rows)
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
	}
}

// chain streams the rows of each part in turn.
func chain[Part any](parts []Part, read func(Part) table.Batches) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for _, part := range parts {
			for rows, err := range read(part) {
				if !yield(rows, err) || err != nil {
					return
				}
			}
		}
	}
}

// streamOf streams batches that are in memory.
func streamOf(batches []arrow.RecordBatch) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for _, rows := range batches {
			if !yield(rows, nil) {
				return
			}
		}
	}
}

// draining is streamOf for batches that are read once: it lets go of each.
func draining(batches []arrow.RecordBatch) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		defer clear(batches)
		streamOf(batches)(yield)
	}
}

// readAhead gives a worker's spare thread the making of its next batch.
func (c Config) readAhead(ctx context.Context, read func(context.Context) table.Batches) table.Batches {
	if c.workerThreads() == 1 {
		return read(ctx)
	}
	return func(yield func(arrow.RecordBatch, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		batches := make(chan arrow.RecordBatch)
		var failure error
		var reading sync.WaitGroup
		reading.Go(func() {
			defer close(batches)
			defer fault.Recover(&failure)
			for rows, err := range read(ctx) {
				if failure = err; err == nil {
					failure = send(ctx, batches, rows)
				}
				if failure != nil {
					return
				}
			}
		})
		defer reading.Wait() // the reader must not outlive the files that it reads
		defer stop()
		for rows := range batches {
			if !yield(rows, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}
