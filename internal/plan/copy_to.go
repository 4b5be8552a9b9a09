package plan

// CopyTo is unfinished.
type CopyTo struct{}

// Explain implements Plan.
func (p *CopyTo) Explain() Step { panic("unfinished") }
