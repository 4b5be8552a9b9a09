package executor

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/edit"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) modify(ctx context.Context, planned *plan.Modify) (table.Rows, error) {
	started := s.config.Now()
	outcome, err := s.edit(ctx, &planned.Edits, func(outcome edit.Outcome) table.Operation {
		operation := modifyOperation(planned, outcome)
		operation.Metrics["executionTimeMs"] = s.config.Now().Sub(started).Milliseconds()
		return operation
	})
	switch {
	case err != nil:
		return table.Rows{}, err
	case s.config.DryRun:
		return previewEdits(outcome), nil
	case planned.Kind == plan.ReplaceWhere:
		return table.RowsOf(insertResult, []table.Value{table.IntValue(outcome.Inserted), table.IntValue(outcome.Inserted)}), nil
	default:
		return table.RowsOf(insertResult[:1], []table.Value{table.IntValue(outcome.Affected())}), nil
	}
}

// modifyOperation names a statement in the history as Spark would.
func modifyOperation(planned *plan.Modify, outcome edit.Outcome) table.Operation {
	change, predicates := outcome.Change, []string{}
	if planned.Predicate != "" {
		predicates = append(predicates, planned.Predicate)
	}
	parameters := map[string]string{"predicate": jsonList(predicates)}
	metrics := map[string]int64{
		"numCopiedRows": outcome.Copied, "numAddedChangeFiles": int64(len(change.Feed)),
		"numRemovedFiles": int64(len(change.Removed)), "numRemovedBytes": table.TotalSize(change.Removed),
		"numDeletionVectorsAdded": outcome.VectorsAdded, "numDeletionVectorsRemoved": outcome.VectorsRemoved, "numDeletionVectorsUpdated": outcome.VectorsUpdated,
	}
	name, rows, files, bytes := "DELETE", "numDeletedRows", "numAddedFiles", "numAddedBytes"
	switch planned.Kind {
	case plan.Delete:
	case plan.Update:
		name, rows = "UPDATE", "numUpdatedRows"
	case plan.Truncate:
		name, parameters = "TRUNCATE", nil
	case plan.ReplaceWhere:
		name, files, bytes = "WRITE", "numFiles", "numOutputBytes"
		parameters = map[string]string{"mode": "Overwrite", "partitionBy": "[]", "predicate": planned.Predicate}
		metrics["numOutputRows"] = outcome.Inserted + outcome.Copied
	}
	metrics[rows], metrics[files], metrics[bytes] = outcome.Deleted+outcome.Updated, int64(len(change.Added)), outcome.AddedBytes()
	return table.Operation{Name: name, Parameters: parameters, Metrics: metrics}
}
