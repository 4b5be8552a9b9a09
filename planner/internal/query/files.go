package query

import (
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// chooseFiles picks the files of a scan that still has all its table's columns,
// and drops from its condition what their partition values settle.
func chooseFiles(scan *plan.Scan) {
	snapshot := scan.Target.Snapshot
	onPartition, onRows := splitCondition(scan.Where.Expr, snapshot)
	scan.InPartition = func(partition []table.Value) bool {
		matches, settled := testPartition(onPartition, partition)
		return matches || !settled
	}
	pruner, allSettled := expr.NewPruner(onRows, scan.Columns), true
	for _, file := range snapshot.Files {
		switch matches, settled := testPartition(onPartition, file.Partition); {
		case settled && !matches:
			scan.Skipped.ByPartition++
		case onRows != nil && !pruner.MayMatch(file.Source.Stats()):
			scan.Skipped.ByStatistics++
		default:
			scan.Files = append(scan.Files, file)
			allSettled = allSettled && settled
		}
	}
	if allSettled {
		scan.Where.Expr = onRows
	}
	if scan.Where.Expr == nil && scan.Needed != plan.NoLimit {
		enough := filesFor(scan.Needed, scan.Files)
		scan.Files, scan.Skipped.ByLimit = scan.Files[:enough], len(scan.Files)-enough
	}
}

// splitCondition parts a condition into what is over a file's partition values
// and what is over its rows. Either may be nil.
func splitCondition(condition expr.Expr, snapshot *table.Snapshot) (onPartition, onRows expr.Expr) {
	partitionColumns := make([]int, len(snapshot.PartitionColumns))
	for i, column := range snapshot.PartitionColumns {
		partitionColumns[i] = snapshot.Schema.Index(column.Name)
	}
	var partitionParts, rowParts []expr.Expr
	for _, part := range expr.Conjuncts(condition) {
		if restated, ok := expr.OverPartition(part, partitionColumns); ok {
			partitionParts = append(partitionParts, restated)
		} else {
			rowParts = append(rowParts, part)
		}
	}
	return expr.And(partitionParts...), expr.And(rowParts...)
}

// testPartition leaves a condition that fails unsettled: another part of the
// whole may keep every row from reaching it.
func testPartition(condition expr.Expr, partition []table.Value) (matches, settled bool) {
	if condition == nil {
		return true, true
	}
	value, err := expr.EvalRow(condition, partition)
	return value.Bool(), err == nil
}

// filesFor returns how many of the first files surely hold this many rows.
func filesFor(rows int64, files []*table.File) int {
	for i, file := range files {
		if rows <= 0 {
			return i
		}
		rows -= max(file.LiveRows(), 0)
	}
	return len(files)
}
