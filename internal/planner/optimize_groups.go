package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// maxDeletedShare is the share of deleted rows past which a file of any size
	// is rewritten, as in Spark.
	maxDeletedShare = 0.05
	// runGrowth is how many times larger than the rows being clustered an
	// overlapping run must be to stay. Runs then grow geometrically: a partition
	// keeps few of them, and a row is rewritten few times.
	runGrowth = 2
	// minMergeTargets keeps a small batch size from causing small files: a piece of
	// a compaction may always hold this many times the target size.
	minMergeTargets = 4
)

// rewriteGroups decides what to do with each file. Once the groups have been
// rewritten, the same request finds none: each leaves at most one small file,
// and tags say which files are arranged.
func rewriteGroups(work *plan.Optimize, files []*table.File) []plan.RewriteGroup {
	var groups []plan.RewriteGroup
	add := func(files []*table.File, cluster bool, ordering table.Ordering) {
		ordering.VOrder = work.VOrder || mostlyVOrdered(files)
		groups = append(groups, plan.RewriteGroup{Partition: files[0].Partition, Files: files, Cluster: cluster, Ordering: ordering})
	}
	if !work.Full {
		files = filesWhere(files, func(file *table.File) bool { return !isForeign(work, file) })
		work.LeftAlone = work.Considered - len(files)
	}
	ordering := work.Ordering()
	for _, partition := range byPartition(files) {
		merged, maxSize := filesToMerge(work, partition)
		for _, piece := range splitEvenly(merged, maxSize) {
			add(piece, ordering.Clustered(), ordering)
		}
		// Merging would undo the order of a clustered file, so it goes alone.
		taken := fileSet(merged)
		for _, file := range partition {
			if !taken[file] && needsRewrite(work, file) {
				add([]*table.File{file}, false, file.Ordering)
			}
		}
	}
	return groups
}

// filesToMerge also returns the most bytes of them that one group should have.
func filesToMerge(work *plan.Optimize, partition []*table.File) ([]*table.File, int64) {
	switch {
	case work.Full:
		return filesToRecluster(work, partition), maxCubeSize
	case work.ClusterBy != nil:
		return filesToCluster(work, partition), maxCubeSize
	case work.ZOrderBy != nil:
		return filesToCluster(work, partition), math.MaxInt64
	default:
		return filesToCompact(work, partition), maxMergeSize(work)
	}
}

// maxMergeSize lets one large compaction be committed in batches.
func maxMergeSize(work *plan.Optimize) int64 {
	return max(work.BatchSize, min(work.TargetSize, math.MaxInt64/minMergeTargets)*minMergeTargets)
}

// splitEvenly cuts files, in their order, into as few pieces of like size as
// leave each about maxSize at most.
func splitEvenly(files []*table.File, maxSize int64) [][]*table.File {
	total := table.TotalSize(files)
	share := 1 + total/(1+max(0, total-1)/maxSize)
	var pieces [][]*table.File
	var passed, current int64
	for _, file := range files {
		if number := (passed + file.Size/2) / share; pieces == nil || number != current {
			pieces, current = append(pieces, nil), number
		}
		pieces[len(pieces)-1], passed = append(pieces[len(pieces)-1], file), passed+file.Size
	}
	return pieces
}

// byPartition splits files by spec and partition, in order of value, and keeps their order.
func byPartition(files []*table.File) [][]*table.File {
	sorted := slices.Clone(files)
	slices.SortStableFunc(sorted, comparePartitions)
	var partitions [][]*table.File
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && comparePartitions(sorted[start], sorted[end]) == 0 {
			end++
		}
		partitions = append(partitions, sorted[start:end:end])
	}
	return partitions
}

func comparePartitions(a, b *table.File) int {
	if a.Spec != nil && b.Spec != nil && a.Spec.ID != b.Spec.ID {
		return cmp.Compare(a.Spec.ID, b.Spec.ID)
	}
	return slices.CompareFunc(a.Partition, b.Partition, func(x, y table.Value) int {
		// -0.0 equals 0.0, but merging the two partitions would change a value.
		return cmp.Or(table.Compare(x, y), cmp.Compare(math.Float64bits(x.Float()), math.Float64bits(y.Float())))
	})
}

func fileSet(files []*table.File) map[*table.File]bool {
	set := make(map[*table.File]bool, len(files))
	for _, file := range files {
		set[file] = true
	}
	return set
}

func filesWhere(files []*table.File, keep func(*table.File) bool) []*table.File {
	return slices.DeleteFunc(slices.Clone(files), func(file *table.File) bool { return !keep(file) })
}

// needsRewrite reports whether a file is worth rewriting even alone.
func needsRewrite(work *plan.Optimize, file *table.File) bool {
	if work.VOrder && !file.Ordering.VOrder {
		return true
	}
	return file.DeletedRows > 0 && (file.Rows == table.Unknown || float64(file.DeletedRows) > maxDeletedShare*float64(file.Rows))
}

// mostlyVOrdered keeps a few appended rows from undoing a VORDER.
func mostlyVOrdered(files []*table.File) bool {
	arranged := filesWhere(files, func(file *table.File) bool { return file.Ordering.VOrder })
	return 2*table.TotalSize(arranged) > table.TotalSize(files)
}

func filesToCompact(work *plan.Optimize, partition []*table.File) []*table.File {
	files := filesWhere(partition, func(file *table.File) bool {
		// Cubes are only met here once the table has no clustering columns.
		mergeable := !file.Ordering.Clustered() || file.Ordering.Provider == table.Liquid
		return mergeable && (file.Size < work.MinSize || needsRewrite(work, file))
	})
	if len(files) < 2 {
		return nil
	}
	return files
}
