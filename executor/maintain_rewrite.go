package executor

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/executor/internal/worklog"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// rewriteChores gives each rewrite the groups that the allowance pays for, best first.
func (v *tableVisit) rewriteChores(allowance int64) []chore {
	afforded := upkeep.Afford(v.worths(), allowance)
	var chores []chore
	first := 0
	for _, rewrite := range v.rewrites {
		work := *rewrite.Work
		work.Groups = nil
		for _, i := range afforded {
			if i >= first && i < first+len(rewrite.Worths) {
				work.Groups = append(work.Groups, rewrite.Work.Groups[i-first])
			}
		}
		first += len(rewrite.Worths)
		chores = append(chores, chore{rewrite.Action, func(ctx context.Context, row *worklog.Row) error { return v.rewrite(ctx, row, rewrite, &work) }})
	}
	return chores
}

// rewrite carries out the part of what is wanted that is afforded.
func (v *tableVisit) rewrite(ctx context.Context, row *worklog.Row, wanted plan.Rewrite, afforded *plan.Optimize) error {
	all, paid := tallyOf(wanted.Work.Inputs()), tallyOf(afforded.Inputs())
	overBudget := "the budget of " + units.Bytes(v.work.MaxBytes)
	switch {
	case all.Files == 0:
		waiting := plan.Optimize{Groups: wanted.Waiting}
		row.Outcome, row.Reason, row.Tally = worklog.Skipped, wanted.WhyWaiting, new(tallyOf(waiting.Inputs()))
		return nil
	case paid.Files == 0:
		row.Outcome, row.Reason, row.Tally = worklog.Skipped, overBudget+" has no room for it", &all
		row.Note(wanted.Reason)
		return nil
	}
	v.unspent -= paid.Bytes
	row.Outcome, row.Reason, row.Tally = v.report.Success(), wanted.Reason, &paid
	if err := v.rewriteAnywhere(ctx, row, wanted, afforded); err != nil {
		return err
	}
	if paid != all {
		row.Note(fmt.Sprintf("%s has no room for another %s", overBudget, catalog.Tally{Files: all.Files - paid.Files, Bytes: all.Bytes - paid.Bytes}))
	}
	row.Note(wanted.WhyWaiting)
	return nil
}

// rewriteGroups counts in the row what was really committed.
func (v *tableVisit) rewriteGroups(ctx context.Context, row *worklog.Row, work *plan.Optimize) error {
	row.Tally = &catalog.Tally{}
	// Under a time budget it commits often, since it can stop only after a commit.
	if v.work.MaxTime > 0 {
		work.BatchSize = min(work.BatchSize, work.TargetSize)
	}
	run, err := v.session.newOptimizeRun(work)
	if err != nil {
		return err
	}
	run.Enough, v.stale = v.outOfTime, true
	err = v.session.runOptimize(ctx, run)
	*row.Tally = tallyOf(run.Removed)
	if err != nil {
		return err
	}
	row.Note(fmt.Sprintf("version %d has %s in their place", run.Versions[len(run.Versions)-1], tallyOfNew(run.Added.Files)))
	if left := len(work.Inputs()) - len(run.Removed); left > 0 {
		row.Note(v.timeSpent() + ", with " + units.Count(left, "file") + " to go")
	}
	return nil
}
