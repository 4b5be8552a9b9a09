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

const schemaSuffix = ".db"

// Schema is what a schema's name refers to, whether or not it exists.
type Schema struct {
	// Name is in lower case.
	Name   string
	Exists bool
	// directories are where its tables are looked for; new ones go in the first.
	directories []string
	state       *state.State
	inherited   Predictive
}

// FindSchema resolves [[catalog.]schema]; with no parts, the current schema.
func (c *Catalog) FindSchema(ctx context.Context, parts []string) (Schema, error) {
	name, err := c.schemaName(parts)
	if err != nil {
		return Schema{}, err
	}
	schema := Schema{Name: strings.ToLower(name)}
	if schema.state, err = state.Load(ctx, c.store, c.warehouse); err != nil {
		return Schema{}, err
	}
	if schema.Name == defaultSchema {
		schema.directories = []string{c.warehouse}
	}
	for _, directoryName := range []string{name + schemaSuffix, name} {
		directory, found, err := c.findChild(ctx, c.warehouse, directoryName)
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
	schema.Exists = len(schema.directories) > 0 || schema.state.HasSchema(schema.Name)
	if len(schema.directories) == 0 {
		schema.directories = []string{storage.Join(c.warehouse, schema.Name+schemaSuffix)}
	}
	return schema, nil
}

// RequireSchema resolves a schema that must exist.
func (c *Catalog) RequireSchema(ctx context.Context, parts []string) (Schema, error) {
	schema, err := c.FindSchema(ctx, parts)
	if err == nil && !schema.Exists {
		err = c.schemaNotFound(ctx, schema)
	}
	return schema, err
}

func (c *Catalog) schemaNotFound(ctx context.Context, schema Schema) error {
	names, _ := c.Schemas(ctx) // only for a suggestion
	return fault.New("SCHEMA_NOT_FOUND", "there is no schema %s in %s", table.QuoteName(schema.Name), c.warehouse).
		WithNext("SHOW SCHEMAS lists them, and CREATE SCHEMA makes one").Suggest(schema.Name, names)
}

// Use makes a schema the current one.
func (c *Catalog) Use(schema Schema) { c.currentSchema = schema.Name }

// Schemas lists the schemas in order: those created, the directories named
// *.db, and other directories that hold a table.
func (c *Catalog) Schemas(ctx context.Context) ([]string, error) {
	records, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return nil, err
	}
	names := []string{defaultSchema}
	for _, schema := range records.Schemas {
		names = append(names, schema.Name)
	}
	_, others, err := c.subdirectories(ctx, c.warehouse)
	if err != nil {
		return nil, err
	}
	for _, directory := range others {
		name, isSchema := strings.CutSuffix(directory, schemaSuffix)
		if !isSchema {
			tables, _, err := c.subdirectories(ctx, storage.Join(c.warehouse, directory))
			if err != nil && !errors.Is(err, fs.ErrPermission) {
				return nil, err
			}
			isSchema = len(tables) > 0
		}
		if isSchema {
			names = append(names, strings.ToLower(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Tables lists a schema's tables in order.
func (c *Catalog) Tables(ctx context.Context, schema Schema) ([]string, error) {
	names, err := c.tablesInWarehouse(ctx, schema)
	for _, registration := range schema.state.Tables {
		if registration.Schema == schema.Name {
			names = append(names, registration.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (c *Catalog) tablesInWarehouse(ctx context.Context, schema Schema) ([]string, error) {
	var names []string
	for _, directory := range schema.directories {
		tables, _, err := c.subdirectories(ctx, directory)
		if err != nil {
			return nil, err
		}
		names = append(names, tables...)
	}
	return names, nil
}

// subdirectories sorts a directory's visible subdirectories into tables and others.
func (c *Catalog) subdirectories(ctx context.Context, directory string) (tables, others []string, err error) {
	entries, err := tree.ListIfPresent(ctx, c.store, directory)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		if entry.Kind == storage.File || isHiddenName(entry.Name) {
			continue
		}
		switch isTable, err := c.holdsTable(ctx, storage.Join(directory, entry.Name)); {
		case errors.Is(err, fs.ErrPermission): // such as lost+found
		case err != nil:
			return nil, nil, err
		case isTable:
			tables = append(tables, entry.Name)
		default:
			others = append(others, entry.Name)
		}
	}
	return tables, others, nil
}

// CreateSchema records a schema. Its directory appears with its first table.
func (c *Catalog) CreateSchema(ctx context.Context, schema Schema) error {
	return state.Update(ctx, c.store, c.warehouse, func(records *state.State) error {
		if !records.HasSchema(schema.Name) {
			records.Schemas = append(records.Schemas, state.Schema{Name: schema.Name})
		}
		return nil
	})
}

// CheckDropSchema refuses a drop that would have to delete files or, without
// cascade, forget registered tables.
func (c *Catalog) CheckDropSchema(ctx context.Context, schema Schema, cascade bool) error {
	name := table.QuoteName(schema.Name)
	if !schema.Exists {
		return c.schemaNotFound(ctx, schema)
	}
	if schema.Name == defaultSchema {
		return fault.New("UNSUPPORTED_FEATURE", "the schema %s is the warehouse itself and cannot be dropped", name).
			WithNext("drop its tables one by one")
	}
	for _, directory := range schema.directories {
		entries, err := tree.ListIfPresent(ctx, c.store, directory)
		if err != nil {
			return err
		}
		if len(entries) > 0 {
			return fault.New("SCHEMA_NOT_EMPTY", "the schema %s still holds %s", name, storage.Join(directory, entries[0].Name)).
				WithKind(fault.Refused).WithState("nothing was dropped").
				WithNext("DROP SCHEMA deletes no file, even with CASCADE: first DROP TABLE … PURGE each table, and move other files away")
		}
	}
	tables, err := c.Tables(ctx, schema)
	if err == nil && len(tables) > 0 && !cascade {
		return fault.New("SCHEMA_NOT_EMPTY", "the schema %s has %s", name, units.Count(len(tables), "registered table")).
			WithNext("add CASCADE to forget them too; their files stay")
	}
	return err
}

// DropSchema forgets a schema and removes its directory, which must be empty.
func (c *Catalog) DropSchema(ctx context.Context, schema Schema) error {
	for _, directory := range schema.directories {
		if err := c.store.DeleteDirectory(ctx, directory); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	err := state.Update(ctx, c.store, c.warehouse, func(records *state.State) error {
		records.RemoveSchema(schema.Name)
		return nil
	})
	if err == nil && c.currentSchema == schema.Name {
		c.currentSchema = defaultSchema
	}
	return err
}
