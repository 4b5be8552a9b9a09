package query

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// chooseFiles picks the files of a scan that still has all its table's columns,
// and drops from its condition what their partition values settle.
func chooseFiles(scan *plan.Scan) {
	snapshot, parts := scan.Target.Snapshot, expr.Conjuncts(scan.Where.Expr)
	current := splitCondition(parts, scan, snapshot.Spec)
	scan.InPartition = func(partition []table.Value) bool {
		matches, settled := testPartition(current.onPartition, partition)
		return matches || !settled
	}
	splits, allSettled := map[*table.PartitionSpec]*split{snapshot.Spec: current}, true
	for _, file := range snapshot.Files {
		own := splits[file.Spec]
		if own == nil {
			own = splitCondition(parts, scan, file.Spec)
			splits[file.Spec] = own
		}
		switch matches, settled := testPartition(own.onPartition, file.Partition); {
		case settled && !matches:
			scan.Skipped.ByPartition++
		case len(own.onRows) > 0 && !own.pruner.MayMatch(file.Source.Stats()):
			scan.Skipped.ByStatistics++
		default:
			scan.Files = append(scan.Files, file)
			own.used, allSettled = true, allSettled && settled
		}
	}
	if allSettled {
		current.used = current.used || len(scan.Files) == 0
		scan.Where.Expr = leftForRows(parts, splits)
	}
	if scan.Where.Expr == nil && scan.Needed != plan.NoLimit {
		enough := filesFor(scan.Needed, scan.Files)
		scan.Files, scan.Skipped.ByLimit = scan.Files[:enough], len(scan.Files)-enough
	}
}

// split is a condition as it falls on the files of one partition spec.
type split struct {
	// onPartition is over a file's partition values, or nil.
	onPartition expr.Expr
	// onRows are the indices of the other parts, which pruner tests.
	onRows []int
	pruner *expr.Pruner
	// used says that the scan reads a file of the spec.
	used bool
}

func splitCondition(parts []expr.Expr, scan *plan.Scan, spec *table.PartitionSpec) *split {
	result, partitionColumns := new(split), scan.Target.Snapshot.IdentityColumns(spec)
	var partitionParts, rowParts []expr.Expr
	for i, part := range parts {
		if restated, ok := expr.OverPartition(part, partitionColumns); ok {
			partitionParts = append(partitionParts, restated)
		} else {
			rowParts, result.onRows = append(rowParts, part), append(result.onRows, i)
		}
	}
	result.onPartition, result.pruner = expr.And(partitionParts...), expr.NewPruner(expr.And(rowParts...), scan.Columns)
	return result
}

// leftForRows joins the parts that some file's partition does not settle.
func leftForRows(parts []expr.Expr, splits map[*table.PartitionSpec]*split) expr.Expr {
	var left []expr.Expr
	for i, part := range parts {
		for _, own := range splits {
			if own.used && slices.Contains(own.onRows, i) {
				left = append(left, part)
				break
			}
		}
	}
	return expr.And(left...)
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
