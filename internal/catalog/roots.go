package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// Types of catalog. The first two are directories; the others are services.
const (
	warehouseType = "warehouse"
	hadoopType    = "hadoop"
	glueType      = "glue"
)

const catalogNotFound = "CATALOG_NOT_FOUND"

// Root is what a catalog's name refers to.
type Root struct {
	// Name is in lower case.
	Name string
	// Type is warehouse, hadoop, sql, rest or glue.
	Type string
	// Location is the directory of a warehouse or a Hadoop catalog.
	Location string
	// Options hold no secret.
	Options map[string]string

	records *state.Records
}

// Properties returns the catalog's DBPROPERTIES.
func (r Root) Properties() map[string]string { return r.records.Properties }

func (r Root) isWarehouse() bool { return r.Type == warehouseType }

func (r Root) isService() bool { return r.Type != warehouseType && r.Type != hadoopType }

// CatalogNames lists the catalogs in order.
func (c *Catalog) CatalogNames(ctx context.Context) ([]string, error) {
	own, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return nil, err
	}
	return catalogNames(own), nil
}

func catalogNames(own *state.State) []string {
	names := []string{defaultCatalog}
	for _, record := range own.Catalogs {
		names = append(names, record.Name)
	}
	slices.Sort(names)
	return names
}

// FindCatalog resolves the name of a catalog that must exist; with no parts, the current one.
func (c *Catalog) FindCatalog(ctx context.Context, parts []string) (Root, error) {
	name, err := c.catalogName(parts)
	if err != nil {
		return Root{}, err
	}
	own, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return Root{}, err
	}
	return c.rootNamed(ctx, own, name)
}

func (c *Catalog) catalogName(parts []string) (string, error) {
	switch len(parts) {
	case 0:
		return c.current.catalog, nil
	case 1:
		return strings.ToLower(parts[0]), nil
	default:
		return "", fault.New("INVALID_CATALOG_NAME", "%s has too many parts for a catalog", table.Path(parts)).WithNext("a catalog's name is one word")
	}
}

// isOwn reports whether the session's own warehouse answers to a name.
func (c *Catalog) isOwn(name string) bool {
	return strings.EqualFold(name, defaultCatalog) || strings.EqualFold(name, settings.CatalogName.Get(c.settings))
}

func (c *Catalog) isCatalog(own *state.State, name string) bool {
	return c.isOwn(name) || own.Catalog(strings.ToLower(name)) != nil
}

func (c *Catalog) rootNamed(ctx context.Context, own *state.State, name string) (Root, error) {
	record, quoted := own.Catalog(strings.ToLower(name)), table.QuoteName(name)
	switch {
	case record != nil && c.isOwn(name):
		return Root{}, fault.New("AMBIGUOUS_REFERENCE", "%s names both the local catalog and one that CREATE CATALOG made", quoted).
			WithNext("RESET %s, or set it to another name", settings.CatalogName.Key)
	case c.isOwn(name):
		return Root{Name: defaultCatalog, Type: warehouseType, Location: c.warehouse, records: &own.Records}, nil
	case record == nil:
		return Root{}, fault.New(catalogNotFound, "there is no catalog %s; the local one is %s", quoted, defaultCatalog).
			WithNext("CREATE CATALOG %s LOCATION 'dir' names a warehouse, and CREATE CATALOG %s USING iceberg OPTIONS (type …) an Iceberg catalog; "+
				"to have %s answer to this name, pass --set %s=%s", quoted, quoted, defaultCatalog, settings.CatalogName.Key, name).
			Suggest(name, catalogNames(own))
	}
	root := Root{Name: record.Name, Type: record.Type, Location: record.Location, Options: record.Options, records: &record.Records}
	if root.isWarehouse() {
		other, err := state.Load(ctx, c.store, root.Location)
		if err != nil {
			return Root{}, err
		}
		root.records = &other.Records
	}
	return root, nil
}

// updateRecords changes what is recorded of a catalog. A warehouse keeps its own
// records, so they hold under whatever name it is reached.
func (c *Catalog) updateRecords(ctx context.Context, root Root, change func(*state.Records) error) error {
	if root.isWarehouse() {
		return state.Update(ctx, c.store, root.Location, func(s *state.State) error { return change(&s.Records) })
	}
	return state.Update(ctx, c.store, c.warehouse, func(own *state.State) error {
		record := own.Catalog(root.Name)
		if record == nil || record.Location != root.Location || !maps.Equal(record.Options, root.Options) {
			return fault.New(catalogNotFound, "the catalog %s was dropped meanwhile", table.QuoteName(root.Name)).WithNext("SHOW CATALOGS lists them")
		}
		return change(&record.Records)
	})
}
