package executor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/lakesql/lakesql/executor/internal/worklog"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// tableVisit carries out the actions on one table.
type tableVisit struct {
	*maintainRun
	name     string
	planner  plan.Visit
	rewrites []plan.Rewrite
	// stale says that the table may have changed since it was read.
	stale bool
	// handedOver says that Spark has done a rewrite, and so may have taken files of the next.
	handedOver bool
	// log is kept from the checkpoint for the clean-up, unless the table changes between.
	log *plan.LogChore
}

// chore is one action. It fills in the row, and leaves the outcome empty if there was nothing to do.
type chore struct {
	action string
	do     func(ctx context.Context, row *worklog.Row) error
}

func (v *tableVisit) worths() []upkeep.Worth {
	var worths []upkeep.Worth
	for _, rewrite := range v.rewrites {
		worths = append(worths, rewrite.Worths...)
	}
	return worths
}

// maintain rewrites up to so many bytes, and does the rest.
func (v *tableVisit) maintain(ctx context.Context, allowance int64) {
	chores := append(v.rewriteChores(allowance),
		chore{upkeep.Checkpoint, v.checkpoint}, chore{upkeep.Vacuum, v.vacuum}, chore{upkeep.CleanLog, v.cleanLog})
	// Any commit of the chores may clean the log that holds the RETAIN.
	if target, logged := v.planner.LoggedRetain(); logged != nil && !v.work.DryRun {
		if err := v.session.catalog.RememberRetain(ctx, target.Table, target.Snapshot, *logged); err != nil {
			v.report.Fail(worklog.Row{Table: v.name, Action: worklog.NoAction}, err)
			return
		}
	}
	rowsBefore := v.report.Len()
	for _, chore := range chores {
		if ctx.Err() != nil {
			return
		}
		if v.outOfTime() {
			v.report.Skip(v.name, chore.action, v.timeSpent()+", so this and what follows were not looked at")
			return
		}
		row := worklog.Row{Table: v.name, Action: chore.action}
		err := chore.do(ctx, &row)
		if err == nil {
			v.report.Add(row)
			continue
		}
		v.report.Fail(row, err)
		// A table that may be damaged keeps its past, which a repair would need.
		if fault.From(err).Kind != fault.Conflict {
			return
		}
		v.stale = true
	}
	if v.report.Len() == rowsBefore {
		v.report.Skip(v.name, worklog.NoAction, "nothing is worth doing now")
	}
}

// replan has decide look at the table as it is now. It starts over if a file goes
// while it is being read, as when another run cleans the log.
func (v *tableVisit) replan(ctx context.Context, decide func() error) (err error) {
	const attempts = 5
	for range attempts {
		if v.stale {
			v.stale, v.log = false, nil
			if err := v.planner.Refresh(ctx, v.session.config.Now()); err != nil {
				return err
			}
		}
		before := err
		// A file that is missing twice is damage, not a race.
		if err = decide(); !errors.Is(err, fs.ErrNotExist) || before != nil && before.Error() == err.Error() {
			return err
		}
		v.stale = true
	}
	return fault.From(err).WithKind(fault.Conflict)
}

func (v *tableVisit) planLog(ctx context.Context) error {
	return v.replan(ctx, func() error {
		if v.log != nil {
			return nil
		}
		planned, err := v.planner.Log(ctx)
		if err == nil {
			v.log = &planned
		}
		return err
	})
}

func (v *tableVisit) checkpoint(ctx context.Context, row *worklog.Row) error {
	if err := v.planLog(ctx); err != nil {
		return err
	}
	if row.Reason = v.log.Upkeep.Report().Overdue; row.Reason == "" {
		return nil
	}
	if row.Outcome = v.report.Success(); v.work.DryRun {
		return nil
	}
	v.stale = true
	return v.log.Upkeep.Write(ctx)
}

func (v *tableVisit) vacuum(ctx context.Context, row *worklog.Row) error {
	var planned plan.VacuumChore
	err := v.replan(ctx, func() (err error) {
		planned, err = v.planner.Vacuum(ctx, v.session.config.Strict)
		return err
	})
	if err != nil || planned.Reason == "" {
		return err
	}
	if row.Reason = planned.Reason; planned.Plan == nil {
		row.Outcome = worklog.Skipped
		return nil
	}
	clearance := planned.Plan.Clearance
	row.Outcome, row.Tally = v.report.Success(), &clearance.Expired
	if clearance.EndedVersions != "" {
		row.Note("ends versions " + clearance.EndedVersions)
	}
	row.Note(plan.Dropped(clearance.Expiry(), "drops")...)
	row.Note(planned.Plan.Retained())
	if v.work.DryRun {
		return nil
	}
	v.stale = true
	deleted, err := v.session.deleteCleared(ctx, "Vacuuming "+v.name, clearance)
	row.Tally = &deleted
	return err
}

func (v *tableVisit) cleanLog(ctx context.Context, row *worklog.Row) error {
	if err := v.planLog(ctx); err != nil || v.log.Clean == "" {
		return err
	}
	report := v.log.Upkeep.Report()
	row.Tally = &catalog.Tally{Files: int64(len(report.Expired)), Bytes: report.ExpiredBytes()}
	if v.log.Held != "" {
		row.Outcome, row.Reason = worklog.Skipped, v.log.Held
		return nil
	}
	row.Outcome, row.Reason = v.report.Success(), units.Count(len(report.Expired), "log file")+" "+v.log.Clean
	if row.Note(fmt.Sprintf("the log then starts at version %d", report.Oldest)); v.work.DryRun {
		return nil
	}
	if err := v.log.Upkeep.Apply(ctx); err != nil {
		row.Tally = nil // how many went is not known
		return err
	}
	return nil
}
