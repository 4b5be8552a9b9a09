package planner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// retention returns the table's own retention, and the period that MAINTAIN keeps.
// It looks afresh each time, since a user may give a RETAIN while a rewrite runs.
func (v *visit) retention(ctx context.Context) (table.Retention, time.Duration, error) {
	own, err := v.target.Snapshot.Source.Retention()
	if err != nil {
		return own, 0, err
	}
	logged, err := v.habits.LastRetain()
	if err != nil {
		return own, 0, err
	}
	last, err := v.catalog.LastRetain(ctx, v.target.Table, v.target.Snapshot, logged)
	if err != nil || last == nil {
		return own, own.Files, err
	}
	return own, max(own.Files, last.Period), nil
}

func (v *visit) LoggedRetain() (plan.Target, *table.Retain) {
	logged, _ := v.habits.LastRetain() // Vacuum reports one that cannot be read
	return v.target, logged
}

// outlastsLog reports whether a log clean-up would end versions that a period keeps the files of.
func (v *visit) outlastsLog(own table.Retention, period time.Duration) bool {
	_, hasLog := v.target.Snapshot.Source.(table.Checkpointed)
	return hasLog && period > max(own.Log, own.Files)
}

func (v *visit) Vacuum(ctx context.Context, strict bool) (plan.VacuumChore, error) {
	snapshot := v.target.Snapshot
	own, period, err := v.retention(ctx)
	if err != nil {
		return plan.VacuumChore{}, err
	}
	if _, set := propertyOf(snapshot, own.FilesProperty); strict && !set {
		return plan.VacuumChore{Reason: "under --strict, only tables that set " + own.FilesProperty + " are vacuumed"}, nil
	}
	if mirrors := snapshot.Source.Mirrors(); len(mirrors) > 0 {
		return plan.VacuumChore{Reason: "lakesql does not update the table's " + mirrors[0] + ", which may still name the files; VACUUM it by hand"}, nil
	}
	request := catalog.VacuumRequest{
		Name: v.target.Name, Table: v.target.Table, Snapshot: snapshot, Now: v.now,
		LogOnly: settings.VacuumLite.Get(v.settings), Enforce: true, Listed: v.listed,
	}
	basis := "the table's retention"
	if period > own.Files {
		request.Retain, basis = &period, "the last explicit RETAIN"
	}
	clearance, err := v.catalog.CheckRetention(ctx, request)
	switch {
	case fault.ClassOf(err) == "VACUUM_DISABLED":
		return plan.VacuumChore{Reason: fault.From(err).Message}, nil
	case err != nil:
		return plan.VacuumChore{}, err
	}
	v.notifyAll(clearance.Notices)
	if v.outlastsLog(own, period) {
		v.notify(fault.Warningf("its RETAIN of %s keeps the files of old versions, but any writer may clean their log after %s; to make it last: ALTER TABLE %s SET TBLPROPERTIES (%s = %s)",
			units.Period(period), units.Period(max(own.Log, own.Files)), v.target.Name, ast.QuoteString(own.FilesProperty), ast.QuoteString("interval "+units.Period(period))))
	}
	if clearance.Empty() {
		return plan.VacuumChore{}, nil
	}
	if !v.habits.WorthVacuuming(v.now, clearance.Expired.Bytes, table.TotalSize(snapshot.Files)) {
		return plan.VacuumChore{Reason: fmt.Sprintf("only %s can go, and it was vacuumed at %s", clearance.Expired, units.Instant(v.habits.LastVacuum, v.env().Zone))}, nil
	}
	return plan.VacuumChore{
		Plan:   &plan.Vacuum{Target: v.target, Clearance: clearance, Zone: v.env().Zone},
		Reason: fmt.Sprintf("not needed for over %s, %s", units.Period(period), basis),
	}, nil
}

func (v *visit) Log(ctx context.Context) (plan.LogChore, error) {
	if err := v.target.Snapshot.Source.Allows(table.AlterMetadata); err != nil {
		return plan.LogChore{}, err
	}
	planned, err := v.target.Table.PlanUpkeep(ctx, v.target.Snapshot)
	if err != nil || !upkeep.WorthCleaning(planned.Report()) {
		return plan.LogChore{Upkeep: planned}, err
	}
	own, period, err := v.retention(ctx)
	if err != nil {
		return plan.LogChore{}, err
	}
	v.notifyAll(planned.Report().Notices)
	chore := plan.LogChore{Upkeep: planned, Clean: "older than " + units.Period(max(own.Log, own.Files)) + ", the log's retention"}
	if v.outlastsLog(own, period) {
		chore.Held = fmt.Sprintf("it would end versions inside the last RETAIN, of %s; set %s to release it", units.Period(period), own.FilesProperty)
	}
	// Without their commits, the versions whose files are being held would not read.
	if forbidden := table.CheckVacuumEnabled(v.target.Name, v.target.Snapshot.Properties); forbidden != nil {
		chore.Held = fault.From(forbidden).Message
	}
	return chore, nil
}

// propertyOf looks a property up in any letter case, as another engine may have stored it.
func propertyOf(snapshot *table.Snapshot, key string) (value string, set bool) {
	if value, set = snapshot.Properties[key]; set {
		return value, true
	}
	for stored, value := range snapshot.Properties {
		if strings.EqualFold(stored, key) {
			return value, true
		}
	}
	return "", false
}
