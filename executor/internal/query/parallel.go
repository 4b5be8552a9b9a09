package query

import (
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
)

// fanOut expands each item of a stream into a stream of its own. It works on
// several items at once, yet yields all results in the order of the items.
type fanOut[In, Out any] struct {
	workers int
	// ahead bounds the weight of one item's results that wait for their turn.
	ahead  int64
	weigh  func(Out) int64
	expand func(context.Context, In) iter.Seq2[Out, error]
}

// maxWaiting bounds the number of one item's results that wait for their turn.
const maxWaiting = 256

// lane carries the results of one item.
type lane[Out any] struct {
	results chan weighed[Out]
	room    *semaphore.Weighted
	// err is set before results is closed.
	err error
}

type weighed[Out any] struct {
	result Out
	weight int64
}

// run leaves no goroutine behind when its stream ends or is abandoned.
func (f fanOut[In, Out]) run(ctx context.Context, items func(context.Context) iter.Seq2[In, error]) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		// One more lane than the channel holds is being read.
		lanes := make(chan *lane[Out], max(f.workers-1, 0))
		var itemsErr error
		running.Go(func() {
			defer close(lanes)
			itemsErr = f.dispatch(ctx, items(ctx), lanes, &running)
		})
		var none Out
		for current := range lanes {
			for waiting := range current.results {
				current.room.Release(waiting.weight)
				if !yield(waiting.result, nil) {
					return
				}
			}
			if current.err != nil {
				yield(none, current.err)
				return
			}
		}
		if itemsErr != nil {
			yield(none, itemsErr)
		}
	}
}

func (f fanOut[In, Out]) dispatch(ctx context.Context, items iter.Seq2[In, error], lanes chan<- *lane[Out], running *sync.WaitGroup) (err error) {
	defer fault.Recover(&err)
	for item, err := range items {
		if err != nil {
			return err
		}
		next := &lane[Out]{results: make(chan weighed[Out], maxWaiting), room: semaphore.NewWeighted(f.ahead)}
		if err := parallel.Send(ctx, lanes, next); err != nil {
			return err
		}
		running.Go(func() {
			defer close(next.results)
			next.err = f.fill(ctx, next, item)
		})
	}
	return nil
}

func (f fanOut[In, Out]) fill(ctx context.Context, into *lane[Out], item In) (err error) {
	defer fault.Recover(&err)
	for result, err := range f.expand(ctx, item) {
		if err != nil {
			return err
		}
		weight := min(f.weigh(result), f.ahead)
		if err := into.room.Acquire(ctx, weight); err != nil {
			return err
		}
		if err := parallel.Send(ctx, into.results, weighed[Out]{result, weight}); err != nil {
			return err
		}
	}
	return nil
}
