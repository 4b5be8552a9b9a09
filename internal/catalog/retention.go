package catalog

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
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
	// Enforce keeps the retention check on, whatever the settings say. It is for
	// unattended runs, whose Retain only repeats a user's and is not recorded anew.
	Enforce bool
	// Listed is told how many files each listed directory had.
	Listed func(files int64)
	// Workers, if set, is how many files are deleted at once.
	Workers int

	// On a table that lists its versions, a VACUUM ends old ones and then deletes
	// orphans. One of these, if set, asks for that half alone.
	Expiry  *ExpiryRequest
	Orphans *OrphanRequest
}

// CheckRetention is the one way to a Clearance. It refuses an unsafe retention
// period, and then clears the files that no version inside the period needs.
func (c *Catalog) CheckRetention(ctx context.Context, request VacuumRequest) (*Clearance, error) {
	if err := request.Snapshot.Source.Allows(table.DeleteFiles); err != nil {
		return nil, err
	}
	if err := table.CheckVacuumEnabled(request.Name, request.Snapshot.Properties); err != nil {
		return nil, err
	}
	check := retentionCheck{VacuumRequest: request, enabled: request.Enforce || settings.RetentionCheck.Get(c.settings)}
	if err := check.settlePeriod(); err != nil {
		return nil, err
	}
	if err := check.judgePeriod(); err != nil {
		return nil, err
	}
	if err := state.CheckUnderstood(ctx, c.store, request.Table.Location()); err != nil {
		return nil, err
	}
	found, expiry, err := c.decide(ctx, &check)
	if err != nil {
		return nil, err
	}
	if found.ledger.Listing == nil {
		err = c.checkNotShared(ctx, request, found.ledger)
	} else {
		err = check.judgeListing(ctx, found, expiry)
	}
	if err != nil {
		return nil, err
	}
	clearance := &Clearance{
		Retention: check.period, Cutoff: check.cutoff(), Risk: check.risk, catalog: c, request: request,
		Notices: append(check.notices, found.notices(request.LogOnly && request.Expiry == nil, settings.TimeZone.Get(c.settings))...),
		run: table.Deletion{
			Cutoff: check.cutoff(), Retention: check.period, CheckEnabled: check.enabled, Expiry: expiry,
			Explicit: request.Retain != nil && !request.Enforce,
		},
	}
	clearance.adopt(found)
	clearance.warnOfMirrors(request)
	return clearance, nil
}

// assess makes the decision of a VACUUM and none of its refusals, so that
// accounting can tell what one would free. Nothing can be deleted with the result.
func (c *Catalog) assess(ctx context.Context, request VacuumRequest) (*survey, error) {
	check := retentionCheck{VacuumRequest: request, enabled: request.Enforce || settings.RetentionCheck.Get(c.settings)}
	if err := check.settlePeriod(); err != nil {
		return nil, err
	}
	found, _, err := c.decide(ctx, &check)
	return found, err
}

