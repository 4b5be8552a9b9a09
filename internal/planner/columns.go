package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) addColumns(ctx context.Context, statement *ast.AddColumns) (plan.Plan, error) {
	var change table.ColumnChange
	for _, column := range statement.Columns {
		change.Add = append(change.Add, table.NewColumn{Parent: column.Parent, Field: column.Field, First: column.First, After: column.After})
	}
	return p.alterColumns(ctx, statement.Table, change)
}

func (p *planner) renameColumn(ctx context.Context, statement *ast.RenameColumn) (plan.Plan, error) {
	return p.alterColumns(ctx, statement.Table, table.ColumnChange{Rename: &table.Renaming{Column: statement.Column.Parts, To: statement.To}})
}

func (p *planner) dropColumns(ctx context.Context, statement *ast.DropColumns) (plan.Plan, error) {
	change := table.ColumnChange{IfExists: statement.IfExists}
	for _, column := range statement.Columns {
		change.Drop = append(change.Drop, column.Parts)
	}
	return p.alterColumns(ctx, statement.Table, change)
}

func (p *planner) alterColumns(ctx context.Context, name ast.TableName, change table.ColumnChange) (plan.Plan, error) {
	target, err := p.openForChange(ctx, name, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	change.Table = target.Name
	preview, err := target.Table.PreviewColumns(target.Snapshot, change)
	if err != nil {
		return nil, err
	}
	p.notifyAll(preview.Notices)
	switch {
	case len(preview.Steps) > 0:
	case change.Alter != nil:
		return &plan.Nothing{Reason: "the columns of " + target.Name + " are like that already"}, nil
	default:
		return &plan.Nothing{Reason: target.Name + " has none of those columns"}, nil
	}
	planned := &plan.AlterColumns{Target: target, Change: change, Preview: preview}
	for _, path := range preview.Required {
		value := &ast.ColumnRef{Name: ast.Name{Node: name.Node, Parts: path}}
		nulls, err := p.countRows(ctx, target, name, &ast.Unary{Node: name.Node, Op: ast.IsNull, Operand: value})
		if err != nil {
			return nil, err
		}
		planned.Nulls = append(planned.Nulls, nulls)
	}
	return planned, nil
}
