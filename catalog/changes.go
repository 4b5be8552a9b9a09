package catalog

import (
	"context"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// CheckChanges returns the storage's error for a file of a change feed that is gone.
func (c *Catalog) CheckChanges(ctx context.Context, feed *table.Snapshot) error {
	return parallel.For(ctx, storageWorkers, len(feed.Files), func(ctx context.Context, i int) error {
		_, err := c.store.Stat(ctx, feed.Files[i].Location)
		return err
	})
}
