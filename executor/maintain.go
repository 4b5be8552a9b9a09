package executor

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/lakesql/lakesql/executor/internal/worklog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// maintainRun is one MAINTAIN. It has one table open at a time.
//
// A first pass finishes the tables that need no rewrite, since their work costs no
// budget, and notes what the others' rewrites are worth. A second opens those
// again, best first, and decides afresh.
type maintainRun struct {
	session *Session
	work    *plan.Maintain
	started time.Time
	// unspent is what is left of the budget of bytes.
	unspent int64
	report  worklog.Log
}

func (s *Session) maintain(ctx context.Context, planned *plan.Maintain) (table.Rows, error) {
	run := &maintainRun{session: s, work: planned, started: s.config.Now(), unspent: cmp.Or(planned.MaxBytes, math.MaxInt64)}
	run.report.DryRun = planned.DryRun
	queued, worths := run.firstPass(ctx)
	run.secondPass(ctx, queued, worths)
	return run.report.Result(ctx.Err() != nil), nil
}

func (r *maintainRun) firstPass(ctx context.Context) (queued []plan.MaintainedTable, worths [][]upkeep.Worth) {
	advance, finish := r.session.startTask(Progress{Task: "Examining tables", Total: int64(len(r.work.Tables))})
	defer finish()
	for _, target := range r.work.Tables {
		if ctx.Err() != nil {
			break
		}
		if reason := r.session.hooks.Postponed(target.Name()); reason != "" {
			r.report.Skip(target.Name(), worklog.NoAction, reason)
			continue
		}
		r.visit(ctx, target, func(visit *tableVisit) {
			if worth := visit.worths(); len(worth) > 0 && len(r.work.Tables) > 1 {
				queued, worths = append(queued, target), append(worths, worth)
			} else {
				visit.maintain(ctx, r.unspent)
			}
		})
		if len(r.work.Tables) > 1 {
			advance(1)
		}
	}
	return queued, worths
}

func (r *maintainRun) secondPass(ctx context.Context, queued []plan.MaintainedTable, worths [][]upkeep.Worth) {
	shares := upkeep.Allot(worths, r.unspent)
	var reserved int64
	for _, share := range shares {
		reserved += share.Bytes
	}
	for _, share := range shares {
		if ctx.Err() != nil {
			return
		}
		// A table that has grown since may use whatever the later ones do not need.
		reserved -= share.Bytes
		r.visit(ctx, queued[share.Table], func(visit *tableVisit) { visit.maintain(ctx, r.unspent-reserved) })
	}
}

// visit opens a table and plans its rewrites for act. Whatever goes wrong is the table's alone.
func (r *maintainRun) visit(ctx context.Context, target plan.MaintainedTable, act func(*tableVisit)) {
	name := target.Name()
	if r.outOfTime() {
		r.report.Skip(name, worklog.NoAction, r.timeSpent())
		return
	}
	err := fault.Guard(func() error {
		opened, enabled, err := target.Visit(ctx, r.session.config.Now())
		if err != nil {
			return err
		}
		if !enabled {
			r.report.Disabled++
			return nil
		}
		rewrites, err := opened.Rewrites(ctx)
		if err == nil {
			act(&tableVisit{maintainRun: r, name: name, planner: opened, rewrites: rewrites})
		}
		return err
	})()
	if err != nil {
		r.report.Fail(worklog.Row{Table: name, Action: worklog.NoAction}, err)
	}
}

func (r *maintainRun) outOfTime() bool {
	return r.work.MaxTime > 0 && r.session.config.Now().Sub(r.started) >= r.work.MaxTime
}

func (r *maintainRun) timeSpent() string {
	return "the time budget of " + units.Period(r.work.MaxTime) + " is spent"
}
