package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	schemaSuffix   = ".db"
	schemaNotFound = "SCHEMA_NOT_FOUND"
)

// Schema is what a schema's name refers to, whether or not it exists.
type Schema struct {
	Root Root
	// Path is one name in lower case in a warehouse. In an Iceberg catalog schemas
	// nest, and an empty path is the top.
	Path   table.Path
	Exists bool
	// directories are where its tables are looked for; new ones go in the first.
	directories []string
	registered  map[string]state.Registration
}

// Name returns the schema's name within its catalog, as SHOW lists it.
func (s Schema) Name() string { return s.Root.schemaName(s.Path) }

func (r Root) schemaName(path table.Path) string {
	if r.isWarehouse() {
		return path[0]
	}
	return path.String()
}

// String returns the name as SQL spells it, with the catalog unless that is the local one.
func (s Schema) String() string {
	if s.Root.Name == defaultCatalog {
		return s.Path.String()
	}
	return s.fullName().String()
}

func (s Schema) fullName(tableName ...string) table.Path {
	return slices.Concat([]string{s.Root.Name}, s.Path, tableName)
}

// Location returns the directory for new tables, or "" if a service chooses it.
func (s Schema) Location() string {
	if len(s.directories) == 0 {
		return ""
	}
	return s.directories[0]
}

// Properties returns the schema's DBPROPERTIES.
func (s Schema) Properties() map[string]string {
	if record := s.Root.records.Schema(s.Path); record != nil {
		return record.Properties
	}
	return nil
}

// FindSchema resolves [[catalog.]schema]; with no parts, the current schema.
func (c *Catalog) FindSchema(ctx context.Context, parts []string) (Schema, error) {
	own, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return Schema{}, err
	}
	name := c.current.catalog
	switch {
	case len(parts) == 0:
		parts = c.current.schema
	case len(parts) > 1 && (c.isCatalog(own, parts[0]) || !c.current.nests):
		name, parts = parts[0], parts[1:]
	}
	root, err := c.rootNamed(ctx, own, name)
	if err != nil {
		return Schema{}, err
	}
	return c.schemaIn(ctx, root, parts)
}

// findSchemaOrTop is FindSchema, except that one word may instead name a catalog, and so mean its top.
func (c *Catalog) findSchemaOrTop(ctx context.Context, parts []string) (_ Schema, isTop bool, err error) {
	schema, err := c.FindSchema(ctx, parts)
	if len(parts) != 1 || err != nil {
		return schema, false, err
	}
	if exists, err := c.hasCatalog(ctx, parts); !exists {
		return schema, false, err
	}
	root, err := c.FindCatalog(ctx, parts)
	if err != nil {
		return Schema{}, false, err
	}
	if wins, err := c.hides(ctx, schema, root); wins || err != nil {
		return schema, false, err
	}
	schema, err = c.Top(ctx, root)
	return schema, true, err
}

// hides reports whether a schema comes before the catalog of the same name. A
// warehouse's directory does not if it is the catalog's own, or shows no sign of being a schema.
func (c *Catalog) hides(ctx context.Context, schema Schema, root Root) (bool, error) {
	if !schema.Exists || !schema.Root.isWarehouse() || schema.Root.records.Schema(schema.Path) != nil || strings.HasSuffix(schema.Location(), schemaSuffix) {
		return schema.Exists, nil
	}
	if schema.Location() == root.Location && len(schema.registered) == 0 {
		return false, nil
	}
	names, doubtful, err := c.tableNames(ctx, schema)
	return len(names)+len(doubtful) > 0, err
}

// FindParent resolves what holds schemas: a catalog, as its top, or else a schema of
// an Iceberg catalog. With no parts it is the current catalog.
func (c *Catalog) FindParent(ctx context.Context, parts []string) (Schema, error) {
	root, err := c.FindCatalog(ctx, parts)
	if err == nil {
		return c.Top(ctx, root)
	}
	if len(parts) < 2 && (!c.current.nests || fault.ClassOf(err) != catalogNotFound) {
		return Schema{}, err
	}
	schema, err := c.RequireSchema(ctx, parts)
	if err == nil && schema.Root.isWarehouse() {
		err = fault.New("INVALID_CATALOG_NAME", "%s is a schema, and those of a warehouse hold no schemas", schema).WithNext("SHOW TABLES IN %s lists its tables", schema)
	}
	return schema, err
}

// Top returns the schema that using a catalog selects.
func (c *Catalog) Top(ctx context.Context, root Root) (Schema, error) {
	return c.schemaIn(ctx, root, nil)
}

