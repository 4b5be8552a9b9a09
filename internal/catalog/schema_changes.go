package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/units"
)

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
		if err == nil {
			entries, err = storage.WithoutGhosts(ctx, c.store, directory, entries)
		}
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
