package planner

import (
	"context"
	"reflect"
	"strconv"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// restoreClasses maps the errors of time travel to RESTORE's own.
var restoreClasses = map[string]string{
	"DELTA_VERSION_NOT_FOUND":                       "DELTA_CANNOT_RESTORE_TABLE_VERSION",
	"DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION": "DELTA_CANNOT_RESTORE_TIMESTAMP_EARLIER",
	"DELTA_TIMESTAMP_GREATER_THAN_COMMIT":           "DELTA_CANNOT_RESTORE_TIMESTAMP_GREATER",
}

func (p *planner) restore(ctx context.Context, statement *ast.Restore) (plan.Plan, error) {
	at, err := p.version(&statement.To)
	if err != nil {
		return nil, fault.Locate(err, statement.To.Pos)
	}
	// The past is read first, so that it cannot be later than the present.
	_, target, err := p.open(ctx, statement.Table, at)
	if err != nil {
		return nil, asRestoreError(err)
	}
	past := target.Snapshot
	if target.Snapshot, err = target.Table.Snapshot(ctx, table.Latest); err != nil {
		return nil, err
	}
	planned := &plan.Restore{Target: target, Past: past, DryRun: statement.DryRun || p.dryRun}
	// In Iceberg the columns may have changed since the latest version.
	if planned.Stays() && reflect.DeepEqual(past.Schema, target.Snapshot.Schema) {
		return planned, nil
	}
	if planned.Restoration, err = target.Table.PreviewRestore(target.Snapshot, past); err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	if err := p.catalog.CheckRevivable(ctx, target.Name, target.Table, past); err != nil {
		return nil, fault.Locate(err, statement.To.Pos)
	}
	p.notifyAll(planned.Notices)
	planned.Parameters = map[string]string{"version": strconv.FormatInt(past.Version, 10)}
	if at.Time != nil {
		planned.Parameters["timestamp"] = at.Time.Format("2006-01-02 15:04:05.999999Z07:00")
	}
	return planned, nil
}

func asRestoreError(err error) error {
	class, ok := restoreClasses[fault.ClassOf(err)]
	if !ok {
		return err
	}
	renamed := fault.From(err)
	renamed.Class = class
	return renamed.WithNext("DESCRIBE HISTORY lists the versions and their times")
}
