package executor

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// dataRewrite is what rewrite_data_files does, or would do.
type dataRewrite struct {
	removed       []*table.File
	added, failed int
	// dangling counts the delete files and vectors that go because they apply to no file.
	dangling int
}

func (s *Session) rewriteDataFiles(ctx context.Context, planned *plan.RewriteDataFiles) (_ table.Rows, err error) {
	work, done := planned.Optimize, dataRewrite{removed: planned.Inputs(), added: planned.ExpectedFiles}
	idle := len(work.Groups) == 0
	if idle {
		s.notify(nothingToRewrite(work, "data files"))
	}
	switch {
	case idle && !planned.DropsDangling:
	case work.DryRun:
		done.dangling, err = planned.Reorganizer.CountDangling(ctx, work.Snapshot, done.removed)
	case idle:
		operation := s.procedureOperation("REMOVE DANGLING DELETES")
		if done.dangling, err = planned.Reorganizer.DropDangling(ctx, work.Snapshot, operation); err != nil {
			err = notCommitted(err, operation, work.Target)
		}
	default:
		done, err = s.runDataRewrite(ctx, planned)
	}
	if err != nil {
		return table.Rows{}, err
	}
	return done.result(planned), nil
}

func (s *Session) runDataRewrite(ctx context.Context, planned *plan.RewriteDataFiles) (done dataRewrite, err error) {
	run, err := s.newOptimizeRun(planned.Optimize)
	if err != nil {
		return done, err
	}
	run.Options.CopyRowGroups = run.Options.CopyRowGroups && !planned.Reencodes
	run.Options.ConcurrentGroups = planned.ConcurrentGroups
	if keys := planned.Groups[0].SortBy; keys != nil {
		run.Operation.Parameters["lakesql.sortBy"] = plan.SpellKeys(keys)
	}
	if err := s.runOptimize(ctx, run); err != nil {
		return done, err
	}
	done = dataRewrite{removed: run.Removed, added: len(run.Added.Files), failed: len(planned.Inputs()) - len(run.Removed)}
	if len(run.Removed) > 0 {
		done.dangling, err = planned.Reorganizer.CountDangling(ctx, planned.Snapshot, run.Removed)
	}
	return done, err
}

// result counts as removed what Spark would remove: the vectors of the rewritten
// files, and the other deletes only on request. The summary tells of the rest.
func (d dataRewrite) result(planned *plan.RewriteDataFiles) table.Rows {
	counted := d.dangling
	if !planned.DropsDangling {
		counted = 0
		for _, file := range d.removed {
			_, vectors := planned.Reorganizer.CountDeletes(file)
			counted += vectors
		}
	}
	size := table.TotalSize(d.removed)
	result := countsResult(procedure.RewriteDataFiles, int64(len(d.removed)), int64(d.added), size, int64(d.failed), int64(counted))
	drop := "also dropped"
	if planned.DryRun {
		drop = "would also drop"
	}
	if planned.DryRun && len(d.removed) > 0 {
		result.Summary = append(result.Summary, fault.Noticef("would rewrite %s (%s) of %d, aiming at files of %s; the count of added files is an estimate",
			units.Count(len(d.removed), "file"), units.Bytes(size), len(planned.Snapshot.Files), units.Bytes(planned.TargetSize)))
	}
	if d.dangling > counted {
		result.Summary = append(result.Summary, fault.Noticef("%s %s with no data file left to apply to", drop, units.Count(d.dangling-counted, "delete file")))
	}
	return result
}

func nothingToRewrite(work *plan.Optimize, things string) fault.Notice {
	var reason string
	switch {
	case len(work.Snapshot.Files) == 0:
		reason = fmt.Sprintf("%s has no %s", work.Name, things)
	case work.Considered == 0:
		reason = fmt.Sprintf("no %s of %s match %s", things, work.Name, work.Where)
	default:
		reason = fmt.Sprintf("no partition of %s has enough %s of the wrong size; the options min-input-files and rewrite-all take more", work.Name, things)
	}
	return fault.Noticef("nothing to rewrite: %s", reason)
}
