package planner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/planner/internal/health"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// partitioning judges the table's present partitioning, by the files that follow it.
func (c *checkup) partitioning() []finding {
	fields, spec := c.Snapshot.PartitionFields(nil), c.Snapshot.Spec
	partitions := slices.DeleteFunc(slices.Clone(c.partitions), func(files []*table.File) bool {
		return spec != nil && files[0].Spec != nil && files[0].Spec.ID != spec.ID
	})
	if len(fields) == 0 || len(partitions) == 0 {
		return nil
	}
	measured := health.Partitions(partitions)
	found := finding{
		check: "partitions", subject: spellPartitioning(fields), value: float64(measured.Count),
		status: statusOf(measured.TooFine(c.TargetSize), measured.ByKey()),
		detail: fmt.Sprintf("%s, typically of %s", units.Count(measured.Count, "partition"), units.Bytes(measured.MedianBytes)),
	}
	if measured.MedianRows != table.Unknown {
		found.detail += " and " + units.Count(measured.MedianRows, "row")
	}
	if found.status == statusOK {
		return []finding{found}
	}
	var kept, dropped []table.PartitionField
	for i, keep := range health.Coarsen(partitions, c.TargetSize) {
		if keep {
			kept = append(kept, fields[i])
		} else {
			dropped = append(dropped, fields[i])
		}
	}
	found.subject = spellPartitioning(dropped)
	found.detail = "over-partitioned: " + found.detail + ", and files of different partitions are never merged"
	return []finding{found.fixedBy(c.repartitionFix(kept))}
}

// repartitionFix spells the statement that rewrites the table with fewer partition
// fields in one commit. It is an obstacle if the table would lose anything else.
func (c *checkup) repartitionFix(fields []table.PartitionField) (statement string, obstacle error) {
	snapshot := c.Snapshot
	definition := table.Definition{Schema: snapshot.Schema, Description: snapshot.Description, Properties: map[string]string{}}
	for key, value := range snapshot.Properties {
		if _, err := c.Table.PreviewProperties(snapshot, table.PropertyChange{Set: map[string]string{key: value}}); err == nil {
			definition.Properties[key] = value
		}
	}
	_, replaced, err := c.Table.Redefine(snapshot, definition)
	if err != nil {
		return "", err
	}
	rules, err := snapshot.Source.Rules()
	if err != nil {
		return "", err
	}
	lost := columnLosses(rules)
	if extras, ok := snapshot.Source.(table.Annotated); ok {
		lost = append(lost, extras.Annotations()...)
	}
	for _, key := range slices.Sorted(maps.Keys(snapshot.Properties)) {
		// A constraint that is stored as a property has been named already.
		isCheck := slices.ContainsFunc(rules.Checks, func(check table.Check) bool { return check.Condition == snapshot.Properties[key] })
		if _, has := replaced.Properties[key]; !has && !isCheck {
			lost = append(lost, "the property "+key)
		}
	}
	if lost != nil {
		return "", fault.New("UNSUPPORTED_FEATURE", "REPLACE TABLE … AS SELECT would drop %s; create a table with the full definition and INSERT the rows", strings.Join(lost, ", and "))
	}
	statement = "REPLACE TABLE " + c.sqlName + " USING " + c.Table.Format()
	if len(fields) > 0 {
		statement += " PARTITIONED BY (" + spellPartitioning(fields) + ")"
	}
	if snapshot.Description != "" {
		statement += " COMMENT " + spellText(snapshot.Description)
	}
	if len(definition.Properties) > 0 {
		statement += " " + spellProperties(definition.Properties)
	}
	return statement + " AS SELECT * FROM " + c.sqlName, nil
}

// columnLosses names what a table loses when it takes its columns from a query.
func columnLosses(rules table.Rules) (lost []string) {
	for _, field := range rules.Schema {
		declared := declarations(field)
		switch rule := rules.Columns[field.Name]; {
		case rule.Default != "":
			declared = append(declared, "the default")
		case rule != table.ColumnRule{}:
			declared = append(declared, "the generation")
		}
		if slices.Sort(declared); declared != nil {
			lost = append(lost, strings.Join(slices.Compact(declared), " and ")+" of "+table.QuoteName(field.Name))
		}
	}
	for _, check := range rules.Checks {
		lost = append(lost, check.Title)
	}
	return lost
}

// declarations names what a field has, at any depth, beyond a name and a type.
func declarations(field table.Field) (declared []string) {
	if !field.Nullable {
		declared = append(declared, "NOT NULL")
	}
	if field.Comment != "" {
		declared = append(declared, "the comment")
	}
	if field.MaxLength > 0 {
		declared = append(declared, "the length")
	}
	for i, inner := range field.Type.Fields {
		inner.Nullable = inner.Nullable || field.Type.Kind == table.Map && i == 0 // no key is ever NULL
		declared = append(declared, declarations(inner)...)
	}
	return declared
}
