package plan

import (
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

// Window sorts its input by its keys, and adds a column for each call.
type Window struct {
	Input Operator
	// Keys are those that part the rows, then those that order a partition.
	Keys          []SortKey
	PartitionKeys int
	Calls         []WindowCall
}

// WindowCall is one use of a function with OVER. Of a function that is no
// aggregate, the overload has only a Result.
type WindowCall struct {
	AggregateCall
	// Column names the result.
	Column string
	// N is the offset of lag or lead, the row of nth_value or the parts of ntile.
	N           int64
	IgnoreNulls bool
	// Default is what lag or lead gives beyond the partition.
	Default expr.Expr
	// Range marks a frame whose bounds take in the rows that tie with them.
	Range      bool
	Start, End FrameBound
}

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind ast.BoundKind
	// Rows is how far ahead of the current row a bound of ROWS lies.
	Rows int64
	// An offset of RANGE lies where Key reaches the current row's Limit.
	Key, Limit expr.Expr
}

// Exprs points to all the call's expressions, of which some may be nil.
func (c *WindowCall) Exprs() []*expr.Expr {
	exprs := []*expr.Expr{&c.Filter, &c.Default, &c.Start.Key, &c.Start.Limit, &c.End.Key, &c.End.Limit}
	for i := range c.Args {
		exprs = append(exprs, &c.Args[i])
	}
	return exprs
}

// Schema implements Operator.
func (w *Window) Schema() table.Schema {
	schema := append(table.Schema{}, w.Input.Schema()...)
	for _, call := range w.Calls {
		schema = append(schema, table.Column(call.Column, call.Overload.Result))
	}
	return schema
}

// Inputs implements Operator.
func (w *Window) Inputs() []Operator { return []Operator{w.Input} }

func (w *Window) describe() Step {
	step := Step{Title: "Window"}
	for _, call := range w.Calls {
		step.Details = append(step.Details, call.Column)
	}
	return step
}
