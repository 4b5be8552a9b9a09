package plan

import (
	"fmt"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Checkpoint saves the state of the latest version and deletes expired log files.
type Checkpoint struct {
	Target Target
	Upkeep table.Upkeep
	DryRun bool
}

// Explain implements Plan.
func (p *Checkpoint) Explain() Step {
	report := p.Upkeep.Report()
	checkpoint := "keep the checkpoint that exists"
	if report.Writes {
		checkpoint = "write a checkpoint"
	}
	return Step{Title: "Checkpoint " + p.Target.String(), Details: []string{
		checkpoint,
		fmt.Sprintf("delete %s (%s)", units.Count(len(report.Expired), "log file"), units.Bytes(report.ExpiredBytes())),
		fmt.Sprintf("keep the log from version %d", report.Oldest),
	}}
}
