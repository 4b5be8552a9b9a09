package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) checksum(ctx context.Context, statement *ast.Checksum) (plan.Plan, error) {
	panic("unfinished")
}
