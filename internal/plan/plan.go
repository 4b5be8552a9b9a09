// Package plan holds the values that the planner makes and the executor carries
// out. EXPLAIN and DRY RUN print the same value that a real run applies.
package plan

import (
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// Plan is the checked work of one statement.
type Plan interface {
	Explain() Step
}

// Step is one node of a plan's description.
type Step struct {
	Title   string
	Details []string
	Inputs  []Step
}

// Lines spells the step and, indented, its details and inputs.
func (s Step) Lines() []string { return s.appendLines(nil, 0) }

func (s Step) appendLines(lines []string, depth int) []string {
	indent := strings.Repeat("  ", depth)
	lines = append(lines, indent+s.Title)
	for _, detail := range s.Details {
		lines = append(lines, indent+"  - "+detail)
	}
	for _, input := range s.Inputs {
		lines = input.appendLines(lines, depth+1)
	}
	return lines
}

// Target is a table at the version that a statement was planned on.
type Target struct {
	// Name is how messages refer to the table.
	Name string
	// FullName is catalog.schema.table, or nil for a path.
	FullName table.Path
	Table    table.Table
	Snapshot *table.Snapshot
	// Past marks a version that a query chose by time travel.
	Past bool
}

func (t Target) String() string { return fmt.Sprintf("%s at version %d", t.Name, t.Snapshot.Version) }
