package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) optimize(ctx context.Context, statement *ast.Optimize) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.RewriteFiles)
	if err != nil {
		return nil, err
	}
	work, err := planOptimize(target, statement, p.env(), p.settings)
	if err != nil {
		return nil, err
	}
	p.warnOfZOrder(ctx, work)
	return work, nil
}

// planOptimize chooses the work from the snapshot alone.
func planOptimize(target plan.Target, statement *ast.Optimize, env bind.Env, values *settings.Values) (*plan.Optimize, error) {
	if err := checkClusteringClauses(target, statement); err != nil {
		return nil, err
	}
	work := &plan.Optimize{Target: target, Full: statement.Full, VOrder: statement.VOrder, DryRun: statement.DryRun}
	var err error
	if work.ZOrderBy, err = zOrderColumns(target, statement.ZOrderBy); err != nil {
		return nil, err
	}
	if work.ClusterBy, err = clusteringColumns(target); err != nil {
		return nil, err
	}
	files, err := scopeRewrite(work, statement.Where, env, values)
	if err != nil {
		return nil, err
	}
	work.Groups = rewriteGroups(work, files)
	return work, nil
}

// scopeRewrite fills in what OPTIMIZE and REORG share, and returns the files to consider.
func scopeRewrite(work *plan.Optimize, where ast.Expr, env bind.Env, values *settings.Values) (files []*table.File, err error) {
	snapshot := work.Snapshot
	work.Zone, work.BatchSize = settings.TimeZone.Get(values), settings.BatchSize.Get(values)
	if work.TargetSize, err = plan.TargetFileSize(snapshot, values); err != nil {
		return nil, err
	}
	// Any two files under half the target fit in one.
	work.MinSize = work.TargetSize / 2
	if size := settings.MinFileSize.Get(values); size > 0 {
		work.MinSize = min(size, work.TargetSize)
	}
	files = snapshot.Files
	if where != nil {
		if files, err = filesToOptimize(snapshot, where, env); err != nil {
			return nil, fault.Locate(err, where.Position())
		}
		work.Where = bind.ScopeOf(snapshot.Schema).Name(where)
	}
	work.Considered = len(files)
	return files, nil
}
