package catalog

import (
	"context"

	"github.com/lakesql/lakesql/internal/catalog/internal/retain"
	"github.com/lakesql/lakesql/internal/table"
)

// LastRetain returns the later of the RETAIN that lakesql remembers for a table and
// the one found in its history. Either may be nil.
func (c *Catalog) LastRetain(ctx context.Context, source table.Table, snapshot *table.Snapshot, logged *table.Retain) (*table.Retain, error) {
	remembered, err := retain.Of(c.store, source.Location(), snapshot.ID).Recall(ctx)
	if logged != nil && logged.After(remembered) {
		return logged, err
	}
	return remembered, err
}

// RememberRetain keeps a RETAIN of the table's history, such as another engine's,
// from being forgotten with the log.
func (c *Catalog) RememberRetain(ctx context.Context, source table.Table, snapshot *table.Snapshot, logged table.Retain) error {
	own, err := snapshot.Source.Retention()
	if err != nil {
		return err
	}
	memory := retain.Of(c.store, source.Location(), snapshot.ID)
	// A damaged record may have held a later one, so only a user replaces it.
	if _, err := memory.Recall(ctx); err != nil {
		return err
	}
	return memory.Remember(ctx, logged, func(remembered *table.Retain) bool {
		if remembered == nil {
			return logged.Period > own.Files
		}
		return logged.After(remembered) && logged.Period != remembered.Period
	})
}

// rememberRetain notes the run's own RETAIN, unless that would change nothing for MAINTAIN.
func (c *Clearance) rememberRetain(ctx context.Context) error {
	if !c.run.Explicit {
		return nil
	}
	snapshot := c.request.Snapshot
	own, err := snapshot.Source.Retention()
	if err != nil {
		return err
	}
	given := table.Retain{Period: c.Retention, Version: snapshot.Version}
	return retain.Of(c.catalog.store, c.request.Table.Location(), snapshot.ID).
		Remember(ctx, given, func(remembered *table.Retain) bool { return remembered != nil || given.Period > own.Files })
}
