// Package parallel runs one function over many items on a few goroutines.
package parallel

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/fault"
)

// For calls work for each index below count, on at most workers goroutines. It
// stops at the first error or when ctx ends, and returns the reason.
func For(ctx context.Context, workers, count int, work func(ctx context.Context, index int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(max(workers, 1), count) {
		group.Go(fault.Guard(func() error {
			for index := int(next.Add(1) - 1); index < count; index = int(next.Add(1) - 1) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(ctx, index); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	return group.Wait()
}

// Send puts an item into a channel, unless ctx ends first.
func Send[T any](ctx context.Context, to chan<- T, item T) error {
	select {
	case to <- item:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
