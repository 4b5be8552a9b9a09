package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// OrphanRequest asks to delete the files that a table's metadata does not name.
type OrphanRequest struct {
	// OlderThan, if set, takes the place of the retention period.
	OlderThan *time.Time
	// Directory, if set, narrows the search to a directory under the table's root.
	Directory string
	// EqualSchemes and EqualAuthorities map parts of URLs to those that they
	// stand for. A key may list several, with commas between.
	EqualSchemes, EqualAuthorities map[string]string
	// KeepMismatched keeps a file that the metadata may name under another scheme
	// or authority. Otherwise one stops the run.
	KeepMismatched bool
}

// orphanPeriod is how long files are kept that the table does not know. A VACUUM
// goes below the floor only when told to, with the check off.
func (r *retentionCheck) orphanPeriod() time.Duration {
	if r.Orphans != nil || r.Retain != nil && !r.enabled {
		return r.period
	}
	return max(r.period, table.OrphanFloor)
}

func (r *retentionCheck) keepToDirectory(ctx context.Context, found *survey) error {
	if r.Orphans == nil {
		return nil
	}
	directory := found.root
	if given := r.Orphans.Directory; given != "" {
		resolved, err := storage.Resolve(given)
		if err == nil {
			directory, err = found.store.Canonical(ctx, resolved)
		}
		if err != nil {
			return err
		}
	}
	if !slices.Contains(found.found.Directories, directory) {
		return fault.New("INVALID_LOCATION", "%s is not a directory of %s in which files may be deleted", directory, r.Name).
			WithKind(fault.Refused).WithState("nothing was deleted").
			WithNext("name a directory under %s that is not hidden and holds no other table", found.root)
	}
	elsewhere := func(location string) bool { _, inside := storage.Relative(directory, location); return !inside }
	found.expired = slices.DeleteFunc(found.expired, func(file Candidate) bool { return elsewhere(file.Location) })
	found.recent = slices.DeleteFunc(found.recent, func(file Candidate) bool { return elsewhere(file.Location) || !file.unknown() })
	found.foreign = slices.DeleteFunc(found.foreign, func(item tree.Item) bool { return elsewhere(item.Location) })
	found.tagged = nil // an orphan is on no tag
	return nil
}

// keepAstray keeps the files with the name of a needed one whose URI cannot be followed.
func (s *survey) keepAstray() {
	names := map[string]bool{}
	for _, uri := range s.ledger.Listing.Astray {
		names[likeness(uri)] = true
	}
	s.expired = slices.DeleteFunc(s.expired, func(file Candidate) bool {
		name := storage.Base(file.Location)
		astray := names[likeness(name)]
		if astray {
			s.lookalikes = append(s.lookalikes, tree.Item{Location: file.Location, Entry: storage.Entry{Name: name, Size: file.Size}})
		}
		return astray
	})
}

// keepChainWhole lets only the start of the chain go, and only what is older than
// any writer, whatever the retention period is.
func (s *survey) keepChainWhole(floor time.Time) {
	chain := s.ledger.Listing.Chain
	kept := map[string]bool{}
	for i, location := range chain {
		at, cleared := slices.BinarySearchFunc(s.expired, location, func(file Candidate, location string) int { return strings.Compare(file.Location, location) })
		if !cleared || !s.expired[at].Since.Before(floor) {
			for _, location := range chain[i:] {
				kept[location] = true
			}
			break
		}
	}
	s.expired = slices.DeleteFunc(s.expired, func(file Candidate) bool {
		if kept[file.Location] {
			s.recent = append(s.recent, file)
		}
		return kept[file.Location]
	})
}

// judgeMismatches stops at a file that the metadata names but for its scheme or
// authority: the table's paths then mean something else here than to its writer.
func (r *retentionCheck) judgeMismatches(found *survey) error {
	rules := cmp.Or(r.Orphans, &OrphanRequest{})
	if rules.KeepMismatched || len(found.lookalikes) == 0 {
		return nil
	}
	named := map[string][]string{}
	for _, uri := range slices.Concat(found.ledger.Listing.Astray, found.unseen) {
		_, _, path := splitURI(uri)
		named[path] = append(named[path], uri)
	}
	for _, item := range found.lookalikes {
		scheme, authority, path := splitURI(item.Location)
		for _, uri := range named[path] {
			namedScheme, namedAuthority, _ := splitURI(uri)
			if standsFor(rules.EqualSchemes, namedScheme) != standsFor(rules.EqualSchemes, scheme) ||
				standsFor(rules.EqualAuthorities, namedAuthority) != standsFor(rules.EqualAuthorities, authority) {
				return fault.New("ICEBERG_PREFIX_MISMATCH", "cannot tell whether %s is the file that the metadata of %s names with the scheme %q and the authority %q",
					item.Location, r.Name, namedScheme, namedAuthority).WithKind(fault.Refused).WithState("nothing was deleted").
					WithNext("call remove_orphan_files with equal_schemes and equal_authorities, or with prefix_mismatch_mode => 'IGNORE' to keep such files")
			}
		}
	}
	return nil
}

// splitURI takes a plain path for a file: URL. It decodes nothing.
func splitURI(uri string) (scheme, authority, path string) {
	scheme, path, ok := strings.Cut(uri, ":")
	if !ok || strings.Contains(scheme, "/") {
		return "file", "", uri
	}
	if rest, ok := strings.CutPrefix(path, "//"); ok {
		authority, path, _ = strings.Cut(rest, "/")
		path = "/" + path
	}
	if scheme = strings.ToLower(scheme); scheme == "s3a" || scheme == "s3n" {
		scheme = "s3"
	}
	return scheme, authority, path
}

func standsFor(equal map[string]string, part string) string {
	for _, keys := range slices.Sorted(maps.Keys(equal)) {
		if slices.ContainsFunc(strings.Split(keys, ","), func(key string) bool { return strings.TrimSpace(key) == part }) {
			return strings.TrimSpace(equal[keys])
		}
	}
	return part
}
