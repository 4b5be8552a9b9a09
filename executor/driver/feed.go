package driver

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor"
)

// feed reads a result on a goroutine of its own, one batch ahead. iter.Pull would
// not do: database/sql closes rows from other goroutines, which is fatal to a
// coroutine that began on a locked thread.
type feed struct {
	batches chan arrow.RecordBatch
	// err may be read once batches is closed.
	err    error
	cancel context.CancelFunc
}

// startFeed takes the function that cancels the result's query.
func startFeed(result *executor.Result, cancel context.CancelFunc) *feed {
	f := &feed{batches: make(chan arrow.RecordBatch), cancel: cancel}
	go func() {
		defer close(f.batches)
		for batch, err := range result.Batches() {
			if f.err = err; err != nil {
				return
			}
			f.batches <- batch
		}
	}()
	return f
}

// stop returns when the query has let go of everything. It may be called again.
func (f *feed) stop() {
	f.cancel()
	for more := true; more; {
		_, more = <-f.batches
	}
}
