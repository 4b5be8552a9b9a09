package catalog

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/fault"
)

// services are the open connections to SQL, REST and Glue catalogs.
type services struct {
	mutex sync.Mutex
	open  map[string]connection
}

type connection struct {
	*keeper.Catalog
	options map[string]string
}

// Close ends the connections to other catalogs. A later statement makes new ones.
func (c *Catalog) Close() {
	c.services.mutex.Lock()
	defer c.services.mutex.Unlock()
	for _, each := range c.services.open {
		each.Close()
	}
	c.services.open = nil
}

func (c *Catalog) connect(ctx context.Context, root Root) (*keeper.Catalog, error) {
	c.services.mutex.Lock()
	defer c.services.mutex.Unlock()
	if known, ok := c.services.open[root.Name]; ok {
		if maps.Equal(known.options, root.Options) {
			return known.Catalog, nil
		}
		known.Close() // another session has given the name to another catalog
		delete(c.services.open, root.Name)
	}
	service, err := keeper.Connect(ctx, c.store, root.Name, root.Options)
	if err != nil {
		return nil, err
	}
	if c.services.open == nil {
		c.services.open = map[string]connection{}
	}
	c.services.open[root.Name] = connection{service, root.Options}
	return service, nil
}

// tooDeep reports whether the schema is nested in a catalog whose schemas do not nest.
func (s Schema) tooDeep() bool { return s.Root.Type == glueType && len(s.Path) > 1 }

func (c *Catalog) serviceHasSchema(ctx context.Context, schema Schema) (bool, error) {
	service, err := c.connect(ctx, schema.Root)
	if err != nil || schema.tooDeep() {
		return false, err
	}
	return service.HasNamespace(ctx, schema.Path)
}

func (c *Catalog) serviceSchemas(ctx context.Context, within Schema) ([]string, error) {
	service, err := c.connect(ctx, within.Root)
	if err != nil {
		return nil, err
	}
	paths, err := service.Namespaces(ctx, within.Path)
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = path[len(path)-1]
	}
	return names, err
}

func (c *Catalog) serviceTables(ctx context.Context, schema Schema) ([]string, error) {
	service, err := c.connect(ctx, schema.Root)
	if err != nil || len(schema.Path) == 0 {
		return nil, err
	}
	return service.Tables(ctx, schema.Path)
}

func (c *Catalog) createServiceSchema(ctx context.Context, schema Schema) error {
	service, err := c.connect(ctx, schema.Root)
	if err != nil {
		return err
	}
	return service.CreateNamespace(ctx, schema.Path)
}

func (c *Catalog) dropServiceSchema(ctx context.Context, schema Schema) error {
	service, err := c.connect(ctx, schema.Root)
	if err != nil {
		return err
	}
	return service.DropNamespace(ctx, schema.Path)
}

// identifier is the table's name within its service.
func (e Entry) identifier() []string { return append(slices.Clone(e.schema.Path), e.table) }

func (c *Catalog) findInService(ctx context.Context, schema Schema, name string) (Entry, error) {
	entry := Entry{FullName: schema.fullName(name), Home: InService, schema: schema, table: name, format: iceberg.Format}
	if !schema.Exists || len(schema.Path) == 0 {
		return entry, nil
	}
	service, err := c.connect(ctx, schema.Root)
	if err != nil {
		return Entry{}, err
	}
	entry.keeper = service.Keeper(entry.identifier())
	if entry.directory, err = service.Locate(ctx, entry.identifier()); err != nil {
		// A table whose metadata is lost or out of reach still has a name to drop.
		entry.Exists, entry.unreadable = true, err
		return entry, ctx.Err()
	}
	if entry.directory == "" {
		return entry, nil
	}
	entry.Exists = true
	if entry.Location, err = c.store.Canonical(ctx, entry.directory); err != nil {
		return Entry{}, err
	}
	entry.mirrorsDelta, err = c.holdsTable(ctx, entry.Location, deltaFormat)
	return entry, err
}

// checkServiceName refuses a name that a new table of a service cannot have.
func checkServiceName(named Entry) error {
	if len(named.schema.Path) == 0 {
		return fault.New(schemaNotFound, "%s names no schema, and every table of %s is in one", named.Name, named.schema).
			WithNext("write schema.table, or USE a schema; SHOW SCHEMAS IN %s lists them", named.schema)
	}
	return checkName(named.table)
}

// siteInService is Site for a table of a service.
func (c *Catalog) siteInService(ctx context.Context, named Entry, format string, location *string) (site Entry, err error) {
	if named.Exists && named.unreadable != nil {
		return Entry{}, named.unreadable
	}
	if format == deltaFormat {
		return Entry{}, fault.New("UNSUPPORTED_TABLE_FORMAT", "the catalog %s holds only Iceberg tables", named.FullName[:1]).WithNext("leave USING out")
	}
	if !named.Exists {
		if err := checkServiceName(named); err != nil {
			return Entry{}, err
		}
	}
	if location == nil {
		if site = named; !site.Exists {
			// A LOCATION may yet make up for the lack of a default.
			site.Location, site.spelling, site.unreadable = c.defaultLocation(ctx, named)
			site.directory = site.Location
		}
		return site, nil
	}
	if site, err = c.relocate(ctx, named, *location); err != nil || (named.Exists && site.Location == named.Location) {
		return site, err
	}
	if site, err = c.settleFormat(ctx, site, iceberg.Format); err != nil || !site.Exists || site.unreadable != nil {
		return site, err
	}
	// The directory's own version hint says which metadata the service should adopt.
	site.keeper = nil
	hinted := c.keeperOf(site)
	loaded, err := hinted.Load(ctx)
	if err == nil {
		site.adopted, err = keeper.Location(loaded.MetadataLocation())
	}
	if site.unreadable = err; err == nil {
		if err := hinted.Writable(ctx); err != nil {
			site.unreadable = fault.From(err).WithNext("to register it all the same, name its current metadata file: CALL %s.system.register_table(…)", named.FullName[:1])
		}
	}
	return site, nil
}

func (c *Catalog) defaultLocation(ctx context.Context, named Entry) (location, spelled string, err error) {
	service, err := c.connect(ctx, named.schema.Root)
	if err != nil {
		return "", "", err
	}
	if spelled, err = service.DefaultLocation(ctx, named.identifier()); err != nil {
		return "", "", err
	}
	location, err = c.store.Canonical(ctx, spelled)
	return location, spelled, err
}
