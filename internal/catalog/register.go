package catalog

import (
	"context"
	"strconv"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Register records the name of a site that has a location of its own.
func (c *Catalog) Register(ctx context.Context, site Entry) error {
	if site.adopted != "" {
		service, err := c.connect(ctx, site.schema.Root)
		if err != nil {
			return err
		}
		return service.Register(ctx, site.identifier(), site.adopted)
	}
	if site.Home != Registered {
		return nil
	}
	wanted := state.Registration{Schema: site.schema.Name(), Name: site.table, Location: site.directory}
	if site.mirrorsDelta {
		wanted.Format = iceberg.Format
	}
	return c.updateRecords(ctx, site.schema.Root, func(records *state.Records) error {
		existing, taken := records.Registered(wanted.Schema)[wanted.Name]
		if taken && existing.Location != wanted.Location {
			return fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "%s is already registered at %s", site.Name, existing.Location).
				WithNext("DROP TABLE %s forgets that, and keeps the files", site.Name)
		}
		if !taken {
			records.Tables = append(records.Tables, wanted)
		}
		return nil
	})
}

// Forget removes the name of a registered table or a service's, and none of its files.
func (c *Catalog) Forget(ctx context.Context, entry Entry) error {
	if entry.Home == InService {
		service, err := c.connect(ctx, entry.schema.Root)
		if err != nil {
			return err
		}
		return service.Drop(ctx, entry.identifier())
	}
	return c.updateRecords(ctx, entry.schema.Root, func(records *state.Records) error {
		records.RemoveTable(entry.schema.Name(), entry.table)
		return nil
	})
}

// Notices warns of what registering the site means for the table's other writers.
func (e Entry) Notices() []fault.Notice {
	if e.adopted == "" {
		return nil
	}
	return []fault.Notice{fault.Warningf("from now on write to the table at %s only as %s: writers that use two catalogs lose each other's changes and files", e.Location, e.Name)}
}

// Registration is an Iceberg table that Register may name, given its Site.
type Registration struct {
	Site Entry
	// These describe the current snapshot, and are NULL where the metadata does not say.
	SnapshotID, Records, DataFiles table.Value
}

// PlanRegistration checks that a name is free for the Iceberg table whose current
// metadata is the file at a path. It writes nothing.
func (c *Catalog) PlanRegistration(ctx context.Context, name ast.TableName, metadataFile string) (Registration, error) {
	named, err := c.Find(ctx, name)
	switch {
	case err != nil:
		return Registration{}, err
	case named.Home == AtPath:
		return Registration{}, fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "a table cannot be registered under a path").WithNext("give it a name, such as db.orders")
	case named.Exists || named.Home == Registered:
		return Registration{}, fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "the table %s already exists, at %s", named.Name, named.Location).WithNext("choose another name")
	case !named.schema.Exists:
		return Registration{}, c.schemaNotFound(ctx, named.schema)
	}
	file, err := storage.Resolve(metadataFile)
	if err != nil {
		return Registration{}, err
	}
	loaded, err := keeper.ReadMetadata(ctx, c.store, file)
	if err != nil {
		return Registration{}, err
	}
	root, err := keeper.Location(loaded.Location())
	if err != nil {
		return Registration{}, err
	}
	var planned Registration
	if planned.Site, err = c.siteOfMetadata(ctx, named, root, file); err != nil {
		return Registration{}, err
	}
	planned.SnapshotID, planned.Records, planned.DataFiles = table.Null, table.Null, table.Null
	if current := loaded.CurrentSnapshot(); current != nil {
		planned.SnapshotID = table.IntValue(current.SnapshotID)
		if current.Summary != nil {
			planned.Records, planned.DataFiles = countOf(current.Summary.Properties["total-records"]), countOf(current.Summary.Properties["total-data-files"])
		}
	}
	return planned, nil
}

func countOf(text string) table.Value {
	if count, err := strconv.ParseInt(text, 10, 64); err == nil {
		return table.IntValue(count)
	}
	return table.Null
}

func (c *Catalog) siteOfMetadata(ctx context.Context, named Entry, root, file string) (Entry, error) {
	if named.Home == InService {
		if err := checkServiceName(named); err != nil {
			return Entry{}, err
		}
		site, err := c.relocate(ctx, named, root)
		site.adopted = file
		return site, err
	}
	// A warehouse records only the directory, and so always reads its newest metadata.
	site, err := c.Site(ctx, named, iceberg.Format, &root)
	if err == nil {
		_, err = c.Open(ctx, site)
	}
	if err != nil {
		return Entry{}, err
	}
	newest, err := c.keeperOf(site).Load(ctx)
	if err != nil {
		return Entry{}, err
	}
	if file, err = c.store.Canonical(ctx, file); err != nil {
		return Entry{}, err
	}
	if current, err := keeper.Location(newest.MetadataLocation()); err != nil || current != file {
		return Entry{}, fault.New("ICEBERG_METADATA_NOT_CURRENT", "a warehouse would read the table from %s, not from %s", current, file).WithCause(err).
			WithNext("give that file, or register this one in a sql, rest or glue catalog")
	}
	return site, nil
}
