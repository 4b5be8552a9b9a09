package executor

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

var restorePreviewColumns = table.Schema{
	table.Column("action", table.Of(table.String)),
	table.PathColumn("path"),
	table.SizeColumn("size_bytes"),
	table.Column("live_rows", table.Of(table.Long)),
}

func (s *Session) restore(ctx context.Context, planned *plan.Restore) (table.Rows, error) {
	target, past := planned.Target, planned.Past
	columns, row, metrics := restoreFigures(planned)
	switch {
	case planned.Idle():
		if planned.DryRun {
			columns = restorePreviewColumns
		}
		result := table.RowsOf(columns)
		result.Summary = []fault.Notice{fault.Noticef("%s is at version %d already; there is nothing to restore", target.Name, past.Version)}
		return result, nil
	case planned.DryRun:
		return previewRestore(planned), nil
	}
	operation := table.Operation{Name: "RESTORE", Parameters: planned.Parameters, Metrics: metrics, UserMetadata: settings.UserMetadata.Get(s.settings)}
	receipt, err := target.Table.Restore(ctx, target.Snapshot, past, operation, func(ctx context.Context) error {
		return s.catalog.CheckRevivable(ctx, target.Name, target.Table, past)
	})
	if err != nil {
		return table.Rows{}, notCommitted(err, operation, target)
	}
	s.notify(receipt.Notices...)
	result := table.RowsOf(columns, row)
	outcome := fmt.Sprintf("version %d of %s has the rows of version %d", receipt.Version, target.Name, past.Version)
	if receipt.Version == past.Version {
		outcome = fmt.Sprintf("%s is back at version %d", target.Name, past.Version)
	}
	if result.Summary = noticesOf(planned.Changes); !planned.Stays() {
		result.Summary = append(result.Summary, fault.Noticef("%s; to undo that, restore version %d", outcome, target.Snapshot.Version))
	}
	return result, nil
}

// restoreFigures returns the same numbers as a result and as the history's metrics.
func restoreFigures(planned *plan.Restore) (columns table.Schema, row []table.Value, metrics map[string]int64) {
	metrics = map[string]int64{}
	for _, figure := range []struct {
		column, metric string
		value          int64
	}{
		{"table_size_after_restore", "tableSizeAfterRestore", table.TotalSize(planned.Past.Files)},
		{"num_of_files_after_restore", "numOfFilesAfterRestore", int64(len(planned.Past.Files))},
		{"num_removed_files", "numRemovedFiles", int64(len(planned.Removed))},
		{"num_restored_files", "numRestoredFiles", int64(len(planned.Restored))},
		{"removed_files_size", "removedFilesSize", table.TotalSize(planned.Removed)},
		{"restored_files_size", "restoredFilesSize", table.TotalSize(planned.Restored)},
	} {
		column := table.Column(figure.column, table.Of(table.Long))
		if table.IsSizeMetric(figure.metric) {
			column.Meaning = table.ByteCount
		}
		columns, row = append(columns, column), append(row, table.IntValue(figure.value))
		metrics[figure.metric] = figure.value
	}
	return columns, row, metrics
}

func previewRestore(planned *plan.Restore) table.Rows {
	var rows [][]table.Value
	list := func(action string, files []*table.File) {
		for _, file := range files {
			rows = append(rows, []table.Value{table.StringValue(action), table.StringValue(file.Location), table.IntValue(file.Size), liveRowsValue(file)})
		}
	}
	list("restore", planned.Restored)
	list("remove", planned.Removed)
	result := table.RowsOf(restorePreviewColumns, rows...)
	result.Summary = append([]fault.Notice{fault.Noticef("restoring version %d would %s", planned.Past.Version, planned.Files())}, noticesOf(planned.Changes)...)
	return result
}

func liveRowsValue(file *table.File) table.Value {
	if file.LiveRows() == table.Unknown {
		return table.Null
	}
	return table.IntValue(file.LiveRows())
}

func noticesOf(texts []string) (notices []fault.Notice) {
	for _, text := range texts {
		notices = append(notices, fault.Noticef("%s", text))
	}
	return notices
}

// notCommitted adds the table's state to the error of a commit that wrote no files.
func notCommitted(err error, operation table.Operation, target plan.Target) error {
	if fault.ClassOf(err) == table.OutcomeUnknown {
		return err
	}
	return fault.From(err).WithState("%s was not committed, and %s is unchanged by it", operation.Name, target.Name)
}
