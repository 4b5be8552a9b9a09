// Package retain remembers a table's last explicit RETAIN, in _lakesql/retain
// under its root. A history cannot: Iceberg has none of operations, a Delta log is
// cleaned, and a run that finds nothing to delete commits nothing.
package retain

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/numbered"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

type record struct {
	// TableID keeps a table from inheriting the record of one that was in its place.
	TableID string        `json:"tableId"`
	Version int64         `json:"version"`
	Period  time.Duration `json:"nanoseconds"`
}

// Memory is what one table remembers.
type Memory struct {
	series  numbered.Series[record]
	tableID string
}

// Of returns the memory of the table with a root and id.
func Of(store storage.Store, root, tableID string) Memory {
	return Memory{tableID: tableID, series: numbered.Series[record]{
		Store: store, Directory: storage.Join(root, state.Directory, "retain"), Renewable: true,
		Valid: func(r record) bool { return r.Period >= 0 },
		Title: "the record of the last RETAIN", Remedy: "run a VACUUM with the RETAIN that the table should keep; until then MAINTAIN deletes nothing",
	}}
}

// Recall returns the RETAIN that is remembered, or nil.
func (m Memory) Recall(ctx context.Context) (*table.Retain, error) {
	stored, err := m.series.Load(ctx)
	return m.present(stored), err
}

func (m Memory) present(stored record) *table.Retain {
	if stored.TableID != m.tableID || stored == (record{}) {
		return nil
	}
	return &table.Retain{Period: stored.Period, Version: stored.Version}
}

// Remember stores a RETAIN if wanted, which is given what is remembered, says so.
func (m Memory) Remember(ctx context.Context, retain table.Retain, wanted func(remembered *table.Retain) bool) error {
	return m.series.Update(ctx, func(stored *record) error {
		if wanted(m.present(*stored)) {
			*stored = record{TableID: m.tableID, Version: retain.Version, Period: retain.Period}
		}
		return nil
	})
}