func (c *Catalog) schemaIn(ctx context.Context, root Root, path []string) (schema Schema, err error) {
	switch {
	case root.isService():
		schema = Schema{Root: root, Path: path, Exists: len(path) == 0}
		if !schema.Exists {
			schema.Exists, err = c.serviceHasSchema(ctx, schema)
		}
		return schema, err
	case !root.isWarehouse():
		return c.hadoopSchema(ctx, root, path)
	case len(path) == 0:
		return c.warehouseSchema(ctx, root, defaultSchema)
	case len(path) == 1:
		return c.warehouseSchema(ctx, root, path[0])
	default:
		return Schema{}, fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "%s has too many parts for a schema", append(table.Path{root.Name}, path...)).
			WithNext("a full table name is catalog.schema.table")
	}
}

func (c *Catalog) warehouseSchema(ctx context.Context, root Root, name string) (Schema, error) {
	if err := checkName(name); err != nil {
		return Schema{}, err
	}
	lower := strings.ToLower(name)
	schema := Schema{Root: root, Path: table.Path{lower}, registered: root.records.Registered(lower)}
	if lower == defaultSchema {
		schema.directories = []string{root.Location}
	}
	for _, directoryName := range []string{name + schemaSuffix, name} {
		directory, found, err := c.findChild(ctx, root.Location, directoryName)
		if err == nil && found {
			var isTable bool
			if isTable, err = tree.IsTable(ctx, c.store, directory); !isTable {
				schema.directories = append(schema.directories, directory)
			}
		}
		if err != nil {
			return Schema{}, err
		}
	}
	schema.Exists = len(schema.directories) > 0 || root.records.Schema(schema.Path) != nil
	if len(schema.directories) == 0 {
		schema.directories = []string{storage.Join(root.Location, lower+schemaSuffix)}
	}
	return schema, nil
}

// hadoopSchema follows a directory for each part, as Spark lays them out.
func (c *Catalog) hadoopSchema(ctx context.Context, root Root, path []string) (Schema, error) {
	schema, directory := Schema{Root: root, Exists: true}, root.Location
	for _, name := range path {
		if err := checkName(name); err != nil {
			return Schema{}, err
		}
		child, found, err := c.findChild(ctx, directory, name)
		if err != nil {
			return Schema{}, err
		}
		if !found {
			child = storage.Join(directory, name)
		}
		directory, schema.Path = child, append(schema.Path, storage.Base(child))
		if isTable, err := tree.IsTable(ctx, c.store, directory); err != nil {
			return Schema{}, err
		} else if isTable {
			return Schema{}, fault.New(schemaNotFound, "%s is a table, not a schema", schema).WithNext("SHOW SCHEMAS IN %s lists them", table.QuoteName(root.Name))
		}
		schema.Exists = found || root.records.Schema(schema.Path) != nil
	}
	schema.directories = []string{directory}
	return schema, nil
}

// RequireSchema resolves a schema that must exist. The name of a catalog means its top.
func (c *Catalog) RequireSchema(ctx context.Context, parts []string) (Schema, error) {
	schema, _, err := c.findSchemaOrTop(ctx, parts)
	if err != nil && len(parts) == 1 && c.current.nests {
		// A current catalog that is out of reach must not keep the session from using another.
		if root, rootErr := c.FindCatalog(ctx, parts); rootErr == nil {
			return c.Top(ctx, root)
		}
	}
	if err == nil {
		err = c.CheckSchemaExists(ctx, schema)
	}
	return schema, err
}

// CheckSchemaExists explains a schema that does not exist.
func (c *Catalog) CheckSchemaExists(ctx context.Context, schema Schema) error {
	if schema.Exists {
		return nil
	}
	return c.schemaNotFound(ctx, schema)
}

func (c *Catalog) schemaNotFound(ctx context.Context, schema Schema) error {
	var names []string // only for a suggestion
	if top, err := c.Top(ctx, schema.Root); err == nil {
		names, _ = c.Schemas(ctx, top)
	}
	place := schema.Root.Location
	if schema.Root.isService() {
		place = "the catalog " + table.QuoteName(schema.Root.Name)
	}
	return fault.New(schemaNotFound, "there is no schema %s in %s", schema.Path, place).
		WithNext("SHOW SCHEMAS lists them, and CREATE SCHEMA makes one").Suggest(schema.Name(), names)
}

// Use makes a schema, and its catalog, the current one.
func (c *Catalog) Use(schema Schema) {
	c.current = selection{catalog: schema.Root.Name, schema: schema.Path, nests: !schema.Root.isWarehouse()}
}

// UseDefault undoes Use.
func (c *Catalog) UseDefault() { c.current = selection{catalog: defaultCatalog} }

// UsesDefault reports whether UseDefault would change nothing.
func (c *Catalog) UsesDefault() bool {
	schema := c.current.schema
	return c.current.catalog == defaultCatalog && (len(schema) == 0 || len(schema) == 1 && schema[0] == defaultSchema)
}
