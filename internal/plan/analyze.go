package plan

// Analyze is unfinished.
type Analyze struct{ DryRun bool }

// Explain implements Plan.
func (p *Analyze) Explain() Step { panic("unfinished") }
