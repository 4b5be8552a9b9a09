package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// isArranged reports whether a file is clustered in the way that is asked for.
func isArranged(work *plan.Optimize, file *table.File) bool {
	wanted := work.Ordering()
	return file.Ordering.Provider == wanted.Provider && samePaths(file.Ordering.ZOrderBy, wanted.ZOrderBy)
}

// byRun parts the files that are not arranged from the runs of those that are.
func byRun(work *plan.Optimize, files []*table.File) (loose []*table.File, runs [][]*table.File) {
	runIndex := map[string]int{}
	for _, file := range files {
		if !isArranged(work, file) {
			loose = append(loose, file)
			continue
		}
		if _, seen := runIndex[file.Ordering.Run]; !seen {
			runIndex[file.Ordering.Run], runs = len(runs), append(runs, nil)
		}
		index := runIndex[file.Ordering.Run]
		runs[index] = append(runs[index], file)
	}
	return loose, runs
}

// filesToCluster returns the files that are not clustered by the columns, and
// with them the earlier runs that are small or that they overlap badly.
func filesToCluster(work *plan.Optimize, partition []*table.File) []*table.File {
	chosen, runs := byRun(work, partition)
	if chosen == nil {
		return nil
	}
	slices.SortStableFunc(runs, func(a, b []*table.File) int { return cmp.Compare(table.TotalSize(a), table.TotalSize(b)) })
	for _, run := range runs {
		size := table.TotalSize(run)
		if work.ClusterBy != nil && (size >= stableCubeSize || size+table.TotalSize(chosen) > maxCubeSize) {
			break
		}
		if size < work.MinSize || size <= runGrowth*table.TotalSize(chosen) && overlap(work.Ordering().ZOrderBy, run, chosen) {
			chosen = append(chosen, run...)
		}
	}
	taken := fileSet(chosen)
	return filesWhere(partition, func(file *table.File) bool { return taken[file] })
}

func samePaths(a, b []table.Path) bool {
	return slices.EqualFunc(a, b, func(x, y table.Path) bool { return slices.EqualFunc(x, y, strings.EqualFold) })
}

// overlap reports whether a filter on some one column may need both sets of files.
func overlap(columns []table.Path, a, b []*table.File) bool {
	return slices.ContainsFunc(columns, func(column table.Path) bool {
		lowA, highA, knownA := boundsOf(a, column)
		lowB, highB, knownB := boundsOf(b, column)
		return !knownA || !knownB || table.Compare(lowA, highB) <= 0 && table.Compare(lowB, highA) <= 0
	})
}

func boundsOf(files []*table.File, column table.Path) (low, high table.Value, known bool) {
	for i, file := range files {
		stats := file.Source.Stats().Column(column)
		if stats.Min.IsNull() || stats.Max.IsNull() {
			return table.Null, table.Null, false
		}
		if i == 0 || table.Compare(stats.Min, low) < 0 {
			low = stats.Min
		}
		if i == 0 || table.Compare(stats.Max, high) > 0 {
			high = stats.Max
		}
	}
	return low, high, true
}
