package plan

// ReplaceTable is unfinished.
type ReplaceTable struct{}

// Explain implements Plan.
func (p *ReplaceTable) Explain() Step { panic("unfinished") }
