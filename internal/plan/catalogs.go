package plan

import (
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
)

// AlterCatalog creates or forgets a catalog, or changes DBPROPERTIES.
type AlterCatalog struct{ Alteration *catalog.Alteration }

// Explain implements Plan.
func (p *AlterCatalog) Explain() Step {
	return Step{Title: p.Alteration.Title, Details: p.Alteration.Details}
}

// Announced is a plan without a result, and a notice that holds only once it is carried out.
type Announced struct {
	Plan   Plan
	Notice fault.Notice
}

// Explain implements Plan.
func (p *Announced) Explain() Step { return p.Plan.Explain() }
