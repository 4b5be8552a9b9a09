package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) rewritePositionDeletes(ctx context.Context, call invocation) (plan.Plan, error) {
	target, reorganizer, err := p.openToReorganize(ctx, call, table.RewriteFiles)
	if err != nil {
		return nil, err
	}
	deletes, err := reorganizer.PositionDeletes(target.Snapshot)
	if err != nil {
		return nil, err
	}
	options := optionsOf(call)
	rule := p.readSelection(options, deletes.TargetSize)
	if err := options.finish(call.Procedure.Name); err != nil {
		return nil, err
	}
	// Delete files are chosen as if they were the table's files.
	view, snapshot := target, *target.Snapshot
	view.Snapshot, snapshot.Files = &snapshot, deletes.Files
	work, files, err := p.newWork(call, view, rule)
	if err != nil {
		return nil, err
	}
	if !deletes.Settled {
		rule.choose(work, byPartition(files))
	}
	return &plan.RewriteDeletes{Work: work, Target: target, Reorganizer: reorganizer, Settled: deletes.Settled}, nil
}
