package plan

// AlterConstraint is unfinished.
type AlterConstraint struct{}

// Explain implements Plan.
func (p *AlterConstraint) Explain() Step { panic("unfinished") }
