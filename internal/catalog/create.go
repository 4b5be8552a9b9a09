package catalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// creatingMarker tells the leftovers of an interrupted CREATE TABLE from
// someone's files, which a later VACUUM would take for orphans.
const creatingMarker = "creating"

// Site returns where a new table of this name and format would be: at the
// location if one is given, else where the name leads. Its Exists says that the
// location holds a table with at least one commit.
func (c *Catalog) Site(ctx context.Context, named Entry, format string, location *string) (site Entry, err error) {
	if err := checkFormat(format); err != nil {
		return Entry{}, err
	}
	if named.Home != AtPath && !named.schema.Exists {
		return Entry{}, c.schemaNotFound(ctx, named.schema)
	}
	if asked := named.given.Format; format != "" && asked != "" && format != asked {
		return Entry{}, fault.New("UNSUPPORTED_TABLE_FORMAT", "the table is named as one of format %s, but USING says %s", asked, format).WithNext("leave USING out")
	}
	if named.Home == InService {
		return c.siteInService(ctx, named, format, location)
	}
	if site = named; location != nil {
		if site, err = c.relocate(ctx, named, *location); err != nil {
			return Entry{}, err
		}
	}
	return c.settleFormat(ctx, site, cmp.Or(format, named.given.Format, named.schema.registered[named.table].Format))
}

func (c *Catalog) relocate(ctx context.Context, named Entry, location string) (site Entry, err error) {
	site = named
	site.unreadable, site.spelling = nil, location
	if site.directory, err = storage.Resolve(location); err != nil {
		return Entry{}, err
	}
	if site.Location, err = c.store.Canonical(ctx, site.directory); err != nil {
		return Entry{}, err
	}
	switch moved := site.Location != named.Location; {
	case named.Home == AtPath && moved:
		return Entry{}, fault.New("DELTA_AMBIGUOUS_PATHS_IN_CREATE_TABLE", "the table's name and its LOCATION are different paths").
			WithNext("give only one of them")
	case named.schema.Root.Type == hadoopType && moved:
		return Entry{}, fault.New("UNSUPPORTED_FEATURE", "a Hadoop catalog keeps %s at %s and nowhere else", named.Name, named.Location).
			WithNext("name the table by its path, or register it in a warehouse or a sql, rest or glue catalog")
	case named.Home == InWarehouse && named.schema.Root.isWarehouse():
		site.Home = Registered
	}
	return site, nil
}

// settleFormat settles a site's format, which is the one wanted, else that of the table
// there, else its catalog's. A table there of another format exists, but does not open.
func (c *Catalog) settleFormat(ctx context.Context, site Entry, wanted string) (Entry, error) {
	found, err := c.committedFormat(ctx, site.Location)
	site.Exists, site.mirrorsDelta, site.unreadable = found != "", false, nil
	site.format = cmp.Or(wanted, found, site.schema.Root.defaultFormat())
	if found == deltaFormat && wanted == iceberg.Format {
		site.mirrorsDelta, err = c.holdsTable(ctx, site.Location, iceberg.Format)
	}
	if site.Exists && site.format != found && !site.mirrorsDelta {
		site.unreadable = fault.New("TABLE_FORMAT_MISMATCH", "the table at %s has the format %s, not %s", site.Location, found, site.format).
			WithNext("to change a table's format, copy it with CREATE TABLE another USING %s AS SELECT …", site.format)
	}
	return site, err
}

// Draft checks a definition and that its site is vacant. It returns the table
// and a snapshot on which a commit creates it.
func (c *Catalog) Draft(ctx context.Context, site Entry, definition table.Definition) (table.Table, *table.Snapshot, error) {
	if err := c.checkVacant(ctx, site); err != nil {
		return nil, nil, err
	}
	if site.format == iceberg.Format {
		return iceberg.Draft(c.store, c.spelled(site), c.now, c.keeperOf(site), definition)
	}
	return delta.Draft(c.store, site.Location, c.now, definition)
}

// spelled returns a site's location with the scheme and host that the user wrote for
// it, which other engines will follow. Spellings that Hadoop lacks are not kept.
func (c *Catalog) spelled(site Entry) string {
	spelled := storage.Respell(site.Location, site.spelling, site.given.Path, site.schema.Root.Options["warehouse"], c.spelling)
	if scheme, _, _ := strings.Cut(spelled, ":"); !slices.Contains([]string{"s3a", "s3n", "abfs", "wasb", "wasbs"}, scheme) {
		return site.Location
	}
	return spelled
}

func (c *Catalog) checkVacant(ctx context.Context, site Entry) error {
	occupied := fault.New("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION", "cannot create %s: %s is not empty", site.Name, site.Location)
	if site.Exists {
		return occupied.WithNext("a table is there; to register it, give only its LOCATION")
	}
	if site.unreadable != nil {
		return site.unreadable
	}
	entries, err := tree.ListIfPresent(ctx, c.store, site.Location)
	if err != nil {
		return err
	}
	interrupted, err := tree.Exists(ctx, c.store, markerOf(site))
	if err != nil {
		return err
	}
	if found, err := c.committedFormat(ctx, site.Location); err != nil {
		return err
	} else if found != "" {
		return occupied.WithKind(fault.Refused).WithNext("a table is there, perhaps one that was dropped or renamed; give another LOCATION, or register that table")
	}
	entries, err = storage.WithoutGhosts(ctx, c.store, site.Location, slices.DeleteFunc(entries, func(e storage.Entry) bool {
		if e.Name == delta.LogDirectory { // even an empty one would hide an Iceberg table
			return site.format != iceberg.Format
		}
		return e.Name == state.Directory || interrupted
	}))
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		return occupied.WithKind(fault.Refused).WithNext("choose an empty directory: VACUUM would take those files for the table's leftovers")
	}
	return nil
}

func markerOf(site Entry) string { return storage.Join(site.Location, state.Directory, creatingMarker) }

// Create claims a site and runs commit, which writes the table's first version.
// The claim comes first so that, after a crash, the same statement runs again.
func (c *Catalog) Create(ctx context.Context, site Entry, commit func() error) error {
	if err := c.Register(ctx, site); err != nil {
		return err
	}
	err := c.store.PutIfAbsent(ctx, markerOf(site), nil)
	if err == nil || errors.Is(err, fs.ErrExist) {
		err = commit()
	}
	// A commit that is still on its way will need its name.
	if fault.ClassOf(err) != table.OutcomeUnknown || !storage.IsRemote(site.Location) {
		c.releaseSite(context.WithoutCancel(ctx), site)
	}
	return err
}

// releaseSite tidies up after Create. What it fails to remove does no harm.
func (c *Catalog) releaseSite(ctx context.Context, site Entry) {
	created, err := c.committedFormat(ctx, site.Location)
	if err != nil {
		return
	}
	directories := []string{storage.Parent(markerOf(site))}
	if created == "" {
		if site.Home == Registered && !site.wasRegistered() {
			_ = c.Forget(ctx, site)
		}
		left, err := tree.Walker{Store: c.store}.Walk(ctx, site.Location)
		if err != nil || len(left.Items) > 1 {
			return // the marker still has files to explain
		}
		directories = left.Directories
	}
	_ = c.store.Delete(ctx, markerOf(site))
	c.removeEmpty(ctx, directories)
}

// wasRegistered reports whether the name was registered when it was resolved.
func (e Entry) wasRegistered() bool {
	_, registered := e.schema.registered[e.table]
	return registered
}
