package plan

// Modify is unfinished.
type Modify struct{}

// Explain implements Plan.
func (p *Modify) Explain() Step { panic("unfinished") }
