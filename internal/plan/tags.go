package plan

// CreateTag is a PLACEHOLDER.
type CreateTag struct{}

// Explain implements Plan.
func (p *CreateTag) Explain() Step { return Step{} }

// DropTag is a PLACEHOLDER.
type DropTag struct{}

// Explain implements Plan.
func (p *DropTag) Explain() Step { return Step{} }
