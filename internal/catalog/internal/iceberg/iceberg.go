// Package iceberg presents an Apache Iceberg table as a table.Table.
//
// iceberg-go reads and writes metadata files and manifests. Rows go through the
// same reader, rewrite pipeline and deletion path as those of any other table.
package iceberg

import (
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Format is how USING spells the format.
const Format = "iceberg"

type icebergTable struct {
	store  storage.Store
	root   string
	now    func() time.Time
	keeper keeper.Keeper
	// writable is set once the keeper has said so.
	writable atomic.Bool
}

// Open returns the table at a location. It does no IO, so there may be none.
func Open(store storage.Store, location string, now func() time.Time, keeper keeper.Keeper) table.Table {
	return &icebergTable{store: store, root: location, now: now, keeper: keeper}
}

func (*icebergTable) Format() string { return Format }

func (t *icebergTable) Location() string { return t.root }
