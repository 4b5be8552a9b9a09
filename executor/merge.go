package executor

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/executor/internal/edit"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var mergeResult = table.Schema{
	table.Column("num_affected_rows", table.Of(table.Long)),
	table.Column("num_updated_rows", table.Of(table.Long)),
	table.Column("num_deleted_rows", table.Of(table.Long)),
	table.Column("num_inserted_rows", table.Of(table.Long)),
}

func (s *Session) merge(ctx context.Context, planned *plan.Merge) (table.Rows, error) {
	started := s.config.Now()
	outcome, err := s.edit(ctx, &planned.Edits, func(outcome edit.Outcome) table.Operation {
		metrics := mergeMetrics(planned, outcome)
		metrics["executionTimeMs"] = s.config.Now().Sub(started).Milliseconds()
		return table.Operation{Name: "MERGE", Parameters: mergeParameters(planned), Metrics: metrics}
	})
	if err != nil {
		return table.Rows{}, err
	}
	for _, step := range planned.Evolution {
		s.notify(fault.Noticef("schema evolution: %s", step))
	}
	if s.config.DryRun {
		return previewEdits(outcome), nil
	}
	return table.RowsOf(mergeResult, []table.Value{
		table.IntValue(outcome.Affected()), table.IntValue(outcome.Updated), table.IntValue(outcome.Deleted), table.IntValue(outcome.Inserted),
	}), nil
}

// mergeParameters describes the clauses in the history as Spark would.
func mergeParameters(planned *plan.Merge) map[string]string {
	clauses := map[ast.MergeMatch][]string{}
	for _, action := range planned.Actions {
		clause := map[string]string{"actionType": action.Verb}
		if action.Condition != "" {
			clause["predicate"] = action.Condition
		}
		clauses[action.Match] = append(clauses[action.Match], jsonMap(clause))
	}
	list := func(match ast.MergeMatch) string { return "[" + strings.Join(clauses[match], ",") + "]" }
	return map[string]string{
		"predicate": jsonList([]string{planned.On}), "matchedPredicates": list(ast.Matched),
		"notMatchedPredicates": list(ast.NotMatchedByTarget), "notMatchedBySourcePredicates": list(ast.NotMatchedBySource),
	}
}

func mergeMetrics(planned *plan.Merge, outcome edit.Outcome) map[string]int64 {
	rows := func(match ast.MergeMatch, kind plan.EditKind) (total int64) {
		for i, action := range planned.Actions {
			if action.Match == match && planned.Clauses[i].Kind == kind {
				total += outcome.ByClause[i]
			}
		}
		return total
	}
	// Taken from the totals, which count a row once however often it was matched.
	sweptUpdates, sweptDeletes := rows(ast.NotMatchedBySource, plan.UpdateRow), rows(ast.NotMatchedBySource, plan.DeleteRow)
	change := outcome.Change
	return map[string]int64{
		"numOutputRows":                          outcome.Updated + outcome.Inserted + outcome.Copied,
		"numTargetRowsInserted":                  outcome.Inserted,
		"numTargetRowsUpdated":                   outcome.Updated,
		"numTargetRowsDeleted":                   outcome.Deleted,
		"numTargetRowsCopied":                    outcome.Copied,
		"numTargetRowsMatchedUpdated":            outcome.Updated - sweptUpdates,
		"numTargetRowsMatchedDeleted":            outcome.Deleted - sweptDeletes,
		"numTargetRowsNotMatchedBySourceUpdated": sweptUpdates,
		"numTargetRowsNotMatchedBySourceDeleted": sweptDeletes,
		"numTargetFilesAdded":                    int64(len(change.Added)),
		"numTargetBytesAdded":                    outcome.AddedBytes(),
		"numTargetFilesRemoved":                  int64(len(change.Removed)),
		"numTargetBytesRemoved":                  table.TotalSize(change.Removed),
		"numTargetChangeFilesAdded":              int64(len(change.Feed)),
		"numTargetDeletionVectorsAdded":          outcome.VectorsAdded,
		"numTargetDeletionVectorsRemoved":        outcome.VectorsRemoved,
		"numTargetDeletionVectorsUpdated":        outcome.VectorsUpdated,
	}
}
