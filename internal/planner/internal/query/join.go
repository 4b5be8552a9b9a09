package query

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var joinKinds = map[ast.JoinKind]plan.JoinKind{
	ast.InnerJoin: plan.InnerJoin, ast.LeftJoin: plan.LeftJoin, ast.RightJoin: plan.RightJoin,
	ast.FullJoin: plan.FullJoin, ast.SemiJoin: plan.SemiJoin, ast.AntiJoin: plan.AntiJoin,
}

func (p *planner) join(ctx context.Context, source *ast.Join) (relation, error) {
	left, err := p.from(ctx, source.Left)
	if err != nil {
		return relation{}, err
	}
	right, err := p.from(ctx, source.Right)
	if err != nil {
		return relation{}, err
	}
	join := &plan.Join{Kind: joinKinds[source.Kind], Left: left.operator, Right: right.operator, Position: source.Pos}
	pair := slices.Concat(left.scope, right.scope)
	result := relation{join, pair[:len(join.Schema())]}
	switch {
	case source.Natural:
		return p.joinUsing(join, left.scope, right.scope, sharedNames(left.scope, right.scope, source.Node))
	case source.Using != nil:
		return p.joinUsing(join, left.scope, right.scope, source.Using)
	case source.On == nil:
		return result, nil
	case source.Kind == ast.InnerJoin:
		result.operator, err = p.where(result, source.On, "UNSUPPORTED_EXPR_FOR_OPERATOR", "ON")
		return result, err
	}
	result.operator, err = p.joinOn(join, pair, source.On)
	return result, err
}

// joinOn gives its condition to a join that is not inner. A subquery in it is
// joined to the side that it depends on.
func (p *planner) joinOn(join *plan.Join, pair bind.Scope, on ast.Expr) (plan.Operator, error) {
	binder, width, visible := p.binder(pair, "UNSUPPORTED_EXPR_FOR_OPERATOR", "ON"), len(join.Left.Schema()), len(join.Schema())
	var conditions []plan.Condition
	for _, part := range conjuncts(on) {
		bound, err := binder.Condition(part)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, plan.Condition{Expr: bound, Text: pair.Name(part)})
	}
	ofLeft, ofRight := map[int]int{}, map[int]int{}
	for _, condition := range conditions {
		for _, column := range slices.DeleteFunc(expr.Columns(condition.Expr), func(c int) bool { return !isSubqueryColumn(c) }) {
			sub := p.subqueryAt(column)
			switch reads := expr.Columns(sub.inputs...); {
			case within(reads, 0, width):
				ofLeft[column] = sub.attach(&join.Left, func(e expr.Expr) expr.Expr { return e })
			case within(reads, width, len(pair)):
				ofRight[column] = sub.attach(&join.Right, func(e expr.Expr) expr.Expr { return shift(e, -width) })
			default:
				return nil, unsupportedCorrelation(sub.join.Position, "in the ON of this join, a subquery can use the columns of only one side")
			}
		}
	}
	widened := len(join.Left.Schema())
	at := func(column int) int {
		if placed, ok := ofLeft[column]; ok {
			return placed
		}
		if placed, ok := ofRight[column]; ok {
			return widened + placed
		}
		if column < width || isOuterColumn(column) {
			return column
		}
		return column - width + widened
	}
	for _, condition := range conditions {
		restrict(join, plan.Condition{Expr: expr.Remap(condition.Expr, at), Text: condition.Text})
	}
	columns := upTo(visible)
	for i := range columns {
		columns[i] = at(i)
	}
	return keep(join, columns), nil
}

// sharedNames returns the columns of a NATURAL join.
func sharedNames(left, right bind.Scope, at ast.Node) []ast.Name {
	var shared []ast.Name
	for _, column := range left {
		if !column.Hidden && len(columnsNamed(right, column.Name)) > 0 {
			shared = append(shared, ast.Name{Node: at, Parts: []string{column.Name}})
		}
	}
	return shared
}

