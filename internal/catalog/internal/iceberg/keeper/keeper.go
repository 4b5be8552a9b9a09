// Package keeper finds and replaces the current metadata of Iceberg tables,
// which a version hint or a catalog points to. A commit replaces only the metadata
// that it was based on, so of two racing writers one gets ErrStale.
package keeper

import (
	"context"
	"errors"
	"io/fs"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// ErrStale matches a commit that surely did not happen because another came first.
var ErrStale = errors.New("the table has changed")

// Keeper holds the pointer to one table's current metadata.
type Keeper interface {
	// Load reads the current metadata afresh. The table reads and writes through
	// our store. It has no catalog, so that iceberg-go's own commits cannot be used.
	Load(ctx context.Context) (*icetable.Table, error)
	// Commit applies updates to base. It fails with ErrStale unless base is still
	// current. After an error of class table.OutcomeUnknown it may have happened.
	Commit(ctx context.Context, base *icetable.Table, updates []icetable.Update) (*icetable.Table, error)
	// Create stores a table's first metadata, or fails with ErrStale if it has some.
	Create(ctx context.Context, first icetable.Metadata) (*icetable.Table, error)
	// Writable says why commits and deletions are refused, if they are.
	Writable(ctx context.Context) error
}

// MetadataDirectory holds a table's metadata files, and by default its manifests.
const MetadataDirectory = "metadata"

func present(store storage.Store, metadata icetable.Metadata, uri string) *icetable.Table {
	return icetable.New(nil, metadata, uri, filesOf(store), nil)
}

// ReadMetadata loads a table from one metadata file.
func ReadMetadata(ctx context.Context, store storage.Store, location string) (*icetable.Table, error) {
	loaded, err := icetable.NewFromLocation(ctx, nil, URI(location), filesOf(store), nil)
	if err != nil && ctx.Err() == nil {
		return nil, fault.New("ICEBERG_METADATA_UNREADABLE", "the metadata file %s cannot be read", location).WithCause(err).
			WithNext("check access to it; if it is damaged, restore it from a backup")
	}
	if err != nil {
		return nil, err
	}
	return present(store, loaded.Metadata(), URI(location, loaded.Location())), nil
}

// dropOldMetadata deletes, oldest first and if the table asks for it, the metadata files
// that a commit has pushed out of the metadata log. Those that stay are orphans.
func dropOldMetadata(ctx context.Context, store storage.Store, base, committed *icetable.Table) {
	if !committed.Properties().GetBool(icetable.MetadataDeleteAfterCommitEnabledKey, false) {
		return
	}
	root, err := Location(committed.Location())
	if err != nil {
		return
	}
	logged := map[string]bool{}
	for entry := range committed.Metadata().PreviousFiles() {
		logged[storage.Base(entry.MetadataFile)] = true
	}
	for entry := range base.Metadata().PreviousFiles() {
		location, err := Location(entry.MetadataFile)
		if err != nil || logged[storage.Base(location)] || storage.Parent(location) != storage.Join(root, MetadataDirectory) || !IsVersion(storage.Base(location)) {
			continue
		}
		if err := store.Delete(ctx, location); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}

func outcomeUnknown(name, cause string) error {
	return table.CannotTell("the commit to "+name+" happened", cause)
}
