package planner

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) rollbackToSnapshot(ctx context.Context, call invocation) (plan.Plan, error) {
	const parameter = "snapshot_id"
	target, reorganizer, err := p.openToReorganize(ctx, call, table.RemoveRows)
	if err != nil {
		return nil, err
	}
	version := call.values[parameter].Int()
	past, err := target.Table.Snapshot(ctx, table.AtVersion(version))
	if err != nil {
		return nil, fault.Locate(err, call.at(parameter))
	}
	if !slices.Contains(reorganizer.Ancestors(target.Snapshot), version) {
		return nil, fault.New("ICEBERG_NOT_AN_ANCESTOR", "snapshot %d is not an ancestor of the current one of %s", version, target.Name).At(call.at(parameter)).
			WithNext("to return to it all the same, use RESTORE TABLE %s TO VERSION AS OF %d", target.Name, version)
	}
	planned := &plan.Rollback{Restore: plan.Restore{Target: target, Past: past, DryRun: call.dryRun}, Reorganizer: reorganizer}
	if planned.Idle() {
		return planned, nil
	}
	planned.Restoration = reorganizer.PreviewRollback(target.Snapshot, past)
	if err := p.catalog.CheckRevivable(ctx, target.Name, target.Table, past); err != nil {
		return nil, fault.Locate(err, call.at(parameter))
	}
	return planned, nil
}
