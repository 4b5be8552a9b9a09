package query

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
)

// leaveOut applies a star's EXCEPT to the items from first on, to which it has expanded.
func (s *selection) leaveOut(star *ast.Star, first int) error {
	var dropped []ast.Expr
	for _, name := range star.Except {
		found, err := s.exceptedItem(name, s.items[first:])
		if err != nil {
			return err
		}
		if slices.Contains(dropped, found) {
			return fault.New("EXCEPT_OVERLAPPING_COLUMNS", "EXCEPT names %s twice", name).At(name.Pos).WithNext("remove one of the two")
		}
		dropped = append(dropped, found)
	}
	s.items = slices.DeleteFunc(s.items, func(column item) bool { return slices.Contains(dropped, column.source) })
	return nil
}

// exceptedItem returns the source of the item that a name of EXCEPT means.
func (s *selection) exceptedItem(name ast.Name, items []item) (ast.Expr, error) {
	qualifier, last := name.Parts[:len(name.Parts)-1], name.Parts[len(name.Parts)-1]
	var found []ast.Expr
	for _, candidate := range items {
		ref, isColumn := candidate.source.(*ast.ColumnRef)
		if strings.EqualFold(candidate.name, last) && (len(qualifier) == 0 || isColumn && s.input.scope[s.starred[ref]].QualifiedBy(qualifier)) {
			found = append(found, candidate.source)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	switch _, fields, err := s.input.scope.Resolve(name); {
	case err != nil:
		return nil, err
	case len(fields) > 0:
		return nil, fault.New("UNSUPPORTED_FEATURE", "lakesql does not support EXCEPT of a struct's field").At(name.Pos).
			WithNext("leave out the whole column, and select the fields that you need")
	default:
		return nil, fault.New("UNRESOLVED_COLUMN", "%s is not one of the columns that this * stands for", name).At(name.Pos).
			WithNext("name only those columns in EXCEPT")
	}
}
