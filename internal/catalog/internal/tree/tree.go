// Package tree lists what lies under a table's root without leaving it: it
// follows no symbolic link and enters no nested table.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// tableMarkers are the directories by which tables and file sinks are known.
var tableMarkers = []string{"_delta_log", HudiDirectory, "_spark_metadata"}

// HudiDirectory holds the timeline of a Hudi table.
const HudiDirectory = ".hoodie"

// IcebergDirectory holds the metadata of an Iceberg table.
const IcebergDirectory = "metadata"

// Item is a file or link that a walk found.
type Item struct {
	Location string
	storage.Entry
}

// Tree is the outcome of a walk.
type Tree struct {
	// Items holds the files and links.
	Items []Item
	// Directories lists those that were entered, parents first.
	Directories []string
	// NestedTables lists the directories that were left out as other tables.
	NestedTables []string
	// Skipped holds the files, links and directories that Skip left out.
	Skipped []Item
}

// Walker lists trees.
type Walker struct {
	Store storage.Store
	// Skip, if set, leaves out files and directories by name.
	Skip func(name string) bool
	// EnterTables lists nested tables like any other directory.
	EnterTables bool
	// Known, if set, spares the walk the size and time of files, by location.
	Known func(location string) bool
	// Found, if set, is told how many entries each directory had.
	Found func(entries int64)

	// only, if set, holds the directories that may be entered.
	only map[string]bool
}

// Walk lists everything under root, a level at a time.
func (w Walker) Walk(ctx context.Context, root string) (Tree, error) {
	var tree Tree
	for level := []string{root}; len(level) > 0; {
		found := make([]Tree, len(level))
		err := parallel.For(ctx, storage.Workers(root), len(level), func(ctx context.Context, i int) (err error) {
			found[i], err = w.visit(ctx, level[i], level[i] == root)
			return err
		})
		if err != nil {
			return Tree{}, err
		}
		var next []string
		items := 0
		for _, part := range found {
			items += len(part.Items)
		}
		tree.Items = slices.Grow(tree.Items, items)
		for i, part := range found {
			if len(part.NestedTables) == 0 {
				tree.Directories = append(tree.Directories, level[i])
			}
			tree.Items = append(tree.Items, part.Items...)
			tree.NestedTables = append(tree.NestedTables, part.NestedTables...)
			tree.Skipped = append(tree.Skipped, part.Skipped...)
			next = append(next, part.Directories...)
		}
		level = next
	}
	return tree, nil
}

func (w Walker) visit(ctx context.Context, directory string, isRoot bool) (Tree, error) {
	entries, err := w.Store.Skim(ctx, directory, func(name string) bool {
		return w.Known != nil && w.Known(storage.Join(directory, name))
	})
	if errors.Is(err, fs.ErrNotExist) && !isRoot {
		return Tree{}, nil // removed since its parent was listed
	}
	if err != nil {
		return Tree{}, err
	}
	if !isRoot && !w.EnterTables {
		nested, err := isTable(ctx, w.Store, directory, entries)
		if err != nil || nested {
			return Tree{NestedTables: []string{directory}}, err
		}
	}
	found := Tree{Items: make([]Item, 0, len(entries))}
	for _, entry := range entries {
		switch location := storage.Join(directory, entry.Name); {
		case w.skips(entry.Name):
			found.Skipped = append(found.Skipped, Item{location, entry})
		case entry.Kind == storage.Directory:
			if w.only == nil || w.only[location] {
				found.Directories = append(found.Directories, location)
			}
		default:
			found.Items = append(found.Items, Item{location, entry})
		}
	}
	if w.Found != nil {
		w.Found(int64(len(found.Items)))
	}
	return found, nil
}

func isTable(ctx context.Context, store storage.Store, directory string, entries []storage.Entry) (bool, error) {
	if slices.ContainsFunc(entries, func(e storage.Entry) bool { return slices.Contains(tableMarkers, e.Name) }) {
		return true, nil
	}
	if !slices.ContainsFunc(entries, func(e storage.Entry) bool { return e.Name == IcebergDirectory }) {
		return false, nil
	}
	return HasIcebergMetadata(ctx, store, directory)
}

// IsTable reports, without listing it, whether a directory is the root of a
// table of any format.
func IsTable(ctx context.Context, store storage.Store, directory string) (bool, error) {
	for _, marker := range tableMarkers {
		if found, err := Exists(ctx, store, storage.Join(directory, marker)); found || err != nil {
			return found, err
		}
	}
	return HasIcebergMetadata(ctx, store, directory)
}

// HasIcebergMetadata reports whether a directory is the root of an Iceberg table.
func HasIcebergMetadata(ctx context.Context, store storage.Store, directory string) (bool, error) {
	entries, err := ListIfPresent(ctx, store, storage.Join(directory, IcebergDirectory))
	return slices.ContainsFunc(entries, func(e storage.Entry) bool { return strings.Contains(e.Name, ".metadata.json") }), err
}

// OtherFormat returns the directory that shows root to be that of an Iceberg or
// Hudi table, or "".
func OtherFormat(ctx context.Context, store storage.Store, root string) (string, error) {
	if found, err := HasIcebergMetadata(ctx, store, root); found || err != nil {
		return IcebergDirectory, err
	}
	if found, err := Exists(ctx, store, storage.Join(root, HudiDirectory)); found || err != nil {
		return HudiDirectory, err
	}
	return "", nil
}

// Exists reports whether anything is at a location.
func Exists(ctx context.Context, store storage.Store, location string) (bool, error) {
	_, err := store.Stat(ctx, location)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// ListIfPresent lists a directory, and takes a missing one as empty.
func ListIfPresent(ctx context.Context, store storage.Store, directory string) ([]storage.Entry, error) {
	entries, err := store.List(ctx, directory)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
