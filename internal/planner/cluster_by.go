package planner

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) clusterBy(ctx context.Context, statement *ast.ClusterBy) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	preview, err := target.Table.PreviewClustering(target.Snapshot, pathsOf(statement.Columns))
	if err != nil {
		return nil, err
	}
	if len(preview.Columns) == 0 && !target.Snapshot.UsesClustering() {
		p.notify(fault.Noticef("nothing to change: %s is not clustered", target.Name))
		return &plan.Nothing{Reason: target.Name + " is not clustered"}, nil
	}
	p.notifyAll(preview.Notices)
	return &plan.ClusterBy{Target: target, Preview: preview}, nil
}

func pathsOf(names []ast.Name) []table.Path {
	var paths []table.Path
	for _, name := range names {
		paths = append(paths, name.Parts)
	}
	return paths
}

// checkSameClustering compares a CREATE TABLE with the table that it registers.
func checkSameClustering(location string, stated table.Definition, existing *table.Snapshot) error {
	if len(stated.Schema)+len(stated.ClusterBy) == 0 || samePaths(stated.ClusterBy, existing.ClusteringColumns) {
		return nil
	}
	return fault.New("DELTA_CREATE_TABLE_WITH_DIFFERENT_CLUSTERING", "the table at %s has other clustering columns: (%s)",
		location, strings.Join(plan.PathNames(existing.ClusteringColumns), ", ")).WithNext("give only the LOCATION to register it as it is")
}
