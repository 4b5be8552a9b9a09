package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

// AlterConstraint adds or drops a CHECK constraint.
type AlterConstraint struct {
	Target  Target
	Change  table.ConstraintChange
	Preview table.ColumnPreview
	// Violations counts the rows that break a new constraint. It is nil for a drop.
	Violations *Query
}

// Explain implements Plan.
func (p *AlterConstraint) Explain() Step {
	step := Step{
		Title:   "Alter table " + p.Target.String(),
		Details: slices.Concat(p.Preview.Steps, protocolDetails(p.Target.Snapshot.Protocol, p.Preview.Protocol)),
	}
	if p.Violations != nil {
		step.Inputs = []Step{{Title: "Require that no row breaks it", Inputs: []Step{p.Violations.Explain()}}}
	}
	return step
}
