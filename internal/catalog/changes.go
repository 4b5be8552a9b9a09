package catalog

import (
	"cmp"
	"context"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// CheckChanges returns the storage's error for the first file of a change feed that is gone.
func (c *Catalog) CheckChanges(ctx context.Context, feed *table.Snapshot) error {
	failures := make([]error, len(feed.Files))
	err := parallel.For(ctx, workersFor(feed.Files), len(failures), func(ctx context.Context, i int) error {
		_, failures[i] = c.store.Stat(ctx, feed.Files[i].Location)
		return nil
	})
	return cmp.Or(err, cmp.Or(failures...))
}
