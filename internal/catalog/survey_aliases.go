package catalog

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// setLinksAside counts the log's symbolic links as unseen, as a listing does, so
// that neither they nor the targets of needed ones are deleted.
func (s *survey) setLinksAside(ctx context.Context) error {
	root, err := s.store.Canonical(ctx, s.root)
	if err != nil {
		return err
	}
	locations := slices.Sorted(maps.Keys(s.ledger.Files))
	linked := make([]bool, len(locations))
	err = parallel.For(ctx, storage.Workers(root), len(locations), func(ctx context.Context, i int) error {
		relative, inside := storage.Relative(s.root, locations[i])
		if !inside {
			return nil
		}
		target, err := s.store.Canonical(ctx, locations[i])
		linked[i] = target != storage.Join(root, relative)
		return err
	})
	links := map[string]bool{}
	for i, location := range locations {
		if linked[i] {
			links[location], s.unseen = true, append(s.unseen, location)
		}
	}
	s.found.Items = slices.DeleteFunc(s.found.Items, func(item tree.Item) bool { return links[item.Location] })
	return err
}

// foldNeeded guards the needed files that a disk which ignores case or Unicode form
// also finds under the spelling of an expired one. Only a listing shows that by itself.
func (s *survey) foldNeeded() {
	s.folded = map[string]bool{}
	for location, reference := range s.ledger.Files {
		if !reference.Expired(s.cutoff) {
			s.folded[storage.Fold(location)] = true
		}
	}
}

// findAliases guards needed files that the log spells differently from the
// listing: through a link or another mount, or with other escapes, case or Unicode form.
func (s *survey) findAliases(ctx context.Context) error {
	s.aliases = map[string]bool{}
	needed := slices.DeleteFunc(slices.Clone(s.unseen), func(location string) bool { return s.ledger.Files[location].Expired(s.cutoff) })
	// A target stays empty if there is no such file.
	targets := make([]string, len(needed))
	err := parallel.For(ctx, storage.Workers(s.root), len(needed), func(ctx context.Context, i int) error {
		exists, err := tree.Exists(ctx, s.store, needed[i])
		if exists {
			targets[i], err = s.store.Canonical(ctx, needed[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, location := range needed {
		s.aliases[likeness(location)] = true
		switch reference := s.ledger.Files[location]; {
		case targets[i] != "":
			s.aliases[likeness(targets[i])] = true
		case reference.Live:
			s.missing = append(s.missing, location)
		case reference.Tagged:
			s.missingTagged = append(s.missingTagged, location)
		}
	}
	slices.Sort(s.missing)
	slices.Sort(s.missingTagged)
	return nil
}

// likeness is the same for all spellings of a file's name, whatever its directory,
// whichever system wrote it, and however often it was percent-encoded.
func likeness(location string) string {
	name := location[strings.LastIndexAny(location, `/\`)+1:]
	for {
		decoded, err := url.PathUnescape(name)
		if err != nil || decoded == name {
			return storage.Fold(name)
		}
		name = decoded
	}
}
