package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) convert(ctx context.Context, statement *ast.Convert) (plan.Plan, error) {
	panic("unfinished")
}
