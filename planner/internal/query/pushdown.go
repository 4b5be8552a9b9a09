package query

import (
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
)

// filter applies a condition as near to the scan as gives the same rows.
func filter(input plan.Operator, where plan.Condition) plan.Operator {
	switch input := input.(type) {
	case *plan.Scan:
		if input.Where.Expr != nil {
			where = plan.Condition{Expr: expr.And(input.Where.Expr, where.Expr), Text: input.Where.Text + " AND " + where.Text}
		}
		input.Where = where
		return input
	case *plan.Project:
		passedOn := true
		below := expr.Remap(where.Expr, func(column int) int {
			source, ok := expr.AsColumn(input.Exprs[column])
			passedOn = passedOn && ok
			return source
		})
		if passedOn {
			input.Input = filter(input.Input, plan.Condition{Expr: below, Text: where.Text})
			return input
		}
	}
	return &plan.Filter{Input: input, Where: where}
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
