package plan

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// Maintain does what is worth doing to each of many tables. It holds no snapshot:
// a table is planned when its turn comes, and each action on what the last left.
type Maintain struct {
	Tables []MaintainedTable
	// Named says that the one table was asked for, so it need not be enabled.
	Named bool
	// MaxBytes and MaxTime are the budgets, or 0.
	MaxBytes int64
	MaxTime  time.Duration
	DryRun   bool
}

// MaintainedTable is a table in the scope of a MAINTAIN.
type MaintainedTable interface {
	Name() string
	// Visit opens the latest version. It returns false if the table is not enabled.
	Visit(ctx context.Context, now time.Time) (Visit, bool, error)
}

// Visit plans the actions on one version of a table. It writes nothing.
type Visit interface {
	// Rewrites come in the order in which they are done, and share no file.
	Rewrites(ctx context.Context) ([]Rewrite, error)
	// LoggedRetain returns the table, and the last RETAIN in its history or nil.
	LoggedRetain() (Target, *table.Retain)
	// Refresh moves on to the latest version.
	Refresh(ctx context.Context, now time.Time) error
	// Log plans a checkpoint and the clean-up of the log.
	Log(ctx context.Context) (LogChore, error)
	// Vacuum keeps the retention check on. If strict, the table must set its retention itself.
	Vacuum(ctx context.Context, strict bool) (VacuumChore, error)
}

// Rewrite is one kind of rewriting that a table is worth.
type Rewrite struct {
	Action, Reason string
	// Work has the groups, and Worths an entry for each.
	Work   *Optimize
	Worths []upkeep.Worth
	// Waiting are the groups of partitions that are still being written, as WhyWaiting says.
	Waiting    []RewriteGroup
	WhyWaiting string
}

// LogChore is a checkpoint and a clean-up, either of which may be needless.
type LogChore struct {
	Upkeep table.Upkeep
	// Clean is why the log is worth cleaning, or "". Held, unless "", is why it must not be.
	Clean, Held string
}

// VacuumChore is a VACUUM and its reason or, if Plan is nil, the reason against one.
// It is zero if there is nothing to delete.
type VacuumChore struct {
	Plan   *Vacuum
	Reason string
}

// Explain implements Plan.
func (p *Maintain) Explain() Step {
	step := Step{Title: "Maintain those of " + units.Count(len(p.Tables), "table") + " that are enabled"}
	if p.Named {
		step.Title = "Maintain " + p.Tables[0].Name()
	}
	step.Details = []string{"compact, cluster, purge, checkpoint, vacuum and clean the log where it is worth it; DRY RUN tells where"}
	if p.MaxBytes > 0 {
		step.Details = append(step.Details, "rewrite at most "+units.Bytes(p.MaxBytes))
	}
	if p.MaxTime > 0 {
		step.Details = append(step.Details, "start nothing after "+units.Period(p.MaxTime))
	}
	return step
}
