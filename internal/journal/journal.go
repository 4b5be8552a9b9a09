// Package journal is the record of one run of a script, which the JSON log, the
// metrics and the report each present. Secrets are struck out as it is written;
// whoever presents it must still escape its text.
package journal

import (
	"time"

	"github.com/lakesql/lakesql/internal/upkeep"
)

// Outcome is how a piece of work ended.
type Outcome string

// The outcomes.
const (
	Done        Outcome = "done"
	Planned     Outcome = "planned"
	Skipped     Outcome = "skipped"
	Postponed   Outcome = "postponed"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// Run is one pass over a script, or over every row of a fleet.
type Run struct {
	// Number counts from 1 in each process.
	Number         int
	Started, Ended time.Time
	ExitCode       int
	DryRun         bool
	// Statements and Rows count outcomes. Rows is empty without a fleet.
	Statements, Rows map[Outcome]int
	// Postponed counts the tables, rows and statements that sat the run out.
	Postponed int
	Actions   []Action
	Problems  []Problem
	// Storage and Health are the latest that the run saw of each table, by its name.
	Storage map[string]Storage
	Health  map[string][]Finding
}

// NewRun returns the empty record of a run.
func NewRun(number int, started time.Time) *Run {
	return &Run{
		Number: number, Started: started, Ended: started,
		Statements: map[Outcome]int{}, Rows: map[Outcome]int{}, Storage: map[string]Storage{}, Health: map[string][]Finding{},
	}
}

// Outcome is Done only if nothing failed and nothing was postponed.
func (r *Run) Outcome() Outcome {
	switch {
	case r.ExitCode == 130:
		return Interrupted
	case r.ExitCode != 0:
		return Failed
	case r.Postponed > 0:
		return Postponed
	default:
		return Done
	}
}

// Bytes sums what the run's finished actions rewrote and deleted.
func (r *Run) Bytes() (rewritten, deleted int64) {
	for _, action := range r.Actions {
		switch {
		case action.Outcome != Done:
		case upkeep.Deletes(action.Kind):
			deleted += action.Bytes
		case upkeep.Rewrites(action.Kind):
			rewritten += action.Bytes
		}
	}
	return rewritten, deleted
}

// Action is one kind of maintenance on one table.
type Action struct {
	Table string
	// Kind is a value of MAINTAIN's action column.
	Kind    string
	Outcome Outcome
	Reason  string
	// Files and Bytes are the inputs that it rewrites, or what it deletes.
	Files  int64
	Bytes  int64
	Detail string
}

// Problem is an error, or a row or statement that was postponed.
type Problem struct {
	Outcome                     Outcome
	Place, Class, Message, Next string
}

// Parts names the parts of a table's storage, as SHOW STORAGE does before _bytes.
var Parts = [...]string{"live", "time_travel", "tagged", "reclaimable", "orphaned", "change_feed", "log", "other"}

// Storage is a row of SHOW STORAGE.
type Storage struct {
	Format string
	// Bytes has an entry for each of Parts.
	Bytes        [len(Parts)]int64
	Total, Files int64
	MonthlyCost  float64
	// Error says why the table could not be measured.
	Error string
}

// Finding is a row of DESCRIBE HEALTH.
type Finding struct {
	Check, Subject, Status, Detail, Fix string
}
