package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) copyInto(ctx context.Context, statement *ast.CopyInto) (plan.Plan, error) {
	panic("unfinished")
}

func (p *planner) copyTo(ctx context.Context, statement *ast.CopyTo) (plan.Plan, error) {
	panic("unfinished")
}
