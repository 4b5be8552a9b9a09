package catalog

import (
	"context"

	"github.com/lakesql/lakesql/internal/catalog/internal/usage"
	"github.com/lakesql/lakesql/internal/table"
)

// FilterCounts returns how often statements have lately filtered on each column
// of the table with a location and id.
func (c *Catalog) FilterCounts(ctx context.Context, location, id string) ([]table.FilterCount, error) {
	return usage.Open(c.store, c.warehouse, location, id).Counts(ctx, c.now())
}

// CountFilters counts one statement that filters on these columns of a table.
// Reading writes nothing under a table, so a warehouse inside it counts nothing.
func (c *Catalog) CountFilters(ctx context.Context, location, id string, paths []table.Path) error {
	warehouse, err := c.store.Canonical(ctx, c.warehouse)
	if err != nil {
		return err
	}
	if holds(location, warehouse) {
		return nil
	}
	return usage.Open(c.store, c.warehouse, location, id).Add(ctx, c.now(), paths)
}
