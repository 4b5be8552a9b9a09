package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var (
	checkpointColumns = table.Schema{
		table.Column("version", table.Of(table.Long)),
		table.Column("checkpoint_written", table.Of(table.Boolean)),
		table.Column("deleted_log_files", table.Of(table.Long)),
		table.SizeColumn("deleted_log_bytes"),
		table.Column("oldest_version", table.Of(table.Long)),
	}
	checkpointPreviewColumns = table.Schema{
		table.PathColumn("path"),
		table.SizeColumn("size_bytes"),
		table.Column("kind", table.Of(table.String)),
	}
)

func (s *Session) checkpoint(ctx context.Context, planned *plan.Checkpoint) (table.Rows, error) {
	report, version := planned.Upkeep.Report(), planned.Target.Snapshot.Version
	if planned.DryRun {
		return previewCheckpoint(report, version), nil
	}
	if err := planned.Upkeep.Apply(ctx); err != nil {
		return table.Rows{}, err
	}
	return table.RowsOf(checkpointColumns, []table.Value{
		table.IntValue(version), table.BoolValue(report.Writes),
		table.IntValue(int64(len(report.Expired))), table.IntValue(report.ExpiredBytes()), table.IntValue(report.Oldest),
	}), nil
}

func previewCheckpoint(report table.UpkeepReport, version int64) table.Rows {
	rows := make([][]table.Value, len(report.Expired))
	for i, file := range report.Expired {
		rows[i] = []table.Value{table.StringValue(file.Location), table.IntValue(file.Size), table.StringValue(file.Kind)}
	}
	verb := "keep the"
	if report.Writes {
		verb = "write a"
	}
	result := table.RowsOf(checkpointPreviewColumns, rows...)
	result.Summary = []fault.Notice{fault.Noticef("would %s checkpoint of version %d and delete %s (%s); the log would start at version %d",
		verb, version, units.Count(len(rows), "log file"), units.Bytes(report.ExpiredBytes()), report.Oldest)}
	return result
}
