package planner

import (
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// The sizes of cubes are Spark's, so that neither engine redoes the other's work.
const (
	// A cube of stableCubeSize is never merged with another.
	stableCubeSize = 100 << 30
	maxCubeSize    = 150 << 30
)

// isForeign reports whether a file was clustered by another provider or by
// columns other than the table's.
func isForeign(work *plan.Optimize, file *table.File) bool {
	switch ordering := file.Ordering; {
	case ordering.Provider == "":
		return false
	case ordering.Provider != table.Liquid:
		return true
	default:
		return work.ClusterBy != nil && !isArranged(work, file)
	}
}

// filesToRecluster is filesToCluster for FULL, which also merges the cubes that
// are not stable, if they fit in one.
func filesToRecluster(work *plan.Optimize, files []*table.File) []*table.File {
	loose, cubes := byRun(work, files)
	merged := 0
	for _, cube := range cubes {
		if table.TotalSize(cube) < stableCubeSize {
			loose, merged = append(loose, cube...), merged+1
		}
	}
	if merged < 2 || table.TotalSize(loose) > maxCubeSize {
		return filesToCluster(work, files)
	}
	taken := fileSet(loose)
	return filesWhere(files, func(file *table.File) bool { return taken[file] })
}
