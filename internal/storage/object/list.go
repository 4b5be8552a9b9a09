package object

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// hadoopMarker ends the name of an empty file by which old Hadoop and EMR record a directory.
const hadoopMarker = "_$folder$"

// Stat implements storage.Store.
func (s *Store) Stat(ctx context.Context, location string) (storage.Entry, error) {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return storage.Entry{}, err
	}
	directory := storage.Entry{Name: storage.Base(location), Kind: storage.Directory}
	missing := pathError("read", location, fs.ErrNotExist)
	if key != "" {
		attributes, err := b.blob.Attributes(ctx, key)
		if err == nil && isAzureFolder(attributes) {
			return directory, nil
		}
		if err == nil {
			return storage.Entry{Name: directory.Name, Kind: storage.File, Size: attributes.Size, Modified: attributes.ModTime.Truncate(b.traits().tick)}, nil
		}
		// The answer to a HEAD has no body, so the listing also tells the cause of a refusal.
		missing = b.explain(ctx, "read", key, err)
		if class := fault.ClassOf(missing); !errors.Is(missing, fs.ErrNotExist) && class != "STORAGE_ACCESS_DENIED" && class != requestFailed {
			return storage.Entry{}, missing
		}
	}
	if err := b.checkListable(key); err != nil {
		return storage.Entry{}, err
	}
	// With no delimiter, only true keys answer.
	page, _, err := b.blob.ListPage(ctx, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: prefixOf(key)})
	if err != nil {
		return storage.Entry{}, b.explain(ctx, "list", key, err)
	}
	if len(page) > 0 || key == "" {
		return directory, nil
	}
	return storage.Entry{}, missing
}

func prefixOf(key string) string { return strings.TrimPrefix(key+"/", "/") }

// List implements storage.Store.
func (s *Store) List(ctx context.Context, directory string) ([]storage.Entry, error) {
	return s.ListFrom(ctx, directory, "")
}

// Skim implements storage.Store. Sizes and times come with the names.
func (s *Store) Skim(ctx context.Context, directory string, _ func(string) bool) ([]storage.Entry, error) {
	return s.ListFrom(ctx, directory, "")
}

// ListFrom implements storage.Store.
func (s *Store) ListFrom(ctx context.Context, directory, first string) ([]storage.Entry, error) {
	b, key, err := s.find(ctx, directory)
	if err != nil {
		return nil, err
	}
	entries, err := b.list(ctx, key, first)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 && key != "" && first == "" {
		return nil, pathError("list", directory, fs.ErrNotExist)
	}
	entries = slices.DeleteFunc(entries, func(entry storage.Entry) bool { return isMarker(entry) || entry.Name < first })
	// Keys sort with a directory's slash, and Azure may list a directory both as a blob and as a prefix.
	slices.SortFunc(entries, func(a, b storage.Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	entries = slices.CompactFunc(entries, func(a, b storage.Entry) bool { return a.Name == b.Name && a.Kind == b.Kind })
	kept := entries[:0]
	for i, entry := range entries {
		if hasTwin := i+1 < len(entries) && entries[i+1].Name == entry.Name; !hasTwin || entry.Kind == storage.File && entry.Size > 0 {
			kept = append(kept, entry)
		}
	}
	return kept, nil
}

func isMarker(entry storage.Entry) bool {
	return entry.Name == "" || entry.Kind == storage.File && entry.Size == 0 && strings.HasSuffix(entry.Name, hadoopMarker)
}

// entryOf gives no name to the marker that some tools store for the directory itself.
func (b *bucket) entryOf(prefix string, object *blob.ListObject) storage.Entry {
	key, isDirectory := b.describe(object)
	name := strings.TrimPrefix(key, prefix)
	if isDirectory || object.IsDir || strings.HasSuffix(name, "/") {
		return storage.Entry{Name: strings.TrimSuffix(name, "/"), Kind: storage.Directory}
	}
	return storage.Entry{Name: name, Kind: storage.File, Size: object.Size, Modified: object.ModTime.Truncate(b.traits().tick)}
}
