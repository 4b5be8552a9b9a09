package planner

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) createSchema(ctx context.Context, statement *ast.CreateSchema) (plan.Plan, error) {
	switch schema, err := p.catalog.FindSchema(ctx, statement.Name.Parts); {
	case err != nil:
		return nil, fault.Locate(err, statement.Name.Pos)
	case !schema.Exists:
		return &plan.CreateSchema{Schema: schema}, nil
	case statement.IfNotExists:
		return &plan.Nothing{Reason: "the schema " + statement.Name.String() + " exists"}, nil
	default:
		return nil, fault.New("SCHEMA_ALREADY_EXISTS", "the schema %s already exists", statement.Name).
			At(statement.Name.Pos).WithNext("add IF NOT EXISTS, or choose another name")
	}
}

func (p *planner) dropSchema(ctx context.Context, statement *ast.DropSchema) (plan.Plan, error) {
	schema, err := p.catalog.FindSchema(ctx, statement.Name.Parts)
	if err == nil && !schema.Exists && statement.IfExists {
		return &plan.Nothing{Reason: "there is no schema " + statement.Name.String()}, nil
	}
	if err == nil {
		err = p.catalog.CheckDropSchema(ctx, schema, statement.Cascade)
	}
	return &plan.DropSchema{Schema: schema}, fault.Locate(err, statement.Name.Pos)
}

func (p *planner) use(ctx context.Context, statement *ast.Use) (plan.Plan, error) {
	parts := statement.Name.Parts
	if statement.Catalog {
		parts = append(slices.Clone(parts), "default")
	}
	schema, err := p.catalog.RequireSchema(ctx, parts)
	if fault.ClassOf(err) == "SCHEMA_NOT_FOUND" && len(parts) == 1 && p.catalog.CheckCatalog(parts[0]) == nil {
		schema, err = p.catalog.RequireSchema(ctx, []string{parts[0], "default"})
	}
	return &plan.Use{Schema: schema}, fault.Locate(err, statement.Name.Pos)
}

func (p *planner) showSchemas(ctx context.Context, statement *ast.ShowSchemas) (plan.Plan, error) {
	if name := statement.Catalog; name != nil {
		if err := p.catalog.CheckCatalog(strings.Join(name.Parts, ".")); err != nil {
			return nil, fault.Locate(err, name.Pos)
		}
	}
	if err := p.warnOfMissingWarehouse(ctx); err != nil {
		return nil, err
	}
	names, err := p.catalog.Schemas(ctx)
	var rows [][]table.Value
	for _, name := range matching(names, statement.Pattern) {
		rows = append(rows, []table.Value{table.StringValue(name)})
	}
	return report("List schemas", stringColumns("namespace"), rows), err
}

func (p *planner) showTables(ctx context.Context, statement *ast.ShowTables) (plan.Plan, error) {
	var name ast.Name
	if statement.Schema != nil {
		name = *statement.Schema
	}
	schema, err := p.catalog.RequireSchema(ctx, name.Parts)
	if err != nil {
		return nil, fault.Locate(err, name.Pos)
	}
	if err := p.warnOfMissingWarehouse(ctx); err != nil {
		return nil, err
	}
	names, err := p.catalog.Tables(ctx, schema)
	var rows [][]table.Value
	for _, name := range matching(names, statement.Pattern) {
		rows = append(rows, []table.Value{table.StringValue(schema.Name), table.StringValue(name), table.BoolValue(false)})
	}
	columns := append(stringColumns("namespace", "tableName"), table.Column("isTemporary", table.Of(table.Boolean)))
	return report("List the tables of "+table.QuoteName(schema.Name), columns, rows), err
}

// warnOfMissingWarehouse keeps a mistyped warehouse from passing for an empty one.
func (p *planner) warnOfMissingWarehouse(ctx context.Context) error {
	location, exists, err := p.catalog.Warehouse(ctx)
	if err == nil && !exists {
		p.notify(fault.Warningf("the warehouse %s does not exist; check its spelling, or create a table to make it", location))
	}
	return err
}

// matching keeps the names that fit a SHOW pattern: * is any text, and | parts
// alternatives.
func matching(names []string, pattern *string) []string {
	if pattern == nil {
		return names
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(*pattern), ""))
	fits := regexp.MustCompile(`(?is)^(?:` + strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\|`, `|`).Replace(quoted) + `)$`)
	return slices.DeleteFunc(names, func(name string) bool { return !fits.MatchString(name) })
}
