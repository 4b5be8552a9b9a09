package executor

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/edit"
	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// edit carries out edits and commits them as the operation that describe gives.
// It commits nothing under DryRun, or if no row or column changes.
func (s *Session) edit(ctx context.Context, edits *plan.Edits, describe func(edit.Outcome) table.Operation) (edit.Outcome, error) {
	started := s.config.Now()
	outcome, err := s.applyEdits(ctx, edits)
	if err != nil {
		failure := fault.From(err)
		if failure.State == "" {
			failure.State = "nothing was committed"
		}
		return edit.Outcome{}, failure
	}
	change := outcome.Change
	if len(change.Added)+len(change.Removed)+len(change.Thinned) == 0 && (edits.Evolution == nil || s.config.DryRun) {
		return outcome, nil
	}
	change.Started, change.Operation = started, describe(outcome)
	_, err = s.commit(ctx, edits.Target, change)
	return outcome, err
}

func (s *Session) applyEdits(ctx context.Context, edits *plan.Edits) (edit.Outcome, error) {
	writing, err := s.writeConfig(edits.Target.Snapshot)
	if err != nil {
		return edit.Outcome{}, err
	}
	reading := s.queryConfig()
	reading.Memory /= 2
	if edits.Source != nil && query.HoldsRows(edits.Source) || edits.Appended != nil && query.HoldsRows(edits.Appended.Source) {
		writing.Memory /= 2
	}
	advance, finish := s.startTask(Progress{Task: "Rewriting files of " + edits.Target.Name, Bytes: true})
	defer finish()
	rewriting := s.rewriteOptions(writing)
	rewriting.Advance = advance
	return edit.Apply(ctx, edit.Config{
		Writing: writing, Rewriting: rewriting, DryRun: s.config.DryRun,
		Run: func(ctx context.Context, source *plan.Query) table.Batches { return query.Run(ctx, reading, source) },
	}, edits)
}

// previewEdits is the result of edits under DryRun.
func previewEdits(outcome edit.Outcome) table.Rows {
	var columns table.Schema
	var row []table.Value
	add := func(name string, count int64) {
		columns, row = append(columns, table.Column(name, table.Of(table.Long))), append(row, table.IntValue(count))
	}
	add("num_affected_rows", outcome.Affected())
	add("num_updated_rows", outcome.Updated)
	add("num_deleted_rows", outcome.Deleted)
	add("num_inserted_rows", outcome.Inserted)
	add("num_removed_files", outcome.EmptiedFiles)
	add("num_rewritten_files", outcome.RewrittenFiles)
	add("num_marked_files", outcome.MarkedFiles)
	result := table.RowsOf(columns, row)
	result.Summary = []fault.Notice{fault.Noticef("this was a dry run: nothing was changed")}
	return result
}
