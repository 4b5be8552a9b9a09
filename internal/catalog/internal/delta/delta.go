// Package delta presents a Delta Lake table as a table.Table.
//
// Package deltalog keeps the log. This package gives its actions meaning: types,
// partition values, statistics, properties, and the duties of each table feature.
// What it cannot honour it refuses by name, before anything is written.
package delta

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// LogDirectory is the directory that makes its parent a Delta table.
const LogDirectory = deltalog.Directory

type deltaTable struct {
	store storage.Store
	root  string
	now   func() time.Time
	log   *deltalog.Log
}

// Open returns the table at a location. It does no IO, so there may be none.
func Open(store storage.Store, location string, now func() time.Time) table.Table {
	return newTable(store, location, now)
}

func newTable(store storage.Store, root string, now func() time.Time) *deltaTable {
	return &deltaTable{store: store, root: root, now: now, log: deltalog.New(store, root, now)}
}

func (*deltaTable) Format() string { return "delta" }

func (t *deltaTable) Location() string { return t.root }

func (t *deltaTable) Snapshot(ctx context.Context, at table.AsOf) (*table.Snapshot, error) {
	logged, err := t.find(ctx, at)
	if err != nil {
		return nil, err
	}
	return t.present(logged)
}

func (t *deltaTable) History(ctx context.Context, limit int) ([]table.Commit, error) {
	return t.log.History(ctx, limit)
}
