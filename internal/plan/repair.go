package plan

import (
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Repair removes from a table the files that can no longer be read.
type Repair struct {
	Target Target
	// Files are those to examine.
	Files []*table.File
	// Verify reads each file whole, rather than only looking for it.
	Verify bool
	DryRun bool
}

// Explain implements Plan.
func (p *Repair) Explain() Step {
	files := units.Count(len(p.Files), "file")
	work := "look for " + files + ", and remove from the table those that are missing"
	if p.Verify {
		work = "read " + files + " (" + units.Bytes(table.TotalSize(p.Files)) + "), and remove from the table those that are missing or damaged"
	}
	return Step{Title: "Repair " + p.Target.String(), Details: []string{work}}
}
