package query

import (
	"bytes"
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// windowRowBytes is about what computing a call takes for each row.
const windowRowBytes = 32

// windower gathers sorted rows until it has whole partitions.
type windower struct {
	*plan.Window
	held       holding
	partitions runs
	pending    []arrow.RecordBatch
	bytes      int64
}

func (r *runner) window(ctx context.Context, operator *plan.Window) table.Batches {
	input := r.rows(ctx, operator.Input, false)
	if len(operator.Keys) > 0 {
		input = r.sort(ctx, &plan.Sort{Input: operator.Input, Keys: operator.Keys, Needed: plan.NoLimit}, input)
	}
	return batch.Stream(func(emit batch.Emit) error {
		w := &windower{Window: operator, held: holding{runner: r}, partitions: runs{keys: operator.Keys[:operator.PartitionKeys]}}
		defer w.held.release()
		for rows, err := range input {
			if err != nil {
				return err
			}
			if starts := w.partitions.starts(rows); len(starts) > 0 {
				last := int64(starts[len(starts)-1])
				if err := w.hold(rows.NewSlice(0, last)); err != nil {
					return err
				}
				if err := w.flush(ctx, emit); err != nil {
					return err
				}
				rows = rows.NewSlice(last, rows.NumRows())
			}
			if err := w.hold(rows); err != nil {
				return err
			}
		}
		return w.flush(ctx, emit)
	})
}

func (w *windower) hold(rows arrow.RecordBatch) error {
	if rows.NumRows() == 0 {
		return nil
	}
	w.pending = append(w.pending, rows)
	// The rows are copied once, to be one batch.
	return w.reserve(2*batch.Size(rows) + windowRowBytes*rows.NumRows())
}

func (w *windower) reserve(bytes int64) error {
	if w.bytes += bytes; w.held.resize(w.bytes, int(w.bytes/windowRowBytes)) == nil {
		return nil
	}
	return fault.New("MEMORY_LIMIT_EXCEEDED", "a partition of the window does not fit in the %s that the memory limit leaves it", units.Bytes(w.held.runner.Memory/groupingShare)).
		At(w.Calls[0].Position).WithNext("raise --memory-limit, select fewer columns, or make the partitions smaller with PARTITION BY")
}

// flush computes the calls for the pending rows.
func (w *windower) flush(ctx context.Context, emit batch.Emit) error {
	if len(w.pending) == 0 {
		return nil
	}
	rows, err := batch.Concat(w.pending[0].Schema(), w.pending)
	if err != nil {
		return err
	}
	w.pending = nil
	sorted := &sortedRows{
		rows: rows, order: w.Keys[w.PartitionKeys:], reserve: w.reserve,
		partitions: spansOf(rows, w.Keys[:w.PartitionKeys]), peers: spansOf(rows, w.Keys),
	}
	columns := slices.Clone(rows.Columns())
	for _, call := range w.Calls {
		column, err := sorted.compute(ctx, call)
		if err != nil {
			return fault.Locate(err, call.Position)
		}
		columns = append(columns, column)
	}
	w.bytes = 0
	return emit.InSlices(array.NewRecordBatch(w.Schema().Arrow(), columns, rows.NumRows()), batchRows)
}

// runs finds where keys change in a stream of sorted rows.
type runs struct {
	keys     []plan.SortKey
	previous []byte
	begun    bool
}

// starts returns the rows whose keys differ from those of the row before.
func (r *runs) starts(rows arrow.RecordBatch) []int32 {
	encoders := make([]spill.KeyEncoder, len(r.keys))
	for i, key := range r.keys {
		encoders[i] = spill.Ascending(rows.Column(key.Column))
	}
	encode := spill.Join(encoders)
	var starts []int32
	var key []byte
	for row := range int(rows.NumRows()) {
		key = encode(key[:0], row)
		if !r.begun || !bytes.Equal(key, r.previous) {
			starts = append(starts, int32(row))
			r.previous, key, r.begun = key, r.previous, true
		}
	}
	return starts
}

// span is the rows from start up to end, which it leaves out.
type span struct{ start, end int32 }

// spansOf returns, for each sorted row, the rows that have its keys.
func spansOf(rows arrow.RecordBatch, keys []plan.SortKey) []span {
	spans := make([]span, rows.NumRows())
	end := int32(len(spans))
	for _, start := range slices.Backward((&runs{keys: keys}).starts(rows)) {
		for row := start; row < end; row++ {
			spans[row] = span{start, end}
		}
		end = start
	}
	return spans
}
