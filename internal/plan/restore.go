package plan

import (
	"fmt"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Restore makes a past version of a table its latest.
type Restore struct {
	Target Target
	Past   *table.Snapshot
	table.Restoration
	// Parameters record for the history how the version was chosen.
	Parameters map[string]string
	DryRun     bool
}

// Idle reports whether the table is at the version already.
func (p *Restore) Idle() bool { return p.Stays() && len(p.Changes) == 0 }

// Stays reports whether the version is the latest, so that at most the columns return.
func (p *Restore) Stays() bool { return p.Past.Version == p.Target.Snapshot.Version }

// Files says how the set of live files changes.
func (p *Restore) Files() string {
	return fmt.Sprintf("bring back %s (%s) and remove %s (%s)",
		units.Count(len(p.Restored), "file"), units.Bytes(table.TotalSize(p.Restored)),
		units.Count(len(p.Removed), "file"), units.Bytes(table.TotalSize(p.Removed)))
}

// Explain implements Plan.
func (p *Restore) Explain() Step {
	step := Step{Title: fmt.Sprintf("Restore %s to version %d", p.Target, p.Past.Version), Details: []string{"nothing to do"}}
	if !p.Idle() {
		step.Details = append([]string{p.Files()}, p.Changes...)
	}
	return step
}
