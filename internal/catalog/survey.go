package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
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
	// folded has the storage.Fold of each needed file, where no listing was made.
	folded map[string]bool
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
	s.foldNeeded()
	return s.setLinksAside(ctx)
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
	case len(s.aliases) > 0 && s.aliases[likeness(item.Name)], expired && len(s.folded) > 0 && s.folded[storage.Fold(item.Location)]:
		s.lookalikes = append(s.lookalikes, item)
	case !expired:
		s.recent = append(s.recent, candidate)
	case !known && !isForeign && s.cutoff.Before(s.ledger.CompleteSince):
		s.unexplained = append(s.unexplained, item)
	default:
		s.expired, s.ended = append(s.expired, candidate), s.ended.with(reference.NeededBy...)
	}
}

func (s *survey) unknownFiles() (locations []string) {
	for _, item := range s.found.Items {
		if _, known := s.ledger.Files[item.Location]; !known && item.Kind == storage.File {
			locations = append(locations, item.Location)
		}
	}
	return locations
}

func (s *survey) reason(reference table.Reference) string {
	if reference.Role == table.DeletesFile && s.ledger.Listing != nil {
		return "deletes" // they come in several forms
	}
	return cmp.Or(reasonsByKind[reference.Kind], reasonsByRole[reference.Role])
}
