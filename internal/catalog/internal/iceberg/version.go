package iceberg

import (
	"slices"
	"time"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// classNoSuchSnapshot is that of a snapshot that an id or a time does not find.
const classNoSuchSnapshot = "ICEBERG_SNAPSHOT_NOT_FOUND"

// versionAt chooses a snapshot and the schema to read it by. As in Spark, a branch
// has the table's schema, and any other past snapshot its own.
func (t *icebergTable) versionAt(metadata icetable.Metadata, at table.AsOf) (*icetable.Snapshot, *iceberg.Schema, error) {
	var id int64
	ownSchema := true
	switch {
	case at.Version != nil && (*at.Version != noSnapshot || metadata.CurrentSnapshot() != nil):
		id = *at.Version
	case at.Time != nil:
		var err error
		if id, err = t.currentAt(metadata, *at.Time); err != nil {
			return nil, nil, err
		}
	case at.Tag != "" && at.Tag != icetable.MainBranch:
		ref, err := t.namedRef(metadata, at.Tag)
		if err != nil {
			return nil, nil, err
		}
		id, ownSchema = ref.SnapshotID, ref.SnapshotRefType == icetable.TagRef
	default:
		return metadata.CurrentSnapshot(), metadata.CurrentSchema(), nil
	}
	chosen := metadata.SnapshotByID(id)
	if chosen == nil {
		return nil, nil, fault.New(classNoSuchSnapshot, "%s has no snapshot %d: it has expired, or never was", t.root, id).
			WithNext("the versions of an Iceberg table are snapshot ids; DESCRIBE HISTORY lists them")
	}
	if !ownSchema || chosen.SchemaID == nil {
		return chosen, metadata.CurrentSchema(), nil
	}
	for _, schema := range metadata.Schemas() {
		if schema.ID == *chosen.SchemaID {
			return chosen, schema, nil
		}
	}
	return nil, nil, invalidMetadata("snapshot %d of %s has the schema %d, which the table lacks", id, t.root, *chosen.SchemaID)
}

func (t *icebergTable) namedRef(metadata icetable.Metadata, name string) (icetable.SnapshotRef, error) {
	var names []string
	for own, ref := range metadata.Refs() {
		if own == name {
			return ref, nil
		}
		names = append(names, own)
	}
	slices.Sort(names)
	return icetable.SnapshotRef{}, fault.New(table.TagNotFound, "%s has no tag or branch %s", t.root, table.QuoteName(name)).
		WithNext("SHOW TAGS lists them").Suggest(name, names)
}

// currentAt goes by the snapshot log, which knows of rollbacks and leaves out other branches.
func (t *icebergTable) currentAt(metadata icetable.Metadata, instant time.Time) (int64, error) {
	if instant.After(t.now()) && instant.UnixMilli() > metadata.LastUpdatedMillis() {
		return 0, fault.New(classNoSuchSnapshot, "%s is in the future", units.Instant(instant, instant.Location())).
			WithNext("give a time that has passed, or leave out TIMESTAMP AS OF to read the latest version")
	}
	log := slices.Collect(metadata.SnapshotLogs())
	for _, entry := range slices.Backward(log) {
		if entry.TimestampMs <= instant.UnixMilli() {
			return entry.SnapshotID, nil
		}
	}
	if len(log) == 0 {
		return 0, fault.New(classNoSuchSnapshot, "%s has no history to find a time in", t.root).WithNext("leave out TIMESTAMP AS OF")
	}
	return 0, fault.New(classNoSuchSnapshot, "%s is before the oldest snapshot in the history of %s, which is %d, from %s",
		units.Instant(instant, instant.Location()), t.root, log[0].SnapshotID, units.Instant(time.UnixMilli(log[0].TimestampMs), instant.Location())).
		WithNext("give a later time, or use VERSION AS OF; DESCRIBE HISTORY lists the versions")
}
