package iceberg

import (
	"context"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) CountDangling(ctx context.Context, base *table.Snapshot, without []*table.File) (int, error) {
	_, count, err := (&commit{table: t, base: base, change: table.Change{Removed: without}}).dangling(ctx, base)
	return count, err
}

// dangling is removals, and the number of delete files and vectors among them.
func (c *commit) dangling(ctx context.Context, latest *table.Snapshot) (removes func(iceberg.ManifestEntry) bool, count int, err error) {
	if removes, err = c.removals(ctx, latest); err != nil {
		return nil, 0, err
	}
	for _, entry := range sourceOf(latest).deletes {
		if removes(entry) {
			count++
		}
	}
	return removes, count, nil
}

func (t *icebergTable) DropDangling(ctx context.Context, base *table.Snapshot, operation table.Operation) (dropped int, err error) {
	c, attempts := &commit{table: t, base: base, change: table.Change{Operation: operation, KeepsRows: true}}, t.newAttempts(ctx)
	defer attempts.end(&err)
	_, err = t.transact(ctx, sourceOf(base).loaded, func(current *icetable.Table) (_ []icetable.Update, err error) {
		latest := base
		if currentVersion(current.Metadata()) != base.Version {
			if latest, err = t.snapshotOf(ctx, current, table.AsOf{CountsOnly: true}); err != nil {
				return nil, err
			}
		}
		removes, count, err := c.dangling(ctx, latest)
		if dropped = count; err != nil || count == 0 {
			return nil, err
		}
		return c.snapshotUpdates(ctx, attempts, current.Metadata(), current.Metadata(), removes)
	})
	return dropped, err
}
