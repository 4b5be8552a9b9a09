package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/health"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// chooseOrder sets the order in which the table is kept, if any, and says where it comes from.
func (v *visit) chooseOrder(ctx context.Context, work *plan.Optimize) (origin string, err error) {
	if v.target.Snapshot.UsesClustering() {
		work.ClusterBy, err = clusteringColumns(v.target)
		return "the table's clustering columns", err
	}
	if columns := v.lastZOrder(); columns != nil {
		names := make([]ast.Name, len(columns))
		for i, column := range columns {
			names[i].Parts = column
		}
		if work.ZOrderBy, err = zOrderColumns(v.target, names); err != nil {
			v.notify(fault.Warningf("its last Z-order cannot be kept up: %s", fault.From(err).Message))
		}
		return "which it was last Z-ordered by", nil
	}
	if !v.autoClusters() {
		return "", nil
	}
	advice := v.adviseOrder(ctx, v.target)
	work.ZOrderBy = advice.Columns
	return "as advised: " + advice.Reason, nil
}

func (v *visit) autoClusters() bool {
	if value, set := propertyOf(v.target.Snapshot, settings.MaintainAutoCluster.Key); set {
		return strings.EqualFold(strings.TrimSpace(value), "true")
	}
	return settings.MaintainAutoCluster.Get(v.settings)
}

// lastZOrder asks the history, which also knows of other engines' orders, and then
// the files, whose marks outlast the log and a column's name.
func (v *visit) lastZOrder() []table.Path {
	snapshot := v.target.Snapshot
	var columns []table.Path
	for _, name := range v.habits.ZOrderBy {
		if path := findSpelled(nil, snapshot.Schema, name); path != nil {
			columns = append(columns, path)
		}
	}
	if len(columns) > 0 && len(columns) == len(v.habits.ZOrderBy) {
		return columns
	}
	if marked := health.LastZOrder(snapshot.Files); marked != nil {
		return marked
	}
	return columns // those that have not been dropped
}

// findSpelled returns the column or struct field that a history names, with or without backticks.
func findSpelled(parent table.Path, fields table.Schema, name string) table.Path {
	for _, field := range fields {
		path := append(slices.Clip(parent), field.Name)
		if strings.EqualFold(path.String(), name) || strings.EqualFold(strings.Join(path, "."), strings.ReplaceAll(name, "`", "")) {
			return path
		}
		if field.Type.Kind == table.Struct {
			if found := findSpelled(path, field.Type.Fields, name); found != nil {
				return found
			}
		}
	}
	return nil
}
