package query

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// grouper assigns rows to groups by their keys.
type grouper struct {
	keys    []expr.Expr
	columns table.Schema
	index   *keyIndex
}

func newGrouper(operator *plan.Aggregate) *grouper {
	return &grouper{keys: operator.Keys, columns: operator.Columns[:len(operator.Keys)], index: newKeyIndex(typesOf(operator.Keys))}
}

func typesOf(exprs []expr.Expr) []table.Type {
	types := make([]table.Type, len(exprs))
	for i, e := range exprs {
		types[i] = e.Type()
	}
	return types
}

// assign returns each row's group, and the keys of the groups that are new.
func (g *grouper) assign(rows arrow.RecordBatch) (groups []int32, newKeys arrow.RecordBatch, err error) {
	keys, err := expr.Project(g.keys, g.columns, rows)
	if err != nil {
		return nil, nil, err
	}
	groups, firsts := g.index.assign(keys.Columns())
	if newKeys, err = batch.Take(keys, firsts); err != nil {
		return nil, nil, err
	}
	columns := slices.Clone(newKeys.Columns())
	for c, field := range g.columns {
		if field.Type.Kind.Floating() {
			columns[c] = normalFloats(columns[c], field.Type)
		}
	}
	return groups, array.NewRecordBatch(newKeys.Schema(), columns, newKeys.NumRows()), nil
}

// normalFloats shows the group of -0 and 0 as 0, whichever came first.
func normalFloats(column arrow.Array, columnType table.Type) arrow.Array {
	values := make([]table.Value, column.Len())
	for row := range values {
		if column.IsValid(row) {
			values[row] = table.FloatValue(normalFloat(table.ValueAt(column, row).Float()))
		}
	}
	return table.NewArray(columnType, values...)
}

// distinct streams each key as soon as it is first seen.
func (r *runner) distinct(operator *plan.Aggregate, input table.Batches) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		groups, held := newGrouper(operator), holding{runner: r}
		defer held.release()
		batch.Transform(input, func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
			_, newKeys, err := groups.assign(rows)
			if err != nil {
				return nil, err
			}
			return newKeys, held.resize(groups.index.size(), groups.index.count())
		})(yield)
	}
}

// aggregation is the state of an Aggregate. It takes rows in their order, so
// that sums of floats are the same on every run.
type aggregation struct {
	// grouper is nil without keys: all rows are then of group 0.
	grouper *grouper
	// keys holds the groups' keys in order.
	keys     []arrow.RecordBatch
	keyBytes int64
	calls    []*call
	held     holding
}

func (r *runner) aggregate(ctx context.Context, operator *plan.Aggregate, input table.Batches) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		a := newAggregation(operator, holding{runner: r})
		defer a.held.release()
		if err := batch.Each(input, a.add); err != nil {
			return err
		}
		schema, first := operator.Columns.Arrow(), 0
		for _, keys := range a.keys {
			if err := ctx.Err(); err != nil {
				return err
			}
			columns := slices.Clone(keys.Columns())
			for _, call := range a.calls {
				results, err := call.results(first, int(keys.NumRows()))
				if err != nil {
					return fault.Locate(err, call.Position)
				}
				columns = append(columns, results)
			}
			if err := emit(array.NewRecordBatch(schema, columns, keys.NumRows())); err != nil {
				return err
			}
			first += int(keys.NumRows())
		}
		return nil
	})
}

func newAggregation(operator *plan.Aggregate, held holding) *aggregation {
	a := &aggregation{held: held}
	if len(operator.Keys) > 0 {
		a.grouper = newGrouper(operator)
	} else {
		a.keys = []arrow.RecordBatch{table.NewBatch(nil, nil)}
	}
	for _, planned := range operator.Calls {
		a.calls = append(a.calls, newCall(planned, a.grouper != nil))
	}
	return a
}

func (a *aggregation) add(rows arrow.RecordBatch) error {
	groups, count, bytes := make([]int32, rows.NumRows()), 1, int64(0)
	if a.grouper != nil {
		assigned, newKeys, err := a.grouper.assign(rows)
		if err != nil {
			return err
		}
		if newKeys.NumRows() > 0 {
			a.keys, a.keyBytes = append(a.keys, newKeys), a.keyBytes+batch.Size(newKeys)
		}
		groups, count, bytes = assigned, a.grouper.index.count(), a.keyBytes+a.grouper.index.size()
	}
	keys := count
	for _, call := range a.calls {
		call.state.Grow(count)
		if err := call.add(rows, groups); err != nil {
			return fault.Locate(err, call.Position)
		}
		bytes += call.state.Size()
		if call.seen != nil {
			bytes, keys = bytes+call.seen.size(), max(keys, call.seen.count())
		}
	}
	return a.held.resize(bytes, keys)
}

// call is the state of one aggregate call for all groups.
type call struct {
	plan.AggregateCall
	state aggregate.Accumulator
	// seen holds, for DISTINCT, the arguments so far: with their group if grouped.
	seen    *keyIndex
	grouped bool
}

func newCall(planned plan.AggregateCall, grouped bool) *call {
	c := &call{AggregateCall: planned, state: planned.Overload.New(), grouped: grouped}
	types := typesOf(planned.Args)
	if grouped {
		types = append(types, table.Of(table.Integer))
	} else {
		c.state.Grow(1)
	}
	if planned.Distinct {
		c.seen = newKeyIndex(types)
	}
	return c
}

func (c *call) add(rows arrow.RecordBatch, groups []int32) error {
	if c.Filter != nil {
		// The arguments are not evaluated for other rows, on which they might fail.
		matches, err := expr.Matches(c.Filter, rows)
		if err != nil {
			return err
		}
		kept := batch.Selected(matches)
		if rows, err = batch.Take(rows, kept); err != nil || len(kept) == 0 {
			return err
		}
		for i, row := range kept {
			kept[i] = groups[row]
		}
		groups = kept
	}
	args, err := expr.EvalAll(c.Args, rows)
	if err != nil {
		return err
	}
	if c.seen != nil {
		groups = c.withoutRepeats(groups, args)
	}
	for _, arg := range args {
		if !c.Overload.SeesNulls {
			groups = withoutNulls(groups, arg)
		}
	}
	return c.state.Add(groups, args)
}

// withoutRepeats returns groups with -1 where a group has had the arguments before.
func (c *call) withoutRepeats(groups []int32, args []arrow.Array) []int32 {
	if c.grouped {
		args = append(slices.Clip(args), batch.Integers(groups))
	}
	_, firsts := c.seen.assign(args)
	fresh := slices.Repeat([]int32{-1}, len(groups))
	for _, row := range firsts {
		fresh[row] = groups[row]
	}
	return fresh
}

// withoutNulls returns groups with -1 where the argument is NULL.
func withoutNulls(groups []int32, arg arrow.Array) []int32 {
	if arg.NullN() == 0 {
		return groups
	}
	groups = slices.Clone(groups)
	for row := range groups {
		if isNull(arg, row) {
			groups[row] = -1
		}
	}
	return groups
}

func (c *call) results(first, count int) (arrow.Array, error) {
	values := make([]table.Value, count)
	for i := range values {
		var err error
		if values[i], err = c.state.Result(first + i); err != nil {
			return nil, err
		}
	}
	return table.NewArray(c.Overload.Result, values...), nil
}
