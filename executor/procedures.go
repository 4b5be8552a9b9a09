package executor

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

func countsResult(called *procedure.Procedure, counts ...int64) table.Rows {
	row := make([]table.Value, len(counts))
	for i, count := range counts {
		row[i] = table.IntValue(count)
	}
	return table.RowsOf(called.Result, row)
}

func (s *Session) procedureOperation(name string) table.Operation {
	return table.Operation{Name: name, UserMetadata: settings.UserMetadata.Get(s.settings)}
}

func (s *Session) rewriteManifests(ctx context.Context, planned *plan.RewriteManifests) (_ table.Rows, err error) {
	target, counts := planned.Target, planned.Expected
	if !planned.DryRun && counts.Rewritten > 0 {
		operation := s.procedureOperation("REWRITE MANIFESTS")
		if counts, err = planned.Reorganizer.RewriteManifests(ctx, target.Snapshot, planned.Layout, operation); err != nil {
			return table.Rows{}, notCommitted(err, operation, target)
		}
	}
	result := countsResult(procedure.RewriteManifests, int64(counts.Rewritten), int64(counts.Added))
	switch {
	case counts.Rewritten == 0:
		s.notify(fault.Noticef("nothing to rewrite: %s has no manifests of partition spec %d to merge or split", target.Name, planned.Layout.Spec.ID))
	case planned.DryRun:
		result.Summary = []fault.Notice{fault.Noticef("would replace %s by %d", units.Count(counts.Rewritten, "manifest"), counts.Added)}
	}
	if counts.OtherSpecs > 0 {
		s.notify(fault.Noticef("left alone: %s of other partition specs, which rewrite_manifests takes with spec_id", units.Count(counts.OtherSpecs, "manifest")))
	}
	return result, nil
}

func (s *Session) rewriteDeletes(ctx context.Context, planned *plan.RewriteDeletes) (table.Rows, error) {
	work, target, operation := planned.Work, planned.Target, s.procedureOperation("REWRITE POSITION DELETES")
	switch {
	case planned.Settled && len(work.Snapshot.Files) > 0:
		s.notify(fault.Noticef("nothing to rewrite: the position deletes of %s are all deletion vectors", target.Name))
	case len(work.Groups) == 0:
		s.notify(nothingToRewrite(work, "position delete files"))
	}
	var removed, added, removedBytes, addedBytes int64
	for commits, batch := range work.Batches() {
		groups := make([][]*table.File, len(batch))
		for i, group := range batch {
			groups[i] = group.Files
		}
		sizes, err := replaceDeletes(ctx, planned, groups, operation, commits > 0)
		if err != nil && commits == 0 {
			return table.Rows{}, notCommitted(err, operation, target)
		} else if err != nil {
			return table.Rows{}, fault.From(err).WithState("finished work is kept: at least %d of the %s planned were replaced; no row changed", removed, units.Count(len(work.Inputs()), "file"))
		}
		for _, files := range groups {
			removed, removedBytes = removed+int64(len(files)), removedBytes+table.TotalSize(files)
		}
		for _, size := range sizes {
			added, addedBytes = added+1, addedBytes+size
		}
	}
	if !work.DryRun || removed == 0 {
		return countsResult(procedure.RewritePositionDeleteFiles, removed, added, removedBytes, addedBytes), nil
	}
	result := table.RowsOf(procedure.RewritePositionDeleteFiles.Result, []table.Value{table.IntValue(removed), table.IntValue(added), table.IntValue(removedBytes), table.Null})
	result.Summary = []fault.Notice{fault.Noticef("would replace %s (%s) by %d", units.Count(removed, "delete file"), units.Bytes(removedBytes), added)}
	return result, nil
}

// replaceDeletes returns the sizes of one commit's new files, which a dry run gives as 0.
func replaceDeletes(ctx context.Context, planned *plan.RewriteDeletes, groups [][]*table.File, operation table.Operation, stale bool) (_ []int64, err error) {
	base, targetSize := planned.Target.Snapshot, planned.Work.TargetSize
	if planned.Work.DryRun {
		count, err := planned.Reorganizer.PreviewDeletes(ctx, base, groups, targetSize)
		return make([]int64, count), err
	}
	// An earlier commit may have given a vector to a data file that these groups name too.
	if stale {
		if base, err = planned.Target.Table.Snapshot(ctx, table.Latest); err != nil {
			return nil, err
		}
	}
	return planned.Reorganizer.RewriteDeletes(ctx, base, groups, targetSize, operation)
}

func (s *Session) rollback(ctx context.Context, planned *plan.Rollback) (table.Rows, error) {
	target, past := planned.Target, planned.Past
	var summary string
	switch undone := units.Count(planned.Undone(), "commit"); {
	case planned.Idle():
		summary = fmt.Sprintf("%s is at version %d already; there is nothing to roll back", target.Name, past.Version)
	case planned.DryRun:
		summary = fmt.Sprintf("would undo %s, and so %s", undone, planned.Files())
	default:
		err := planned.Reorganizer.Rollback(ctx, target.Snapshot, past.Version, func(ctx context.Context) error {
			return s.catalog.CheckRevivable(ctx, target.Name, target.Table, past)
		})
		if err != nil {
			return table.Rows{}, notCommitted(err, table.Operation{Name: "the rollback"}, target)
		}
		summary = fmt.Sprintf("undid %s; until version %d expires, RESTORE TABLE %s TO VERSION AS OF %[2]d goes forward again", undone, target.Snapshot.Version, target.Name)
	}
	result := countsResult(procedure.RollbackToSnapshot, target.Snapshot.Version, past.Version)
	result.Summary = []fault.Notice{fault.Noticef("%s", summary)}
	return result, nil
}

func (s *Session) registerMetadata(ctx context.Context, planned *plan.RegisterMetadata) (table.Rows, error) {
	result := table.RowsOf(procedure.RegisterTable.Result, []table.Value{planned.SnapshotID, planned.Records, planned.DataFiles})
	if planned.DryRun {
		result.Summary = []fault.Notice{fault.Noticef("would register the table at %s as %s", planned.Site.Location, planned.Site.Name)}
		return result, nil
	}
	if err := s.catalog.Register(ctx, planned.Site); err != nil {
		return table.Rows{}, err
	}
	s.notify(planned.Site.Notices()...)
	return result, nil
}
