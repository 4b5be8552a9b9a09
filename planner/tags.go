package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) showTags(ctx context.Context, statement *ast.ShowTags) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (p *planner) createTag(ctx context.Context, statement *ast.CreateTag) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (p *planner) dropTag(ctx context.Context, statement *ast.DropTag) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
