package catalog

import (
	"context"

	"github.com/lakesql/lakesql/catalog/internal/usage"
	"github.com/lakesql/lakesql/internal/table"
)

// FilterCounts returns how often statements have lately filtered on each column of a table.
func (c *Catalog) FilterCounts(ctx context.Context, name table.Path, source table.Table, snapshot *table.Snapshot) ([]table.FilterCount, error) {
	return usage.Open(c.store, c.warehouse, source.Location(), snapshot.ID).Counts(ctx, c.now())
}
