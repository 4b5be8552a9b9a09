package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) createCatalog(ctx context.Context, statement *ast.CreateCatalog) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (p *planner) dropCatalog(ctx context.Context, statement *ast.DropCatalog) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (p *planner) showCatalogs(ctx context.Context, statement *ast.ShowCatalogs) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (p *planner) describeScope(ctx context.Context, statement *ast.DescribeScope) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (p *planner) alterScope(ctx context.Context, statement *ast.AlterScope) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
