package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) repair(ctx context.Context, statement *ast.Repair) (plan.Plan, error) {
	panic("unfinished")
}
