package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/planner/internal/query"
)

func (p *planner) query(ctx context.Context, statement *ast.Query) (*plan.Query, error) {
	return query.Plan(ctx, query.Config{Env: p.queryEnv(), Open: p.openForReading, Notify: p.notify}, statement)
}

func (p *planner) queryEnv() bind.Env {
	return bind.Env{Zone: settings.TimeZone.Get(p.settings), Now: p.now}
}
