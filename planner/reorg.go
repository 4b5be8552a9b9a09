package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) reorg(ctx context.Context, statement *ast.Reorg) (plan.Plan, error) {
	panic("unfinished")
}
