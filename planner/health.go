package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) describeHealth(ctx context.Context, statement *ast.DescribeHealth) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
