package plan

// AlterCatalog is a PLACEHOLDER.
type AlterCatalog struct{}

// Explain implements Plan.
func (p *AlterCatalog) Explain() Step { return Step{} }
