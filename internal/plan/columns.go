package plan

// AlterColumns is unfinished.
type AlterColumns struct{}

// Explain implements Plan.
func (p *AlterColumns) Explain() Step { panic("unfinished") }
