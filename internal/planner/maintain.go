package planner

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/upkeep"
)

func (p *planner) maintain(ctx context.Context, statement *ast.Maintain) (plan.Plan, error) {
	entries, err := p.catalog.List(ctx, statement.Scope)
	if err != nil {
		return nil, err
	}
	work := &plan.Maintain{
		Named: statement.Scope.Level == ast.TableLevel, DryRun: statement.DryRun || p.dryRun,
		MaxBytes: settings.MaintainMaxBytes.Get(p.settings), MaxTime: max(0, settings.MaintainMaxTime.Get(p.settings)),
	}
	for _, entry := range entries {
		work.Tables = append(work.Tables, &maintainedTable{planner: p, entry: entry, named: work.Named})
	}
	return work, nil
}

// maintainedTable is the little that is kept of a table between visits.
type maintainedTable struct {
	planner *planner
	entry   catalog.Entry
	named   bool
	// told has the notices passed on, which each visit would repeat.
	told map[fault.Notice]bool
}

func (t *maintainedTable) Name() string {
	if t.entry.FullName == nil {
		return t.entry.Name
	}
	return t.entry.FullName.String()
}

func (t *maintainedTable) Visit(ctx context.Context, now time.Time) (plan.Visit, bool, error) {
	source, err := t.planner.catalog.Open(ctx, t.entry)
	if err != nil {
		return nil, false, err
	}
	v := &visit{planner: *t.planner, target: plan.Target{Name: t.Name(), FullName: t.entry.FullName, Table: source}}
	v.notify, v.listed = t.tell, func(int64) {}
	if err := v.Refresh(ctx, now); err != nil {
		return nil, false, err
	}
	if !t.named && !t.entry.Predictive(v.target.Snapshot.Properties).Enabled {
		return nil, false, nil
	}
	// It is read once, before any commit of this run can clean the log.
	history, err := source.History(ctx, -1)
	v.habits = upkeep.HabitsOf(history)
	return v, true, err
}

// tell says which table a notice is about.
func (t *maintainedTable) tell(notice fault.Notice) {
	if t.told[notice] {
		return
	}
	if t.told == nil {
		t.told = map[fault.Notice]bool{}
	}
	t.told[notice] = true
	notice.Message = t.Name() + ": " + notice.Message
	t.planner.notify(notice)
}

// visit is a planner with a clock reading of its own, since a run may take hours.
type visit struct {
	planner
	target plan.Target
	habits upkeep.Habits
}

func (v *visit) Refresh(ctx context.Context, now time.Time) error {
	snapshot, err := v.target.Table.Snapshot(ctx, table.Latest)
	if err != nil {
		return err
	}
	v.notifyAll(snapshot.Notices)
	v.now, v.target.Snapshot = now, snapshot
	return nil
}
