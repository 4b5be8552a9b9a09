package plan

// Repair is unfinished.
type Repair struct{ DryRun bool }

// Explain implements Plan.
func (p *Repair) Explain() Step { panic("unfinished") }
