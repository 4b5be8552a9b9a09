package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/table"
)

// Nothing is the plan of a statement whose IF [NOT] EXISTS leaves no work.
type Nothing struct{ Reason string }

// Explain implements Plan.
func (p *Nothing) Explain() Step { return Step{Title: "Do nothing: " + p.Reason} }

// CreateSchema records a schema.
type CreateSchema struct{ Schema catalog.Schema }

// Explain implements Plan.
func (p *CreateSchema) Explain() Step {
	return Step{Title: "Create schema " + p.Schema.String()}
}

// DropSchema forgets a schema and the tables registered in it.
type DropSchema struct{ Schema catalog.Schema }

// Explain implements Plan.
func (p *DropSchema) Explain() Step {
	return Step{Title: "Drop schema " + p.Schema.String(), Details: []string{"no file is deleted"}}
}

// CreateTable commits a table's first version, with the rows of Load if set.
type CreateTable struct {
	Site   catalog.Entry
	Target Target
	Load   *Insert
}

// Explain implements Plan.
func (p *CreateTable) Explain() Step {
	snapshot := p.Target.Snapshot
	step := Step{Title: "Create table " + p.Site.Name + " at " + p.Site.Location}
	for _, field := range snapshot.Schema {
		detail := "column " + table.QuoteName(field.Name) + " " + field.Type.String()
		if snapshot.PartitionColumns.Index(field.Name) >= 0 {
			detail += ", partitioned"
		}
		step.Details = append(step.Details, detail)
	}
	if fields := snapshot.PartitionFields(nil); len(fields) > len(snapshot.PartitionColumns) {
		for _, field := range fields {
			step.Details = append(step.Details, "partition by "+field.Title)
		}
	}
	if len(snapshot.ClusteringColumns) > 0 {
		step.Details = append(step.Details, "cluster by "+strings.Join(PathNames(snapshot.ClusteringColumns), ", "))
	}
	step.Details = append(step.Details, propertyDetails(snapshot.Properties)...)
	if p.Load != nil {
		step.Inputs = []Step{p.Load.Explain()}
	}
	return step
}

// PartitionTitles spells each entry of a table's PARTITIONED BY.
func PartitionTitles(snapshot *table.Snapshot) []string {
	var titles []string
	for _, field := range snapshot.PartitionFields(nil) {
		titles = append(titles, field.Title)
	}
	return titles
}

// RegisterTable gives a name to a table that exists.
type RegisterTable struct{ Site catalog.Entry }

// Explain implements Plan.
func (p *RegisterTable) Explain() Step {
	return Step{Title: "Register the table at " + p.Site.Location + " as " + p.Site.Name}
}

// ForgetTable removes the name of a registered table, or of one in an Iceberg catalog.
type ForgetTable struct{ Entry catalog.Entry }

// Explain implements Plan.
func (p *ForgetTable) Explain() Step {
	return Step{Title: "Forget table " + p.Entry.Name, Details: []string{p.Outcome()}}
}

// Outcome says what becomes of the table's files.
func (p *ForgetTable) Outcome() string {
	if p.Entry.Location == "" {
		return "its files stay where they are"
	}
	return "its files stay at " + p.Entry.Location
}

// PurgeTable deletes a table with all of its versions.
type PurgeTable struct {
	Entry catalog.Entry
	Purge *catalog.Purge
}

// Explain implements Plan.
func (p *PurgeTable) Explain() Step {
	return Step{Title: "Purge table " + p.Entry.Name, Details: []string{fmt.Sprintf("delete %s in %s", p.Purge.Tally, p.Entry.Location)}}
}

// AlterProperties sets or removes table properties.
type AlterProperties struct {
	Target  Target
	Change  table.PropertyChange
	Preview table.PropertyPreview
}

// Explain implements Plan.
func (p *AlterProperties) Explain() Step {
	step := Step{Title: "Alter table " + p.Target.String(), Details: propertyDetails(p.Preview.Set)}
	for _, key := range p.Preview.Unset {
		step.Details = append(step.Details, "unset "+ast.QuoteString(key))
	}
	step.Details = append(step.Details, protocolDetails(p.Target.Snapshot.Protocol, p.Preview.Protocol)...)
	return step
}

func protocolDetails(before, after table.Protocol) []string {
	var details []string
	if before.ReaderVersion != after.ReaderVersion || before.WriterVersion != after.WriterVersion {
		details = append(details, fmt.Sprintf("raise the protocol to reader %d, writer %d", after.ReaderVersion, after.WriterVersion))
	}
	for _, feature := range after.Features {
		if !slices.Contains(before.Features, feature) {
			details = append(details, "add the feature "+feature)
		}
	}
	return details
}

func propertyDetails(properties map[string]string) []string {
	var details []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		details = append(details, "set "+ast.QuoteString(key)+" = "+ast.QuoteString(properties[key]))
	}
	return details
}
