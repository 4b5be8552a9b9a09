package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) merge(ctx context.Context, statement *ast.Merge) (plan.Plan, error) {
	panic("unfinished")
}
