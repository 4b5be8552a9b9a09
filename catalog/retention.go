package catalog

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// VacuumRequest asks which of a table's files may be deleted.
type VacuumRequest struct {
	// Name is how messages refer to the table.
	Name     string
	Table    table.Table
	Snapshot *table.Snapshot
	// Now is when the statement began, before Snapshot was read.
	Now time.Time
	// Retain overrides the table's retention period.
	Retain *time.Duration
	// LogOnly takes candidates from the log alone, and lists no directory.
	LogOnly bool
	// Enforce keeps the retention check on, whatever the settings say.
	Enforce bool
	// Listed is told how many files each listed directory had.
	Listed func(files int64)
}

// CheckRetention is the one way to a Clearance. It refuses an unsafe retention
// period, and then clears the files that no version inside the period needs.
func (c *Catalog) CheckRetention(ctx context.Context, request VacuumRequest) (*Clearance, error) {
	if err := request.Snapshot.Source.Allows(table.DeleteFiles); err != nil {
		return nil, err
	}
	clearance := &Clearance{catalog: c, table: request.Table, snapshot: request.Snapshot}
	if err := clearance.settlePeriod(request, request.Enforce || settings.RetentionCheck.Get(c.settings)); err != nil {
		return nil, err
	}
	ledger, err := request.Table.Ledger(ctx, request.Snapshot)
	if err != nil {
		return nil, err
	}
	if err := c.checkNotShared(ctx, request, ledger); err != nil {
		return nil, err
	}
	survey, err := c.surveyLedger(ctx, request, ledger, clearance.Cutoff)
	if err != nil {
		return nil, err
	}
	clearance.adopt(survey)
	clearance.Notices = append(clearance.Notices, survey.notices(request.LogOnly, settings.TimeZone.Get(c.settings))...)
	clearance.warnOfMirrors(request)
	return clearance, nil
}

// assess makes the decision of a VACUUM and none of its refusals, so that
// accounting can tell what one would free. Nothing can be deleted with the result.
func (c *Catalog) assess(ctx context.Context, request VacuumRequest) (*survey, error) {
	retention, err := request.Snapshot.Source.Retention()
	if err != nil {
		return nil, err
	}
	period := retention.Files
	if request.Retain != nil {
		period = *request.Retain
	}
	ledger, err := request.Table.Ledger(ctx, request.Snapshot)
	if err != nil {
		return nil, err
	}
	return c.surveyLedger(ctx, request, ledger, request.Now.Add(-period))
}

func (c *Catalog) surveyLedger(ctx context.Context, request VacuumRequest, ledger *table.Ledger, cutoff time.Time) (*survey, error) {
	found := &survey{
		store: c.store, root: request.Table.Location(), ledger: ledger, cutoff: cutoff,
		deleteForeign: settings.DeleteForeignFiles.Get(c.settings),
	}
	return found, found.run(ctx, request)
}

// warnOfMirrors speaks while there is still time to bring them up to date.
func (c *Clearance) warnOfMirrors(request VacuumRequest) {
	if c.Expired.Files == 0 {
		return
	}
	for _, mirror := range request.Snapshot.Source.Mirrors() {
		c.Notices = append(c.Notices, fault.Warningf(
			"lakesql does not update the %s of %s, which may still name files that this VACUUM deletes; their readers then fail until Spark has brought them up to date",
			mirror, request.Name))
	}
}

func (c *Clearance) settlePeriod(request VacuumRequest, checkEnabled bool) error {
	retention, err := request.Snapshot.Source.Retention()
	if err != nil {
		return err
	}
	period := retention.Files
	if request.Retain != nil {
		period = *request.Retain
	}
	alter := "ALTER TABLE " + request.Name + " SET TBLPROPERTIES (" + ast.QuoteString(retention.FilesProperty) + " = " +
		ast.QuoteString("interval "+units.Period(period)) + ")"
	switch {
	case period < 0:
		return fault.New("DELTA_VACUUM_RETENTION_PERIOD_NEGATIVE", "the retention period cannot be negative").
			WithNext("give RETAIN a period of 0 or more")
	case period < retention.Files && checkEnabled:
		return fault.New("DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT", "%s is too low a retention period: %s keeps removed files for %s",
			units.Period(period), request.Name, units.Period(retention.Files)).
			WithKind(fault.Refused).WithState("nothing was deleted").
			WithNext("retain at least %s; or, if nothing is writing to the table or reading its older versions, first SET %s = false",
				units.Period(retention.Files), settings.RetentionCheck.Key)
	case period < retention.Files:
		c.Notices = append(c.Notices, fault.Warningf(
			"retaining %s, less than the table's %s: this can destroy the data of a writer that has not committed yet, and break readers of older versions",
			units.Period(period), units.Period(retention.Files)))
	case period > retention.Files:
		c.Notices = append(c.Notices, fault.Noticef(
			"RETAIN holds for this run only, and other runs keep %s; to make it permanent: %s", units.Period(retention.Files), alter))
	}
	c.Retention, c.Cutoff = period, request.Now.Add(-period)
	c.run = table.Deletion{Cutoff: c.Cutoff, Retention: period, Explicit: request.Retain != nil, CheckEnabled: checkEnabled}
	return nil
}

// checkNotShared refuses a root that a table of another format also uses, since
// the log says nothing of the files that the other table needs.
func (c *Catalog) checkNotShared(ctx context.Context, request VacuumRequest, ledger *table.Ledger) error {
	if ledger.Hidden(tree.IcebergDirectory) {
		return nil // the table itself keeps that metadata
	}
	other, err := tree.OtherFormat(ctx, c.store, request.Table.Location())
	if err != nil || other == "" {
		return err
	}
	return fault.New("SHARED_TABLE_LOCATION", "a table of another format shares the directory of %s, and may need files that the Delta log does not", request.Name).
		WithKind(fault.Refused).WithState("nothing was deleted").
		WithNext("if that table is no longer used, move its %s directory away", other)
}
