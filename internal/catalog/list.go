package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// List returns the tables of a scope, nested schemas included, in order of name. What
// could not be resolved, table or schema, is listed too, and Open returns the reason.
func (c *Catalog) List(ctx context.Context, scope ast.Scope) ([]Entry, error) {
	if scope.Level == ast.TableLevel {
		entry, err := c.Find(ctx, scope.Table)
		if err == nil {
			_, err = c.Open(ctx, entry)
		}
		return []Entry{entry}, fault.Locate(err, scope.Table.Pos)
	}
	schema, whole, err := c.resolveScope(ctx, scope)
	if err != nil {
		return nil, fault.Locate(err, scope.Name.Pos)
	}
	entries, err := c.entriesUnder(ctx, schema, whole)
	if err == nil {
		err = ctx.Err()
	}
	slices.SortFunc(entries, func(a, b Entry) int { return slices.Compare(a.FullName, b.FullName) })
	return entries, err
}

// resolveScope returns a scope's schema, or its catalog's top and true.
func (c *Catalog) resolveScope(ctx context.Context, scope ast.Scope) (schema Schema, whole bool, err error) {
	switch parts := scope.Name.Parts; {
	case scope.Level == ast.SchemaLevel:
		schema, err = c.FindSchema(ctx, parts)
	case scope.Level == ast.Unstated && len(parts) > 0:
		schema, whole, err = c.findSchemaOrTop(ctx, parts)
	default:
		var root Root
		if root, err = c.FindCatalog(ctx, parts); err == nil {
			schema, err = c.Top(ctx, root)
		}
		whole = true
	}
	if err != nil {
		return Schema{}, false, err
	}
	if !schema.Exists {
		return Schema{}, false, c.schemaNotFound(ctx, schema)
	}
	return schema, whole, nil
}

func (c *Catalog) entriesUnder(ctx context.Context, schema Schema, whole bool) ([]Entry, error) {
	entries, err := c.entriesIn(ctx, schema)
	if err != nil || (schema.Root.isWarehouse() && !whole) {
		return entries, err
	}
	paths, err := c.schemaPaths(ctx, schema)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if slices.Equal(path, schema.Path) {
			continue
		}
		var found []Entry
		nested, err := c.schemaIn(ctx, schema.Root, path)
		if err == nil && c.linksBack(ctx, nested) {
			continue
		}
		if err == nil {
			found, err = c.entriesUnder(ctx, nested, false)
		}
		if err != nil {
			broken := Entry{unreadable: err}
			found = []Entry{broken.listedAs(append(table.Path{schema.Root.Name}, path...))}
		}
		entries = append(entries, found...)
	}
	return entries, nil
}

// linksBack reports whether a nested schema is a symbolic link to a directory above it.
func (c *Catalog) linksBack(ctx context.Context, schema Schema) bool {
	if schema.Root.Type != hadoopType {
		return false
	}
	target, err := c.store.Canonical(ctx, schema.Location())
	above := schema.Location()
	for range schema.Path {
		above = storage.Parent(above)
		if resolved, aboveErr := c.store.Canonical(ctx, above); err == nil && aboveErr == nil && holds(target, resolved) {
			return true
		}
	}
	return false
}

// holds reports whether a location is a directory or lies in it.
func holds(directory, location string) bool {
	_, inside := storage.Relative(directory, location)
	return inside || location == directory
}

func (c *Catalog) entriesIn(ctx context.Context, schema Schema) ([]Entry, error) {
	names, doubtful, err := c.tableNames(ctx, schema)
	if err != nil {
		return nil, err
	}
	names = sortedOnce(append(names, doubtful...))
	entries := make([]Entry, len(names))
	err = parallel.For(ctx, storage.Workers(schema.Root.Location), len(names), func(ctx context.Context, i int) error {
		entry, err := c.findIn(ctx, schema, names[i])
		if err != nil {
			entry = Entry{schema: schema, unreadable: err}
		}
		entries[i] = entry.listedAs(schema.fullName(names[i]))
		return nil
	})
	return entries, err
}

func (e Entry) listedAs(name table.Path) Entry {
	e.Name, e.FullName, e.given = name.String(), name, ast.TableName{Parts: name}
	return e
}

