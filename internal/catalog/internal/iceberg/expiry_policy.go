package iceberg

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

const (
	snapshotAgeProperty   = "history.expire.max-snapshot-age-ms"
	snapshotCountProperty = "history.expire.min-snapshots-to-keep"
	refAgeProperty        = "history.expire.max-ref-age-ms"

	defaultSnapshotAge = 5 * 24 * time.Hour
)

func (s *source) Retention() (table.Retention, error) {
	properties := s.loaded.Properties()
	age, err := expiryNumber(properties, snapshotAgeProperty, defaultSnapshotAge.Milliseconds())
	if err != nil {
		return table.Retention{}, err
	}
	count, err := expiryNumber(properties, snapshotCountProperty, 1)
	retention := table.Retention{Files: millisecondsOf(age), FilesProperty: snapshotAgeProperty, DefaultFiles: defaultSnapshotAge, Log: millisecondsOf(age), Versions: count}
	if !Collectable(properties) {
		retention.ForbiddenBy = gcProperty
	}
	return retention, err
}

func expiryNumber(properties map[string]string, key string, otherwise int64) (int64, error) {
	text, ok := properties[key]
	if !ok {
		return otherwise, nil
	}
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || number < 0 {
		return 0, unusableProperty(key, text, "a whole number, 0 or more")
	}
	return number, nil
}

func unusableProperty(key, text, wanted string) error {
	return fault.New("INVALID_PROPERTY_VALUE", "the table's property %s is %q, so its retention is unknown", key, text).
		WithState("nothing was deleted").WithNext("set it to %s with ALTER TABLE … SET TBLPROPERTIES, or UNSET it", wanted)
}

// millisecondsOf stops at units.Forever, which writers spell as the largest int64.
func millisecondsOf(count int64) time.Duration {
	return time.Duration(min(count, units.Forever.Milliseconds())) * time.Millisecond
}

// lastingRefs returns the refs that have not outlived their lifetimes, which run
// from the commit of their snapshots. One whose lifetime is unknown lasts.
func lastingRefs(metadata icetable.Metadata, now time.Time) map[string]icetable.SnapshotRef {
	usual, err := expiryNumber(metadata.Properties(), refAgeProperty, math.MaxInt64)
	if err != nil {
		usual = math.MaxInt64
	}
	refs := maps.Collect(metadata.Refs())
	maps.DeleteFunc(refs, func(name string, ref icetable.SnapshotRef) bool {
		head := metadata.SnapshotByID(ref.SnapshotID)
		return name != icetable.MainBranch && head != nil && now.UnixMilli()-head.TimestampMs > *cmp.Or(ref.MaxRefAgeMs, &usual)
	})
	// Format 1 may name its current snapshot without a ref.
	if current := metadata.CurrentSnapshot(); current != nil && refs[icetable.MainBranch].SnapshotID != current.SnapshotID {
		refs[icetable.MainBranch] = icetable.SnapshotRef{SnapshotID: current.SnapshotID, SnapshotRefType: icetable.BranchRef}
	}
	return refs
}

// applyPolicy returns the snapshots and refs that a policy ends, by the rules of
// Iceberg's own expiry. It never ends the head of a ref that lasts.
func applyPolicy(metadata icetable.Metadata, policy table.ExpiryPolicy, refs map[string]icetable.SnapshotRef) (report table.ExpiryReport, err error) {
	usualCount, err := expiryNumber(metadata.Properties(), snapshotCountProperty, 1)
	if err != nil {
		return report, err
	}
	if _, err := expiryNumber(metadata.Properties(), refAgeProperty, 0); err != nil {
		return report, err
	}
	snapshots, byID := inCommitOrder(metadata), map[int64]*icetable.Snapshot{}
	for i := range snapshots {
		byID[snapshots[i].SnapshotID] = &snapshots[i]
	}
	heads, kept, onRef := map[int64]bool{}, map[int64]bool{}, map[int64]bool{}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		ref := refs[name]
		if heads[ref.SnapshotID] = true; ref.SnapshotRefType != icetable.BranchRef {
			continue
		}
		count, cutoff := cmp.Or(policy.KeepLast, usualCount), policy.Cutoff
		if ref.MinSnapshotsToKeep != nil {
			count = int64(*ref.MinSnapshotsToKeep)
		}
		if ref.MaxSnapshotAgeMs != nil {
			cutoff = policy.Now.Add(-millisecondsOf(*ref.MaxSnapshotAgeMs))
		}
		if ref.MinSnapshotsToKeep != nil || ref.MaxSnapshotAgeMs != nil {
			report.SelfRuled = append(report.SelfRuled, name)
		}
		keeping := true
		for depth, ancestor := range lineOf(byID, ref.SnapshotID) {
			keeping = keeping && (int64(depth) < count || !time.UnixMilli(ancestor.TimestampMs).Before(cutoff))
			onRef[ancestor.SnapshotID], kept[ancestor.SnapshotID] = true, kept[ancestor.SnapshotID] || keeping
		}
	}
	superseded := supersessions(metadata)
	for _, snapshot := range snapshots {
		id := snapshot.SnapshotID
		stays := kept[id] || !onRef[id] && !time.UnixMilli(snapshot.TimestampMs).Before(policy.Cutoff) ||
			policy.KeepSuperseded && !superseded[id].Before(policy.Cutoff)
		if !heads[id] && (!stays || slices.Contains(policy.Versions, id)) {
			report.Versions = append(report.Versions, id)
		}
	}
	for name := range metadata.Refs() {
		if _, lasts := refs[name]; !lasts {
			report.Tags = append(report.Tags, name)
		}
	}
	slices.Sort(report.Tags)
	return report, nil
}

// lineOf lists a snapshot and its surviving ancestors, newest first.
func lineOf(byID map[int64]*icetable.Snapshot, head int64) []*icetable.Snapshot {
	var line []*icetable.Snapshot
	// The bound ends a loop in damaged metadata.
	for next := byID[head]; next != nil && len(line) < len(byID); next = byID[*next.ParentSnapshotID] {
		if line = append(line, next); next.ParentSnapshotID == nil {
			break
		}
	}
	return line
}

// checkNamed refuses snapshots that cannot be expired by id.
func checkNamed(metadata icetable.Metadata, ids []int64, refs map[string]icetable.SnapshotRef) error {
	for _, id := range ids {
		if metadata.SnapshotByID(id) == nil {
			return fault.New(classNoSuchSnapshot, "the table has no snapshot %d", id).
				WithState("nothing was deleted").WithNext("DESCRIBE HISTORY lists its snapshots; this one may have expired already")
		}
		for _, name := range slices.Sorted(maps.Keys(refs)) {
			if refs[name].SnapshotID == id {
				return fault.New("ICEBERG_SNAPSHOT_IN_USE", "snapshot %d cannot expire: the %s %s names it", id, refs[name].SnapshotRefType, table.QuoteName(name)).
					WithKind(fault.Refused).WithState("nothing was deleted").WithNext("leave it out, or first drop or move that name")
			}
		}
	}
	return nil
}
