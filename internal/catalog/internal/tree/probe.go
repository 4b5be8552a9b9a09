package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// Probe finds those of the locations under root that Walk would find, without
// listing the whole tree. It also returns the ones that do not exist.
func (w Walker) Probe(ctx context.Context, root string, locations []string) (found Tree, absent []string, err error) {
	if storage.IsRemote(root) {
		return w.probeByListing(ctx, root, locations)
	}
	prober := prober{Walker: w, enterable: map[string]bool{root: true}, found: Tree{Directories: []string{root}}}
	var reachable []string
	for _, location := range slices.Sorted(slices.Values(locations)) {
		ok, err := prober.canEnter(ctx, storage.Parent(location))
		if err != nil {
			return Tree{}, nil, err
		}
		if ok && !w.skips(storage.Base(location)) {
			reachable = append(reachable, location)
		}
	}
	items := make([]Item, len(reachable))
	err = parallel.For(ctx, storage.Workers(root), len(reachable), func(ctx context.Context, i int) error {
		entry, err := w.Store.Stat(ctx, reachable[i])
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		items[i] = Item{reachable[i], entry}
		return err
	})
	if err != nil {
		return Tree{}, nil, err
	}
	for i, item := range items {
		if item.Location == "" {
			absent = append(absent, reachable[i])
		} else if item.Kind != storage.Directory {
			prober.found.Items = append(prober.found.Items, item)
		}
	}
	return prober.found, absent, nil
}

// probeByListing lists the locations' directories: one request to an object store tells of a thousand files.
func (w Walker) probeByListing(ctx context.Context, root string, locations []string) (found Tree, absent []string, err error) {
	if len(locations) == 0 {
		return Tree{Directories: []string{root}}, nil, nil
	}
	w.only = map[string]bool{root: true}
	unseen := make(map[string]bool, len(locations))
	for _, location := range locations {
		unseen[location] = true
		for directory := storage.Parent(location); !w.only[directory]; directory = storage.Parent(directory) {
			w.only[directory] = true
		}
	}
	if found, err = w.Walk(ctx, root); err != nil {
		return Tree{}, nil, err
	}
	found.Items = slices.DeleteFunc(found.Items, func(item Item) bool {
		defer delete(unseen, item.Location)
		return !unseen[item.Location]
	})
	closed := map[string]bool{}
	for _, directory := range found.NestedTables {
		closed[directory] = true
	}
	for _, item := range found.Skipped {
		closed[item.Location] = true
	}
	for _, location := range slices.Sorted(maps.Keys(unseen)) {
		above := location
		for !closed[above] && above != root && above != storage.Parent(above) {
			above = storage.Parent(above)
		}
		if !closed[above] {
			absent = append(absent, location)
		}
	}
	return found, absent, nil
}

type prober struct {
	Walker
	enterable map[string]bool
	found     Tree
}

func (p *prober) canEnter(ctx context.Context, directory string) (bool, error) {
	if ok, seen := p.enterable[directory]; seen {
		return ok, nil
	}
	p.enterable[directory] = false
	if ok, err := p.canEnter(ctx, storage.Parent(directory)); !ok || p.skips(storage.Base(directory)) {
		return false, err
	}
	if target, err := p.Store.Canonical(ctx, directory); err != nil || target != directory {
		return false, err
	}
	if nested, err := IsTable(ctx, p.Store, directory); nested || err != nil {
		p.found.NestedTables = append(p.found.NestedTables, directory)
		return false, err
	}
	p.enterable[directory] = true
	p.found.Directories = append(p.found.Directories, directory)
	return true, nil
}

func (w Walker) skips(name string) bool { return w.Skip != nil && w.Skip(name) }
