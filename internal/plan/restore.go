package plan

// Restore is unfinished.
type Restore struct{ DryRun bool }

// Explain implements Plan.
func (p *Restore) Explain() Step { panic("unfinished") }
