package plan

import (
	"fmt"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Analyze computes statistics for the files that have none.
type Analyze struct {
	Target Target
	Files  []*table.File
	// Columns are those that the table keeps statistics for.
	Columns table.Schema
	DryRun  bool
}

// Explain implements Plan.
func (p *Analyze) Explain() Step {
	return Step{Title: "Analyze " + p.Target.String(), Details: []string{
		fmt.Sprintf("compute statistics for %d of %s (%s)", len(p.Files), units.Count(len(p.Target.Snapshot.Files), "file"), units.Bytes(table.TotalSize(p.Files))),
		"read " + units.Count(len(p.Columns), "column"),
	}}
}
