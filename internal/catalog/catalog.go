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

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	defaultCatalog = "main"
	defaultSchema  = "default"
)

// Catalog is one session's view of a warehouse, and of the catalogs that it names.
// It caches nothing but connections.
type Catalog struct {
	store     storage.Store
	warehouse string
	// spelling is the warehouse with the scheme and host that the user wrote.
	spelling string
	settings *settings.Values
	now      func() time.Time
	current  selection
	services services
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
	location := warehouse
	if storage.IsRemote(warehouse) {
		location, _ = storage.Resolve(warehouse) // the caller has checked it
	}
	return &Catalog{store: store, warehouse: location, spelling: warehouse, settings: values, now: now, current: selection{catalog: defaultCatalog}}
}

// Warehouse returns the warehouse's location, and whether anything is there.
func (c *Catalog) Warehouse(ctx context.Context) (location string, exists bool, err error) {
	exists, err = tree.Exists(ctx, c.store, c.warehouse)
	return c.warehouse, exists, err
}

// Discard deletes the files of a write that surely was not committed, and
// returns how many it could not delete.
func (c *Catalog) Discard(ctx context.Context, files []table.NewFile) (left int) {
	locations := make([]string, len(files))
	for i, file := range files {
		locations[i] = file.Location
	}
	// Cleaning up must outlive the interruption that called for it.
	for _, err := range c.store.DeleteAll(context.WithoutCancel(ctx), locations) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			left++
		}
	}
	return left
}

// workersFor is how many of the files are looked for at once.
func workersFor(files []*table.File) int {
	if len(files) == 0 {
		return 1
	}
	return storage.Workers(files[0].Location)
}
