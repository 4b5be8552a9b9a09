package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) checksum(ctx context.Context, statement *ast.Checksum) (plan.Plan, error) {
	target, err := p.openForReading(ctx, statement.Table.Table, statement.Table.AsOf)
	if err != nil {
		return nil, err
	}
	return &plan.Checksum{Target: target}, nil
}
