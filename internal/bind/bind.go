// Package bind turns syntax into typed expressions: it resolves names against
// a scope of columns, and gives each error the place of its cause.
package bind

import (
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Env is the session's time zone and the statement's time.
type Env = expr.Env

// Binder binds expressions over one scope.
type Binder struct {
	Env   Env
	Scope Scope
	// Intercept, if set, sees each expression before its parts are bound. It
	// returns what stands for it, or nil to have it bound as usual.
	Intercept func(e ast.Expr) (expr.Expr, error)
	// Outer, if set, binds a name that the scope lacks to an enclosing query's column, or returns nil.
	Outer func(ref *ast.ColumnRef) (expr.Expr, error)
	// Subquery, if set, returns what stands for a subquery. Otherwise subqueries are refused.
	Subquery func(b Binder, e *ast.SubqueryExpr) (expr.Expr, error)
}

// Bind returns the typed form of e.
func (b Binder) Bind(e ast.Expr) (expr.Expr, error) {
	bound, err := b.bind(e)
	if err == nil {
		err = expr.CheckConstants(bound)
	}
	if err != nil {
		return nil, err
	}
	return bound, nil
}

// Condition binds an expression that must be a Boolean.
func (b Binder) Condition(e ast.Expr) (expr.Expr, error) {
	bound, err := b.Bind(e)
	if err != nil {
		return nil, err
	}
	if kind := bound.Type().Kind; kind != table.Boolean && kind != table.Void {
		return nil, fault.New("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", "the condition is of type %s, not boolean", bound.Type()).
			At(e.Position()).WithNext("compare it with something")
	}
	return expr.Cast(b.Env, e.Position(), bound, table.Of(table.Boolean))
}

// Predicate binds a condition over a table's columns.
func Predicate(env Env, e ast.Expr, schema table.Schema) (expr.Expr, error) {
	return Binder{Env: env, Scope: ScopeOf(schema)}.Condition(e)
}

// Constant evaluates an expression that reads no column.
func Constant(env Env, e ast.Expr) (table.Value, table.Type, error) {
	bound, err := Binder{Env: env}.Bind(e)
	if err != nil {
		return table.Null, table.Type{}, err
	}
	value, err := expr.EvalRow(bound, nil)
	return value, bound.Type(), err
}

// ConstantAs evaluates an expression that reads no column, and casts the result.
func ConstantAs(env Env, e ast.Expr, to table.Type) (table.Value, error) {
	value, _, err := Constant(env, &ast.Cast{Node: ast.Node{Pos: e.Position()}, Operand: e, To: to})
	return value, err
}
