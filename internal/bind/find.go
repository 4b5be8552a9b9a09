package bind

import "github.com/lakesql/lakesql/internal/ast"

// Find returns the first part of an expression that matches, the whole first, or nil.
func Find(e ast.Expr, matches func(ast.Expr) bool) ast.Expr {
	if e == nil || matches(e) {
		return e
	}
	for _, child := range Children(e) {
		if found := Find(child, matches); found != nil {
			return found
		}
	}
	return nil
}

// Contains reports whether Find finds anything.
func Contains(e ast.Expr, matches func(ast.Expr) bool) bool { return Find(e, matches) != nil }

// IsSubquery reports whether an expression is itself a subquery.
func IsSubquery(e ast.Expr) bool {
	_, ok := e.(*ast.SubqueryExpr)
	return ok
}
