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

// decorrelation moves the uses of the enclosing query's columns out of a
// subquery's tree, into the condition of its join or the steps after that.
type decorrelation struct {
	*subquery
	env   bind.Env
	names []*ast.ColumnRef
	// handled holds the outer columns that have been moved. Any other is an error.
	handled map[int]bool
}

func unsupportedCorrelation(pos fault.Position, format string, args ...any) error {
	return fault.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE", format, args...).At(pos).
		WithNext("compare the column with = in the subquery's own WHERE, or write a join")
}

func (d *decorrelation) handle(exprs ...expr.Expr) {
	for _, column := range expr.Columns(exprs...) {
		d.handled[column] = true
	}
}

// restate fills in the subquery, and returns the type of its value.
func (d *decorrelation) restate(kind ast.SubqueryKind, operands []expr.Expr, inner plan.Operator) (_ table.Type, err error) {
	valueType := booleanType
	if kind == ast.ScalarSubquery {
		valueType = inner.Schema()[0].Type
	}
	if kind == ast.ExistsSubquery {
		inner = d.stripForExists(inner)
	}
	if kind == ast.ScalarSubquery || len(d.names) > 0 && atMostOneRow(inner) {
		err = d.restateRow(kind, operands, inner)
	} else {
		err = d.restateRows(operands, inner)
	}
	for i, name := range d.names {
		if err == nil && !d.handled[firstOuterColumn+i] {
			err = unsupportedCorrelation(name.Pos, "the enclosing query's column %s cannot be used in this part of a subquery", name.Name)
		}
	}
	return valueType, err
}

// stripForExists drops the operators on top that cannot change whether there is a row.
func (d *decorrelation) stripForExists(inner plan.Operator) plan.Operator {
	switch top := inner.(type) {
	case *plan.Project:
		d.handle(top.Exprs...)
	case *plan.Sort:
	case *plan.Limit:
		if top.Offset > 0 || top.Count == 0 {
			return inner
		}
	case *plan.Aggregate:
		if len(top.Keys) == 0 {
			return inner
		}
	default:
		if len(d.names) == 0 {
			return limit(inner, 0, 1)
		}
		return inner
	}
	return d.stripForExists(inner.Inputs()[0])
}

// atMostOneRow reports whether the tree ends in an aggregate without keys.
func atMostOneRow(inner plan.Operator) bool {
	switch top := inner.(type) {
	case *plan.Project, *plan.Filter:
		return atMostOneRow(top.Inputs()[0])
	case *plan.Aggregate:
		return len(top.Keys) == 0
	default:
		return false
	}
}

// restateRows makes the join that marks each row for EXISTS or IN.
func (d *decorrelation) restateRows(operands []expr.Expr, inner plan.Operator) (err error) {
	columns := columnsOf(inner.Schema())
	if d.join.Right, d.join.On, err = d.lift(inner); err != nil {
		return err
	}
	var undecided []expr.Expr
	for i, operand := range operands {
		equal, err := d.equal(operand, columns[i])
		if err != nil {
			return err
		}
		left, right, _, ok := expr.AsEquality(equal)
		if !ok {
			return d.mismatch(operand, columns[i])
		}
		d.join.In = append(d.join.In, plan.JoinKey{Left: left, Right: right})
		mayBe, err := expr.Call(d.env, d.join.Position, "coalesce", equal, alwaysTrue)
		if err != nil {
			return err
		}
		undecided = append(undecided, mayBe)
	}
	if len(operands) > 0 {
		d.join.On = both(d.join.On, plan.Condition{Text: "the values of IN"})
	}
	if len(operands) > 1 {
		d.join.Undecided = expr.And(undecided...)
	}
	return nil
}

func (d *decorrelation) equal(operand, column expr.Expr) (expr.Expr, error) {
	equal, err := expr.Binary(d.env, d.join.Position, ast.Equal, operand, column)
	if err != nil {
		return nil, d.mismatch(operand, column)
	}
	return equal, nil
}

func (d *decorrelation) mismatch(operand, column expr.Expr) error {
	return fault.New("DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH", "IN cannot compare %s with the subquery's %s", operand.Type(), column.Type()).
		At(d.join.Position).WithNext("CAST one side to the other's type")
}

// restateRow makes the join that gives each row the subquery's one row, and the steps from that to the value.
func (d *decorrelation) restateRow(kind ast.SubqueryKind, operands []expr.Expr, inner plan.Operator) error {
	d.join.Kind = plan.OnlyJoin
	if len(d.names) == 0 {
		d.join.Right = limit(inner, 0, 2)
		return nil
	}
	columns, present, err := d.row(inner)
	if err != nil {
		return err
	}
	types := inner.Schema()
	if kind == ast.ScalarSubquery {
		_, err = d.step(present, expr.Column(columns[0], types[0].Type))
		return err
	}
	value := alwaysTrue
	for i, operand := range operands {
		equal, err := d.equal(operand, expr.Column(columns[i], types[i].Type))
		if err != nil {
			return err
		}
		value = expr.And(value, equal)
	}
	_, err = d.step(present, value, alwaysFalse)
	return err
}

// step adds the column CASE WHEN … THEN … [ELSE …] END, and returns its number.
func (d *decorrelation) step(branches ...expr.Expr) (int, error) {
	value, err := expr.Case(d.env, d.join.Position, branches...)
	d.steps = append(d.steps, value)
	return len(d.join.Right.Schema()) + len(d.steps) - 1, err
}

