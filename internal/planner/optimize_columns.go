package planner

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// maxZOrderColumns leaves each column some bits of a row's place on the curve.
	maxZOrderColumns = 31
	// maxHilbertColumns bounds the table of the curve's turns, which grows fourfold with each.
	maxHilbertColumns = 8
)

func checkClusteringClauses(target plan.Target, statement *ast.Optimize) error {
	hasColumns := len(target.Snapshot.ClusteringColumns) > 0
	switch {
	case statement.ZOrderBy != nil && target.Snapshot.UsesClustering():
		return fault.New("DELTA_CLUSTERING_WITH_ZORDER_BY", "%s uses liquid clustering, so it takes no ZORDER BY", target.Name).
			At(statement.ZOrderBy[0].Pos).WithNext("choose the columns with ALTER TABLE … CLUSTER BY, and run a plain OPTIMIZE")
	case statement.Where != nil && hasColumns:
		return fault.New("DELTA_CLUSTERING_WITH_PARTITION_PREDICATE", "%s has clustering columns, so OPTIMIZE takes no WHERE", target.Name).
			At(statement.Where.Position()).WithNext("leave the WHERE out: files that are clustered already are passed over")
	case statement.Full && !hasColumns:
		return fault.New("DELTA_OPTIMIZE_FULL_NOT_SUPPORTED", "%s has no clustering columns, which OPTIMIZE FULL needs", target.Name).
			WithNext("leave FULL out; on a Delta table, ALTER TABLE … CLUSTER BY sets clustering columns")
	default:
		return nil
	}
}

// clusteringColumns checks the table's columns, which another engine may have set.
func clusteringColumns(target plan.Target) ([]table.Path, error) {
	const next = "choose others with ALTER TABLE … CLUSTER BY"
	snapshot := target.Snapshot
	if len(snapshot.ClusteringColumns) > maxHilbertColumns {
		return nil, fault.New("DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS", "%s has %d clustering columns, and OPTIMIZE can follow %d",
			target.Name, len(snapshot.ClusteringColumns), maxHilbertColumns).WithNext(next)
	}
	var paths []table.Path
	for _, column := range snapshot.ClusteringColumns {
		field, path, found := snapshot.Schema.Find(column)
		if !found || field.Type.Kind.Nested() || field.Type.Kind == table.Void || snapshot.PartitionColumns.Index(path[0]) >= 0 {
			return nil, fault.New("DELTA_CLUSTERING_COLUMN_MISSING_STATS", "%s is clustered by %s, which is not a plain column of its data files",
				target.Name, column).WithNext(next)
		}
		paths = append(paths, path)
	}
	return paths, nil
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
	case slices.Contains(snapshot.IdentityColumns(nil), snapshot.Schema.Index(path[0])):
		return nil, fault.New("DELTA_ZORDERING_ON_PARTITION_COLUMN", "%s is a partition column, so each file already holds one value of it", path).
			WithNext("leave it out of ZORDER BY")
	case field.Type.Kind.Nested():
		return nil, fault.New("DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS", "%s has the type %s, for which files keep no bounds", path, field.Type).
			WithNext("Z-order by plain columns, or by plain fields of structs")
	case field.Type.Kind == table.Boolean, field.Type.Kind == table.Binary:
		// Spark takes these too. The log has no bounds for them, but row groups do.
	case !snapshot.Source.HasStats(path):
		return nil, fault.New("DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS", "files keep no bounds for %s, so no reader could skip by it", path).
			WithNext("choose another column, or name this one in delta.dataSkippingStatsColumns (for Iceberg, write.metadata.metrics.column.NAME)")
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
