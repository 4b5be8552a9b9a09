package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) clusterBy(ctx context.Context, statement *ast.ClusterBy) (plan.Plan, error) {
	panic("unfinished")
}
