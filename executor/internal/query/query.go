// Package query runs the operators of a query plan over Arrow batches.
//
// Rows stream, and come in the same order on every run whatever the number of
// threads. Sorts spill; grouping and joins that cannot fit in their memory fail and say so.
package query

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Config is what running a query needs of a session.
type Config struct {
	Store storage.Store
	// Memory bounds, in bytes, all that the query holds and its garbage.
	Memory         int64
	Threads        int
	SpillDirectory string
	// Shown says that rows reach the user as they come. A scan that feeds them
	// then checks its files first, and reports no progress.
	Shown bool
	// StartScan begins reporting progress, in bytes of files.
	StartScan func(scan *plan.Scan) (advance func(bytes int64), finish func())
}

// The parts of Config.Memory, as divisors.
const (
	groupingShare  = 2 // for all grouping and joins
	sortShare      = 4 // for each sort
	readAheadShare = 8 // for row groups being decoded, and again for batches that wait
)

// batchRows is the size of the batches that operators make.
const batchRows = 8192

type runner struct {
	Config
	// grouped counts the bytes that all grouping holds.
	grouped int64
}

// Run streams a query's rows.
func Run(ctx context.Context, config Config, query *plan.Query) table.Batches {
	return (&runner{Config: config}).rows(ctx, query.Root, config.Shown)
}

// HoldsRows reports whether a query needs memory for more than reading ahead.
func HoldsRows(query *plan.Query) bool {
	return slices.ContainsFunc(query.Operators(), func(operator plan.Operator) bool {
		switch operator := operator.(type) {
		case *plan.Join, *plan.Intersect, *plan.Sort, *plan.Window:
			return true
		case *plan.Aggregate:
			return len(operator.Keys) > 0 || slices.ContainsFunc(operator.Calls, func(call plan.AggregateCall) bool { return call.Distinct })
		default:
			return false
		}
	})
}

// rows streams an operator's rows. Shown says that the user may see some of
// them before the last is read.
func (r *runner) rows(ctx context.Context, operator plan.Operator, shown bool) table.Batches {
	switch operator := operator.(type) {
	case *plan.Scan:
		return r.scan(ctx, operator, shown)
	case *plan.Values:
		return table.RowsOf(operator.Columns, operator.Rows...).Batches
	case *plan.ReadFiles:
		return readFiles(ctx, operator)
	case *plan.Range:
		return count(ctx, operator)
	case *plan.Filter:
		return filter(r.rows(ctx, operator.Input, shown), operator.Where.Expr)
	case *plan.Project:
		return batch.Transform(r.rows(ctx, operator.Input, shown), func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
			return expr.Project(operator.Exprs, operator.Columns, rows)
		})
	case *plan.Aggregate:
		if len(operator.Calls) == 0 {
			return r.distinct(operator, r.rows(ctx, operator.Input, shown))
		}
		return r.aggregate(ctx, operator, r.rows(ctx, operator.Input, false))
	case *plan.Sort:
		return r.sort(ctx, operator, r.rows(ctx, operator.Input, false))
	case *plan.Window:
		return r.window(ctx, operator)
	case *plan.Explode:
		return r.explode(ctx, operator, shown)
	case *plan.Join:
		return r.join(ctx, operator, shown)
	case *plan.Union:
		return r.union(ctx, operator, shown)
	case *plan.Intersect:
		return r.intersect(ctx, operator, shown)
	case *plan.Limit:
		return limit(r.rows(ctx, operator.Input, shown), operator.Offset, operator.Count)
	default:
		panic("query: an operator has no implementation")
	}
}

// filter keeps the rows that match a predicate; all of them if it is nil.
func filter(input table.Batches, predicate expr.Expr) table.Batches {
	if predicate == nil {
		return input
	}
	return batch.Transform(input, func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		matches, err := expr.Matches(predicate, rows)
		if err != nil {
			return nil, err
		}
		return batch.Filter(rows, matches)
	})
}

func limit(input table.Batches, offset, count int64) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		if count == 0 {
			return nil
		}
		for rows, err := range input {
			if err != nil {
				return err
			}
			skipped := min(offset, rows.NumRows())
			taken := min(count, rows.NumRows()-skipped)
			offset, count = offset-skipped, count-taken
			if err := emit(rows.NewSlice(skipped, skipped+taken)); err != nil || count == 0 {
				return err
			}
		}
		return nil
	})
}

func count(ctx context.Context, numbers *plan.Range) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		schema, next := numbers.Schema().Arrow(), numbers.Start
		for left := numbers.Len(); left > 0; {
			if err := ctx.Err(); err != nil {
				return err
			}
			values := make([]int64, min(left, batchRows))
			for i := range values {
				values[i] = next
				next += numbers.Step
			}
			left -= uint64(len(values))
			if err := emit(array.NewRecordBatch(schema, []arrow.Array{batch.Integers(values)}, int64(len(values)))); err != nil {
				return err
			}
		}
		return nil
	})
}
