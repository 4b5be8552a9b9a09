package plan

// Convert is unfinished.
type Convert struct{ DryRun bool }

// Explain implements Plan.
func (p *Convert) Explain() Step { panic("unfinished") }
