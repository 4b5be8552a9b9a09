package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) addColumns(ctx context.Context, statement *ast.AddColumns) (plan.Plan, error) {
	panic("unfinished")
}

func (p *planner) renameColumn(ctx context.Context, statement *ast.RenameColumn) (plan.Plan, error) {
	panic("unfinished")
}

func (p *planner) dropColumns(ctx context.Context, statement *ast.DropColumns) (plan.Plan, error) {
	panic("unfinished")
}
