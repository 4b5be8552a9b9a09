package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) optimize(ctx context.Context, statement *ast.Optimize) (plan.Plan, error) {
	panic("unfinished")
}
