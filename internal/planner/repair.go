package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) repair(ctx context.Context, statement *ast.Repair) (plan.Plan, error) {
	// Whether rows may be removed matters only once damage is found.
	target, err := p.openForChange(ctx, statement.Table)
	if err != nil {
		return nil, err
	}
	planned := &plan.Repair{Target: target, Verify: statement.VerifyFiles, DryRun: statement.DryRun || p.dryRun}
	if !statement.MetadataOnly {
		planned.Files = target.Snapshot.Files
		return planned, nil
	}
	if _, err := target.Table.Ledger(ctx, target.Snapshot); err != nil {
		return nil, err
	}
	p.notify(fault.Noticef("the log of %s reads whole; METADATA ONLY looks at no data file", target.Name))
	return planned, nil
}
