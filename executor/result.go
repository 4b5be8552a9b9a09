package executor

import (
	"context"
	"iter"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Result is a statement's rows. It needs no closing, and is not for concurrent use.
type Result struct {
	columns
	batches  iter.Seq2[arrow.RecordBatch, error]
	affected int64
	publish  func(error) error
	// opened is set once reading has begun, and failure if that met an error.
	opened  bool
	failure error
}

// Schema describes every batch. It has no fields if the statement has no result.
func (r *Result) Schema() *arrow.Schema { return engine.Of(r).Arrow() }

// Batches streams the rows, once. It ends at its first error, and leaving the
// loop early stops the work. A batch never changes and belongs to the garbage
// collector: it may be kept or shared, and releasing it does nothing.
func (r *Result) Batches() iter.Seq2[arrow.RecordBatch, error] {
	return func(yield func(arrow.RecordBatch, error) bool) {
		if r.opened {
			yield(nil, r.publish(fault.New("RESULT_ALREADY_READ", "a result can be read only once").
				WithKind(fault.Usage).WithNext("keep its batches, or run the statement again")))
			return
		}
		r.opened = true
		for batch, err := range r.batches {
			if r.failure = err; batch != nil {
				batch = collected{batch}
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}

// collected ignores the Release that Arrow's users call from habit, which would
// free arrays that later batches share.
type collected struct{ arrow.RecordBatch }

func (collected) Retain()  {}
func (collected) Release() {}

// finish computes a result that nobody has read, and returns any error of the reading.
func (r *Result) finish() error {
	if !r.opened {
		r.Batches()(func(arrow.RecordBatch, error) bool { return true })
	}
	return r.failure
}

// start runs a statement of a script, but leaves a query's rows to be computed.
func (s *Session) start(ctx context.Context, statement ast.Statement, script string) (*Result, error) {
	publish := func(err error) error { return s.publish(ctx, fault.Locate(err, statement.Position()), script) }
	if ctx.Err() != nil {
		return nil, publish(fault.From(context.Canceled).WithState("it had not started"))
	}
	if err := s.claim(); err != nil {
		return nil, publish(err)
	}
	defer s.busy.Store(false)
	running := newInterruption(ctx)
	defer running.watch()()
	rows, err := s.execute(running, statement)
	if err != nil {
		return nil, publish(err)
	}
	result := &Result{columns: engine.Hide(rows.Schema), publish: publish}
	if statement.Effect() == ast.Reads && rows.Batches != nil {
		result.batches = s.stream(running, rows, publish)
		return result, nil
	}
	// A change must not depend on its result being read, and it is reported even if ctx has ended.
	batches, err := gather(rows.Batches)
	if err != nil && !fault.From(err).AfterRows {
		return nil, publish(err)
	}
	s.notify(rows.Summary...)
	result.batches = func(yield func(arrow.RecordBatch, error) bool) {
		for _, batch := range batches {
			if !yield(batch, nil) {
				return
			}
		}
	}
	if !s.config.DryRun {
		result.affected = affectedRows(rows.Schema, batches)
	}
	return result, publish(err)
}

// stream computes a query's rows as they are asked for.
func (s *Session) stream(running *interruption, rows table.Rows, publish func(error) error) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		if err := s.claim(); err != nil {
			yield(nil, publish(err))
			return
		}
		defer s.busy.Store(false)
		defer running.watch()()
		// Pulling tells a panic of the query from one in the caller's loop.
		next, stop := iter.Pull2(rows.Batches)
		defer stop()
		for more := true; more; {
			var batch arrow.RecordBatch
			err := fault.Guard(func() (err error) {
				if err = running.Err(); err == nil {
					batch, err, more = next()
				}
				return err
			})()
			if err != nil {
				yield(nil, publish(err))
				return
			}
			if more && !yield(batch, nil) {
				return
			}
		}
		s.notify(rows.Summary...)
	}
}

func gather(stream table.Batches) (batches []arrow.RecordBatch, err error) {
	defer fault.Recover(&err)
	if stream == nil {
		return nil, nil
	}
	for batch, err := range stream {
		if err != nil {
			return batches, err
		}
		batches = append(batches, batch)
	}
	return batches, nil
}

func affectedRows(schema table.Schema, batches []arrow.RecordBatch) (total int64) {
	column := slices.Index(schema.Names(), "num_affected_rows")
	if column < 0 {
		return 0
	}
	for _, batch := range batches {
		for row := range int(batch.NumRows()) {
			total += table.ValueAt(batch.Column(column), row).Int()
		}
	}
	return total
}
