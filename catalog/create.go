package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/catalog/internal/delta"
	"github.com/lakesql/lakesql/catalog/internal/state"
	"github.com/lakesql/lakesql/catalog/internal/tree"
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
	if site = named; location != nil {
		if site, err = c.relocate(ctx, named, *location); err != nil {
			return Entry{}, err
		}
	}
	site.Exists, err = c.hasCommits(ctx, site.Location)
	return site, err
}

func (c *Catalog) relocate(ctx context.Context, named Entry, location string) (site Entry, err error) {
	site = named
	if site.directory, err = storage.Resolve(location); err != nil {
		return Entry{}, err
	}
	if site, err = c.inspect(ctx, site); err != nil {
		return Entry{}, err
	}
	switch {
	case named.Home == AtPath && site.Location != named.Location:
		return Entry{}, fault.New("DELTA_AMBIGUOUS_PATHS_IN_CREATE_TABLE", "the table's name and its LOCATION are different paths").
			WithNext("give only one of them")
	case named.Home == InWarehouse:
		site.Home = Registered
	}
	return site, nil
}

func (c *Catalog) hasCommits(ctx context.Context, location string) (bool, error) {
	entries, err := tree.ListIfPresent(ctx, c.store, storage.Join(location, delta.LogDirectory))
	return slices.ContainsFunc(entries, func(e storage.Entry) bool { return !isHiddenName(e.Name) }), err
}

// Draft checks a definition and that its site is vacant. It returns the table
// and a snapshot on which a commit creates it.
func (c *Catalog) Draft(ctx context.Context, site Entry, definition table.Definition) (table.Table, *table.Snapshot, error) {
	if err := c.checkVacant(ctx, site); err != nil {
		return nil, nil, err
	}
	return delta.Draft(c.store, site.Location, c.now, definition)
}

func (c *Catalog) checkVacant(ctx context.Context, site Entry) error {
	occupied := fault.New("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION", "cannot create %s: %s is not empty", site.Name, site.Location)
	if site.Exists {
		return occupied.WithNext("a table is there; to register it, give only its LOCATION")
	}
	if interrupted, err := tree.Exists(ctx, c.store, markerOf(site)); interrupted || err != nil {
		return err
	}
	entries, err := tree.ListIfPresent(ctx, c.store, site.Location)
	if err == nil && slices.ContainsFunc(entries, func(e storage.Entry) bool { return e.Name != state.Directory && e.Name != delta.LogDirectory }) {
		return occupied.WithKind(fault.Refused).WithNext("choose an empty directory: VACUUM would take those files for the table's leftovers")
	}
	return err
}

func markerOf(site Entry) string { return storage.Join(site.Location, state.Directory, creatingMarker) }

// Register records the name of a site that has a location of its own.
func (c *Catalog) Register(ctx context.Context, site Entry) error {
	if site.Home != Registered {
		return nil
	}
	return state.Update(ctx, c.store, c.warehouse, func(records *state.State) error {
		location, taken := records.Location(site.schema.Name, site.table)
		if taken && location != site.directory {
			return fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "%s is already registered at %s", site.Name, location).
				WithNext("DROP TABLE %s forgets that, and keeps the files", site.Name)
		}
		if !taken {
			records.Tables = append(records.Tables, state.Registration{Schema: site.schema.Name, Name: site.table, Location: site.directory})
		}
		return nil
	})
}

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
	c.releaseSite(context.WithoutCancel(ctx), site)
	return err
}

// releaseSite tidies up after Create. What it fails to remove does no harm.
func (c *Catalog) releaseSite(ctx context.Context, site Entry) {
	created, err := c.hasCommits(ctx, site.Location)
	if err != nil {
		return
	}
	directories := []string{storage.Parent(markerOf(site))}
	if !created {
		if site.Home == Registered && !site.wasRegistered() {
			_ = c.Forget(ctx, site)
		}
		left, err := tree.Walker{Store: c.store, Workers: storageWorkers}.Walk(ctx, site.Location)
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
	_, registered := e.schema.state.Location(e.schema.Name, e.table)
	return registered
}
