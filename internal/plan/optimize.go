package plan

// Optimize rewrites groups of files into fewer or better arranged ones.
type Optimize struct {
	Target
	DryRun bool
}

// Explain implements Plan.
func (o *Optimize) Explain() Step { panic("unfinished") }
