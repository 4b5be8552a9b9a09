package executor

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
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
		chores = append(chores, chore{rewrite.Action, func(ctx context.Context, row *maintainRow) error { return v.rewrite(ctx, row, rewrite, &work) }})
	}
	return chores
}

// rewrite carries out the part of what is wanted that is afforded.
func (v *tableVisit) rewrite(ctx context.Context, row *maintainRow, wanted plan.Rewrite, afforded *plan.Optimize) error {
	all, paid := tallyOf(wanted.Work.Inputs()), tallyOf(afforded.Inputs())
	overBudget := "the budget of " + units.Bytes(v.work.MaxBytes)
	switch {
	case all.Files == 0:
		waiting := plan.Optimize{Groups: wanted.Waiting}
		row.outcome, row.reason, row.tally = skippedOutcome, wanted.WhyWaiting, new(tallyOf(waiting.Inputs()))
		return nil
	case paid.Files == 0:
		row.outcome, row.reason, row.tally = skippedOutcome, overBudget+" has no room for it", &all
		row.note(wanted.Reason)
		return nil
	}
	v.unspent -= paid.Bytes
	row.outcome, row.reason, row.tally = v.report.success(), wanted.Reason, &paid
	if err := v.rewriteAnywhere(ctx, row, wanted, afforded); err != nil {
		return err
	}
	if paid != all {
		row.note(fmt.Sprintf("%s has no room for another %s", overBudget, catalog.Tally{Files: all.Files - paid.Files, Bytes: all.Bytes - paid.Bytes}))
	}
	row.note(wanted.WhyWaiting)
	return nil
}

// rewriteGroups counts in the row what was really committed.
func (v *tableVisit) rewriteGroups(ctx context.Context, row *maintainRow, work *plan.Optimize) error {
	row.tally = &catalog.Tally{}
	// Under a time budget it commits often, since it can stop only after a commit.
	if v.work.MaxTime > 0 {
		work.BatchSize = min(work.BatchSize, work.TargetSize)
	}
	run, err := v.session.newOptimizeRun(work)
	if err != nil {
		return err
	}
	run.enough, v.stale = v.outOfTime, true
	err = run.run(ctx)
	*row.tally = tallyOf(run.removed)
	if err != nil {
		return err
	}
	_, written := newFileSizes(run.added.Files)
	row.note(fmt.Sprintf("version %d has %s in their place", run.versions[len(run.versions)-1], catalog.Tally{Files: int64(len(run.added.Files)), Bytes: written}))
	if left := len(work.Inputs()) - len(run.removed); left > 0 {
		row.note(v.timeSpent() + ", with " + units.Count(left, "file") + " to go")
	}
	return nil
}

func tallyOf(files []*table.File) catalog.Tally {
	return catalog.Tally{Files: int64(len(files)), Bytes: table.TotalSize(files)}
}
