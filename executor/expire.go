package executor

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

func (s *Session) expire(ctx context.Context, planned *plan.Expire) (result table.Rows, err error) {
	clearance := planned.Clearance
	files, total := clearance.Files(), clearance.Expired
	expire, erase, drop := "would expire", "delete", "would drop"
	if !planned.DryRun {
		if total, err = s.deleteCleared(ctx, "Deleting files of "+planned.Target.Name, clearance); err != nil {
			return table.Rows{}, err
		}
		files, expire, erase, drop = clearance.Deleted(), "expired", "deleted", "dropped"
	}
	if planned.Orphans {
		if planned.DryRun {
			erase = "would delete"
		}
		result = orphanRows(files)
		result.DeletedBytes = total.Bytes
		result.Summary = []fault.Notice{fault.Noticef("%s %s", erase, total)}
		return result, nil
	}
	result = expiryCounts(files)
	result.DeletedBytes = total.Bytes
	result.Summary = []fault.Notice{fault.Noticef("%s %s and %s %s", expire, units.Count(len(clearance.Expiry().Versions), "snapshot"), erase, total)}
	if planned.DryRun && clearance.EndedVersions != "" {
		result.Summary = append(result.Summary, fault.Noticef("versions that would stop being readable: %s", clearance.EndedVersions))
	}
	return withDropped(result, clearance, drop), nil
}

func orphanRows(files iter.Seq[catalog.Candidate]) table.Rows {
	return table.RowsFrom(procedure.RemoveOrphanFiles.Result, func(yield func([]table.Value) bool) {
		for file := range files {
			if !yield([]table.Value{table.StringValue(file.Location)}) {
				return
			}
		}
	})
}

func expiryCounts(files iter.Seq[catalog.Candidate]) table.Rows {
	var data, positions int64
	kinds := map[table.FileKind]int64{}
	for file := range files {
		switch {
		case file.Kind != table.PlainFile:
			kinds[file.Kind]++
		case file.Role == table.DeletesFile:
			positions++
		default:
			data++
		}
	}
	return table.RowsOf(procedure.ExpireSnapshots.Result, []table.Value{
		table.IntValue(data), table.IntValue(positions), table.IntValue(kinds[table.EqualityDeletesFile]),
		table.IntValue(kinds[table.ManifestFile]), table.IntValue(kinds[table.ManifestListFile]), table.IntValue(kinds[table.StatisticsFile]),
	})
}
