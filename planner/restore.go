package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) restore(ctx context.Context, statement *ast.Restore) (plan.Plan, error) {
	panic("unfinished")
}
