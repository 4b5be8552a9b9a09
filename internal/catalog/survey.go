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
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// survey sets the files in a table's directory against its ledger.
type survey struct {
	store         storage.Store
	root          string
	ledger        *table.Ledger
	cutoff        time.Time
	deleteForeign bool
	// orphanCutoff, if set, takes the place of cutoff for files that the ledger does not know.
	orphanCutoff time.Time

	found tree.Tree
	// unseen are the files of the ledger that were looked for and not found.
	unseen []string
	// aliases are the likenesses of unseen, needed files.
	aliases map[string]bool
	// missing are the live files that do not exist, and missingTagged the tagged ones.
	missing, missingTagged []string

	expired []Candidate
	// ended are the versions that need an expired file.
	ended versionSet
	// recent are no longer live, but still inside the retention period.
	recent []Candidate
	// The rest are kept, and reported.
	tagged, foreign, unexplained, lookalikes []tree.Item
}

func (s *survey) run(ctx context.Context, request VacuumRequest) (err error) {
	if request.LogOnly {
		err = s.probe(ctx)
	} else {
		err = s.list(ctx, request.Listed)
	}
	if err == nil {
		err = s.findAliases(ctx)
	}
	if err != nil {
		return err
	}
	s.expired = make([]Candidate, 0, len(s.found.Items))
	for _, item := range s.found.Items {
		if item.Kind == storage.File {
			s.judge(item)
		}
	}
	slices.SortFunc(s.expired, func(a, b Candidate) int { return strings.Compare(a.Location, b.Location) })
	return nil
}

func (s *survey) list(ctx context.Context, listed func(int64)) (err error) {
	walker := tree.Walker{Store: s.store, Skip: s.ledger.Hidden, Known: s.knowsSize, Found: listed}
	if s.found, err = walker.Walk(ctx, s.root); err != nil {
		return err
	}
	known := 0
	for _, item := range s.found.Items {
		if _, ok := s.ledger.Files[item.Location]; ok && item.Kind == storage.File {
			known++
		}
	}
	if known == len(s.ledger.Files) {
		return nil
	}
	seen := make(map[string]struct{}, len(s.found.Items))
	for _, item := range s.found.Items {
		if item.Kind == storage.File {
			seen[item.Location] = struct{}{}
		}
	}
	for location := range s.ledger.Files {
		if _, ok := seen[location]; !ok {
			s.unseen = append(s.unseen, location)
		}
	}
	return nil
}

func (s *survey) knowsSize(location string) bool {
	return s.ledger.Files[location].Size > 0
}

// probe looks only for the files that the log has released.
func (s *survey) probe(ctx context.Context) (err error) {
	var released []string
	for location, reference := range s.ledger.Files {
		if _, inside := storage.Relative(s.root, location); inside && !reference.Live {
			released = append(released, location)
		} else if !inside {
			s.unseen = append(s.unseen, location)
		}
	}
	walker := tree.Walker{Store: s.store, Skip: s.ledger.Hidden}
	var absent []string
	s.found, absent, err = walker.Probe(ctx, s.root, released)
	s.unseen = append(s.unseen, absent...)
	expired := func(item tree.Item) bool { return s.ledger.Files[item.Location].Expired(s.cutoff) }
	if err != nil || storage.IsRemote(s.root) || !slices.ContainsFunc(s.found.Items, expired) {
		return err
	}
	return s.setLinksAside(ctx)
}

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
// and whichever system wrote it.
func likeness(location string) string {
	return storage.Fold(location[strings.LastIndexAny(location, `/\`)+1:])
}

// judge decides one file's fate. A removed file's age runs from its removal;
// its modification time counts only if the log does not know it.
func (s *survey) judge(item tree.Item) {
	reference, known := s.ledger.Files[item.Location]
	item.Size = cmp.Or(item.Size, max(reference.Size, 0))
	candidate := Candidate{Location: item.Location, Size: item.Size, Reason: s.reason(reference), Since: reference.Released, Role: reference.Role, Kind: reference.Kind}
	expired := reference.Expired(s.cutoff)
	if !known {
		candidate.Reason, candidate.Since = orphanReason, item.Modified
		expired = item.Modified.Before(cmp.Or(s.orphanCutoff, s.cutoff))
	}
	isForeign := !known && !s.ledger.Written(item.Name)
	if isForeign {
		candidate.Reason = foreignReason
	}
	switch {
	case reference.Live:
	case reference.Tagged:
		s.tagged = append(s.tagged, item)
	case isForeign && !s.deleteForeign:
		s.foreign = append(s.foreign, item)
	case len(s.aliases) > 0 && s.aliases[likeness(item.Name)]:
		s.lookalikes = append(s.lookalikes, item)
	case !expired:
		s.recent = append(s.recent, candidate)
	case !known && !isForeign && s.cutoff.Before(s.ledger.CompleteSince):
		s.unexplained = append(s.unexplained, item)
	default:
		s.expired, s.ended = append(s.expired, candidate), s.ended.with(reference.NeededBy...)
	}
}

func (s *survey) reason(reference table.Reference) string {
	if reference.Role == table.DeletesFile && s.ledger.Listing != nil {
		return "deletes" // they come in several forms
	}
	return cmp.Or(reasonsByKind[reference.Kind], reasonsByRole[reference.Role])
}

// notices reports what the survey left alone, and what it could not see.
func (s *survey) notices(logOnly bool, zone *time.Location) []fault.Notice {
	var notices []fault.Notice
	if len(s.missing) > 0 {
		notices = append(notices, fault.Warningf("the latest version needs %s that cannot be found, such as %s",
			units.Count(len(s.missing), "file"), s.missing[0]))
	}
	if len(s.missingTagged) > 0 {
		notices = append(notices, fault.Warningf("tags need %s that cannot be found, such as %s",
			units.Count(len(s.missingTagged), "file"), s.missingTagged[0]))
	}
	if len(s.tagged) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that tags need; SHOW TAGS lists them", s.sample(s.tagged)))
	}
	if len(s.lookalikes) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that the log may know under another path", s.sample(s.lookalikes)))
	}
	if len(s.unexplained) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that may have been removed within the retention period: the log only records removals since %s",
			s.sample(s.unexplained), units.Instant(s.ledger.CompleteSince, zone)))
	}
	if len(s.foreign) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that no table writer makes; SET %s = true to delete such files",
			s.sample(s.foreign), settings.DeleteForeignFiles.Key))
	}
	for _, nested := range s.found.NestedTables {
		notices = append(notices, fault.Noticef("leaving out %s, which is another table", nested))
	}
	if logOnly {
		notices = append(notices, fault.Noticef("LITE sees only files that the log still names; VACUUM FULL also finds those of failed writes and cleaned commits"))
	}
	return notices
}

func (s *survey) sample(items []tree.Item) string {
	var size int64
	for _, item := range items {
		size += item.Size
	}
	first, _ := storage.Relative(s.root, items[0].Location)
	if len(items) > 1 {
		first += ", …"
	}
	return units.Count(len(items), "file") + " (" + units.Bytes(size) + ": " + first + ")"
}

// endedVersions lists the versions that read now, and will not once the expired
// files are gone.
func (s *survey) endedVersions() versionSet {
	var broken versionSet
	for _, location := range s.unseen {
		if _, inside := storage.Relative(s.root, location); inside {
			broken = broken.with(s.ledger.Files[location].NeededBy...)
		}
	}
	return s.ended.without(broken.with(table.Versions{First: table.NotCreated, Last: s.ledger.Oldest - 1}))
}
