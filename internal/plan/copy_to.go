package plan

import (
	"fmt"

	"github.com/lakesql/lakesql/internal/filesource"
)

// CopyTo writes a query's rows to one file, which appears whole or not at all.
type CopyTo struct {
	Source    *Query
	Location  string
	Format    filesource.Format
	Overwrite bool
	// Gzip compresses a text format.
	Gzip bool
	// Header and Delimiter are for CSV.
	Header    bool
	Delimiter byte
}

// Explain implements Plan.
func (p *CopyTo) Explain() Step {
	step := Step{Title: fmt.Sprintf("Write %s as %s", p.Location, p.Format), Inputs: []Step{p.Source.Explain()}}
	if p.Overwrite {
		step.Details = []string{"replaces any file that is there"}
	}
	return step
}
