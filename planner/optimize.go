package planner

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// maxZOrderColumns leaves each column some bits of a row's place on the curve.
const maxZOrderColumns = 31

func (p *planner) optimize(ctx context.Context, statement *ast.Optimize) (plan.Plan, error) {
	target, err := p.openForChange(ctx, statement.Table, table.RewriteFiles)
	if err != nil {
		return nil, err
	}
	return planOptimize(target, statement, p.env(), p.settings)
}

// planOptimize chooses the work from the snapshot alone.
func planOptimize(target plan.Target, statement *ast.Optimize, env bind.Env, values *settings.Values) (*plan.Optimize, error) {
	snapshot := target.Snapshot
	if len(snapshot.ClusteringColumns) > 0 {
		return nil, refuseClusteredTable(target, statement)
	}
	work := &plan.Optimize{Target: target, VOrder: statement.VOrder, DryRun: statement.DryRun, Zone: settings.TimeZone.Get(values)}
	var err error
	if work.ZOrderBy, err = zOrderColumns(target, statement.ZOrderBy); err != nil {
		return nil, err
	}
	if work.TargetSize, err = plan.TargetFileSize(snapshot, values); err != nil {
		return nil, err
	}
	// Any two files under half the target fit in one.
	work.MinSize = work.TargetSize / 2
	if size := settings.MinFileSize.Get(values); size > 0 {
		work.MinSize = min(size, work.TargetSize)
	}
	files := snapshot.Files
	if statement.Where != nil {
		if files, err = filesToOptimize(snapshot, statement.Where, env); err != nil {
			return nil, fault.Locate(err, statement.Where.Position())
		}
		work.Where = bind.ScopeOf(snapshot.Schema).Name(statement.Where)
	}
	work.Considered, work.Groups = len(files), rewriteGroups(work, files)
	return work, nil
}

func refuseClusteredTable(target plan.Target, statement *ast.Optimize) error {
	const next = "optimize this table with Spark, using plain OPTIMIZE"
	switch {
	case statement.ZOrderBy != nil:
		return fault.New("DELTA_CLUSTERING_WITH_ZORDER_BY", "%s has clustering columns, so it takes no ZORDER BY", target.Name).
			At(statement.ZOrderBy[0].Pos).WithNext(next)
	case statement.Where != nil:
		return fault.New("DELTA_CLUSTERING_WITH_PARTITION_PREDICATE", "%s has clustering columns, so OPTIMIZE takes no WHERE", target.Name).
			At(statement.Where.Position()).WithNext(next)
	default:
		return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "%s uses the feature clustering, which OPTIMIZE cannot honour", target.Name).
			WithKind(fault.Refused).WithNext(next)
	}
}

func zOrderColumns(target plan.Target, names []ast.Name) ([]table.Path, error) {
	var paths []table.Path
	for _, name := range names {
		path, err := zOrderColumn(target, name)
		switch {
		case err != nil:
			return nil, fault.Locate(err, name.Pos)
		case slices.ContainsFunc(paths, func(earlier table.Path) bool { return slices.Equal(earlier, path) }):
			return nil, fault.New("COLUMN_ALREADY_EXISTS", "ZORDER BY names %s twice", path).At(name.Pos).WithNext("name it once")
		case len(paths) == maxZOrderColumns:
			return nil, fault.New("TOO_MANY_ZORDER_COLUMNS", "ZORDER BY takes at most %d columns", maxZOrderColumns).At(name.Pos).
				WithNext("keep the few that queries filter on most: each further column weakens the others")
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func zOrderColumn(target plan.Target, name ast.Name) (table.Path, error) {
	snapshot := target.Snapshot
	field, path, found := snapshot.Schema.Find(name.Parts)
	switch {
	case !found:
		return nil, fault.New("DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST", "%s has no column %s to Z-order by", target.Name, name).
			WithNext("DESCRIBE %s lists its columns", target.Name).Suggest(name.String(), fieldPaths(nil, snapshot.Schema))
	case snapshot.PartitionColumns.Index(path[0]) >= 0:
		return nil, fault.New("DELTA_ZORDERING_ON_PARTITION_COLUMN", "%s is a partition column, so each file already holds one value of it", path).
			WithNext("leave it out of ZORDER BY")
	case field.Type.Kind.Nested():
		return nil, fault.New("DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS", "%s has the type %s, for which files keep no bounds", path, field.Type).
			WithNext("Z-order by plain columns, or by plain fields of structs")
	case field.Type.Kind == table.Boolean, field.Type.Kind == table.Binary:
		// Spark takes these too. The log has no bounds for them, but row groups do.
	case !snapshot.Source.HasStats(path):
		return nil, fault.New("DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS", "files keep no bounds for %s, so no reader could skip by it", path).
			WithNext("choose another column, or add this one to the table property delta.dataSkippingStatsColumns")
	}
	return path, nil
}

// fieldPaths spells every column and struct field.
func fieldPaths(parent table.Path, fields table.Schema) []string {
	var names []string
	for _, field := range fields {
		path := append(slices.Clip(parent), field.Name)
		names = append(names, path.String())
		if field.Type.Kind == table.Struct {
			names = append(names, fieldPaths(path, field.Type.Fields)...)
		}
	}
	return names
}

// filesToOptimize returns the files that may hold a matching row. Conditions on
// partition columns alone are exact.
func filesToOptimize(snapshot *table.Snapshot, where ast.Expr, env bind.Env) ([]*table.File, error) {
	predicate, err := bind.Predicate(env, where, snapshot.Schema)
	if err != nil {
		return nil, err
	}
	if !expr.Deterministic(predicate) {
		return nil, fault.New("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED", "the WHERE of OPTIMIZE must choose the same files each time").
			WithNext("leave random functions out of it")
	}
	if err := expr.CheckConstants(predicate); err != nil {
		return nil, err
	}
	var partitionColumns []int
	for _, field := range snapshot.PartitionColumns {
		partitionColumns = append(partitionColumns, snapshot.Schema.Index(field.Name))
	}
	var exact, inexact []expr.Expr
	for _, condition := range expr.Conjuncts(predicate) {
		if restated, ok := expr.OverPartition(condition, partitionColumns); ok {
			exact = append(exact, restated)
		} else {
			inexact = append(inexact, condition)
		}
	}
	onPartition, pruner := expr.And(exact...), expr.NewPruner(expr.And(inexact...), snapshot.Schema)
	var files []*table.File
	for _, partition := range byPartition(snapshot.Files) {
		if onPartition != nil {
			matches, err := expr.EvalRow(onPartition, partition[0].Partition)
			if err != nil {
				return nil, err
			}
			if matches.IsNull() || !matches.Bool() {
				continue
			}
		}
		for _, file := range partition {
			if inexact == nil || pruner.MayMatch(file.Source.Stats()) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}
