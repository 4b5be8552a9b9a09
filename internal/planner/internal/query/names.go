package query

import (
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
)

// itemFinder returns the select item that a name starts with, or -1 if the name
// is to be looked up in the input. Each clause has its own order of preference.
type itemFinder func(ref *ast.ColumnRef) (int, error)

// itemUnlessColumn is the preference of the select list and GROUP BY.
func (s *selection) itemUnlessColumn(ref *ast.ColumnRef, items []item) (int, error) {
	if _, _, err := s.resolve(ref); !strings.HasPrefix(fault.ClassOf(err), "UNRESOLVED_COLUMN") {
		return -1, nil
	}
	return s.itemNamed(ref, items)
}

// orderItem prefers an item to a column, unless the name is qualified by a table.
func (s *selection) orderItem(ref *ast.ColumnRef) (int, error) {
	if _, fields, err := s.resolve(ref); err == nil && len(fields) < len(ref.Parts)-1 {
		return -1, nil
	}
	return s.itemNamed(ref, s.items)
}

func (s *selection) itemNamed(ref *ast.ColumnRef, items []item) (int, error) {
	found := -1
	for i, candidate := range items {
		switch {
		case !strings.EqualFold(candidate.name, ref.Parts[0]):
		case found < 0:
			found = i
		case candidate.bound == nil || !expr.Equal(candidate.bound, items[found].bound):
			return -1, fault.New("AMBIGUOUS_REFERENCE", "%s names more than one selected column", ref.Parts[0]).At(ref.Pos).
				WithNext("give the columns different names with AS")
		}
	}
	return found, nil
}

// resolve finds the input column that a name starts with, and the fields that follow.
func (s *selection) resolve(ref *ast.ColumnRef) (column int, fields []string, err error) {
	if column, ok := s.starred[ref]; ok {
		return column, nil, nil
	}
	return s.input.scope.Resolve(ref.Name)
}

// inputBinder binds over the input, in a place where aggregates are an error of a class.
func (s *selection) inputBinder(class, place string) bind.Binder {
	binder := s.newBinder(s.input.scope)
	// A subquery is planned once, so that it equals itself as a key of GROUP BY.
	binder.Subquery = func(b bind.Binder, source *ast.SubqueryExpr) (_ expr.Expr, err error) {
		if s.inputSubqueries[source] == nil {
			s.inputSubqueries[source], err = s.subquery(b, source)
		}
		return s.inputSubqueries[source], err
	}
	binder.Intercept = func(e ast.Expr) (expr.Expr, error) {
		if ref, ok := e.(*ast.ColumnRef); ok {
			if c, ok := s.starred[ref]; ok {
				return s.input.scope.Read(s.Env, ref.Pos, c)
			}
		}
		return nil, requireScalar(e, class, place)
	}
	return binder
}

// withItems returns a binder that lets names refer to items, for which stand
// gives the expression, and that is otherwise like fallback.
func withItems(fallback bind.Binder, find itemFinder, stand func(item int) (expr.Expr, error)) bind.Binder {
	binder := fallback
	binder.Intercept = func(e ast.Expr) (expr.Expr, error) {
		ref, ok := e.(*ast.ColumnRef)
		if !ok {
			return fallback.Intercept(e)
		}
		switch i, err := find(ref); {
		case err != nil:
			return nil, err
		case i < 0:
			return fallback.Intercept(e)
		case len(ref.Parts) > 1:
			return binder.Bind(lastFieldOf(ref))
		default:
			return stand(i)
		}
	}
	return binder
}

// lastFieldOf restates a.b.c as the field c of a.b.
func lastFieldOf(ref *ast.ColumnRef) ast.Expr {
	last := len(ref.Parts) - 1
	parent := &ast.ColumnRef{Name: ast.Name{Node: ref.Node, Parts: ref.Parts[:last]}}
	return &ast.FieldAccess{Node: ref.Node, Operand: parent, Field: ref.Parts[last]}
}

// havingBinder prefers a grouping key to an item, and an item to other columns.
func (s *selection) havingBinder() bind.Binder {
	binder := s.baseBinder(s.orderItem)
	otherwise := binder.Intercept
	binder.Intercept = func(e ast.Expr) (expr.Expr, error) {
		if key := s.matchKey(e, func(*ast.ColumnRef) (int, error) { return -1, nil }); key >= 0 {
			return s.groups.column(key), nil
		}
		return otherwise(e)
	}
	return binder
}

// baseBinder binds over the selection's base and its items.
func (s *selection) baseBinder(find itemFinder) bind.Binder {
	base := s.inputBinder("UNSUPPORTED_EXPR_FOR_OPERATOR", "the ORDER BY of a query that does not aggregate")
	if s.groups != nil {
		base = s.groupBinder(find)
	}
	return s.withWindows(withItems(base, find, func(i int) (expr.Expr, error) {
		bound := s.items[i].bound
		_, isColumn := expr.AsColumn(bound)
		if _, isLiteral := expr.AsLiteral(bound); isColumn || isLiteral {
			return bound, nil
		}
		return expr.Column(firstItemColumn+i, bound.Type()), nil
	}))
}
