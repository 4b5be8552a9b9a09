package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var (
	analyzeColumns = table.Schema{
		table.Column("version", table.Of(table.Long)),
		table.Column("analyzed_files", table.Of(table.Long)),
		table.SizeColumn("analyzed_bytes"),
	}
	analyzePreviewColumns = table.Schema{
		table.PathColumn("path"),
		table.SizeColumn("size_bytes"),
	}
)

func (s *Session) analyze(ctx context.Context, planned *plan.Analyze) (table.Rows, error) {
	if planned.DryRun {
		return previewAnalyze(planned), nil
	}
	target := planned.Target
	receipt := table.Receipt{Version: target.Snapshot.Version}
	if len(planned.Files) > 0 {
		measured, err := s.measureFiles(ctx, planned)
		if err != nil {
			return table.Rows{}, err
		}
		if receipt, err = target.Table.CommitStats(ctx, target.Snapshot, measured, settings.UserMetadata.Get(s.settings)); err != nil {
			return table.Rows{}, err
		}
		s.notify(receipt.Notices...)
	}
	return table.RowsOf(analyzeColumns, []table.Value{
		table.IntValue(receipt.Version), table.IntValue(int64(len(planned.Files))), table.IntValue(table.TotalSize(planned.Files)),
	}), nil
}

func (s *Session) measureFiles(ctx context.Context, planned *plan.Analyze) ([]table.Measurement, error) {
	advance, finish := s.startTask(Progress{Task: "Analyzing " + planned.Target.Name, Total: int64(len(planned.Files))})
	defer finish()
	measured := make([]table.Measurement, len(planned.Files))
	affordable := int(s.config.MemoryLimit / 4 / datafile.RemoteMemory)
	workers := max(s.config.Threads, min(affordable, storage.Fetchers(planned.Target.Table.Location(), 1)))
	return measured, parallel.For(ctx, workers, len(measured), func(ctx context.Context, i int) error {
		file, err := datafile.OpenTableFile(ctx, s.store, planned.Target.Snapshot, planned.Files[i])
		if err != nil {
			return err
		}
		defer file.Close()
		measured[i], err = file.Measure(ctx, planned.Columns)
		advance(1)
		return err
	})
}

func previewAnalyze(planned *plan.Analyze) table.Rows {
	rows := make([][]table.Value, len(planned.Files))
	for i, file := range planned.Files {
		rows[i] = []table.Value{table.StringValue(file.Location), table.IntValue(file.Size)}
	}
	result := table.RowsOf(analyzePreviewColumns, rows...)
	result.Summary = []fault.Notice{fault.Noticef("would compute statistics for %s (%s)", units.Count(len(rows), "file"), units.Bytes(table.TotalSize(planned.Files)))}
	return result
}
