package executor

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/damage"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var repairColumns = table.Schema{
	table.PathColumn("dataFilePath"),
	table.Column("dataFileMissing", table.Of(table.Boolean)),
	table.PathColumn("deletionVectorPath"),
	table.Column("deletionVectorFileMissing", table.Of(table.Boolean)),
	table.Column("corruption", table.Of(table.String)),
	table.Column("liveRows", table.Of(table.Long)),
}

func (s *Session) repair(ctx context.Context, planned *plan.Repair) (table.Rows, error) {
	target := planned.Target
	advance, finish := s.startTask(Progress{Task: "Verifying " + target.Name, Total: table.TotalSize(planned.Files), Bytes: true})
	examiner := damage.Examiner{Store: s.store, Target: target, Readers: s.fileReaders(planned.Files), Notify: s.notify, Advance: advance}
	findings, err := examiner.Examine(ctx, planned.Files, planned.Verify)
	finish()
	if err != nil {
		return table.Rows{}, fault.From(err).WithState("%s is unchanged", target.Name)
	}
	files, rows := make([]*table.File, len(findings)), make([][]table.Value, len(findings))
	for i, finding := range findings {
		files[i], rows[i] = finding.File, []table.Value{
			table.StringValue(finding.File.Location), table.BoolValue(finding.DataMissing),
			table.OptionalString(finding.Deletes), table.BoolValue(finding.DeletesMissing),
			table.OptionalString(finding.Corruption), liveRowsValue(finding.File),
		}
	}
	result, examined := table.RowsOf(repairColumns, rows...), units.Count(len(planned.Files), "file")
	result.Fit = table.Fit{Below: "corruption", Spare: []string{"deletionVectorFileMissing", "deletionVectorPath"}}
	switch {
	case len(files) == 0:
		result.Summary = []fault.Notice{fault.Noticef("checked %s; there is nothing to repair", examined)}
	case planned.DryRun:
		result.Summary = []fault.Notice{fault.Noticef("would remove %d of %s from %s, with their rows", len(files), examined, target.Name)}
		if err := target.Snapshot.Source.Allows(table.RemoveRows); err != nil {
			result.Summary = append(result.Summary, fault.Warningf("a real run would be refused: %s", fault.From(err).Message))
		}
	default:
		if err := s.forget(ctx, target, files, func(ctx context.Context) error { return examiner.Confirm(ctx, findings) }); err != nil {
			return table.Rows{}, err
		}
		result.Summary = []fault.Notice{fault.Warningf("removed %d of %s from %s, with their rows; if the files turn up, put them back and restore version %d before VACUUM deletes them",
			len(files), examined, target.Name, target.Snapshot.Version)}
	}
	return result, nil
}

func (s *Session) forget(ctx context.Context, target plan.Target, files []*table.File, guard table.Guard) error {
	operation := table.Operation{
		Name: "FSCK", Metrics: map[string]int64{"numRemovedFiles": int64(len(files))}, UserMetadata: settings.UserMetadata.Get(s.settings),
	}
	receipt, err := target.Table.Forget(ctx, target.Snapshot, files, operation, guard)
	if err != nil {
		return notCommitted(err, operation, target)
	}
	s.notify(receipt.Notices...)
	return nil
}

// fileReaders returns how many of the files fit in memory at once, a row group at a time.
func (s *Session) fileReaders(files []*table.File) int {
	const usualLargestRowGroup, decodedFactor = 128 << 20, 4
	largest := int64(1)
	for _, file := range files {
		largest = max(largest, min(file.Size, usualLargestRowGroup))
	}
	return int(max(1, min(int64(s.config.Threads), s.config.MemoryLimit/decodedFactor/largest)))
}
