package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) deleteRows(ctx context.Context, statement *ast.Delete) (plan.Plan, error) {
	panic("unfinished")
}

func (p *planner) truncate(ctx context.Context, statement *ast.Truncate) (plan.Plan, error) {
	panic("unfinished")
}

func (p *planner) update(ctx context.Context, statement *ast.Update) (plan.Plan, error) {
	panic("unfinished")
}
