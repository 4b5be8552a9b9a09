package plan

import (
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Checksum counts and digests the rows of a version.
type Checksum struct{ Target Target }

// Explain implements Plan.
func (p *Checksum) Explain() Step {
	files := p.Target.Snapshot.Files
	return Step{
		Title:   "Checksum " + p.Target.String(),
		Details: []string{"read " + units.Count(len(files), "file") + " (" + units.Bytes(table.TotalSize(files)) + ")"},
	}
}
