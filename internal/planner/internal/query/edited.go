package query

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// Edited is the one mention of a table, in a query, whose rows a statement changes.
// It reads the version that the statement opened, and has plan.AddressColumns too.
type Edited struct {
	Ref    *ast.TableRef
	Target plan.Target
}

func (p *planner) openTable(ctx context.Context, ref *ast.TableRef) (plan.Target, error) {
	if ref == p.Edited.Ref {
		return p.Edited.Target, nil
	}
	return p.Open(ctx, ref.Table, ref.AsOf)
}

func (p *planner) columnsOfTable(ref *ast.TableRef, target plan.Target) table.Schema {
	if ref == p.Edited.Ref {
		return slices.Concat(target.Snapshot.Schema, plan.AddressColumns(target.Snapshot))
	}
	return target.Snapshot.Schema
}

func spansRows(e ast.Expr) bool {
	_, isWindow := e.(*ast.Over)
	return isWindow || isAggregate(e)
}

// RequireOneRow refuses what only a select list may have, in a place that makes one value of one row.
func RequireOneRow(e ast.Expr, place string) error {
	if generator := bind.Find(e, isGenerator); generator != nil {
		return fault.New(unsupportedGenerator, "%s cannot hold a generator, which gives any number of rows", place).At(generator.Position()).
			WithNext("take one entry, as with element_at, or generate the rows in the source of a MERGE")
	}
	if !bind.Contains(e, spansRows) {
		return nil
	}
	return fault.New("DELTA_AGGREGATION_NOT_SUPPORTED", "%s cannot hold an aggregate or window function", place).At(e.Position()).
		WithNext("compute it in a subquery")
}
