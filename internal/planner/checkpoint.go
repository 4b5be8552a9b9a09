package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) checkpoint(ctx context.Context, statement *ast.Checkpoint) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	upkeep, err := target.Table.PlanUpkeep(ctx, target.Snapshot)
	if err != nil {
		return nil, err
	}
	p.notifyAll(upkeep.Report().Notices)
	return &plan.Checkpoint{Target: target, Upkeep: upkeep, DryRun: statement.DryRun || p.dryRun}, nil
}
