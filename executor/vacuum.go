package executor

import (
	"cmp"
	"context"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	vacuumColumns = table.Schema{
		table.PathColumn("path"),
		table.Column("deleted_files", table.Of(table.Long)),
		table.SizeColumn("deleted_bytes"),
		table.Column("retained_files", table.Of(table.Long)),
		table.SizeColumn("retained_bytes"),
		table.Column("reclaimable_after", table.Of(table.Timestamp)),
	}
	vacuumPreviewColumns = table.Schema{
		table.PathColumn("path"),
		table.SizeColumn("size_bytes"),
		table.Column("reason", table.Of(table.String)),
		table.Column("since", table.Of(table.Timestamp)),
	}
)

func (s *Session) vacuum(ctx context.Context, planned *plan.Vacuum) (table.Rows, error) {
	if planned.DryRun {
		return previewVacuum(planned), nil
	}
	clearance := planned.Clearance
	deleted, err := s.deleteCleared(ctx, "Vacuuming "+planned.Target.Name, clearance)
	if err != nil {
		return table.Rows{}, err
	}
	result := table.RowsOf(vacuumColumns, []table.Value{
		table.StringValue(planned.Target.Table.Location()),
		table.IntValue(deleted.Files),
		table.IntValue(deleted.Bytes),
		table.IntValue(clearance.Retained.Files),
		table.IntValue(clearance.Retained.Bytes),
		table.TimeValue(clearance.AllReclaimable),
	})
	if clearance.EndedVersions != "" {
		result.Summary = append(result.Summary, fault.Noticef("versions that stopped being readable: %s", clearance.EndedVersions))
	}
	return withRetained(withDropped(result, clearance, "dropped"), planned), nil
}

func (s *Session) deleteCleared(ctx context.Context, task string, clearance *catalog.Clearance) (catalog.Tally, error) {
	advance, finish := s.startTask(Progress{Task: task, Total: clearance.Expired.Files})
	deleted, notices, err := clearance.Delete(ctx, advance)
	finish()
	s.notify(notices...)
	return deleted, err
}

func previewVacuum(planned *plan.Vacuum) table.Rows {
	clearance := planned.Clearance
	result := table.RowsFrom(vacuumPreviewColumns, func(yield func([]table.Value) bool) {
		var row []table.Value
		for file := range clearance.Files() {
			row = append(row[:0], table.StringValue(file.Location), table.IntValue(file.Size), table.StringValue(file.Reason), table.TimeValue(file.Since))
			if !yield(row) {
				return
			}
		}
	})
	result.Summary = []fault.Notice{fault.Noticef("would delete %s; versions that would stop being readable: %s",
		clearance.Expired, cmp.Or(clearance.EndedVersions, "none"))}
	return withRetained(withDropped(result, clearance, "would drop"), planned)
}

func withRetained(result table.Rows, planned *plan.Vacuum) table.Rows {
	if retained := planned.Retained(); retained != "" {
		result.Summary = append(result.Summary, fault.Noticef("%s", retained))
	}
	return result
}

func withDropped(result table.Rows, clearance *catalog.Clearance, verb string) table.Rows {
	for _, line := range plan.Dropped(clearance.Expiry(), verb) {
		result.Summary = append(result.Summary, fault.Noticef("%s", line))
	}
	return result
}