func columnsNamed(scope bind.Scope, name string) []int {
	return slices.DeleteFunc(upTo(len(scope)), func(c int) bool { return scope[c].Hidden || !strings.EqualFold(scope[c].Name, name) })
}

func usingColumn(scope bind.Scope, name ast.Name, side string) (int, error) {
	found := columnsNamed(scope, name.Parts[0])
	switch {
	case len(found) == 0 || len(name.Parts) > 1:
		return 0, fault.New("UNRESOLVED_USING_COLUMN_FOR_JOIN", "the %s side of the join has no column %s", side, name).At(name.Pos).
			WithNext("USING takes columns that both sides have; for others, write ON")
	case len(found) > 1:
		return 0, fault.New("AMBIGUOUS_REFERENCE", "%s names more than one column on the %s side of the join", name, side).At(name.Pos).
			WithNext("write ON, and qualify the column with its table")
	}
	return found[0], nil
}

// joinUsing joins by columns of one name. Each pair of them shows as one column,
// ahead of the rest, and stays within reach of a qualified name.
func (p *planner) joinUsing(join *plan.Join, left, right bind.Scope, names []ast.Name) (relation, error) {
	pair := slices.Concat(left, right)
	result := &plan.Project{Input: join}
	var scope bind.Scope
	var keys []int
	for _, name := range names {
		l, err := usingColumn(left, name, "left")
		if err != nil {
			return relation{}, err
		}
		r, err := usingColumn(right, name, "right")
		if err != nil {
			return relation{}, err
		}
		r += len(left)
		merged, err := p.mergeKeys(join, pair, name, l, r)
		if err != nil {
			return relation{}, err
		}
		result.Exprs = append(result.Exprs, merged)
		scope, keys = append(scope, bind.Column{Field: table.Column(left[l].Name, merged.Type())}), append(keys, l, r)
	}
	columns := columnsOf(join.Schema())
	for _, merged := range []bool{true, false} {
		for c, column := range pair[:len(columns)] {
			if merged {
				column.Hidden, column.Merged = true, true
			}
			if slices.Contains(keys, c) == merged {
				result.Exprs, scope = append(result.Exprs, columns[c]), append(scope, column)
			}
		}
	}
	for _, column := range scope {
		result.Columns = append(result.Columns, table.Column(column.Name, column.Type))
	}
	return relation{result, scope}, nil
}

// mergeKeys joins by two columns of the pair, and returns the value that stands for both.
func (p *planner) mergeKeys(join *plan.Join, pair bind.Scope, name ast.Name, l, r int) (expr.Expr, error) {
	left, err := pair.Read(p.Env, name.Pos, l)
	if err != nil {
		return nil, err
	}
	right, err := pair.Read(p.Env, name.Pos, r)
	if err != nil {
		return nil, err
	}
	equal, err := expr.Binary(p.Env, name.Pos, ast.Equal, left, right)
	if err != nil {
		return nil, err
	}
	restrict(join, plan.Condition{Expr: equal, Text: name.String()})
	switch join.Kind {
	case plan.FullJoin:
		return expr.Call(p.Env, name.Pos, "coalesce", left, right)
	case plan.RightJoin:
		return right, nil
	default:
		return left, nil
	}
}

// within reports whether all the columns lie from first to just before end.
func within(columns []int, first, end int) bool {
	return !slices.ContainsFunc(columns, func(column int) bool { return column < first || column >= end })
}

func shift(e expr.Expr, by int) expr.Expr {
	return expr.Remap(e, func(column int) int { return column + by })
}

// keep returns some of the input's columns.
func keep(input plan.Operator, columns []int) plan.Operator {
	schema := input.Schema()
	if slices.Equal(columns, upTo(len(schema))) {
		return input
	}
	return &plan.Project{Input: input, Exprs: pick(columnsOf(schema), columns), Columns: pick(schema, columns)}
}
