package planner

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) createCatalog(ctx context.Context, statement *ast.CreateCatalog) (plan.Plan, error) {
	alteration, err := p.catalog.PlanCreateCatalog(ctx, statement)
	if statement.IfNotExists && fault.ClassOf(err) == "CATALOG_ALREADY_EXISTS" {
		return &plan.Nothing{Reason: "the catalog " + statement.Name.String() + " exists"}, nil
	}
	return p.alterCatalog(alteration, fault.Locate(err, statement.Name.Pos))
}

func (p *planner) dropCatalog(ctx context.Context, statement *ast.DropCatalog) (plan.Plan, error) {
	alteration, err := p.catalog.PlanDropCatalog(ctx, statement.Name.Parts)
	if statement.IfExists && fault.ClassOf(err) == "CATALOG_NOT_FOUND" {
		return &plan.Nothing{Reason: "there is no catalog " + statement.Name.String()}, nil
	}
	return p.alterCatalog(alteration, fault.Locate(err, statement.Name.Pos))
}

func (p *planner) alterCatalog(alteration *catalog.Alteration, err error) (plan.Plan, error) {
	if err != nil {
		return nil, err
	}
	p.notifyAll(alteration.Notices)
	return &plan.AlterCatalog{Alteration: alteration}, nil
}

func (p *planner) showCatalogs(ctx context.Context, statement *ast.ShowCatalogs) (plan.Plan, error) {
	names, err := p.catalog.CatalogNames(ctx)
	var rows [][]table.Value
	for _, name := range matching(names, statement.Pattern) {
		rows = append(rows, stringRow(name))
	}
	return report("List catalogs", stringColumns("catalog"), rows), err
}

func (p *planner) describeScope(ctx context.Context, statement *ast.DescribeScope) (plan.Plan, error) {
	var rows [][]table.Value
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, stringRow(name, value))
		}
	}
	name := statement.Scope.Name
	if statement.Scope.Level == ast.CatalogLevel {
		root, err := p.catalog.FindCatalog(ctx, name.Parts)
		if err != nil {
			return nil, fault.Locate(err, name.Pos)
		}
		add("Catalog Name", root.Name)
		add("Catalog Type", root.Type)
		add("Location", root.Location)
		add("Options", propertyList(root.Options))
		add("Properties", propertyList(root.Properties()))
		add(predictiveRow, root.Predictive().String())
	} else {
		schema, err := p.catalog.FindSchema(ctx, name.Parts)
		if err == nil {
			err = p.catalog.CheckSchemaExists(ctx, schema)
		}
		if err != nil {
			return nil, fault.Locate(err, name.Pos)
		}
		add("Catalog Name", schema.Root.Name)
		add("Namespace Name", schema.Name())
		add("Location", schema.Location())
		add("Properties", propertyList(schema.Properties()))
		add(predictiveRow, schema.Predictive().String())
	}
	shown := report("Describe "+name.String(), stringColumns("info_name", "info_value"), rows)
	shown.Rows.Fit = table.Fit{Wrap: []string{"info_value"}}
	return shown, nil
}

// propertyList spells properties as [key=value,…], and none as nothing.
func propertyList(properties map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, key+"="+properties[key])
	}
	if len(pairs) == 0 {
		return ""
	}
	return "[" + strings.Join(pairs, ",") + "]"
}

func (p *planner) alterScope(ctx context.Context, statement *ast.AlterScope) (plan.Plan, error) {
	return p.alterScopeProperties(ctx, statement.Scope,
		table.PropertyChange{Set: propertyMap(statement.Set), Unset: statement.Unset, IfExists: statement.IfExists})
}

func (p *planner) alterScopeProperties(ctx context.Context, scope ast.Scope, change table.PropertyChange) (plan.Plan, error) {
	planned, err := p.alterCatalog(p.catalog.PlanProperties(ctx, scope, change))
	if err != nil {
		return nil, fault.Locate(err, scope.Name.Pos)
	}
	for key, value := range change.Set {
		if catalog.IsPredictiveProperty(key) && strings.EqualFold(value, "true") {
			return p.withSchedule(ctx, planned, scope)
		}
	}
	return planned, nil
}
