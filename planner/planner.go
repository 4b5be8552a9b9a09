// Package planner turns a statement and table metadata into a plan. It reads no
// data file and writes nothing.
package planner

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/catalog"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
)

// Session is what a statement is planned against.
type Session struct {
	Catalog  *catalog.Catalog
	Settings *settings.Values
	// Now is the statement's one reading of the clock.
	Now time.Time
	// DryRun says that the plan will be shown and not applied.
	DryRun bool
	Notify func(fault.Notice)
	// Listed is told of files as a long listing finds them.
	Listed func(files int64)
}

// Plan checks a statement and decides its work.
func Plan(ctx context.Context, session Session, statement ast.Statement) (plan.Plan, error) {
	p := &planner{
		catalog: session.Catalog, settings: session.Settings, now: session.Now,
		dryRun: session.DryRun, notify: session.Notify, listed: session.Listed,
	}
	return p.statement(ctx, statement)
}

// planner is the state in which one statement is planned.
type planner struct {
	catalog  *catalog.Catalog
	settings *settings.Values
	now      time.Time
	dryRun   bool
	notify   func(fault.Notice)
	listed   func(files int64)
}

func (p *planner) statement(ctx context.Context, statement ast.Statement) (plan.Plan, error) {
	switch statement := statement.(type) {
	case *ast.Query:
		return p.query(ctx, statement)
	case *ast.Insert:
		return p.insert(ctx, statement)
	case *ast.Optimize:
		return p.optimize(ctx, statement)
	case *ast.Vacuum:
		return p.vacuum(ctx, statement)
	case *ast.CreateSchema:
		return p.createSchema(ctx, statement)
	case *ast.DropSchema:
		return p.dropSchema(ctx, statement)
	case *ast.CreateTable:
		return p.createTable(ctx, statement)
	case *ast.DropTable:
		return p.dropTable(ctx, statement)
	case *ast.SetProperties:
		return p.setProperties(ctx, statement)
	case *ast.UnsetProperties:
		return p.unsetProperties(ctx, statement)
	default:
		return p.inspection(ctx, statement)
	}
}

// inspection plans the statements that touch no stored data.
func (p *planner) inspection(ctx context.Context, statement ast.Statement) (plan.Plan, error) {
	switch statement := statement.(type) {
	case *ast.Use:
		return p.use(ctx, statement)
	case *ast.ShowSchemas:
		return p.showSchemas(ctx, statement)
	case *ast.ShowTables:
		return p.showTables(ctx, statement)
	case *ast.ShowProperties:
		return p.showProperties(ctx, statement)
	case *ast.DescribeTable:
		return p.describeTable(ctx, statement)
	case *ast.DescribeDetail:
		return p.describeDetail(ctx, statement)
	case *ast.DescribeHistory:
		return p.describeHistory(ctx, statement)
	case *ast.Set:
		return p.set(statement)
	case *ast.Reset:
		return &plan.Reset{Key: statement.Key}, nil
	case *ast.Explain:
		explained, err := p.statement(ctx, statement.Statement)
		return &plan.Explain{Plan: explained}, err
	default:
		return nil, fault.New("INTERNAL_ERROR", "there is no plan for a statement of type %T", statement)
	}
}

func (p *planner) env() bind.Env {
	return bind.Env{Zone: settings.TimeZone.Get(p.settings), Now: p.now}
}

func (p *planner) notifyAll(notices []fault.Notice) {
	for _, notice := range notices {
		p.notify(notice)
	}
}
