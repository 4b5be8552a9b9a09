package iceberg

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/table"
)

// account is the working state behind a table.Ledger.
type account struct {
	table  *icebergTable
	loaded *icetable.Table
	// snapshots are in the order of commits, so an index is a position.
	snapshots []icetable.Snapshot
	reach     *reach
	ledger    *table.Ledger
}

func (t *icebergTable) Ledger(ctx context.Context, snapshot *table.Snapshot) (*table.Ledger, error) {
	s := sourceOf(snapshot)
	metadata := s.loaded.Metadata()
	a := &account{table: t, loaded: s.loaded, snapshots: inCommitOrder(metadata), reach: newReach(t)}
	if err := a.reach.addSnapshots(ctx, a.snapshots); err != nil {
		return nil, t.unlessOvertaken(ctx, s.loaded, err)
	}
	listing := &table.Listing{Expire: a.expire, Trusted: a.trusted}
	a.ledger = &table.Ledger{Files: a.reach.files, Hidden: hiddenNames(metadata), Written: writtenName.MatchString, Listing: listing}
	superseded := supersessions(metadata)
	var live []int64
	for position, listed := range a.snapshots {
		listing.Versions = append(listing.Versions, table.ListedVersion{
			Version: listed.SnapshotID, Committed: time.UnixMilli(listed.TimestampMs), Superseded: superseded[listed.SnapshotID],
		})
		if listed.SnapshotID == snapshot.Version || superseded[listed.SnapshotID].IsZero() {
			live = append(live, int64(position))
		}
	}
	for location, reference := range a.reach.files {
		reference.Live = slices.ContainsFunc(live, func(position int64) bool { return covers(reference.NeededBy, position) })
		a.reach.files[location] = reference
	}
	for uri, id := range statisticsFiles(metadata) {
		// No version is unreadable without its statistics, so they have no NeededBy.
		reference := bookkeeping(table.StatisticsFile)
		reference.Released = superseded[id]
		reference.Live = reference.Released.IsZero()
		if err := a.reach.add(ctx, uri, reference); err != nil {
			return nil, err
		}
	}
	if err := a.addMetadataFiles(ctx); err != nil {
		return nil, err
	}
	a.markTagged(lastingRefs(metadata, t.now()))
	a.dateFiles()
	listing.Astray = slices.Sorted(maps.Keys(a.reach.astray))
	return a.ledger, nil
}

// unlessOvertaken explains a file that is missing because another expiry took it.
func (t *icebergTable) unlessOvertaken(ctx context.Context, base *icetable.Table, failure error) error {
	if !errors.Is(failure, fs.ErrNotExist) {
		return failure
	}
	if current, err := t.keeper.Load(ctx); err == nil && current.MetadataLocation() != base.MetadataLocation() {
		return conflict(concurrentDeleteRead, "snapshots of the table at %s were expired while they were being read", t.root)
	}
	return failure
}

func inCommitOrder(metadata icetable.Metadata) []icetable.Snapshot {
	return slices.SortedStableFunc(slices.Values(metadata.Snapshots()), func(a, b icetable.Snapshot) int {
		return cmp.Or(cmp.Compare(a.SequenceNumber, b.SequenceNumber), cmp.Compare(a.TimestampMs, b.TimestampMs))
	})
}

// supersessions returns when each snapshot last stopped being the newest of its
// line: by the snapshot log, or else by its first child. The current one has not.
func supersessions(metadata icetable.Metadata) map[int64]time.Time {
	snapshots, until := metadata.Snapshots(), map[int64]int64{}
	for _, child := range snapshots {
		if parent := child.ParentSnapshotID; parent != nil {
			until[*parent] = min(cmp.Or(until[*parent], child.TimestampMs), child.TimestampMs)
		}
	}
	log := slices.Collect(metadata.SnapshotLogs())
	for i := 1; i < len(log); i++ {
		until[log[i-1].SnapshotID] = log[i].TimestampMs
	}
	superseded := make(map[int64]time.Time, len(snapshots))
	for _, snapshot := range snapshots {
		superseded[snapshot.SnapshotID] = time.UnixMilli(max(until[snapshot.SnapshotID], snapshot.TimestampMs))
	}
	if current := metadata.CurrentSnapshot(); current != nil {
		superseded[current.SnapshotID] = time.Time{}
	}
	return superseded
}

// markTagged marks what the heads of refs need, apart from main.
func (a *account) markTagged(refs map[string]icetable.SnapshotRef) {
	heads := map[int64]bool{}
	for name, ref := range refs {
		if name != icetable.MainBranch {
			heads[ref.SnapshotID] = true
		}
	}
	versions := a.ledger.Listing.Versions
	for i := range versions {
		versions[i].Tagged = heads[versions[i].Version]
	}
	tagged := positionsWhere(versions, func(version table.ListedVersion) bool { return version.Tagged })
	for location, reference := range a.ledger.Files {
		reference.Tagged = tagged.meets(reference.NeededBy)
		a.ledger.Files[location] = reference
	}
}

func (a *account) dateFiles() {
	// Files far outnumber their distinct ranges.
	released := map[table.Versions]time.Time{}
	bySupersession := func(a, b table.ListedVersion) int { return a.Superseded.Compare(b.Superseded) }
	for location, reference := range a.ledger.Files {
		if reference.Live {
			continue
		}
		for _, needed := range reference.NeededBy {
			if released[needed].IsZero() {
				released[needed] = slices.MaxFunc(a.ledger.Listing.Versions[needed.First:needed.Last+1], bySupersession).Superseded
			}
			if released[needed].After(reference.Released) {
				reference.Released = released[needed]
			}
		}
		a.ledger.Files[location] = reference
	}
}

// positionSet holds, for each position, how many members lie before it.
type positionSet []int

func positionsWhere(versions []table.ListedVersion, member func(table.ListedVersion) bool) positionSet {
	set := make(positionSet, len(versions)+1)
	for i, version := range versions {
		if set[i+1] = set[i]; member(version) {
			set[i+1]++
		}
	}
	return set
}

func (s positionSet) meets(ranges []table.Versions) bool {
	return slices.ContainsFunc(ranges, func(r table.Versions) bool { return s[r.Last+1] > s[r.First] })
}

func covers(ranges []table.Versions, position int64) bool {
	return slices.ContainsFunc(ranges, func(r table.Versions) bool { return r.First <= position && position <= r.Last })
}

// statisticsFiles yields each file of table or partition statistics with its
// snapshot. Snapshots may share one.
func statisticsFiles(metadata icetable.Metadata) iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for file := range metadata.Statistics() {
			if !yield(file.StatisticsPath, file.SnapshotID) {
				return
			}
		}
		for file := range metadata.PartitionStatistics() {
			if !yield(file.StatisticsPath, file.SnapshotID) {
				return
			}
		}
	}
}

var (
	hintedName  = regexp.MustCompile(`^v(\d{1,18})\.`)
	writtenName = regexp.MustCompile(`\.(parquet|orc|avro|puffin|stats|metadata\.json(\.gz|\.zstd)?)$`)
)

// hiddenNames hides what starts with _ or ., apart from partition directories.
func hiddenNames(metadata icetable.Metadata) func(name string) bool {
	var prefixes []string
	for _, spec := range metadata.PartitionSpecs() {
		for i := range spec.NumFields() {
			prefixes = append(prefixes, spec.Field(i).Name+"=", url.QueryEscape(spec.Field(i).Name)+"=")
		}
	}
	return func(name string) bool {
		return (strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")) &&
			!slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
}
