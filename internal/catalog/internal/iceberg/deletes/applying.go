package deletes

import (
	"context"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/table"
)

// Applying is the deletes that apply to one data file. Nil has none.
type Applying struct {
	index *Index
	file  *table.File
	// path is how the metadata spells the file's location.
	path     string
	sequence int64
	// own name no other file, and shared may.
	own, shared []iceberg.ManifestEntry
	equalities  []*equalities
	deleted     once[*roaring64.Bitmap]
}

// Entries lists the delete files and deletion vectors, equality deletes last.
// Callers must not change the list.
func (a *Applying) Entries() []iceberg.ManifestEntry {
	if a == nil {
		return nil
	}
	entries := join(a.own, a.shared)
	for _, candidates := range a.equalities {
		entries = join(entries, from(candidates.entries, a.sequence+1))
	}
	return entries
}

// join copies only where it must, since many files share one long list.
func join(a, b []iceberg.ManifestEntry) []iceberg.ManifestEntry {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	default:
		return slices.Concat(a, b)
	}
}

// Deleted returns the positions of the file's deleted rows, or nil if there are none.
func (a *Applying) Deleted(ctx context.Context) (*roaring64.Bitmap, error) {
	if a == nil {
		return nil, nil
	}
	deleted, err := a.deleted.get(func() (*roaring64.Bitmap, error) { return a.load(ctx) })
	if err != nil || deleted.IsEmpty() {
		return nil, a.unreadable(err)
	}
	return deleted.Clone(), nil
}

func (a *Applying) load(ctx context.Context) (*roaring64.Bitmap, error) {
	deleted, err := a.positionsIn(ctx, a.ByPosition())
	if err != nil {
		return nil, err
	}
	for _, candidates := range a.equalities {
		for _, set := range candidates.sets {
			if err := set.mark(ctx, a, deleted); err != nil {
				return nil, err
			}
		}
	}
	deleted.RunOptimize()
	return deleted, nil
}

// once keeps a result, but not a failure, which may be only a cancelled context.
type once[T any] struct {
	mutex sync.Mutex
	done  bool
	value T
}

func (o *once[T]) get(compute func() (T, error)) (_ T, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.done {
		o.value, err = compute()
		o.done = err == nil
	}
	return o.value, err
}

// asStored is the source of a file whose every row is to be read.
type asStored struct{}

func (asStored) Stats() table.Stats                                 { return asStored{} }
func (asStored) Column(table.Path) table.ColumnStats                { return table.NoStats }
func (asStored) Deleted(context.Context) (*roaring64.Bitmap, error) { return nil, nil }

// scan streams columns of all of a file's stored rows.
func (x *Index) scan(ctx context.Context, file table.File, columns table.Schema) table.Batches {
	file.Source = asStored{}
	view := &table.Snapshot{Schema: x.Snapshot.Schema, Layout: table.Layout{MatchByID: true, MapsNames: x.Snapshot.Layout.MapsNames}}
	return datafile.Scan(ctx, x.Store, view, &file, datafile.Selection{Columns: columns})
}

func locate(file iceberg.DataFile) (table.File, error) {
	location, err := keeper.Location(file.FilePath())
	return table.File{Location: location}, err
}
