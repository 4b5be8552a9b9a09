package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) addConstraint(ctx context.Context, statement *ast.AddConstraint) (plan.Plan, error) {
	panic("unfinished")
}

func (p *planner) dropConstraint(ctx context.Context, statement *ast.DropConstraint) (plan.Plan, error) {
	panic("unfinished")
}
