package query

import (
	"context"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// joiner is the state of a Join.
type joiner struct {
	*plan.Join
	pair, result, streamedSchema *arrow.Schema
	emit                         batch.Emit

	// refs and matched are by the number of a held row.
	held    *batch.Gatherer
	refs    []batch.Ref
	matched []bool
	byKeys  *joinTable
	// For IN, these chain by the other keys: all rows, and those with a NULL in IN's.
	all, withNull *joinTable
}

func (r *runner) join(ctx context.Context, operator *plan.Join, shown bool) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		streamed, held := operator.Left, operator.Right
		if operator.HoldLeft {
			streamed, held = held, streamed
		}
		j := &joiner{Join: operator, pair: operator.Pair().Arrow(), result: operator.Schema().Arrow(), streamedSchema: streamed.Schema().Arrow(), emit: emit}
		memory := holding{runner: r}
		defer memory.release()
		if err := j.hold(held.Schema(), r.rows(ctx, held, false), &memory); err != nil {
			return err
		}
		return j.run(ctx, r.rows(ctx, streamed, shown))
	})
}

func (j *joiner) hold(schema table.Schema, input table.Batches, memory *holding) error {
	j.byKeys = newJoinTable(slices.Concat(j.Keys, j.In), j.HoldLeft)
	j.all, j.withNull = newJoinTable(j.Keys, false), newJoinTable(j.Keys, false)
	var batches []arrow.RecordBatch
	var bytes int64
	for rows, err := range input {
		if err == nil {
			err = j.index(rows)
		}
		if err != nil {
			return err
		}
		for row := range int32(rows.NumRows()) {
			j.refs = append(j.refs, batch.Ref{Batch: int32(len(batches)), Row: row})
		}
		batches, bytes = append(batches, rows), bytes+batch.Size(rows)
		indexes := j.byKeys.size() + j.all.size() + j.withNull.size() + int64(cap(j.refs))*int64(unsafe.Sizeof(batch.Ref{})+1)
		if err := memory.resizeInput("a join", bytes+indexes, len(j.refs)); err != nil {
			return fault.Locate(err, j.Position)
		}
	}
	j.held, j.matched = batch.NewGatherer(schema.Arrow(), batches), make([]bool, len(j.refs))
	return nil
}

func (j *joiner) index(rows arrow.RecordBatch) error {
	if err := j.byKeys.add(rows, nil); err != nil || len(j.In) == 0 {
		return err
	}
	_, values := sidesOf(j.In)
	nulls, err := anyNull(values, rows)
	if err != nil {
		return err
	}
	if err := j.all.add(rows, nil); err != nil {
		return err
	}
	return j.withNull.add(rows, nulls)
}

func (j *joiner) run(ctx context.Context, input table.Batches) error {
	for rows, err := range input {
		if err != nil {
			return err
		}
		starts, err := j.byKeys.find(rows)
		if err != nil {
			return err
		}
		p := probe{joiner: j, rows: rows, partners: slices.Repeat([]int32{noRow}, len(starts))}
		if err := p.run(ctx, starts); err != nil {
			return err
		}
	}
	return j.finish()
}

func (j *joiner) filters() bool { return j.Kind == plan.SemiJoin || j.Kind == plan.AntiJoin }

// keepsUnmatched reports whether one side's rows without a partner are padded with NULLs.
func (j *joiner) keepsUnmatched(left bool) bool {
	return j.Kind == plan.FullJoin || j.Kind == plan.LeftJoin && left || j.Kind == plan.RightJoin && !left
}

// finish gives the held rows whose fate is known only at the end.
func (j *joiner) finish() error {
	if !j.keepsUnmatched(j.HoldLeft) && (!j.filters() || !j.HoldLeft) {
		return nil
	}
	nothing, err := batch.Concat(j.streamedSchema, nil)
	if err != nil {
		return err
	}
	var chosen []int32
	for row, matched := range j.matched {
		if matched == (j.Kind == plan.SemiJoin) {
			chosen = append(chosen, int32(row))
		}
	}
	for held := range slices.Chunk(chosen, batchRows) {
		if err := j.emitPairs(nothing, slices.Repeat([]int32{noRow}, len(held)), held); err != nil {
			return err
		}
	}
	return nil
}

// pairs puts streamed and held rows side by side. noRow gives NULLs.
func (j *joiner) pairs(rows arrow.RecordBatch, streamed, held []int32) (arrow.RecordBatch, error) {
	refs := make([]batch.Ref, len(held))
	for i, row := range held {
		if refs[i].Row = noRow; row != noRow {
			refs[i] = j.refs[row]
		}
	}
	left, err := batch.Take(rows, streamed)
	if err != nil {
		return nil, err
	}
	right, err := j.held.Gather(refs)
	if err != nil {
		return nil, err
	}
	if j.HoldLeft {
		left, right = right, left
	}
	return array.NewRecordBatch(j.pair, slices.Concat(left.Columns(), right.Columns()), int64(len(held))), nil
}

func (j *joiner) emitPairs(rows arrow.RecordBatch, streamed, held []int32) error {
	pairs, err := j.pairs(rows, streamed, held)
	if err != nil {
		return err
	}
	return j.emitColumns(pairs.Columns()[:j.result.NumFields()], len(held))
}

func (j *joiner) emitColumns(columns []arrow.Array, count int) error {
	return j.emit(array.NewRecordBatch(j.result, columns, int64(count)))
}
