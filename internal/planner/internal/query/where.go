package query

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
)

// conjuncts splits a condition at its outermost ANDs.
func conjuncts(e ast.Expr) []ast.Expr {
	if and, ok := e.(*ast.Binary); ok && and.Op == ast.And {
		return append(conjuncts(and.Left), conjuncts(and.Right)...)
	}
	return []ast.Expr{e}
}

// where filters a relation, in a place where aggregates are an error of a class.
// Each part of the condition goes as far down as it can, except those that use
// the enclosing query, which stay on top.
func (p *planner) where(input relation, condition ast.Expr, class, place string) (plan.Operator, error) {
	parts := conjuncts(condition)
	if _, oneTable := input.operator.(*plan.Scan); oneTable && p.enclosing == nil && !bind.Contains(condition, bind.IsSubquery) {
		parts = []ast.Expr{condition}
	}
	binder, operator := p.binder(input.scope, class, place), input.operator
	var correlated []plan.Condition
	for _, part := range parts {
		bound, err := binder.Condition(part)
		if err != nil {
			return nil, err
		}
		joined, err := p.filterByJoin(part, bound)
		if err != nil {
			return nil, err
		}
		operator = p.attach(operator, &bound)
		switch where := (plan.Condition{Expr: bound, Text: input.scope.Name(part)}); {
		case joined:
		case isCorrelated(bound):
			correlated = append(correlated, where)
		default:
			operator = filter(operator, where)
		}
	}
	for _, where := range correlated {
		operator = filter(operator, where)
	}
	return keep(operator, upTo(len(input.scope))), nil
}

// filterByJoin reports whether attaching a condition will be all that it takes to apply it.
func (p *planner) filterByJoin(source ast.Expr, bound expr.Expr) (bool, error) {
	not, negated := source.(*ast.Unary)
	if negated = negated && not.Op == ast.Not; negated {
		source = not.Operand
	}
	columns := expr.Columns(bound)
	if !bind.IsSubquery(source) || !slices.ContainsFunc(columns, isSubqueryColumn) {
		return false, nil
	}
	return p.subqueryAt(columns[0]).asFilter(p.Env, negated)
}
