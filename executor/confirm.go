package executor

import (
	"context"
	"maps"

	"github.com/lakesql/lakesql/executor/internal/spark"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// hazard is why a plan needs a yes.
type hazard struct {
	risk string
	name string
	// holds reports whether the plan still says what running it would do. An answer may take hours.
	holds func(context.Context) (bool, error)
}

// confirm puts a plan that destroys much to the front end, if that asks for such plans.
func (s *Session) confirm(ctx context.Context, statement ast.Statement, planned plan.Plan, tables spark.Tables) error {
	if s.hooks.Confirm == nil || s.config.DryRun {
		return nil
	}
	found := hazardOf(planned)
	if found.risk == "" {
		return nil
	}
	step := planned.Explain()
	if settings.Remote.Get(s.settings).Host != "" {
		where, err := s.place(ctx, statement, planned, tables)
		if err != nil {
			return err
		}
		step = where.around(step)
	}
	if !s.hooks.Confirm(ctx, engine.Confirmation{Risk: found.risk, Plan: step.Lines()}) {
		return fault.New("NOT_CONFIRMED", "the statement was not confirmed").WithKind(fault.Refused).
			WithState("nothing was changed").WithNext("to go ahead, run it again and answer yes")
	}
	switch holds, err := found.holds(ctx); {
	case err != nil:
		return fault.From(err).WithState("nothing was changed")
	case !holds:
		return fault.New("DELTA_CONCURRENT_WRITE", "%s changed while the plan waited for an answer", found.name).WithKind(fault.Conflict).
			WithState("this statement changed nothing").WithNext("run it again to see the new plan")
	}
	return nil
}

func hazardOf(planned plan.Plan) hazard {
	switch planned := planned.(type) {
	case *plan.Vacuum:
		return earlyDeletion(planned.Target, planned.Clearance, planned.DryRun)
	case *plan.Expire:
		return earlyDeletion(planned.Target, planned.Clearance, planned.DryRun)
	case *plan.Modify:
		return wholeTableEdit(planned)
	case *plan.PurgeTable:
		name := planned.Entry.Name
		return hazard{risk: "deletes " + name + " and its history for good", name: name, holds: planned.Purge.Current}
	default:
		return hazard{}
	}
}

// earlyDeletion lets writers go on during the wait, as Clearance.Delete spares what
// their commits refer to. A new property may be a longer retention, and so ends the plan.
func earlyDeletion(target plan.Target, clearance *catalog.Clearance, dryRun bool) hazard {
	if dryRun {
		return hazard{}
	}
	return hazard{risk: clearance.Risk, name: target.Name, holds: latestIs(target, func(latest *table.Snapshot) bool {
		return maps.Equal(latest.Properties, target.Snapshot.Properties)
	})}
}

// wholeTableEdit allows no commit during the wait: Spark would take the new rows too.
func wholeTableEdit(planned *plan.Modify) hazard {
	if planned.Predicate != "" {
		return hazard{}
	}
	target, verb := planned.Target, "deletes"
	if planned.Kind == plan.Update {
		verb = "changes"
	}
	return hazard{risk: verb + " every row of " + target.Name, name: target.Name, holds: latestIs(target, func(latest *table.Snapshot) bool {
		return latest.Version == target.Snapshot.Version
	})}
}

// latestIs tests the latest version, if that is still of the same table.
func latestIs(target plan.Target, acceptable func(*table.Snapshot) bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		latest, err := target.Table.Snapshot(ctx, table.AsOf{CountsOnly: true, Unread: true})
		return err == nil && latest.ID == target.Snapshot.ID && acceptable(latest), err
	}
}
