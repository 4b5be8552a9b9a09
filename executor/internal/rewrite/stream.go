package rewrite

import (
	"context"
	"iter"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// splitBatch cuts a batch into parts of about maxBytes at most, none of them empty.
func splitBatch(rows arrow.RecordBatch, maxBytes int64) iter.Seq[arrow.RecordBatch] {
	return batch.Slices(rows, max(1, ceilDiv(rows.NumRows(), 1+batch.Size(rows)/max(1, maxBytes))))
}

// draining streams batches that are read once, and then lets go of them.
func draining(batches []arrow.RecordBatch) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		defer clear(batches)
		batch.Of(batches...)(yield)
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
					failure = parallel.Send(ctx, batches, rows)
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
