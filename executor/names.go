package executor

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/table"
)

func (s privileged) Names() engine.Names { return catalogNames{s.catalog} }

// catalogNames goes straight to the catalog, so that no notice disturbs the prompt.
type catalogNames struct{ catalog *catalog.Catalog }

func (n catalogNames) Catalogs(ctx context.Context) ([]string, error) {
	return n.catalog.CatalogNames(ctx)
}

func (n catalogNames) Schemas(ctx context.Context, parent []string) ([]string, error) {
	within, err := n.catalog.FindParent(ctx, parent)
	if err != nil {
		return nil, err
	}
	return n.catalog.SchemaWords(ctx, within)
}

func (n catalogNames) Tables(ctx context.Context, parts []string) ([]string, error) {
	schema, err := n.catalog.FindSchema(ctx, parts)
	if err != nil || !schema.Exists {
		return nil, err
	}
	return n.catalog.Tables(ctx, schema)
}

func (n catalogNames) Table(ctx context.Context, name ast.TableName) (engine.TableNames, error) {
	source, err := n.open(ctx, name)
	if err != nil {
		return engine.TableNames{}, err
	}
	snapshot, err := source.Snapshot(ctx, table.Latest)
	if err != nil {
		return engine.TableNames{}, err
	}
	return engine.TableNames{Format: source.Format(), Columns: snapshot.Schema, Properties: slices.Sorted(maps.Keys(snapshot.Properties))}, nil
}

func (n catalogNames) Tags(ctx context.Context, name ast.TableName) (names []string, err error) {
	source, err := n.open(ctx, name)
	if err != nil {
		return nil, err
	}
	tags, err := source.Tags(ctx)
	for _, tag := range tags {
		names = append(names, tag.Name)
	}
	return names, err
}

func (catalogNames) PropertyValues(key string) []string { return catalog.PropertyValues(key) }

func (n catalogNames) open(ctx context.Context, name ast.TableName) (table.Table, error) {
	entry, err := n.catalog.Find(ctx, name)
	if err != nil {
		return nil, err
	} else if !entry.Exists {
		return nil, fs.ErrNotExist
	}
	return n.catalog.Open(ctx, entry)
}
