package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) showFunctions(ctx context.Context, statement *ast.ShowFunctions) (plan.Plan, error) {
	panic("unfinished")
}
