package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/query"
)

func (p *planner) query(ctx context.Context, statement *ast.Query) (*plan.Query, error) {
	config, whole := p.queryConfig(), tableReadWhole(statement)
	config.Open = func(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error) {
		return p.openQueried(ctx, name, asOf, whole != nil && name.Pos == whole.Table.Pos)
	}
	return query.Plan(ctx, config, statement)
}

// tableReadWhole returns the table that a query reads with no filter, and whose
// statistics it therefore does not need, or nil.
func tableReadWhole(statement *ast.Query) *ast.TableRef {
	body, ok := statement.Body.(*ast.Select)
	if !ok || body.Where != nil || body.Having != nil {
		return nil
	}
	whole, _ := body.From.(*ast.TableRef)
	return whole
}

func (p *planner) queryConfig() query.Config {
	open := func(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error) {
		return p.openQueried(ctx, name, asOf, false)
	}
	return query.Config{Env: p.env(), Store: p.store, Open: open, OpenChanges: p.openChanges, Inspect: p.inspect, Notify: p.notify}
}

func (p *planner) openQueried(ctx context.Context, name ast.TableName, asOf *ast.AsOf, countsOnly bool) (plan.Target, error) {
	target, err := p.openVersion(ctx, name, asOf, countsOnly)
	target.Past = asOf != nil
	return target, err
}
