package parallel

import (
	"context"
	"iter"
	"sync"

	"github.com/lakesql/lakesql/internal/fault"
)

// Ahead yields load's result for each item, in order. It loads up to ahead items
// at once, and ends after the first error.
func Ahead[Item, Result any](ctx context.Context, ahead int, items []Item, load func(context.Context, Item) (Result, error)) iter.Seq2[Result, error] {
	type outcome struct {
		result Result
		err    error
	}
	return func(yield func(Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()
		var pending []chan outcome
		for unstarted := items; len(unstarted)+len(pending) > 0; pending = pending[1:] {
			for ; len(unstarted) > 0 && len(pending) < max(ahead, 1); unstarted = unstarted[1:] {
				item, done := unstarted[0], make(chan outcome, 1)
				pending = append(pending, done)
				running.Go(func() {
					var loaded outcome
					defer func() { done <- loaded }()
					defer fault.Recover(&loaded.err)
					loaded.result, loaded.err = load(ctx, item)
				})
			}
			next := <-pending[0]
			if pending[0] = nil; !yield(next.result, next.err) || next.err != nil {
				return
			}
		}
	}
}
