package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/catalog/internal/state"
	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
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

// findSchemaOrTop is FindSchema, except that one word that names no schema may name
// a catalog, and so mean its top.
func (c *Catalog) findSchemaOrTop(ctx context.Context, parts []string) (_ Schema, isTop bool, err error) {
	schema, err := c.FindSchema(ctx, parts)
	if len(parts) != 1 || (err == nil && schema.Exists) {
		return schema, false, err
	}
	// Even after an error: a catalog that is out of reach must not trap the session.
	root, rootErr := c.FindCatalog(ctx, parts)
	if fault.ClassOf(rootErr) == catalogNotFound {
		return schema, false, err
	}
	if rootErr != nil {
		return Schema{}, false, rootErr
	}
	schema, err = c.Top(ctx, root)
	return schema, true, err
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

// CheckCreateSchema refuses a schema that could not be made.
func (c *Catalog) CheckCreateSchema(ctx context.Context, schema Schema) error {
	last := len(schema.Path) - 1
	if err := checkName(schema.Path[last]); err != nil || last == 0 {
		return err
	}
	if schema.tooDeep() {
		return fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "the schemas of a Glue catalog do not nest").WithNext("name it as catalog.schema")
	}
	parent, err := c.schemaIn(ctx, schema.Root, schema.Path[:last])
	if err == nil && !parent.Exists {
		return c.schemaNotFound(ctx, parent)
	}
	return err
}

// CreateSchema makes a schema. In a warehouse, its directory appears with its first table.
func (c *Catalog) CreateSchema(ctx context.Context, schema Schema) error {
	if schema.Root.isService() {
		if err := c.createServiceSchema(ctx, schema); err != nil {
			return err
		}
		// A schema of this name that another engine dropped may have left properties.
		return c.forgetSchema(ctx, schema)
	}
	if !schema.Root.isWarehouse() {
		// Spark knows a schema by its directory, which a store makes only for a file.
		placeholder := storage.Join(schema.Location(), state.Directory+"_"+creatingMarker)
		if err := c.store.Put(ctx, placeholder, nil); err != nil {
			return err
		}
		if err := c.store.Delete(ctx, placeholder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if made, err := tree.Exists(ctx, c.store, schema.Location()); made || err != nil {
			return err
		}
	}
	return c.updateRecords(ctx, schema.Root, func(records *state.Records) error {
		records.AddSchema(schema.Path)
		return nil
	})
}

// CheckDropSchema refuses a drop that would have to delete files or, without
// cascade, forget registered tables.
func (c *Catalog) CheckDropSchema(ctx context.Context, schema Schema, cascade bool) error {
	notEmpty := func(content, next string) error {
		return fault.New("SCHEMA_NOT_EMPTY", "the schema %s still holds %s", schema, content).
			WithKind(fault.Refused).WithState("nothing was dropped").WithNext("%s", next)
	}
	if !schema.Exists {
		return c.schemaNotFound(ctx, schema)
	}
	if schema.Location() == schema.Root.Location && schema.Root.isWarehouse() {
		return fault.New("UNSUPPORTED_FEATURE", "the schema %s is the warehouse itself and cannot be dropped", schema).
			WithNext("drop its tables one by one")
	}
	for _, directory := range schema.directories {
		entries, err := tree.ListIfPresent(ctx, c.store, directory)
		if err != nil {
			return err
		}
		if len(entries) > 0 {
			return notEmpty(storage.Join(directory, entries[0].Name),
				"DROP SCHEMA deletes no file, even with CASCADE: first DROP TABLE … PURGE each table, and move other files away")
		}
	}
	if !schema.Root.isWarehouse() {
		if nested, err := c.Schemas(ctx, schema); err != nil {
			return err
		} else if len(nested) > 0 {
			return notEmpty("the schema "+nested[0], "drop that schema first")
		}
	}
	switch tables, err := c.Tables(ctx, schema); {
	case err != nil || len(tables) == 0:
		return err
	case schema.Root.isService():
		return notEmpty(units.Count(len(tables), "table"), "other engines find them by this catalog, so even with CASCADE: first DROP TABLE each one")
	case !cascade:
		return fault.New("SCHEMA_NOT_EMPTY", "the schema %s has %s", schema, units.Count(len(tables), "registered table")).
			WithNext("add CASCADE to forget them too; their files stay")
	}
	return nil
}

// DropSchema forgets a schema and removes its directory, which must be empty.
func (c *Catalog) DropSchema(ctx context.Context, schema Schema) error {
	if schema.Root.isService() {
		if err := c.dropServiceSchema(ctx, schema); err != nil {
			return err
		}
	}
	for _, directory := range schema.directories {
		if err := c.store.DeleteDirectory(ctx, directory); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	err := c.forgetSchema(ctx, schema)
	if err == nil && c.current.catalog == schema.Root.Name && slices.Equal(c.current.schema, schema.Path) {
		c.current.schema = nil
	}
	return err
}

func (c *Catalog) forgetSchema(ctx context.Context, schema Schema) error {
	return c.updateRecords(ctx, schema.Root, func(records *state.Records) error {
		records.RemoveSchema(schema.Path)
		return nil
	})
}
