package plan

// Maintain is a PLACEHOLDER.
type Maintain struct{}

// Explain implements Plan.
func (p *Maintain) Explain() Step { return Step{} }
