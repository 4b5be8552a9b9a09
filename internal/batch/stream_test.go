package batch

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

func TestAStreamTellsItsReaderOfErrorsUntilThatLeaves(t *testing.T) {
	one := []table.Value{table.IntValue(1)}
	rows, broken := table.NewBatch(table.Schema{table.Column("n", table.Of(table.Long))}, one, one, one), errors.New("broken")
	stream := Stream(func(emit Emit) error {
		// A producer that wraps the error, or emits again, must not reach a reader that has left.
		return fmt.Errorf("wrapped: %w", errors.Join(emit(rows.NewSlice(0, 0)), emit.InSlices(rows, 2), emit(rows), broken))
	})
	var counts []int64
	var last error
	for part, err := range stream {
		if last = err; err == nil {
			counts = append(counts, part.NumRows())
		}
	}
	if !slices.Equal(counts, []int64{2, 1, 3}) || !errors.Is(last, broken) {
		t.Errorf("got batches of %v rows, and then %v", counts, last)
	}
	for range stream {
		break
	}
}
