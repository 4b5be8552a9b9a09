package executor

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/optimize"
	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// optimize carries out an OPTIMIZE or a REORG.
func (s *Session) optimize(ctx context.Context, work *plan.Optimize) (_ table.Rows, err error) {
	if work.Purge {
		if work, err = s.narrowPurge(ctx, work); err != nil {
			return table.Rows{}, err
		}
	}
	if len(work.Groups) == 0 {
		s.notify(nothingToOptimize(work))
	}
	if work.LeftAlone > 0 && work.ClusterBy != nil {
		s.notify(fault.Noticef("left alone: %s clustered by other columns or another provider; OPTIMIZE %s FULL takes those too",
			units.Count(work.LeftAlone, "file"), work.Name))
	}
	switch {
	case work.DryRun || s.config.DryRun:
		return optimizePreview(work), nil
	case len(work.Groups) == 0:
		return optimizeResult(work, work.Snapshot.Version, rewrite.Outcome{}), nil
	}
	run, err := s.newOptimizeRun(work)
	if err != nil {
		return table.Rows{}, err
	}
	if err := s.runOptimize(ctx, run); err != nil {
		return table.Rows{}, err
	}
	return optimizeResult(work, run.Versions[len(run.Versions)-1], run.Added), nil
}

func nothingToOptimize(work *plan.Optimize) fault.Notice {
	verb, need := "optimize", "need merging or arranging"
	if work.Purge {
		verb, need = "purge", "hold deleted rows or dropped columns"
	}
	switch {
	case len(work.Snapshot.Files) == 0:
		return fault.Noticef("nothing to %s: %s has no files", verb, work.Name)
	case work.Considered == 0:
		return fault.Noticef("nothing to %s: no file of %s matches %s", verb, work.Name, work.Where)
	case work.Purge && work.Where != "":
		return fault.Noticef("nothing to %s: where %s, %s has no files that %s", verb, work.Where, work.Name, need)
	default:
		return fault.Noticef("nothing to %s: %s has no files that %s", verb, work.Name, need)
	}
}

// optimizePreview lists the groups that a real run rewrites.
func optimizePreview(work *plan.Optimize) table.Rows {
	text, count := table.Of(table.String), table.Of(table.Long)
	schema := table.Schema{
		table.Column("partition", text), table.Column("action", text), table.Column("files", count), table.SizeColumn("size_bytes"),
	}
	rows := make([][]table.Value, len(work.Groups))
	for i, group := range work.Groups {
		rows[i] = []table.Value{
			table.OptionalString(work.PartitionName(group)), table.StringValue(group.Action()),
			table.IntValue(int64(len(group.Files))), table.IntValue(table.TotalSize(group.Files)),
		}
	}
	preview := table.RowsOf(schema, rows...)
	if inputs := work.Inputs(); len(inputs) > 0 {
		preview.Summary = []fault.Notice{fault.Noticef("would rewrite %s (%s) of %d, aiming at files of %s",
			units.Count(len(inputs), "file"), units.Bytes(table.TotalSize(inputs)), len(work.Snapshot.Files), units.Bytes(work.TargetSize))}
	}
	return preview
}

// optimizeResult compares the version that was planned on with the same after
// the rewrite, leaving aside what other writers added meanwhile.
func optimizeResult(work *plan.Optimize, version int64, outcome rewrite.Outcome) table.Rows {
	return rewriteResult(work, version, tallyOf(work.Inputs()), tallyOfNew(outcome.Files), outcome.CopiedRowGroups)
}

func rewriteResult(work *plan.Optimize, version int64, removed, added catalog.Tally, copiedRowGroups int64) table.Rows {
	before := work.Snapshot.Files
	count := table.Of(table.Long)
	var schema table.Schema
	var row []table.Value
	add := func(column table.Field, n int64) {
		schema, row = append(schema, column), append(row, table.IntValue(n))
	}
	add(table.Column("version", count), version)
	add(table.Column("files_before", count), int64(len(before)))
	add(table.Column("files_after", count), int64(len(before))-removed.Files+added.Files)
	add(table.SizeColumn("bytes_before"), table.TotalSize(before))
	add(table.SizeColumn("bytes_after"), table.TotalSize(before)-removed.Bytes+added.Bytes)
	add(table.Column("removed_files", count), removed.Files)
	add(table.Column("added_files", count), added.Files)
	add(table.Column("copied_row_groups", count), copiedRowGroups)
	result := table.RowsOf(schema, row)
	if work.Purge && removed.Files > 0 {
		result.Summary = []fault.Notice{fault.Noticef("the purged data stays in the old files until VACUUM deletes them")}
	}
	return result
}

func (s *Session) newOptimizeRun(work *plan.Optimize) (*optimize.Run, error) {
	config, err := s.writeConfig(work.Snapshot)
	if err != nil {
		return nil, err
	}
	return optimize.New(optimize.Session{Now: s.config.Now, Notify: s.notify, Commit: s.tryCommit}, work, config, s.rewriteOptions(config))
}

// runOptimize carries a run out, and shows its progress.
func (s *Session) runOptimize(ctx context.Context, run *optimize.Run) error {
	task := "Optimizing "
	if run.Work.Purge {
		task = "Purging "
	}
	advance, finish := s.startTask(Progress{Task: task + run.Work.Name, Total: table.TotalSize(run.Work.Inputs()), Bytes: true})
	defer finish()
	run.Options.Advance = advance
	return run.Do(ctx)
}

func tallyOfNew(files []table.NewFile) catalog.Tally {
	total := catalog.Tally{Files: int64(len(files))}
	for _, file := range files {
		total.Bytes += file.Size
	}
	return total
}

func tallyOf(files []*table.File) catalog.Tally {
	return catalog.Tally{Files: int64(len(files)), Bytes: table.TotalSize(files)}
}