func (c *Catalog) decide(ctx context.Context, check *retentionCheck) (found *survey, expiry table.Expiry, err error) {
	ledger, err := check.Table.Ledger(ctx, check.Snapshot)
	if err != nil {
		return nil, nil, err
	}
	found = &survey{
		store: c.store, root: check.Table.Location(), ledger: ledger, cutoff: check.cutoff(),
		deleteForeign: settings.DeleteForeignFiles.Get(c.settings),
	}
	if ledger.Listing == nil {
		return found, nil, found.run(ctx, check.VacuumRequest)
	}
	expiry, err = check.surveyListing(ctx, found)
	return found, expiry, err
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

// retentionCheck sets a request against the least that its table keeps.
type retentionCheck struct {
	VacuumRequest
	enabled   bool
	retention table.Retention
	// period is the one in force. It is negative for a cutoff in the future.
	period  time.Duration
	notices []fault.Notice
	risk    string
}

// defaultOrphanAge is Spark's.
const defaultOrphanAge = 3 * 24 * time.Hour

func (r *retentionCheck) cutoff() time.Time { return r.Now.Add(-r.period) }

func (r *retentionCheck) settlePeriod() (err error) {
	if r.retention, err = r.Snapshot.Source.Retention(); err != nil {
		return err
	}
	switch {
	case r.Retain != nil && *r.Retain < 0:
		return fault.New("DELTA_VACUUM_RETENTION_PERIOD_NEGATIVE", "the retention period cannot be negative").
			WithNext("give RETAIN a period of 0 or more")
	case r.Retain != nil:
		r.period = *r.Retain
	case r.olderThan() != nil:
		r.period = r.Now.Sub(*r.olderThan())
	case r.Orphans != nil:
		r.period = defaultOrphanAge
	default:
		r.period = r.retention.Files
	}
	return nil
}

func (r *retentionCheck) olderThan() *time.Time {
	switch {
	case r.Expiry != nil:
		return r.Expiry.OlderThan
	case r.Orphans != nil:
		return r.Orphans.OlderThan
	default:
		return nil
	}
}

func (r *retentionCheck) judgePeriod() error {
	floor, kept, whose := r.retention.Files, "removed files", "the table's "
	if r.Orphans != nil {
		floor, kept, whose = table.OrphanFloor, "files that a writer may yet commit", ""
	} else if r.Expiry != nil {
		kept = "snapshots"
	}
	period, safe := r.spellPeriod(), floor
	if r.Orphans == nil {
		safe = max(floor, r.retention.DefaultFiles)
	}
	belowSafe, belowFloor := "less than the safe "+units.Period(safe), "less than "+whose+units.Period(floor)
	if floor >= units.Forever {
		belowFloor = "though the table keeps " + kept + " for ever"
		belowSafe = belowFloor
	}
	if r.period < safe {
		r.risk = fmt.Sprintf("retains %s, %s", period, belowSafe)
	}
	switch {
	case r.period < floor && r.enabled && floor >= units.Forever:
		return tooShort("%s is too low a retention period: %s keeps %s for ever", period, r.Name, kept).
			WithNext("lower its property %s; or, if nothing is writing to the table or reading its older versions, first SET %s = false",
				r.retention.FilesProperty, settings.RetentionCheck.Key)
	case r.period < floor && r.enabled:
		return tooShort("%s is too low a retention period: %s keeps %s for %s", period, r.Name, kept, units.Period(floor)).
			WithNext("retain at least %s; or, if nothing is writing to the table or reading its older versions, first SET %s = false",
				units.Period(floor), settings.RetentionCheck.Key)
	case r.period < floor:
		r.notices = append(r.notices, fault.Warningf(
			"retaining %s, %s: this can destroy the data of a writer that has not committed yet, and break readers of older versions",
			period, belowFloor))
	case r.period > floor && r.Retain != nil && !r.Enforce:
		value := "interval " + period
		if strings.HasSuffix(r.retention.FilesProperty, "-ms") {
			value = strconv.FormatInt(r.period.Milliseconds(), 10)
		}
		r.notices = append(r.notices, fault.Noticef(
			"RETAIN holds for this run only, and other runs keep %s; to make it permanent: ALTER TABLE %s SET TBLPROPERTIES (%s = %s)",
			units.Period(floor), r.Name, ast.QuoteString(r.retention.FilesProperty), ast.QuoteString(value)))
	}
	return nil
}

// spellPeriod rounds down a period that comes from a time, and so has no round length.
func (r *retentionCheck) spellPeriod() string {
	switch {
	case r.olderThan() == nil:
		return units.Period(r.period)
	case r.period < time.Hour:
		return units.Period(max(r.period, 0).Truncate(time.Minute))
	default:
		return units.Period(r.period.Truncate(time.Hour))
	}
}

// tooShort has one class for every format and statement, so that one script handles all.
func tooShort(format string, args ...any) *fault.Error {
	return fault.New("DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT", format, args...).WithKind(fault.Refused).WithState("nothing was deleted")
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
