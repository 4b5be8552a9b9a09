package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) analyze(ctx context.Context, statement *ast.Analyze) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	files, columns, err := target.Table.LackingStats(target.Snapshot)
	if err != nil {
		return nil, err
	}
	return &plan.Analyze{Target: target, Files: files, Columns: columns, DryRun: statement.DryRun || p.dryRun}, nil
}
