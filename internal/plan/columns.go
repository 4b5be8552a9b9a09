package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

// AlterColumns adds, renames or drops columns.
type AlterColumns struct {
	Target  Target
	Change  table.ColumnChange
	Preview table.ColumnPreview
}

// Explain implements Plan.
func (p *AlterColumns) Explain() Step {
	return Step{
		Title:   "Alter table " + p.Target.String(),
		Details: slices.Concat(p.Preview.Steps, protocolDetails(p.Target.Snapshot.Protocol, p.Preview.Protocol), []string{"no data file is changed"}),
	}
}
