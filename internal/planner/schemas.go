package planner

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) createSchema(ctx context.Context, statement *ast.CreateSchema) (plan.Plan, error) {
	switch schema, err := p.catalog.FindSchema(ctx, statement.Name.Parts); {
	case err != nil:
		return nil, fault.Locate(err, statement.Name.Pos)
	case !schema.Exists:
		return &plan.CreateSchema{Schema: schema}, fault.Locate(p.catalog.CheckCreateSchema(ctx, schema), statement.Name.Pos)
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
	find := p.catalog.RequireSchema
	if statement.Catalog {
		find = p.topOf
	}
	schema, err := find(ctx, statement.Name.Parts)
	return &plan.Use{Schema: schema}, fault.Locate(err, statement.Name.Pos)
}

// topOf returns the top of the catalog of a name; with no parts, of the current one.
func (p *planner) topOf(ctx context.Context, parts []string) (catalog.Schema, error) {
	root, err := p.catalog.FindCatalog(ctx, parts)
	if err != nil {
		return catalog.Schema{}, err
	}
	return p.catalog.Top(ctx, root)
}

func (p *planner) showSchemas(ctx context.Context, statement *ast.ShowSchemas) (plan.Plan, error) {
	var name ast.Name
	if statement.Catalog != nil {
		name = *statement.Catalog
	}
	within, err := p.catalog.FindParent(ctx, name.Parts)
	if err != nil {
		return nil, fault.Locate(err, name.Pos)
	}
	if err := p.warnOfMissingWarehouse(ctx, within.Root); err != nil {
		return nil, err
	}
	names, err := p.catalog.Schemas(ctx, within)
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
	if err := p.warnOfMissingWarehouse(ctx, schema.Root); err != nil {
		return nil, err
	}
	names, err := p.catalog.Tables(ctx, schema)
	if len(names) == 0 && len(schema.Path) == 0 && err == nil {
		p.notify(fault.Noticef("no schema is selected; SHOW SCHEMAS IN %s lists them", schema))
	} else if len(names) == 0 && statement.Schema == nil && err == nil {
		// The hint is not worth failing for.
		if schemas, _ := p.catalog.Schemas(ctx, catalog.Schema{Root: schema.Root}); len(schemas) > 1 {
			p.notify(fault.Noticef("%s has no tables; SHOW SCHEMAS lists the other schemas, and USE chooses one", schema))
		}
	}
	var rows [][]table.Value
	for _, name := range matching(names, statement.Pattern) {
		rows = append(rows, []table.Value{table.StringValue(schema.Name()), table.StringValue(name), table.BoolValue(false)})
	}
	columns := append(stringColumns("namespace", "tableName"), table.Column("isTemporary", table.Of(table.Boolean)))
	return report("List the tables of "+schema.String(), columns, rows), err
}

// warnOfMissingWarehouse keeps a mistyped warehouse from passing for an empty one.
func (p *planner) warnOfMissingWarehouse(ctx context.Context, root catalog.Root) error {
	if root.Location == "" {
		return nil
	}
	_, err := p.store.Stat(ctx, root.Location)
	if errors.Is(err, fs.ErrNotExist) {
		p.notify(fault.Warningf("the warehouse %s does not exist; check its spelling, or create a table to make it", root.Location))
		return nil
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
