package query

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

func numbersBelow(end int) func(context.Context) iter.Seq2[int, error] {
	return func(context.Context) iter.Seq2[int, error] {
		return func(yield func(int, error) bool) {
			for n := 0; n < end && yield(n, nil); {
				n++
			}
		}
	}
}

func fanOutOf(expand func(item int, yield func(int, error) bool)) fanOut[int, int] {
	return fanOut[int, int]{workers: 3, ahead: 4, weigh: func(int) int64 { return 1 }, expand: func(_ context.Context, item int) iter.Seq2[int, error] {
		return func(yield func(int, error) bool) { expand(item, yield) }
	}}
}

func TestFanOutKeepsOrderUpToTheFirstError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		work := fanOutOf(func(item int, yield func(int, error) bool) {
			time.Sleep(time.Duration(10-item) * time.Second) // later items finish first
			if item == 3 {
				panic("broken")
			}
			_ = yield(item*10, nil) && yield(item*10+1, nil)
		})
		var got []int
		var failure error
		for n, err := range work.run(t.Context(), numbersBelow(10)) {
			if failure = err; err == nil {
				got = append(got, n)
			}
		}
		if !slices.Equal(got, []int{0, 1, 10, 11, 20, 21}) || fault.ClassOf(failure) != "INTERNAL_ERROR" {
			t.Errorf("got %v and %v", got, failure)
		}
	})
}

func TestFanOutRunsOnlySoFarAheadAndStopsWhenAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var made atomic.Int64
		work := fanOutOf(func(item int, yield func(int, error) bool) {
			for made.Add(1); yield(item, nil); {
				made.Add(1)
			}
		})
		for _, err := range work.run(t.Context(), numbersBelow(1000)) {
			if err != nil {
				t.Error(err)
			}
			synctest.Wait()
			break
		}
		// Each worker has four results waiting and one in hand, and one was taken.
		if got := made.Load(); got != 3*5+1 {
			t.Errorf("made %d results", got)
		}
	})
}

func TestCancelledFanOutDoesNotLookFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var failure error
	for _, failure = range fanOutOf(func(item int, yield func(int, error) bool) { yield(item, nil) }).run(ctx, numbersBelow(1000)) {
		cancel()
	}
	if !errors.Is(failure, context.Canceled) {
		t.Errorf("got %v", failure)
	}
}
