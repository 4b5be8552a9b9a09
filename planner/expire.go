package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) expire(ctx context.Context, statement *ast.Expire) (plan.Plan, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
