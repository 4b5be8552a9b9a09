package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// ReplaceTable gives a table a new definition and new rows in one commit.
type ReplaceTable struct {
	// CreateTable is the new definition and rows. A commit to its Target also
	// removes every file of Replaced.
	CreateTable
	Replaced *table.Snapshot
	// Registers says that the statement also pins the table's name to its location.
	Registers bool
	// Operation is the statement's name in the history.
	Operation string
}

// Explain implements Plan.
func (p *ReplaceTable) Explain() Step {
	step := p.CreateTable.Explain()
	step.Title = "Replace table " + p.Target.String()
	removed := "remove " + units.Count(len(p.Replaced.Files), "file")
	if rows := LiveRows(p.Replaced.Files); rows != table.Unknown {
		removed += ", with " + units.Count(rows, "row")
	}
	step.Details = slices.Concat([]string{removed}, step.Details, protocolDetails(p.Replaced.Protocol, p.Target.Snapshot.Protocol))
	return step
}
