package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

// AlterColumns adds, alters, renames or drops columns.
type AlterColumns struct {
	Target  Target
	Change  table.ColumnChange
	Preview table.ColumnPreview
	// Nulls count the rows that have NULL in each of Preview.Required.
	Nulls []*Query
}

// Explain implements Plan.
func (p *AlterColumns) Explain() Step {
	step := Step{
		Title:   "Alter table " + p.Target.String(),
		Details: slices.Concat(p.Preview.Steps, protocolDetails(p.Target.Snapshot.Protocol, p.Preview.Protocol), []string{"no data file is changed"}),
	}
	for i, nulls := range p.Nulls {
		step.Inputs = append(step.Inputs, Step{Title: "Require that no row has NULL in " + p.Preview.Required[i].String(), Inputs: []Step{nulls.Explain()}})
	}
	return step
}
