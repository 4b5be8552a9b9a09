package query

import (
	"slices"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// grouping collects a selection's keys, and then its aggregate calls as they are met.
type grouping struct {
	keys    []expr.Expr
	calls   []plan.AggregateCall
	columns table.Schema
	// inferred marks GROUP BY ALL.
	inferred bool
	// setIDs has the id of each grouping set, if there are any, over the first setKeys keys.
	setIDs  []table.Value
	setKeys int
}

// exprs returns the places of all that the grouping computes from its input.
func (g *grouping) exprs() []*expr.Expr {
	exprs := pointers(g.keys)
	for i := range g.calls {
		exprs = append(append(exprs, pointers(g.calls[i].Args)...), &g.calls[i].Filter)
	}
	return exprs
}

func (g *grouping) over(input plan.Operator) plan.Operator {
	return &plan.Aggregate{Input: input, Keys: g.keys, Calls: g.calls, Columns: g.columns}
}

func (g *grouping) column(index int) expr.Expr { return expr.Column(index, g.columns[index].Type) }

func isAggregate(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	if ok {
		_, ok = aggregate.Find(call.Name)
	}
	return ok
}

func (i item) aggregates() bool { return bind.Contains(i.source, isAggregate) }

// trigonometry has names so short that each would pass for a misspelling of another function.
var trigonometry = []string{"sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"}

// checkFunctionName refuses a call of neither a scalar nor an aggregate
// function, and suggests one of either kind.
func checkFunctionName(e ast.Expr) error {
	call, ok := e.(*ast.Call)
	if !ok || isAggregate(call) || expr.CheckFunction(call.Pos, call.Name) == nil {
		return nil
	}
	if isGroupingCall(call) {
		return errGroupingCall(call)
	}
	if isGenerator(call) {
		return fault.New(unsupportedGenerator, "%s gives rows, so it can only be a whole item of a select list", call.Name).At(call.Pos).
			WithNext("to compute with its values, write FROM t LATERAL VIEW %s(…) AS name", call.Name)
	}
	if function, ok := aggregate.FindWindow(call.Name); ok {
		return fault.New("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "%s needs OVER", call.Name).At(call.Pos).WithNext("call it as %s", function.Usage)
	}
	if slices.Contains(trigonometry, call.Name) {
		return fault.New("UNRESOLVED_ROUTINE", "lakesql has no trigonometric functions, so no %s", call.Name).At(call.Pos).WithNext("run the statement in Spark")
	}
	return fault.New("UNRESOLVED_ROUTINE", "there is no function %s", call.Name).At(call.Pos).
		WithNext("check the spelling; lakesql has only some of Spark's functions").Suggest(call.Name, functions.Names())
}

// requireScalar refuses a call of an aggregate function with an error of the class.
func requireScalar(e ast.Expr, class, place string) error {
	if !isAggregate(e) {
		return checkFunctionName(e)
	}
	return fault.New(class, "the aggregate function %s cannot be used in %s", e.(*ast.Call).Name, place).At(e.Position()).
		WithNext("aggregates belong in the select list or HAVING; to work on their results, use a subquery in FROM")
}

func checkGroupable(keyType table.Type, pos fault.Position) error {
	if keyType.Contains(table.Variant) {
		return fault.New("GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", "values of type %s cannot be told apart", keyType).At(pos).
			WithNext("leave the column out of GROUP BY and DISTINCT")
	}
	return nil
}

// group binds the keys of GROUP BY.
func (s *selection) group(body *ast.Select) error {
	s.groups = &grouping{inferred: body.GroupByAll}
	plain := s.inputBinder("GROUP_BY_AGGREGATE", "GROUP BY")
	binder := withItems(plain,
		func(ref *ast.ColumnRef) (int, error) { return s.itemUnlessColumn(ref, s.items) },
		func(i int) (expr.Expr, error) { return plain.Bind(s.items[i].source) })
	for _, column := range s.items {
		if body.GroupByAll && !column.aggregates() {
			if _, err := s.addKey(plain, column.source); err != nil {
				return err
			}
		}
	}
	keyOf := make([]int, len(body.GroupBy))
	for written, key := range body.GroupBy {
		switch i, err := ordinal(key, len(s.items), "GROUP_BY_POS_OUT_OF_RANGE"); {
		case err != nil:
			return err
		case i >= 0 && s.items[i].aggregates():
			return fault.New("GROUP_BY_POS_AGGREGATE", "position %d is %s, which holds an aggregate", i+1, s.items[i].name).
				At(key.Position()).WithNext("group by the columns that are not aggregates")
		case i >= 0:
			key = s.items[i].source
		}
		var err error
		if keyOf[written], err = s.addKey(binder, key); err != nil {
			return err
		}
	}
	if body.GroupingSets == nil {
		return nil
	}
	return s.groups.defineSets(body, keyOf)
}

// addKey returns the index of a key, adding it unless it was met before.
func (s *selection) addKey(binder bind.Binder, key ast.Expr) (int, error) {
	bound, err := binder.Bind(key)
	if err != nil {
		return 0, err
	}
	if known := indexOfExpr(s.groups.keys, bound); known >= 0 {
		return known, nil
	}
	s.groups.keys = append(s.groups.keys, bound)
	s.groups.columns = append(s.groups.columns, table.Column(s.input.scope.Name(key), bound.Type()))
	return len(s.groups.keys) - 1, checkGroupable(bound.Type(), key.Position())
}

// groupBinder binds over the groups: keys and aggregates become columns, and
// any other use of the input is an error.
func (s *selection) groupBinder(find itemFinder) bind.Binder {
	binder := s.newBinder(s.input.scope)
	binder.Intercept = func(e ast.Expr) (expr.Expr, error) {
		if isAggregate(e) {
			return s.addCall(e.(*ast.Call))
		}
		if isGroupingCall(e) {
			return s.bindGroupingCall(e.(*ast.Call), find)
		}
		if key := s.matchKey(e, find); key >= 0 {
			return s.groups.column(key), nil
		}
		ref, ok := e.(*ast.ColumnRef)
		if !ok {
			return nil, checkFunctionName(e)
		}
		_, fields, err := s.resolve(ref)
		switch isColumn := err == nil; {
		case !isColumn:
			return nil, nil // a word such as current_date, or an error of the binder's
		case len(fields) > 0:
			return binder.Bind(lastFieldOf(ref))
		default:
			return nil, s.groups.ungrouped(ref)
		}
	}
	return binder
}

// matchKey returns the key that e is, or -1.
func (s *selection) matchKey(e ast.Expr, find itemFinder) int {
	computed := func(key expr.Expr) bool {
		column, isColumn := expr.AsColumn(key)
		return !isColumn || isSubqueryColumn(column)
	}
	if !isColumnRef(e) && !slices.ContainsFunc(s.groups.keys, computed) {
		return -1
	}
	plain := s.inputBinder("GROUP_BY_AGGREGATE", "GROUP BY")
	bound, err := withItems(plain, find, func(i int) (expr.Expr, error) { return plain.Bind(s.items[i].source) }).Bind(e)
	if err != nil {
		return -1 // it holds an aggregate, or fails again when its parts are bound
	}
	if _, isLiteral := expr.AsLiteral(bound); isLiteral {
		return -1
	}
	return indexOfExpr(s.groups.keys, bound)
}

func (g *grouping) ungrouped(ref *ast.ColumnRef) error {
	class := "MISSING_AGGREGATION"
	switch {
	case len(g.keys) == 0 && g.inferred:
		class = "UNRESOLVED_ALL_IN_GROUP_BY"
	case len(g.keys) == 0:
		class = "MISSING_GROUP_BY"
	}
	return fault.New(class, "the column %s is neither grouped by nor inside an aggregate", ref.Name).At(ref.Pos).
		WithNext("name it in GROUP BY, or aggregate it, as in max(%s)", ref.Name)
}

// addCall returns the column of an aggregate call, adding it unless it was met before.
func (s *selection) addCall(source *ast.Call) (expr.Expr, error) {
	call, err := s.bindCall(source,
		s.inputBinder("NESTED_AGGREGATE_FUNCTION", "the argument of another"), s.inputBinder("INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE", "FILTER"))
	if err != nil {
		return nil, fault.Locate(err, source.Pos)
	}
	g := s.groups
	index := slices.IndexFunc(g.calls, func(other plan.AggregateCall) bool {
		sameFilter := call.Filter == other.Filter || call.Filter != nil && other.Filter != nil && expr.Equal(call.Filter, other.Filter)
		return call.Name == other.Name && call.Distinct == other.Distinct && sameFilter && slices.EqualFunc(call.Args, other.Args, expr.Equal)
	})
	if index < 0 {
		index = len(g.calls)
		g.calls = append(g.calls, call)
		g.columns = append(g.columns, table.Column(s.input.scope.Name(source), call.Overload.Result))
	}
	return g.column(len(g.keys) + index), nil
}

func (s *selection) bindCall(source *ast.Call, argBinder, filterBinder bind.Binder) (plan.AggregateCall, error) {
	call := plan.AggregateCall{Name: source.Name, Distinct: source.Distinct, Position: source.Pos}
	args, err := s.bindArguments(source, argBinder)
	if err == nil {
		args, err = withNullsOption(source, args)
	}
	if err != nil {
		return call, err
	}
	types := make([]table.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	function, _ := aggregate.Find(source.Name)
	if call.Overload, err = function.Resolve(types); err != nil {
		return call, err
	}
	for i, arg := range args {
		if arg, err = expr.Cast(s.Env, source.Pos, arg, call.Overload.Args[i]); err != nil {
			return call, err
		}
		if source.Distinct {
			if err := checkGroupable(arg.Type(), source.Pos); err != nil {
				return call, err
			}
		}
		// A constant does not change which rows count.
		if value, isLiteral := expr.AsLiteral(arg); source.Name != "count" || source.Distinct || !isLiteral || value.IsNull() {
			call.Args = append(call.Args, arg)
		}
	}
	if err = checkOptions(call); err == nil && source.Filter != nil {
		call.Filter, err = filterBinder.Condition(source.Filter)
	}
	return call, err
}

func (s *selection) bindArguments(call *ast.Call, binder bind.Binder) ([]expr.Expr, error) {
	var args []expr.Expr
	for _, arg := range call.Args {
		star, isStar := arg.(*ast.Star)
		switch {
		case !isStar:
			bound, err := binder.Bind(arg)
			if err != nil {
				return nil, err
			}
			args = append(args, bound)
		case call.Name != "count" || len(call.Args) > 1 || len(star.Qualifier) > 0:
			return nil, fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "* cannot be used in this call of %s", call.Name).At(star.Pos).
				WithNext("name a column, or count rows with count(*)")
		case call.Distinct:
			for c, column := range s.input.scope {
				if !column.Hidden {
					args = append(args, expr.Column(c, column.Type))
				}
			}
		default:
			args = append(args, expr.Literal(table.IntValue(1), table.Of(table.Integer)))
		}
	}
	return args, nil
}