// Schemas lists in order the schemas of a warehouse, or those directly inside
// a schema of an Iceberg catalog.
func (c *Catalog) Schemas(ctx context.Context, within Schema) ([]string, error) {
	paths, err := c.schemaPaths(ctx, within)
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = within.Root.schemaName(path)
	}
	return names, err
}

func (c *Catalog) schemaPaths(ctx context.Context, within Schema) ([]table.Path, error) {
	var names []string
	var err error
	parents := within.Path
	switch {
	case within.Root.isService():
		names, err = c.serviceSchemas(ctx, within)
	case within.Root.isWarehouse():
		parents = nil
		names, err = c.schemasInWarehouse(ctx, within.Root.Location)
	default:
		var found contents
		found, err = c.subdirectories(ctx, within.Location())
		names = found.others
	}
	for _, record := range within.Root.records.Schemas {
		if !within.Root.isService() && slices.Equal(record.Parents, parents) {
			names = append(names, record.Name)
		}
	}
	var paths []table.Path
	for _, name := range sortedOnce(names) {
		paths = append(paths, append(slices.Clone(parents), name))
	}
	return paths, err
}

// schemasInWarehouse finds the directories named *.db, and others that hold a table.
func (c *Catalog) schemasInWarehouse(ctx context.Context, warehouse string) ([]string, error) {
	top, err := c.subdirectories(ctx, warehouse)
	if err != nil {
		return nil, err
	}
	names := []string{defaultSchema}
	for _, directory := range top.others {
		name, isSchema := strings.CutSuffix(directory, schemaSuffix)
		if !isSchema {
			inner, err := c.subdirectories(ctx, storage.Join(warehouse, directory))
			if err != nil && !errors.Is(err, fs.ErrPermission) {
				return nil, err
			}
			isSchema = len(inner.tables) > 0
		}
		if isSchema {
			names = append(names, strings.ToLower(name))
		}
	}
	return names, nil
}

// Tables lists a schema's tables in order.
func (c *Catalog) Tables(ctx context.Context, schema Schema) ([]string, error) {
	names, _, err := c.tableNames(ctx, schema)
	return sortedOnce(names), err
}

// tableNames also returns the directories that may be tables but cannot be looked into.
func (c *Catalog) tableNames(ctx context.Context, schema Schema) (names, doubtful []string, err error) {
	if schema.Root.isService() {
		names, err = c.serviceTables(ctx, schema)
		return names, nil, err
	}
	for _, directory := range schema.directories {
		found, err := c.subdirectories(ctx, directory)
		if err != nil {
			return nil, nil, err
		}
		names, doubtful = append(names, found.tables...), append(doubtful, found.unreadable...)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		_, shadowed := schema.registered[strings.ToLower(name)]
		return shadowed
	})
	for name := range schema.registered {
		names = append(names, name)
	}
	return names, doubtful, nil
}

// contents are a directory's visible subdirectories.
type contents struct{ tables, others, unreadable []string }

func (c *Catalog) subdirectories(ctx context.Context, directory string) (found contents, err error) {
	entries, err := tree.ListIfPresent(ctx, c.store, directory)
	if err != nil {
		return contents{}, err
	}
	entries = slices.DeleteFunc(entries, func(entry storage.Entry) bool {
		return entry.Kind == storage.File || isHiddenName(entry.Name) || entry.Name == "lost+found"
	})
	formats, failures := make([]string, len(entries)), make([]error, len(entries))
	err = parallel.For(ctx, storage.Workers(directory), len(entries), func(ctx context.Context, i int) error {
		formats[i], failures[i] = c.formatAt(ctx, storage.Join(directory, entries[i].Name))
		if errors.Is(failures[i], storage.ErrUnsettled) { // the store is to blame, not the directory
			return failures[i]
		}
		return nil
	})
	if err != nil {
		return contents{}, err
	}
	for i, entry := range entries {
		switch {
		case failures[i] != nil:
			found.unreadable = append(found.unreadable, entry.Name)
		case formats[i] != "":
			found.tables = append(found.tables, entry.Name)
		default:
			found.others = append(found.others, entry.Name)
		}
	}
	return found, ctx.Err()
}

func sortedOnce(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
