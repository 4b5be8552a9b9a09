package plan

// Expire is a PLACEHOLDER.
type Expire struct{}

// Explain implements Plan.
func (p *Expire) Explain() Step { return Step{} }
