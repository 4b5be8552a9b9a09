package query

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
)

// both joins two conditions, of which either may lack its predicate or its text.
func both(a, b plan.Condition) plan.Condition {
	texts := slices.DeleteFunc([]string{a.Text, b.Text}, func(text string) bool { return text == "" })
	exprs := slices.DeleteFunc([]expr.Expr{a.Expr, b.Expr}, func(e expr.Expr) bool { return e == nil })
	return plan.Condition{Expr: expr.And(exprs...), Text: strings.Join(texts, " AND ")}
}

// sideOf returns the side of a join that alone decides a condition over its
// pair, and the condition over that side. Without one it returns nil.
func sideOf(join *plan.Join, where plan.Condition) (*plan.Operator, plan.Condition) {
	switch columns, width := expr.Columns(where.Expr), len(join.Left.Schema()); {
	case !expr.Deterministic(where.Expr):
	case within(columns, 0, width):
		return &join.Left, where
	case within(columns, width, firstOuterColumn):
		return &join.Right, plan.Condition{Expr: shift(where.Expr, -width), Text: where.Text}
	}
	return nil, where
}

// restrict adds to a join's condition. A side whose rows are lost without a partner is filtered instead.
func restrict(join *plan.Join, on plan.Condition) {
	switch side, below := sideOf(join, on); {
	case side == &join.Left && (join.Kind == plan.InnerJoin || join.Kind == plan.RightJoin || join.Kind == plan.SemiJoin),
		side == &join.Right && join.Kind != plan.RightJoin && join.Kind != plan.FullJoin:
		*side = filter(*side, below)
	default:
		join.On = both(join.On, on)
	}
}

// filterJoin applies a condition inside a join, and reports whether that gives the same rows.
func filterJoin(join *plan.Join, where plan.Condition) bool {
	switch side, below := sideOf(join, where); {
	case join.Kind == plan.InnerJoin:
		restrict(join, where)
	case side == &join.Left && join.Kind != plan.RightJoin && join.Kind != plan.FullJoin, side == &join.Right && join.Kind == plan.RightJoin:
		*side = filter(*side, below)
	default:
		return false
	}
	return true
}

// filter applies a condition as near to the scan as gives the same rows.
func filter(input plan.Operator, where plan.Condition) plan.Operator {
	if isCorrelated(where.Expr) {
		return &plan.Filter{Input: input, Where: where}
	}
	switch input := input.(type) {
	case *plan.Scan:
		input.Where = both(input.Where, where)
		return input
	case *plan.Join:
		if filterJoin(input, where) {
			return input
		}
	case *plan.Filter:
		// Over a join, a condition on one side must not wait for one that needs both.
		if overJoin(input) && expr.Deterministic(input.Where.Expr) && expr.Deterministic(where.Expr) {
			return filterUnder(input, where)
		}
	case *plan.Explode:
		if within(expr.Columns(where.Expr), 0, len(input.Input.Schema())) && expr.Deterministic(where.Expr) {
			input.Input = filter(input.Input, where)
			return input
		}
	case *plan.Union:
		for i, part := range input.Parts {
			input.Parts[i] = filter(part, where)
		}
		return input
	case *plan.Project:
		passedOn := true
		below := expr.Remap(where.Expr, func(column int) int {
			source, ok := expr.AsColumn(input.Exprs[column])
			passedOn = passedOn && ok
			return source
		})
		if passedOn && !isCorrelated(below) {
			input.Input = filter(input.Input, plan.Condition{Expr: below, Text: where.Text})
			return input
		}
	}
	return &plan.Filter{Input: input, Where: where}
}

func overJoin(operator plan.Operator) bool {
	switch operator.(type) {
	case *plan.Filter, *plan.Project:
		return overJoin(operator.Inputs()[0])
	case *plan.Join:
		return true
	default:
		return false
	}
}

// filterUnder applies a condition below an earlier filter only if it can go
// further from there. Otherwise they keep their order, as the first may guard the second.
func filterUnder(earlier *plan.Filter, where plan.Condition) plan.Operator {
	lower := filter(earlier.Input, where)
	if lower != earlier.Input {
		return &plan.Filter{Input: earlier, Where: where}
	}
	return earlier
}

// limit cuts rows before anything is computed from them, and tells a sort or a
// scan how few are needed.
func limit(input plan.Operator, offset, count int64) plan.Operator {
	needed := offset + min(count, plan.NoLimit-offset)
	switch input := input.(type) {
	case *plan.Project:
		input.Input = limit(input.Input, offset, count)
		return input
	case *plan.Sort:
		input.Needed = needed
	case *plan.Scan:
		input.Needed = needed
	}
	return &plan.Limit{Input: input, Offset: offset, Count: count}
}
