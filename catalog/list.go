package catalog

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// List returns the tables of a scope in order of name. An entry that could not be
// resolved is listed too, and Open returns the reason.
func (c *Catalog) List(ctx context.Context, scope ast.Scope) ([]Entry, error) {
	if scope.Level == ast.TableLevel {
		entry, err := c.Find(ctx, scope.Table)
		if err == nil {
			_, err = c.Open(ctx, entry)
		}
		return []Entry{entry}, err
	}
	parts := scope.Name.Parts
	if parts != nil && scope.Level != ast.CatalogLevel {
		schema, err := c.RequireSchema(ctx, parts)
		if err == nil {
			return c.entriesOf(ctx, schema)
		}
		if scope.Level == ast.SchemaLevel || len(parts) > 1 || c.CheckCatalog(parts[0]) != nil {
			return nil, err
		}
	}
	if parts != nil {
		if err := c.CheckCatalog(table.Path(parts).String()); err != nil {
			return nil, err
		}
	}
	names, err := c.Schemas(ctx)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, name := range names {
		schema, err := c.FindSchema(ctx, []string{name})
		if err != nil {
			return nil, err
		}
		found, err := c.entriesOf(ctx, schema)
		if err != nil {
			return nil, err
		}
		entries = append(entries, found...)
	}
	return entries, nil
}

func (c *Catalog) entriesOf(ctx context.Context, schema Schema) ([]Entry, error) {
	names, err := c.Tables(ctx, schema)
	entries := make([]Entry, len(names))
	for i, name := range names {
		full := table.Path{defaultCatalog, schema.Name, name}
		entry, err := c.locateIn(ctx, schema, name)
		if err == nil {
			entry, err = c.inspect(ctx, entry)
		}
		entry.Name, entry.FullName, entry.given, entry.unreadable = full.String(), full, ast.TableName{Parts: full}, err
		entries[i] = entry
	}
	return entries, err
}
