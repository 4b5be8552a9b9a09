package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) checkpoint(ctx context.Context, statement *ast.Checkpoint) (plan.Plan, error) {
	panic("unfinished")
}
