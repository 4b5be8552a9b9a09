// Package planner turns a statement and table metadata into a plan. It reads no
// data file of a table and writes nothing.
package planner

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
)

// Session is what a statement is planned against.
type Session struct {
	Catalog  *catalog.Catalog
	Settings *settings.Values
	// Store reaches the files that a statement reads or writes outside tables.
	Store storage.Store
	// Now is the statement's one reading of the clock.
	Now time.Time
	// DryRun says that the plan will be shown and not applied.
	DryRun bool
	Notify func(fault.Notice)
	// Listed is told of files as a long listing finds them.
	Listed func(files int64)
	// Opened, unless nil, is told of each table whose rows the statement reads or
	// changes, and of the tag that chose its version, if one did.
	Opened func(name ast.TableName, asOf *ast.AsOf, tag string, target plan.Target)
}

// Plan checks a statement and decides its work.
func Plan(ctx context.Context, session Session, statement ast.Statement) (plan.Plan, error) {
	return newPlanner(session).statement(ctx, statement)
}

func newPlanner(session Session) *planner {
	return &planner{
		catalog: session.Catalog, store: session.Store, settings: session.Settings, now: session.Now,
		dryRun: session.DryRun, notify: session.Notify, listed: session.Listed, opened: session.Opened,
	}
}

// planner is the state in which one statement is planned.
type planner struct {
	catalog  *catalog.Catalog
	store    storage.Store
	settings *settings.Values
	now      time.Time
	dryRun   bool
	notify   func(fault.Notice)
	listed   func(files int64)
	opened   func(name ast.TableName, asOf *ast.AsOf, tag string, target plan.Target)
}

func (p *planner) env() bind.Env {
	return bind.Env{Zone: settings.TimeZone.Get(p.settings), Now: p.now}
}

func (p *planner) notifyAll(notices []fault.Notice) {
	for _, notice := range notices {
		p.notify(notice)
	}
}
