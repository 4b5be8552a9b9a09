package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
)

func (p *planner) vacuum(ctx context.Context, statement *ast.Vacuum) (plan.Plan, error) {
	target, err := p.openAllowing(ctx, statement.Table, unread)
	if err != nil {
		return nil, err
	}
	clearance, err := p.catalog.CheckRetention(ctx, catalog.VacuumRequest{
		Name: target.Name, Table: target.Table, Snapshot: target.Snapshot, Now: p.now, Retain: statement.Retain,
		LogOnly: statement.Lite || (!statement.Full && settings.VacuumLite.Get(p.settings)),
		Listed:  p.listed,
	})
	if err != nil {
		return nil, err
	}
	p.notifyAll(clearance.Notices)
	return &plan.Vacuum{Target: target, Clearance: clearance, DryRun: statement.DryRun || p.dryRun, Zone: p.env().Zone}, nil
}
