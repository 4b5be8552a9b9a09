package catalog

import (
	"context"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/delta/property"
)

// SchemaWords is Schemas with only the last part of each name, unquoted.
func (c *Catalog) SchemaWords(ctx context.Context, within Schema) ([]string, error) {
	paths, err := c.schemaPaths(ctx, within)
	words := make([]string, len(paths))
	for i, path := range paths {
		words[i] = path[len(path)-1]
	}
	return words, err
}

// PropertyValues lists what a table property of either format may be, if that is one of a few words.
func PropertyValues(key string) []string {
	if values := property.Choices(key); values != nil {
		return values
	}
	return iceberg.PropertyChoices(key)
}
