package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) statement(ctx context.Context, statement ast.Statement) (plan.Plan, error) {
	switch statement := statement.(type) {
	case *ast.Query:
		return p.query(ctx, statement)
	case *ast.Insert:
		return p.insert(ctx, statement)
	case *ast.Delete:
		return p.deleteRows(ctx, statement)
	case *ast.Truncate:
		return p.truncate(ctx, statement)
	case *ast.Update:
		return p.update(ctx, statement)
	case *ast.Merge:
		return p.merge(ctx, statement)
	case *ast.CopyInto:
		return p.copyInto(ctx, statement)
	case *ast.CopyTo:
		return p.copyTo(ctx, statement)
	case *ast.Optimize:
		return p.optimize(ctx, statement)
	case *ast.Vacuum:
		return p.vacuum(ctx, statement)
	case *ast.Maintain:
		return p.maintain(ctx, statement)
	case *ast.CallProcedure:
		return p.call(ctx, statement)
	case *ast.Expire:
		return p.expire(ctx, statement)
	case *ast.RewriteManifests:
		return p.rewriteManifests(ctx, statement)
	case *ast.Reorg:
		return p.reorg(ctx, statement)
	case *ast.Checkpoint:
		return p.checkpoint(ctx, statement)
	case *ast.Analyze:
		return p.analyze(ctx, statement)
	case *ast.Restore:
		return p.restore(ctx, statement)
	case *ast.Repair:
		return p.repair(ctx, statement)
	case *ast.Checksum:
		return p.checksum(ctx, statement)
	default:
		return p.definition(ctx, statement)
	}
}

// definition plans the statements that make, alter and drop catalogs, schemas and tables.
func (p *planner) definition(ctx context.Context, statement ast.Statement) (plan.Plan, error) {
	switch statement := statement.(type) {
	case *ast.CreateCatalog:
		return p.createCatalog(ctx, statement)
	case *ast.DropCatalog:
		return p.dropCatalog(ctx, statement)
	case *ast.AlterScope:
		return p.alterScope(ctx, statement)
	case *ast.SetPredictive:
		return p.setPredictive(ctx, statement)
	case *ast.CreateTag:
		return p.createTag(ctx, statement)
	case *ast.DropTag:
		return p.dropTag(ctx, statement)
	case *ast.CreateSchema:
		return p.createSchema(ctx, statement)
	case *ast.DropSchema:
		return p.dropSchema(ctx, statement)
	case *ast.CreateTable:
		return p.createTable(ctx, statement)
	case *ast.DropTable:
		return p.dropTable(ctx, statement)
	case *ast.ClusterBy:
		return p.clusterBy(ctx, statement)
	case *ast.Convert:
		return p.convert(ctx, statement)
	case *ast.AddColumns:
		return p.addColumns(ctx, statement)
	case *ast.AlterColumns:
		return p.alterColumns(ctx, statement.Table, table.ColumnChange{Alter: statement.Columns})
	case *ast.RenameColumn:
		return p.renameColumn(ctx, statement)
	case *ast.DropColumns:
		return p.dropColumns(ctx, statement)
	case *ast.AddConstraint:
		return p.addConstraint(ctx, statement)
	case *ast.DropConstraint:
		return p.dropConstraint(ctx, statement)
	case *ast.SetProperties:
		return p.setProperties(ctx, statement)
	case *ast.UnsetProperties:
		return p.unsetProperties(ctx, statement)
	default:
		return p.inspection(ctx, statement)
	}
}

// inspection plans the statements that touch no stored data.
func (p *planner) inspection(ctx context.Context, statement ast.Statement) (plan.Plan, error) {
	switch statement := statement.(type) {
	case *ast.Use:
		return p.use(ctx, statement)
	case *ast.ShowSchemas:
		return p.showSchemas(ctx, statement)
	case *ast.ShowTables:
		return p.showTables(ctx, statement)
	case *ast.ShowFunctions:
		return showFunctions(statement), nil
	case *ast.ShowProperties:
		return p.showProperties(ctx, statement)
	case *ast.ShowCreateTable:
		return p.showCreateTable(ctx, statement)
	case *ast.ShowColumns:
		return p.showColumns(ctx, statement)
	case *ast.ShowPartitions:
		return p.showPartitions(ctx, statement)
	case *ast.DescribeTable:
		return p.describeTable(ctx, statement)
	case *ast.DescribeDetail:
		return p.describeDetail(ctx, statement)
	case *ast.DescribeHistory:
		return p.describeHistory(ctx, statement)
	case *ast.ShowCatalogs:
		return p.showCatalogs(ctx, statement)
	case *ast.DescribeScope:
		return p.describeScope(ctx, statement)
	case *ast.DescribeStorage:
		return p.describeStorage(ctx, statement)
	case *ast.ShowStorage:
		return p.showStorage(ctx, statement)
	case *ast.DescribeHealth:
		return p.describeHealth(ctx, statement)
	case *ast.ShowVersions:
		return p.showVersions(ctx, statement)
	case *ast.ShowTags:
		return p.showTags(ctx, statement)
	case *ast.Set:
		return p.set(statement)
	case *ast.Reset:
		return &plan.Reset{Key: statement.Key}, nil
	case *ast.Explain:
		explained, err := p.statement(ctx, statement.Statement)
		return &plan.Explain{Plan: explained}, err
	default:
		return nil, fault.New("INTERNAL_ERROR", "there is no plan for a statement of type %T", statement)
	}
}
