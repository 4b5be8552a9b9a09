// Package catalog turns names into tables, and decides which of a table's files
// may be deleted.
//
// Tables are found by looking in the warehouse directory, or through a record of
// those registered with a location of their own, or in another catalog. Files are deleted by a
// Clearance, which only the retention check makes; the exceptions are a purged
// table and a failed write's own files.
package catalog

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	defaultCatalog = "main"
	defaultSchema  = "default"
	// storageWorkers is above the usual number of cores, since these calls mostly wait.
	storageWorkers = 8
)

// Catalog is one session's view of a warehouse, and of the catalogs that it names.
// It caches nothing but connections.
type Catalog struct {
	store     storage.Store
	warehouse string
	settings  *settings.Values
	now       func() time.Time
	current   selection
	services  services
}

// selection is where the names that leave out a catalog or a schema lead.
type selection struct {
	catalog string
	// schema is empty for the catalog's top.
	schema []string
	// nests says that the catalog's schemas may hold schemas.
	nests bool
}

// New returns the catalog of a warehouse location, which need not exist yet.
func New(store storage.Store, warehouse string, values *settings.Values, now func() time.Time) *Catalog {
	return &Catalog{store: store, warehouse: warehouse, settings: values, now: now, current: selection{catalog: defaultCatalog}}
}

// Warehouse returns the warehouse's location, and whether anything is there.
func (c *Catalog) Warehouse(ctx context.Context) (location string, exists bool, err error) {
	exists, err = tree.Exists(ctx, c.store, c.warehouse)
	return c.warehouse, exists, err
}

// Discard deletes the files of a write that surely was not committed, and
// returns how many it could not delete.
func (c *Catalog) Discard(ctx context.Context, files []table.NewFile) (left int) {
	failed := make([]bool, len(files))
	// Cleaning up must outlive the interruption that called for it.
	_ = parallel.For(context.WithoutCancel(ctx), storageWorkers, len(files), func(ctx context.Context, i int) error {
		err := c.store.Delete(ctx, files[i].Location)
		failed[i] = err != nil && !errors.Is(err, fs.ErrNotExist)
		return nil
	})
	for _, stayed := range failed {
		if stayed {
			left++
		}
	}
	return left
}
