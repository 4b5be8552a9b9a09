package catalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// CheckRevivable refuses a version whose files are gone, or may be deleted by a
// VACUUM that has started. Whoever makes a past version needed again calls it on
// every attempt: a VACUUM that starts later then sees that need.
func (c *Catalog) CheckRevivable(ctx context.Context, name string, source table.Table, snapshot *table.Snapshot) error {
	// Runs come first, so that one which has ended has left its mark on the files.
	runs, err := source.OpenDeletions(ctx, snapshot)
	if err != nil {
		return err
	}
	if err := c.CheckReadable(ctx, name, source, snapshot); err != nil {
		return err
	}
	dead := strings.Fields(strings.ReplaceAll(settings.DeadVacuums.Get(c.settings), ",", " "))
	if runs = slices.DeleteFunc(runs, func(run table.OpenDeletion) bool { return slices.Contains(dead, run.ID) }); len(runs) == 0 {
		return nil
	}
	location, released, err := firstReleased(ctx, source, snapshot)
	if err != nil || location == "" {
		return err
	}
	if runs = slices.DeleteFunc(runs, func(run table.OpenDeletion) bool { return released.After(run.Cutoff) }); len(runs) == 0 {
		return nil
	}
	for _, run := range runs {
		dead = append(dead, run.ID)
	}
	return fault.New("VACUUM_IN_PROGRESS", "version %d of %s needs %s, which may be deleted by the VACUUM that started in version %d, at %s, and has not ended",
		snapshot.Version, name, location, runs[0].Version, units.Instant(runs[0].Started, settings.TimeZone.Get(c.settings))).
		WithKind(fault.Refused).
		WithNext("stop that run; once you are sure that it is dead, SET %s = '%s' and try again", settings.DeadVacuums.Key, strings.Join(dead, ","))
}

// firstReleased returns the file of a snapshot that the table has gone longest
// without needing, and since when. It returns "" if all are needed still.
func firstReleased(ctx context.Context, source table.Table, snapshot *table.Snapshot) (first string, released time.Time, err error) {
	latest, err := source.Snapshot(ctx, table.Latest)
	if err != nil {
		return "", released, err
	}
	ledger, err := source.Ledger(ctx, latest)
	if err != nil {
		return "", released, err
	}
	for _, file := range snapshot.Files {
		deletes, err := source.DeletesLocation(file)
		if err != nil {
			return "", released, err
		}
		for _, location := range []string{file.Location, deletes} {
			// A file that the log no longer knows counts as released long ago.
			if reference := ledger.Files[location]; location != "" && !reference.Live && (first == "" || reference.Released.Before(released)) {
				first, released = location, reference.Released
			}
		}
	}
	return first, released, nil
}

// CheckReadable refuses a version whose data or deletion vector files are gone,
// and names the versions that still read.
func (c *Catalog) CheckReadable(ctx context.Context, name string, source table.Table, snapshot *table.Snapshot) error {
	missing, err := c.missingFiles(ctx, snapshot)
	if err != nil || len(missing) == 0 {
		return err
	}
	unreadable := fault.New("VERSION_FILES_MISSING", "version %d of %s cannot be read: it needs %s that VACUUM or someone else deleted, such as %s",
		snapshot.Version, name, units.Count(len(missing), "file"), missing[0])
	ledger, readable, err := c.readableVersions(ctx, source)
	if err != nil {
		return unreadable.WithCause(err)
	}
	later := readable.without(versionSet{{First: table.NotCreated, Last: ledger.PositionOf(snapshot.Version)}})
	if len(later) == 0 {
		return unreadable.WithNext("restore the files from a backup; versions that still read: %s", cmp.Or(spellPositions(ledger, readable), "none"))
	}
	return unreadable.WithNext("the oldest version after it that still reads is %d; all that read: %s", ledger.VersionAt(later[0].First), spellPositions(ledger, readable))
}

func (c *Catalog) missingFiles(ctx context.Context, snapshot *table.Snapshot) ([]string, error) {
	missing := make([]string, len(snapshot.Files))
	err := parallel.For(ctx, workersFor(snapshot.Files), len(missing), func(ctx context.Context, i int) error {
		file := snapshot.Files[i]
		_, err := c.store.Stat(ctx, file.Location)
		if err == nil {
			_, err = file.Source.Deleted(ctx)
		}
		if gone, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
			missing[i] = gone.Path
			return nil
		}
		return err
	})
	return slices.DeleteFunc(missing, func(location string) bool { return location == "" }), err
}

// readableVersions returns positions in the ledger that it returns.
func (c *Catalog) readableVersions(ctx context.Context, source table.Table) (*table.Ledger, versionSet, error) {
	latest, err := source.Snapshot(ctx, table.Latest)
	if err != nil {
		return nil, nil, err
	}
	ledger, err := source.Ledger(ctx, latest)
	if err != nil {
		return nil, nil, err
	}
	broken, err := c.brokenVersions(ctx, ledger, ledger.PositionOf(latest.Version))
	return ledger, versionSet{{First: ledger.Oldest, Last: lastPosition(ledger, latest)}}.without(broken), err
}

// lastPosition is that of the newest version, which after a rollback is not the latest.
func lastPosition(ledger *table.Ledger, latest *table.Snapshot) int64 {
	if ledger.Listing == nil {
		return latest.Version
	}
	return int64(len(ledger.Listing.Versions)) - 1
}

// brokenVersions returns the positions of the versions that need a missing file.
func (c *Catalog) brokenVersions(ctx context.Context, ledger *table.Ledger, latest int64) (versionSet, error) {
	holdsRows := func(reference table.Reference) bool { return reference.Live && reference.Role != table.LogMetadataFile }
	var locations []string
	for location, reference := range ledger.Files {
		if holdsRows(reference) || len(reference.NeededBy) > 0 {
			locations = append(locations, location)
		}
	}
	present, workers := make([]bool, len(locations)), 1
	if len(locations) > 0 {
		workers = storage.Workers(locations[0])
	}
	err := parallel.For(ctx, workers, len(locations), func(ctx context.Context, i int) (err error) {
		present[i], err = tree.Exists(ctx, c.store, locations[i])
		return err
	})
	var broken versionSet
	for i, location := range locations {
		if reference := ledger.Files[location]; !present[i] {
			if broken = broken.with(reference.NeededBy...); holdsRows(reference) {
				broken = broken.with(table.Versions{First: latest, Last: latest})
			}
		}
	}
	return broken, err
}

// spellPositions spells the versions at some positions of a ledger.
func spellPositions(ledger *table.Ledger, positions versionSet) string {
	if ledger.Listing == nil {
		return positions.String()
	}
	var ids []int64
	for _, span := range positions {
		for position := span.First; position <= span.Last; position++ {
			ids = append(ids, ledger.VersionAt(position))
		}
	}
	return spellSnapshots(ids)
}
