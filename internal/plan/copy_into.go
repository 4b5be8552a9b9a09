package plan

// CopyInto is unfinished.
type CopyInto struct{}

// Explain implements Plan.
func (p *CopyInto) Explain() Step { panic("unfinished") }
