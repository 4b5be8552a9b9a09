// Package state keeps what a warehouse knows beyond its directories: created
// catalogs and schemas, their properties, and registered tables. Racing changes
// are all kept. It also guards deletions against the records of later releases.
package state

import (
	"context"

	"github.com/lakesql/lakesql/internal/catalog/internal/numbered"
	"github.com/lakesql/lakesql/internal/storage"
)

// Directory holds lakesql's own files, under a warehouse or a table.
const Directory = "_lakesql"

func series(store storage.Store, warehouse string) numbered.Series[State] {
	return numbered.Series[State]{
		Store: store, Directory: storage.Join(warehouse, Directory, "catalog"), Title: "the catalog file",
		Remedy: "restore it, or move it away to return to the file before it; tables can still be named by path",
	}
}

// Load reads the newest state of a warehouse, which may be empty.
func Load(ctx context.Context, store storage.Store, warehouse string) (*State, error) {
	loaded, err := series(store, warehouse).Load(ctx)
	if err != nil {
		return nil, err
	}
	return &loaded, nil
}

// Update applies change to the newest state and stores the result, if it
// differs. change runs again after a lost race.
func Update(ctx context.Context, store storage.Store, warehouse string, change func(*State) error) error {
	return series(store, warehouse).Update(ctx, change)
}