// row returns where the tree's columns lie among those gained, and a condition
// that is true if the subquery has a row.
func (d *decorrelation) row(inner plan.Operator) (columns []int, present expr.Expr, err error) {
	over := func(e expr.Expr, below []int) expr.Expr {
		d.handle(e)
		return expr.Remap(e, func(column int) int {
			if isOuterColumn(column) {
				return column
			}
			return below[column]
		})
	}
	switch top := inner.(type) {
	case *plan.Project:
		below, present, err := d.row(top.Input)
		columns = make([]int, len(top.Exprs))
		for i := 0; err == nil && i < len(columns); i++ {
			columns[i], err = d.step(present, over(top.Exprs[i], below))
		}
		return columns, present, err
	case *plan.Filter:
		if atMostOneRow(top) {
			if columns, present, err = d.row(top.Input); err != nil {
				return nil, nil, err
			}
			return columns, expr.And(present, over(top.Where.Expr, columns)), nil
		}
	case *plan.Aggregate:
		if len(top.Keys) == 0 {
			columns, err = d.aggregateRow(top)
			return columns, alwaysTrue, err
		}
	case *plan.Limit:
		if top.Offset == 0 && top.Count == 1 {
			d.join.Kind, inner = plan.FirstJoin, top.Input
			if sort, ok := inner.(*plan.Sort); ok {
				sort.Needed = plan.NoLimit
			}
		}
	}
	columns = upTo(len(inner.Schema()))
	if d.join.Right, d.join.On, err = d.lift(inner); err != nil {
		return nil, nil, err
	}
	return columns, d.markPresent(), nil
}

// markPresent adds a column to the right side that is NULL only for a row without a partner.
func (d *decorrelation) markPresent() expr.Expr {
	d.join.Right = extend(d.join.Right, "found", alwaysTrue)
	return expr.Column(len(d.join.Right.Schema())-1, booleanType)
}

// aggregateRow joins an aggregate without keys. Where no row belongs to the
// enclosing one, each call has its result for no rows, such as the 0 of count.
func (d *decorrelation) aggregateRow(groups *plan.Aggregate) (_ []int, err error) {
	if d.join.Right, d.join.On, err = d.liftAggregate(groups); err != nil {
		return nil, err
	}
	present, columns := d.markPresent(), make([]int, len(groups.Calls))
	for i, call := range groups.Calls {
		state := call.Overload.New()
		state.Grow(1)
		empty, err := state.Result(0)
		if err != nil {
			return nil, err
		}
		if columns[i], err = d.step(present, expr.Column(i, call.Overload.Result), expr.Literal(empty, call.Overload.Result)); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// lift takes the correlated filters out of a tree. The result has the tree's
// columns and then any more that the returned condition needs.
func (d *decorrelation) lift(inner plan.Operator) (_ plan.Operator, on plan.Condition, err error) {
	switch top := inner.(type) {
	case *plan.Filter:
		if top.Input, on, err = d.lift(top.Input); err == nil && isCorrelated(top.Where.Expr) {
			d.handle(top.Where.Expr)
			return top.Input, both(on, top.Where), nil
		}
	case *plan.Sort:
		top.Input, on, err = d.lift(top.Input)
	case *plan.Project:
		if top.Input, on, err = d.lift(top.Input); err != nil {
			return nil, on, err
		}
		below := top.Input.Schema()
		on.Expr = expr.Remap(on.Expr, func(column int) int {
			if isOuterColumn(column) {
				return column
			}
			top.Exprs = append(slices.Clip(top.Exprs), expr.Column(column, below[column].Type))
			top.Columns = append(slices.Clip(top.Columns), below[column])
			return len(top.Exprs) - 1
		})
	case *plan.Aggregate:
		if len(top.Keys) > 0 {
			return d.liftAggregate(top)
		}
	}
	return inner, on, err
}

// liftAggregate also groups by whatever must equal a value of the enclosing query.
func (d *decorrelation) liftAggregate(groups *plan.Aggregate) (plan.Operator, plan.Condition, error) {
	input, on, err := d.lift(groups.Input)
	if err != nil {
		return nil, on, err
	}
	isOuter := func(e expr.Expr) bool { return within(expr.Columns(e), firstOuterColumn, firstSubqueryColumn) }
	parts := expr.Conjuncts(on.Expr)
	var keys []expr.Expr
	var columns table.Schema
	for i, part := range parts {
		if isOuter(part) {
			continue
		}
		own, outer, nullSafe, ok := expr.AsEquality(part)
		if ok && isOuter(own) {
			own, outer = outer, own
		}
		if !ok || !isOuter(outer) || isCorrelated(own) {
			return nil, on, unsupportedCorrelation(d.join.Position, "under an aggregate or DISTINCT, a subquery can only test the enclosing query's columns for equality")
		}
		operator := ast.Equal
		if nullSafe {
			operator = ast.NullSafeEqual
		}
		if parts[i], err = expr.Binary(d.env, d.join.Position, operator, expr.Column(len(groups.Columns)+len(keys), own.Type()), outer); err != nil {
			return nil, on, err
		}
		keys, columns = append(keys, own), append(columns, table.Column("key", own.Type()))
	}
	on.Expr = expr.And(parts...)
	wider := &plan.Aggregate{Input: input, Keys: slices.Concat(keys, groups.Keys), Calls: groups.Calls, Columns: slices.Concat(columns, groups.Columns)}
	order := upTo(len(wider.Columns))
	return keep(wider, slices.Concat(order[len(keys):], order[:len(keys)])), on, nil
}
