package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

// orderResult sorts by keys that see only the result's columns. Known holds the
// column of any key that has been matched to one already.
func (p *planner) orderResult(result relation, order []ast.SortItem, known map[ast.Expr]int) (relation, error) {
	order = expandOrderByAll(order, result.scope, len(result.scope))
	binder := p.binder(result.scope, "UNSUPPORTED_EXPR_FOR_OPERATOR", "this ORDER BY unless it is selected")
	keys, err := sortKeys(order, len(result.scope), func(e ast.Expr) (int, error) {
		if column, ok := known[e]; ok {
			return column, nil
		}
		bound, err := binder.Bind(e)
		if err != nil {
			return 0, err
		}
		result.operator = p.attach(result.operator, &bound)
		if column, ok := expr.AsColumn(bound); ok && !isOuterColumn(column) {
			return column, nil
		}
		result.operator = extend(result.operator, result.scope.Name(e), bound)
		return len(result.operator.Schema()) - 1, nil
	})
	if err != nil {
		return relation{}, err
	}
	return sorted(result, keys, order)
}

// expandOrderByAll turns ALL, unless the scope has a column of that name, into
// the positions of the result's columns.
func expandOrderByAll(order []ast.SortItem, scope bind.Scope, width int) []ast.SortItem {
	isAll := func(name string) bool { return strings.EqualFold(name, "all") }
	if len(order) != 1 || slices.ContainsFunc(scope, func(c bind.Column) bool { return isAll(c.Name) }) {
		return order
	}
	ref, ok := order[0].Expr.(*ast.ColumnRef)
	if !ok || len(ref.Parts) > 1 || !isAll(ref.Parts[0]) {
		return order
	}
	expanded := slices.Repeat(order, width)
	for i := range expanded {
		expanded[i].Expr = &ast.Literal{Node: ref.Node, Kind: ast.NumberLiteral, Text: strconv.Itoa(i + 1)}
	}
	return expanded
}

// sortKeys finds each key's column: by position among the first width, or by columnOf.
func sortKeys(order []ast.SortItem, width int, columnOf func(ast.Expr) (int, error)) ([]plan.SortKey, error) {
	keys := make([]plan.SortKey, len(order))
	for i, key := range order {
		column, err := ordinal(key.Expr, width, "ORDER_BY_POS_OUT_OF_RANGE")
		if err == nil && column < 0 {
			column, err = columnOf(key.Expr)
		}
		if err != nil {
			return nil, err
		}
		keys[i] = plan.SortKey{Column: column, Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return keys, nil
}

// sorted sorts a relation, and then drops the columns beyond its scope.
func sorted(result relation, keys []plan.SortKey, order []ast.SortItem) (relation, error) {
	if len(keys) == 0 {
		return result, nil
	}
	schema := result.operator.Schema()
	for i, key := range keys {
		if keyType := schema[key.Column].Type; !aggregate.Orderable(keyType) {
			return relation{}, fault.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "values of type %s have no order", keyType).
				At(order[i].Expr.Position()).WithNext("order by a part of the value, or CAST it to STRING")
		}
	}
	result.operator = &plan.Sort{Input: result.operator, Keys: keys, Needed: plan.NoLimit}
	if visible := schema[:len(result.scope)]; len(visible) < len(schema) {
		result.operator = &plan.Project{Input: result.operator, Exprs: columnsOf(visible), Columns: visible}
	}
	return result, nil
}
