package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) reorg(ctx context.Context, statement *ast.Reorg) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.RewriteFiles)
	if err != nil {
		return nil, err
	}
	work := &plan.Optimize{Target: target, Purge: true, DryRun: statement.DryRun}
	files, err := scopeRewrite(work, statement.Where, p.env(), p.settings)
	if err != nil {
		return nil, err
	}
	work.Groups = purgeGroups(work, files)
	return work, nil
}

// purgeGroups groups every file, since any may hold a dropped column. Each keeps
// its arrangement, so a clustered one goes alone.
func purgeGroups(work *plan.Optimize, files []*table.File) []plan.RewriteGroup {
	var groups []plan.RewriteGroup
	add := func(files []*table.File) {
		groups = append(groups, plan.RewriteGroup{Partition: files[0].Partition, Files: files, Purge: true, Ordering: files[0].Ordering})
	}
	for _, partition := range byPartition(files) {
		for _, vOrder := range []bool{false, true} {
			alike := filesWhere(partition, func(file *table.File) bool { return !file.Ordering.Clustered() && file.Ordering.VOrder == vOrder })
			for _, piece := range splitEvenly(alike, maxMergeSize(work)) {
				add(piece)
			}
		}
		for _, file := range partition {
			if file.Ordering.Clustered() {
				add([]*table.File{file})
			}
		}
	}
	return groups
}
