package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// timeline is a table's versions by their positions in its ledger.
type timeline struct {
	ledger   *table.Ledger
	latest   int64
	versions map[int64]*table.VersionStatus
}

// Versions tells what has become of each version up to latest that the log or a
// tag still knows of, newest first.
func (c *Catalog) Versions(ctx context.Context, source table.Table, latest *table.Snapshot, now time.Time) ([]table.VersionStatus, error) {
	retention, err := latest.Source.Retention()
	if err != nil {
		return nil, err
	}
	line, err := readTimeline(ctx, source, latest, now)
	if err != nil {
		return nil, err
	}
	if err := c.settleStates(ctx, source, line); err != nil {
		return nil, err
	}
	line.settleExpiry(retention, table.CheckVacuumEnabled("", latest.Properties) == nil)
	var versions []table.VersionStatus
	for _, position := range slices.Backward(slices.Sorted(maps.Keys(line.versions))) {
		versions = append(versions, *line.versions[position])
	}
	return versions, nil
}

func readTimeline(ctx context.Context, source table.Table, latest *table.Snapshot, now time.Time) (*timeline, error) {
	ledger, err := source.Ledger(ctx, latest)
	if err != nil {
		return nil, err
	}
	history, err := source.History(ctx, -1)
	if err != nil {
		return nil, err
	}
	tags, err := source.Tags(ctx)
	if err != nil {
		return nil, err
	}
	line := &timeline{ledger: ledger, latest: ledger.PositionOf(latest.Version), versions: map[int64]*table.VersionStatus{}}
	byVersion, last := map[int64]*table.VersionStatus{}, lastPosition(ledger, latest)
	add := func(position int64) *table.VersionStatus {
		status := &table.VersionStatus{Version: ledger.VersionAt(position)}
		line.versions[position], byVersion[status.Version] = status, status
		return status
	}
	for position := ledger.Oldest; position <= last; position++ {
		if status := add(position); ledger.Listing != nil {
			status.Committed = ledger.Listing.Versions[position].Committed
		}
	}
	// A numbered version can be known without being in the ledger's range.
	find := func(version int64) *table.VersionStatus {
		if byVersion[version] == nil && ledger.Listing == nil && version < ledger.Oldest {
			return add(version)
		}
		return byVersion[version]
	}
	for _, commit := range history {
		if status := find(commit.Version); status != nil {
			status.Committed, status.Operation = commit.Time, commit.Operation
		}
	}
	for _, tag := range tags {
		if status := find(tag.Version); status != nil && tag.Stands(now) {
			status.Tags = append(status.Tags, tag)
		}
	}
	return line, nil
}

func (c *Catalog) settleStates(ctx context.Context, source table.Table, line *timeline) error {
	broken, err := c.brokenVersions(ctx, line.ledger, line.latest)
	if err != nil {
		return err
	}
	for position, status := range line.versions {
		_, isBroken := slices.BinarySearchFunc(broken, position, func(r table.Versions, position int64) int {
			return cmp.Compare(min(max(position, r.First), r.Last), position)
		})
		switch {
		case position < line.ledger.Oldest:
			if err := c.settleByReading(ctx, source, status); err != nil {
				return err
			}
		case position == line.latest && isBroken:
			status.State = table.Damaged
		case position == line.latest:
			status.State = table.Current
		case isBroken:
			status.State = table.Vacuumed
		default:
			status.State = table.Readable
		}
	}
	return nil
}

// settleByReading is for a version from before the ledger, which a tag's copy or
// an earlier stretch of the log may still hold.
func (c *Catalog) settleByReading(ctx context.Context, source table.Table, status *table.VersionStatus) error {
	snapshot, err := source.Snapshot(ctx, table.AsOf{Version: &status.Version, CountsOnly: true})
	if fault.ClassOf(err) == table.VersionNotFound {
		status.State = table.LogCleaned
		return nil
	}
	if err != nil {
		return err
	}
	missing, err := c.missingFiles(ctx, snapshot)
	if status.Committed, status.State = snapshot.Committed, table.Readable; len(missing) > 0 {
		status.State = table.Vacuumed
	}
	return err
}

// settleExpiry gives each past version the first time at which VACUUM may take one
// of its files or a clean-up its log, and no earlier than its tags lapse.
func (t *timeline) settleExpiry(retention table.Retention, vacuums bool) {
	if vacuums && t.ledger.Listing == nil {
		t.expireWithFiles(retention.Files)
	}
	for position, status := range t.versions {
		switch next := t.versions[position+1]; {
		case status.State != table.Readable:
			status.Expires = time.Time{}
			continue
		case t.ledger.Listing != nil:
			if vacuums {
				status.Expires = t.ledger.Listing.Versions[position].Superseded.Add(retention.Files)
			}
		case next != nil:
			status.Expires = earliestOf(status.Expires, latestOf(next.Committed, status.Committed).Add(max(retention.Log, retention.Files)))
		default:
			status.Expires = earliestOf(status.Expires, status.Committed.Add(max(retention.Log, retention.Files)))
		}
		for _, tag := range status.Tags {
			if tag.Expires.IsZero() || status.Expires.IsZero() {
				status.Expires = time.Time{}
				break
			}
			status.Expires = latestOf(status.Expires, tag.Expires)
		}
	}
}

func (t *timeline) expireWithFiles(retention time.Duration) {
	// The ledger does not say which tag holds a file, so it may be the first to lapse.
	var firstLapse time.Time
	for _, status := range t.versions {
		for _, tag := range status.Tags {
			firstLapse = earliestOf(firstLapse, tag.Expires)
		}
	}
	type loss struct {
		at       time.Time
		versions versionSet
	}
	var losses []loss
	for _, reference := range t.ledger.Files {
		switch at := reference.Released.Add(retention); {
		case reference.Live || reference.Tagged && firstLapse.IsZero():
		case reference.Tagged:
			losses = append(losses, loss{latestOf(at, firstLapse), reference.NeededBy})
		default:
			losses = append(losses, loss{at, reference.NeededBy})
		}
	}
	slices.SortFunc(losses, func(a, b loss) int { return a.at.Compare(b.at) })
	var dated versionSet
	for _, next := range losses {
		for _, span := range next.versions.without(dated) {
			for position := span.First; position <= span.Last; position++ {
				if status := t.versions[position]; status != nil {
					status.Expires = next.at
				}
			}
		}
		dated = dated.with(next.versions...)
	}
}

// earliestOf takes the zero time for never.
func earliestOf(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latestOf(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
