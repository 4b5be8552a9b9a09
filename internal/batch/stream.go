package batch

import (
	"errors"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/table"
)

// Emit hands a batch to the reader of a Stream, unless it has no rows. It fails
// once the reader wants no more, and its caller must then return.
type Emit func(arrow.RecordBatch) error

var errUnwanted = errors.New("no more rows are wanted")

// Stream runs produce when it is ranged over, and ends with any error of that.
func Stream(produce func(Emit) error) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		wanted := true
		err := produce(func(rows arrow.RecordBatch) error {
			if wanted = wanted && (rows.NumRows() == 0 || yield(rows, nil)); !wanted {
				return errUnwanted
			}
			return nil
		})
		if err != nil && wanted {
			yield(nil, err)
		}
	}
}

// Each visits the batches of a stream, up to the first error of either.
func Each(input table.Batches, visit func(arrow.RecordBatch) error) error {
	for rows, err := range input {
		if err == nil {
			err = visit(rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Transform passes each batch of a stream through a function.
func Transform(input table.Batches, apply func(arrow.RecordBatch) (arrow.RecordBatch, error)) table.Batches {
	return Stream(func(emit Emit) error {
		return Each(input, func(rows arrow.RecordBatch) error {
			rows, err := apply(rows)
			if err != nil {
				return err
			}
			return emit(rows)
		})
	})
}

// Chain streams the rows of each part in turn.
func Chain[Part any](parts []Part, read func(Part) table.Batches) table.Batches {
	return Stream(func(emit Emit) error {
		for _, part := range parts {
			if err := Each(read(part), emit); err != nil {
				return err
			}
		}
		return nil
	})
}

// Of streams batches that are in memory.
func Of(batches ...arrow.RecordBatch) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for _, rows := range batches {
			if !yield(rows, nil) {
				return
			}
		}
	}
}

// Slices cuts a batch into parts of at most so many rows, none of them empty.
func Slices(rows arrow.RecordBatch, most int64) iter.Seq[arrow.RecordBatch] {
	return func(yield func(arrow.RecordBatch) bool) {
		count := rows.NumRows()
		for start := int64(0); start < count; start += most {
			part := rows
			if count > most {
				part = rows.NewSlice(start, min(start+most, count))
			}
			if !yield(part) {
				return
			}
		}
	}
}

// InSlices emits a batch as parts of at most so many rows.
func (emit Emit) InSlices(rows arrow.RecordBatch, most int64) error {
	for part := range Slices(rows, most) {
		if err := emit(part); err != nil {
			return err
		}
	}
	return nil
}
