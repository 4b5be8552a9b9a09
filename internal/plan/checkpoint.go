package plan

// Checkpoint is unfinished.
type Checkpoint struct{ DryRun bool }

// Explain implements Plan.
func (p *Checkpoint) Explain() Step { panic("unfinished") }
