package plan

// Merge is unfinished.
type Merge struct{}

// Explain implements Plan.
func (p *Merge) Explain() Step { panic("unfinished") }
