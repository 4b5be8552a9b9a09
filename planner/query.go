package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/planner/internal/query"
)

func (p *planner) query(ctx context.Context, statement *ast.Query) (*plan.Query, error) {
	return query.Plan(ctx, p.queryConfig(), statement)
}

func (p *planner) queryConfig() query.Config {
	return query.Config{Env: p.env(), Store: p.store, Open: p.openForReading, OpenChanges: p.openChanges, Notify: p.notify}
}
