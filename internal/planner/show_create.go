package planner

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// showCreateTable spells the statements that make an empty table like this one.
func (p *planner) showCreateTable(ctx context.Context, statement *ast.ShowCreateTable) (plan.Plan, error) {
	entry, target, err := p.open(ctx, statement.Table, table.AsOf{CountsOnly: true, Unread: true})
	if err != nil {
		return nil, err
	}
	snapshot, name := target.Snapshot, spellTable(statement.Table)
	rules, err := snapshot.Source.Rules()
	if err != nil {
		return nil, err
	}
	columns := make([]string, len(rules.Schema))
	for i, field := range rules.Schema {
		columns[i] = spellPath(table.Path{field.Name}) + " " + spellField(field, rules.Columns[field.Name])
	}
	lines := []string{"CREATE TABLE " + name + " " + indentedList(columns), "USING " + target.Table.Format()}
	if fields := snapshot.PartitionFields(nil); len(fields) > 0 {
		lines = append(lines, "PARTITIONED BY ("+spellPartitioning(fields)+")")
	}
	if len(snapshot.ClusteringColumns) > 0 {
		lines = append(lines, "CLUSTER BY ("+spellPaths(snapshot.ClusteringColumns)+")")
	}
	if snapshot.Description != "" {
		lines = append(lines, "COMMENT "+spellText(snapshot.Description))
	}
	if entry.Home == catalog.Registered {
		lines = append(lines, "LOCATION "+spellText(entry.Location))
	}
	if pairs := propertyPairs(declarableProperties(target)); len(pairs) > 0 {
		lines = append(lines, "TBLPROPERTIES "+indentedList(pairs))
	}
	statements := []string{strings.Join(lines, "\n")}
	var omitted []string
	for _, check := range rules.Checks {
		if check.Name == "" {
			omitted = append(omitted, "the "+check.Title)
		} else {
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT %s CHECK (%s)", name, spellPath(table.Path{check.Name}), check.Condition))
		}
	}
	if extras, ok := snapshot.Source.(table.Annotated); ok {
		omitted = append(omitted, extras.Annotations()...)
	}
	if len(omitted) > 0 {
		p.notify(fault.Warningf("the statement leaves out what lakesql cannot declare: %s", strings.Join(omitted, ", ")))
	}
	return report("Show the definition of "+target.String(), stringColumns("createtab_stmt"), [][]table.Value{stringRow(strings.Join(statements, ";\n"))}), nil
}

func indentedList(items []string) string { return "(\n  " + strings.Join(items, ",\n  ") + ")" }

// declarableProperties leaves out those that the format maintains, where it can be asked.
func declarableProperties(target plan.Target) map[string]string {
	snapshot := target.Snapshot
	if snapshot.Source.Allows(table.AlterMetadata) != nil {
		return snapshot.Properties
	}
	listed := snapshot.Source.ListedProperties()
	maps.DeleteFunc(listed, func(key, value string) bool {
		_, err := target.Table.PreviewProperties(snapshot, table.PropertyChange{Set: map[string]string{key: value}})
		return err != nil || key == "format" || key == "delta.feature.clustering" // USING and CLUSTER BY say these
	})
	return listed
}

// spellField spells what follows the name of a column or a struct's field.
func spellField(field table.Field, rule table.ColumnRule) string {
	text := spellType(field)
	if !field.Nullable {
		text += " NOT NULL"
	}
	switch identity := rule.Identity; {
	case rule.Default != "":
		text += " DEFAULT " + rule.Default
	case rule.Generated != "":
		text += " GENERATED ALWAYS AS (" + rule.Generated + ")"
	case identity != nil:
		when := "ALWAYS"
		if identity.AllowsGiven {
			when = "BY DEFAULT"
		}
		text += fmt.Sprintf(" GENERATED %s AS IDENTITY (START WITH %d INCREMENT BY %d)", when, identity.Start, identity.Step)
	}
	if field.Comment != "" {
		text += " COMMENT " + spellText(field.Comment)
	}
	return text
}

func spellType(field table.Field) string {
	kind := field.Type.Kind
	if !kind.Nested() || kind == table.Variant {
		return strings.ToUpper(field.TypeName())
	}
	parts := make([]string, len(field.Type.Fields))
	for i, part := range field.Type.Fields {
		if kind == table.Struct {
			parts[i] = spellPath(table.Path{part.Name}) + ": " + spellField(part, table.ColumnRule{})
		} else {
			parts[i] = spellType(part)
		}
	}
	return strings.ToUpper(kind.String()) + "<" + strings.Join(parts, ", ") + ">"
}
