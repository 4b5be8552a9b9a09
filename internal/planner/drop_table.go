package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) dropTable(ctx context.Context, statement *ast.DropTable) (plan.Plan, error) {
	dropped, err := p.planDrop(ctx, statement)
	return dropped, fault.Locate(err, statement.Table.Pos)
}

func (p *planner) planDrop(ctx context.Context, statement *ast.DropTable) (plan.Plan, error) {
	entry, err := p.catalog.Find(ctx, statement.Table)
	switch {
	case err != nil:
		return nil, err
	case entry.Home == catalog.Registered, entry.Home == catalog.InService && entry.Exists && !statement.Purge:
		return &plan.ForgetTable{Entry: entry}, nil
	case !entry.Exists && statement.IfExists:
		return &plan.Nothing{Reason: "there is no table " + entry.Name}, nil
	case entry.Exists && entry.Home == catalog.AtPath:
		return nil, fault.New("UNSAFE_PURGE", "a table named by its path has no name to drop, and its files are never deleted").
			WithKind(fault.Refused).WithNext("to delete it, name it in its warehouse: DROP TABLE name PURGE")
	case entry.Exists && !statement.Purge:
		return nil, fault.New("DROP_NEEDS_PURGE", "%s lives in the warehouse, so dropping it deletes its data and history for good", entry.Name).
			WithKind(fault.Refused).WithState("nothing was dropped").WithNext("if that is meant: DROP TABLE %s PURGE", entry.Name)
	}
	purge, err := p.catalog.PlanPurge(ctx, entry)
	if err != nil {
		return nil, err
	}
	p.warnOfPurgedTags(ctx, statement.Table)
	p.notifyAll(purge.Notices)
	return &plan.PurgeTable{Entry: entry, Purge: purge}, nil
}
