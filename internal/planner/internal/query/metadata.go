package query

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/plan"
)

// offerMetadata notes the tables of a SELECT that names _metadata. Others go without the column.
func (p *planner) offerMetadata(body *ast.Select, order []ast.SortItem) {
	exprs := append([]ast.Expr{body.Where, body.Having, body.Qualify}, body.GroupBy...)
	for _, item := range body.Items {
		exprs = append(exprs, item.Expr)
	}
	for _, view := range body.LateralViews {
		exprs = append(exprs, view.Generator)
	}
	for _, key := range order {
		exprs = append(exprs, key.Expr)
	}
	for _, named := range body.Windows {
		exprs = append(exprs, &ast.Over{Call: &ast.Call{}, Window: named.Window})
	}
	var tables []*ast.TableRef
	for pending := []ast.Relation{body.From}; len(pending) > 0; pending = pending[1:] {
		switch from := pending[0].(type) {
		case *ast.TableRef:
			tables = append(tables, from)
		case *ast.Join:
			exprs, pending = append(exprs, from.On), append(pending, from.Left, from.Right)
		}
	}
	if slices.ContainsFunc(exprs, func(e ast.Expr) bool { return bind.Contains(e, namesMetadata) }) {
		p.withMetadata = append(p.withMetadata, tables...)
	}
}

func namesMetadata(e ast.Expr) bool {
	var parts []string
	switch e := e.(type) {
	case *ast.ColumnRef:
		parts = e.Parts
	case *ast.Star:
		parts = e.Qualifier
	}
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, plan.MetadataName) })
}

// addMetadata gives the scan of a table its hidden column, if that was offered.
func (p *planner) addMetadata(ref *ast.TableRef, input relation) relation {
	scan, ok := input.operator.(*plan.Scan)
	if !ok || !slices.Contains(p.withMetadata, ref) || scan.Columns.Index(plan.MetadataName) >= 0 {
		return input
	}
	column := plan.MetadataColumn(scan.Target.Snapshot)
	scan.Columns = append(slices.Clip(scan.Columns), column)
	input.scope = append(input.scope, bind.Column{Qualifier: input.scope[0].Qualifier, Field: column, Hidden: true})
	return input
}
