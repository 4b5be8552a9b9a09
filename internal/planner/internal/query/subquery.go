package query

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// Two ranges of columns stand for values that no operator has yet. Inside a
// subquery, firstOuterColumn+i is its input i. Around it, firstSubqueryColumn+i
// is the value of the planner's subquery i, until attach joins that in.
const (
	firstOuterColumn    = 1 << 24
	firstSubqueryColumn = 2 * firstOuterColumn
)

func isOuterColumn(column int) bool    { return column/firstOuterColumn == 1 }
func isSubqueryColumn(column int) bool { return column/firstOuterColumn == 2 }

func isCorrelated(exprs ...expr.Expr) bool {
	return slices.ContainsFunc(expr.Columns(exprs...), isOuterColumn)
}

// subquery is a query in an expression, restated as a join that lacks its left side.
type subquery struct {
	// inputs are the values that it takes from the enclosing query.
	inputs []expr.Expr
	// The join's conditions are over the inputs and its right side.
	join plan.Join
	// steps are further columns, each over the inputs and the columns gained
	// so far. The last column gained is the value.
	steps []expr.Expr
	// column is where the value lies once it is attached, and until then 0.
	column int
}

// enclosure is what a subquery sees of the query around it while it is planned.
type enclosure struct {
	binder bind.Binder
	sub    *subquery
	// names holds the reference of each input.
	names []*ast.ColumnRef
}

// newBinder returns a binder that takes subqueries and the enclosing query's
// columns. What it binds must go through attach.
func (p *planner) newBinder(scope bind.Scope) bind.Binder {
	return bind.Binder{Env: p.Env, Scope: scope, Outer: p.outerColumn, Subquery: p.subquery}
}

func (p *planner) outerColumn(ref *ast.ColumnRef) (expr.Expr, error) {
	around := p.enclosing
	if around == nil {
		return nil, nil
	}
	i := slices.Index(around.names, ref)
	if i < 0 {
		// As in Spark, a name reaches only one level out.
		p.enclosing = nil
		bound, err := around.binder.Bind(ref)
		if p.enclosing = around; err != nil {
			return nil, err
		}
		i = len(around.names)
		around.names, around.sub.inputs = append(around.names, ref), append(around.sub.inputs, bound)
	}
	return expr.Column(firstOuterColumn+i, around.sub.inputs[i].Type()), nil
}

func (p *planner) subqueryAt(column int) *subquery { return p.subqueries[column-firstSubqueryColumn] }

// subquery plans a query in an expression, and returns the column that stands for its value.
func (p *planner) subquery(binder bind.Binder, source *ast.SubqueryExpr) (expr.Expr, error) {
	sub := &subquery{join: plan.Join{Kind: plan.MarkJoin, Position: source.Pos}}
	around, before := &enclosure{binder: binder, sub: sub}, p.enclosing
	p.enclosing = around
	inner, err := p.planInner(source.Query)
	if p.enclosing = before; err != nil {
		return nil, err
	}
	if err := checkWidth(source, len(inner.scope)); err != nil {
		return nil, err
	}
	d := &decorrelation{subquery: sub, env: p.Env, names: around.names, handled: map[int]bool{}}
	var operands []expr.Expr
	for _, operand := range source.Operands {
		bound, err := binder.Bind(operand)
		if err != nil {
			return nil, err
		}
		operands = append(operands, expr.Column(firstOuterColumn+len(sub.inputs), bound.Type()))
		sub.inputs = append(sub.inputs, bound)
	}
	valueType, err := d.restate(source.Kind, operands, inner.operator)
	if err != nil {
		return nil, err
	}
	p.subqueries = append(p.subqueries, sub)
	return expr.Column(firstSubqueryColumn+len(p.subqueries)-1, valueType), nil
}

func checkWidth(source *ast.SubqueryExpr, width int) error {
	switch {
	case source.Kind == ast.ScalarSubquery && width != 1:
		return fault.New("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
			"a subquery that stands for one value has %d columns", width).At(source.Pos).WithNext("select one column in it")
	case source.Kind == ast.InSubquery && width != len(source.Operands):
		return fault.New("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", "the left side of IN has %d values, and its subquery %d", len(source.Operands), width).
			At(source.Pos).WithNext("select one column for each value, as in (a, b) IN (SELECT a, b …)")
	}
	return nil
}

// attach joins to the input the subqueries that the expressions use, and restates
// the expressions over the result, which has further columns after the input's.
func (p *planner) attach(input plan.Operator, exprs ...*expr.Expr) plan.Operator {
	var place func(expr.Expr) expr.Expr
	place = func(e expr.Expr) expr.Expr { return p.placeSubqueries(&input, e, place) }
	for _, e := range exprs {
		*e = place(*e)
	}
	return input
}

// placeSubqueries is attach for one expression. Place does the same for the subqueries' inputs.
func (p *planner) placeSubqueries(operator *plan.Operator, e expr.Expr, place func(expr.Expr) expr.Expr) expr.Expr {
	return expr.Remap(e, func(column int) int {
		if !isSubqueryColumn(column) {
			return column
		}
		return p.subqueryAt(column).attach(operator, place)
	})
}

// attach joins the subquery in, unless that has been done, and returns the column of its value.
func (s *subquery) attach(operator *plan.Operator, place func(expr.Expr) expr.Expr) int {
	if s.join.Left != nil {
		return s.column
	}
	inputs := make([]int, len(s.inputs))
	for i, input := range s.inputs {
		input = place(input)
		var isColumn bool
		if inputs[i], isColumn = expr.AsColumn(input); !isColumn || isCorrelated(input) {
			inputs[i] = len((*operator).Schema())
			*operator = extend(*operator, "operand", input)
		}
	}
	width := len((*operator).Schema())
	at := func(column int) int {
		if isOuterColumn(column) {
			return inputs[column-firstOuterColumn]
		}
		return width + column
	}
	join, on := &s.join, s.join.On.Expr
	join.Left, join.On.Expr, join.Undecided = *operator, expr.Remap(on, at), expr.Remap(join.Undecided, at)
	for i, key := range join.In {
		join.In[i].Left = expr.Remap(key.Left, at)
	}
	*operator = join
	for _, step := range s.steps {
		*operator = extend(*operator, "subquery", expr.Remap(step, at))
	}
	s.column = len((*operator).Schema()) - 1
	return s.column
}

// asFilter turns the join of EXISTS or IN into one that keeps just the rows for
// which it is true, or false if negated. It reports whether that could be done.
func (s *subquery) asFilter(env bind.Env, negated bool) (bool, error) {
	if s.join.Kind != plan.MarkJoin || negated && len(s.join.In) > 0 {
		return false, nil
	}
	for _, key := range s.join.In {
		equal, err := expr.Binary(env, s.join.Position, ast.Equal, key.Left, key.Right)
		if err != nil {
			return false, err
		}
		s.join.On = both(s.join.On, plan.Condition{Expr: equal})
	}
	s.join.Kind, s.join.In, s.join.Undecided = plan.SemiJoin, nil, nil
	if negated {
		s.join.Kind = plan.AntiJoin
	}
	return true, nil
}

var (
	booleanType = table.Of(table.Boolean)
	alwaysTrue  = expr.Literal(table.BoolValue(true), booleanType)
	alwaysFalse = expr.Literal(table.BoolValue(false), booleanType)
)
