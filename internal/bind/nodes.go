package bind

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
)

// Children returns the expressions directly inside e.
func Children(e ast.Expr) []ast.Expr {
	var children []ast.Expr
	switch e := e.(type) {
	case *ast.Unary:
		children = []ast.Expr{e.Operand}
	case *ast.Binary:
		children = []ast.Expr{e.Left, e.Right}
	case *ast.Between:
		children = []ast.Expr{e.Operand, e.Low, e.High}
	case *ast.In:
		children = append([]ast.Expr{e.Operand}, e.List...)
	case *ast.Case:
		children = []ast.Expr{e.Operand}
		for _, when := range e.Whens {
			children = append(children, when.Condition, when.Result)
		}
		children = append(children, e.Else)
	case *ast.Cast:
		children = []ast.Expr{e.Operand}
	case *ast.Call:
		children = append(slices.Clone(e.Args), e.Filter)
	case *ast.Index:
		children = []ast.Expr{e.Operand, e.Index}
	case *ast.FieldAccess:
		children = []ast.Expr{e.Operand}
	case *ast.SubqueryExpr:
		children = slices.Clone(e.Operands)
	case *ast.Over:
		// The call is left out, since it is no aggregate of the query's groups.
		children = append(Children(e.Call), e.Window.PartitionBy...)
		for _, key := range e.Window.OrderBy {
			children = append(children, key.Expr)
		}
	}
	return slices.DeleteFunc(children, func(child ast.Expr) bool { return child == nil })
}

func (b Binder) bind(e ast.Expr) (expr.Expr, error) {
	if b.Intercept != nil {
		if bound, err := b.Intercept(e); bound != nil || err != nil {
			return bound, err
		}
	}
	switch e := e.(type) {
	case *ast.Call:
		if err := checkScalar(e); err != nil {
			return nil, err
		}
	case *ast.Over:
		return nil, fault.New("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "a window function cannot be used here").At(e.Pos).
			WithNext("filter by its result with QUALIFY, or compute it in a subquery in FROM")
	case *ast.SubqueryExpr:
		if b.Subquery != nil {
			return b.Subquery(b, e)
		}
		return nil, fault.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "a subquery cannot be used here").At(e.Pos).
			WithNext("run the inner query first, and use its result")
	}
	children := Children(e)
	args := make([]expr.Expr, len(children))
	for i, child := range children {
		var err error
		if args[i], err = b.bind(child); err != nil {
			return nil, err
		}
	}
	return b.assemble(e, args)
}

// assemble builds a node from its bound Children.
func (b Binder) assemble(e ast.Expr, args []expr.Expr) (expr.Expr, error) {
	pos := e.Position()
	switch e := e.(type) {
	case *ast.Literal:
		return expr.ParseLiteral(b.Env, e)
	case *ast.Interval:
		return expr.ParseInterval(e)
	case *ast.ColumnRef:
		return b.column(e)
	case *ast.Unary:
		return expr.Unary(b.Env, pos, e.Op, args[0])
	case *ast.Binary:
		if e.Escape != "" {
			return expr.Match(b.Env, pos, e.Op, args[0], args[1], e.Escape)
		}
		return b.binary(e, args)
	case *ast.Between:
		return expr.Between(b.Env, pos, args[0], args[1], args[2])
	case *ast.In:
		return b.in(e, args)
	case *ast.Case:
		return b.caseOf(e, args)
	case *ast.Cast:
		if e.Try {
			return expr.TryCast(b.Env, pos, args[0], e.To)
		}
		return expr.Cast(b.Env, pos, args[0], e.To)
	case *ast.Call:
		if e.Name == "struct" {
			return expr.Struct(fieldNames(e.Args), args), nil
		}
		return expr.Call(b.Env, pos, e.Name, args...)
	case *ast.Index:
		return expr.Index(b.Env, pos, args[0], args[1])
	case *ast.FieldAccess:
		return expr.Field(b.Env, pos, args[0], e.Field)
	case *ast.Star:
		return nil, fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "* can stand only in a select list or in count(*)").At(pos)
	default:
		return nil, fault.New("UNSUPPORTED_FEATURE", "this kind of expression cannot be used here").At(pos)
	}
}

// checkScalar refuses a call that no scalar function can serve, before its
// arguments can fail for a lesser reason.
func checkScalar(call *ast.Call) error {
	if err := expr.CheckFunction(call.Pos, call.Name); err != nil {
		return err
	}
	if call.Distinct || call.Filter != nil || call.Nulls != "" {
		return fault.New("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "%s is not an aggregate, so it takes no DISTINCT, FILTER or IGNORE NULLS", call.Name).
			At(call.Pos)
	}
	return nil
}

func (b Binder) column(ref *ast.ColumnRef) (expr.Expr, error) {
	name := ref.Name
	index, fields, err := b.Scope.Resolve(name)
	if b.Outer != nil && isUnresolved(err) {
		if outer, err := b.Outer(ref); outer != nil || err != nil && !isUnresolved(err) {
			return outer, err
		}
	}
	if err != nil {
		return nil, err
	}
	bound, err := b.Scope.Read(b.Env, name.Pos, index)
	if err != nil {
		return nil, err
	}
	for _, field := range fields {
		if bound, err = expr.Field(b.Env, name.Pos, bound, field); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func isUnresolved(err error) bool { return err != nil && fault.ClassOf(err) == "UNRESOLVED_COLUMN" }

func (b Binder) caseOf(e *ast.Case, args []expr.Expr) (expr.Expr, error) {
	if e.Operand == nil {
		return expr.Case(b.Env, e.Pos, args...)
	}
	operand, branches := args[0], args[1:]
	for i, when := range e.Whens {
		test := &ast.Binary{Node: ast.Node{Pos: when.Condition.Position()}, Op: ast.Equal, Left: e.Operand, Right: when.Condition}
		var err error
		if branches[2*i], err = b.binary(test, []expr.Expr{operand, branches[2*i]}); err != nil {
			return nil, err
		}
	}
	return expr.Case(b.Env, e.Pos, branches...)
}

// fieldNames gives each column or field its own name, and anything else none.
func fieldNames(args []ast.Expr) []string {
	names := make([]string, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case *ast.ColumnRef:
			names[i] = arg.Parts[len(arg.Parts)-1]
		case *ast.FieldAccess:
			names[i] = arg.Field
		}
	}
	return names
}
