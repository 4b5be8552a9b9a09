package executor

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/executor/internal/convert"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var convertColumns = table.Schema{
	table.PathColumn("path"),
	table.Column("files", table.Of(table.Long)),
	table.Column("num_rows", table.Of(table.Long)),
	table.SizeColumn("size_bytes"),
	table.Column("schema", table.Of(table.String)),
}

func (s *Session) convert(ctx context.Context, planned *plan.Convert) (table.Rows, error) {
	advance, finish := s.startTask(Progress{Task: "Reading footers", Total: int64(len(planned.Files))})
	found, err := convert.Survey{Store: s.store, Threads: s.config.Threads, Advance: advance}.Run(ctx, planned)
	finish()
	if err != nil {
		return table.Rows{}, err
	}
	s.notify(found.Notices...)
	files, columns := found.Files, found.Columns
	drafted, snapshot, err := planned.Conversion.Draft(table.Definition{Schema: columns, Partitioning: table.PartitionBy(planned.PartitionColumns.Names()...)})
	if err != nil {
		return table.Rows{}, explainUnconvertible(err)
	}
	if protocol := snapshot.Protocol; protocol.ReaderVersion > 1 {
		s.notify(fault.Noticef("the columns' types need reader version %d (features: %s); older engines may refuse the table",
			protocol.ReaderVersion, strings.Join(protocol.Features, ", ")))
	}
	var rows int64
	for _, file := range files {
		rows += file.Rows
	}
	result := table.RowsOf(convertColumns, []table.Value{
		table.StringValue(drafted.Location()), table.IntValue(int64(len(files))), table.IntValue(rows),
		table.IntValue(planned.Size()), table.StringValue(table.StructOf(columns...).String()),
	})
	if planned.DryRun {
		result.Summary = []fault.Notice{fault.Noticef("would convert %s; nothing was written", units.Count(len(files), "file"))}
		return result, nil
	}
	if err := planned.Conversion.CheckUnchanged(ctx); err != nil {
		return table.Rows{}, err
	}
	// Not s.commit, which deletes the files of a commit that fails.
	receipt, err := drafted.Adopt(ctx, snapshot, table.Adoption{Files: files, NoStatistics: planned.NoStatistics, UserMetadata: settings.UserMetadata.Get(s.settings)})
	s.notify(receipt.Notices...)
	result.Summary = []fault.Notice{fault.Noticef("from now on write to it only as a Delta table: queries ignore other Parquet files there, and VACUUM deletes them")}
	return result, err
}

// explainUnconvertible replaces advice that is meant for CREATE TABLE.
func explainUnconvertible(err error) error {
	if class := fault.ClassOf(err); class == "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES" || class == "DELTA_UNSUPPORTED_DATA_TYPES" {
		return fault.From(err).WithNext("rewrite the files with that column changed or left out")
	}
	return err
}
