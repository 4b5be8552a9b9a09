package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) analyze(ctx context.Context, statement *ast.Analyze) (plan.Plan, error) {
	panic("unfinished")
}
