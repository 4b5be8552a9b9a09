package planner

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) setProperties(ctx context.Context, statement *ast.SetProperties) (plan.Plan, error) {
	return p.alterProperties(ctx, statement.Table, table.PropertyChange{Set: propertyMap(statement.Properties)})
}

func (p *planner) unsetProperties(ctx context.Context, statement *ast.UnsetProperties) (plan.Plan, error) {
	return p.alterProperties(ctx, statement.Table, table.PropertyChange{Unset: statement.Keys, IfExists: statement.IfExists})
}

func (p *planner) alterProperties(ctx context.Context, name ast.TableName, change table.PropertyChange) (plan.Plan, error) {
	target, err := p.openAllowing(ctx, name, unread, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	preview, err := target.Table.PreviewProperties(target.Snapshot, change)
	if err != nil {
		return nil, err
	}
	p.notifyAll(preview.Notices)
	return &plan.AlterProperties{Target: target, Change: change, Preview: preview}, nil
}

func propertyMap(properties []ast.Property) map[string]string {
	byKey := make(map[string]string, len(properties))
	for _, property := range properties {
		byKey[property.Key] = property.Value
	}
	return byKey
}

func (p *planner) showProperties(ctx context.Context, statement *ast.ShowProperties) (plan.Plan, error) {
	_, target, err := p.open(ctx, statement.Table, table.AsOf{CountsOnly: true, Unread: true})
	if err != nil {
		return nil, err
	}
	listed := target.Snapshot.Source.ListedProperties()
	var rows [][]table.Value
	for _, key := range slices.Sorted(maps.Keys(listed)) {
		if statement.Key == nil || sameProperty(key, *statement.Key) {
			rows = append(rows, stringRow(key, listed[key]))
		}
	}
	if statement.Key != nil && len(rows) == 0 {
		p.notify(fault.Noticef("%s does not have the property %s", target.Name, ast.QuoteString(*statement.Key)))
		rows = append(rows, []table.Value{table.StringValue(*statement.Key), table.Null})
	}
	shown := report("Show the properties of "+target.String(), stringColumns("key", "value"), rows)
	shown.Rows.Fit = table.Fit{Wrap: []string{"key", "value"}}
	return shown, nil
}

// sameProperty matches a format's own keys in any letter case, and others exactly.
func sameProperty(stored, given string) bool {
	return stored == given || (strings.HasPrefix(stored, "delta.") && strings.EqualFold(stored, given))
}
