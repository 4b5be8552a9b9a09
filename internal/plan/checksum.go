package plan

// Checksum is unfinished.
type Checksum struct{ DryRun bool }

// Explain implements Plan.
func (p *Checksum) Explain() Step { panic("unfinished") }
