package state

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/numbered"
	"github.com/lakesql/lakesql/internal/catalog/internal/versioned"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// CheckUnderstood refuses to delete from a table for which a later release has
// recorded something, of a known kind or not: the record may protect files.
// Damage is left to those who need the damaged file.
func CheckUnderstood(ctx context.Context, store storage.Store, root string) error {
	directory := storage.Join(root, Directory)
	entries, err := store.List(ctx, directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if err := checkEntry(ctx, store, storage.Join(directory, entry.Name), entry.Kind); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fault.From(err).WithState("nothing was deleted")
		}
	}
	return nil
}

func checkEntry(ctx context.Context, store storage.Store, location string, kind storage.EntryKind) error {
	if kind == storage.Directory {
		_, err := numbered.Series[struct{}]{Store: store, Directory: location, Renewable: true}.Load(ctx)
		if numbered.IsDamaged(err) {
			return nil
		}
		return err
	}
	if !strings.HasSuffix(location, ".json") {
		return nil
	}
	text, err := store.ReadAll(ctx, location)
	if err != nil {
		return err
	}
	if _, err := versioned.Decode[struct{}](location, text); versioned.IsNewer(err) {
		return err
	}
	return nil
}
