package plan

// ClusterBy is unfinished.
type ClusterBy struct{}

// Explain implements Plan.
func (p *ClusterBy) Explain() Step { panic("unfinished") }
