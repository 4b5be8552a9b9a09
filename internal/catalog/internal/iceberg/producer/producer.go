// Package producer writes the manifests and the manifest list of one new snapshot.
//
// It does not commit, and judges no conflict. A Snapshot belongs to one attempt
// on one state of the metadata: after a lost race, discard it and begin another.
package producer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/apache/iceberg-go"
	iceio "github.com/apache/iceberg-go/io"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
)

// Snapshot is a child of the current snapshot, in the making.
type Snapshot struct {
	files     iceio.WriteFileIO
	metadata  icetable.Metadata
	directory string
	parent    *icetable.Snapshot
	id        int64
	// attempt makes the names of the files unique.
	attempt string
	written []string
	tally   tally
}

// Begin starts a snapshot whose files go in a directory, spelled as metadata spells it.
func Begin(files iceio.WriteFileIO, metadata icetable.Metadata, directory string) *Snapshot {
	s := &Snapshot{files: files, metadata: metadata, directory: directory, parent: metadata.CurrentSnapshot(), attempt: uuid.NewString(), tally: newTally()}
	for s.id == 0 || metadata.SnapshotByID(s.id) != nil {
		random := uuid.New()
		s.id = int64((binary.BigEndian.Uint64(random[:8]) ^ binary.BigEndian.Uint64(random[8:])) & math.MaxInt64)
	}
	return s
}

// Inherited returns the parent's manifests.
func (s *Snapshot) Inherited() ([]iceberg.ManifestFile, error) {
	if s.parent == nil {
		return nil, nil
	}
	if s.parent.ManifestList == "" {
		return nil, fault.New("ICEBERG_UNSUPPORTED_FEATURE", "snapshot %d has no manifest list, so lakesql cannot build on it", s.parent.SnapshotID).
			WithKind(fault.Refused).WithNext("commit once with the engine that wrote the table")
	}
	manifests, err := s.parent.Manifests(s.files)
	if files, _ := totalOf(s.parent, "total-data-files"); err == nil && len(manifests) == 0 && files > 0 {
		return nil, damaged("snapshot %d has files, but %s lists none", s.parent.SnapshotID, s.parent.ManifestList)
	}
	return manifests, err
}

// Finish writes the manifest list, and returns the updates that make the snapshot
// current. Notes join the counts in its summary.
func (s *Snapshot) Finish(manifests []iceberg.ManifestFile, operation icetable.Operation, notes map[string]string, timestamp int64) ([]icetable.Update, error) {
	summary := s.tally.summary(s.parent)
	maps.Copy(summary, notes)
	snapshot := &icetable.Snapshot{
		SnapshotID: s.id, TimestampMs: timestamp, SchemaID: new(s.metadata.CurrentSchema().ID),
		ManifestList: fmt.Sprintf("%s/snap-%d-1-%s.avro", s.directory, s.id, s.attempt),
		Summary:      &icetable.Summary{Operation: operation, Properties: summary},
	}
	if s.parent != nil {
		snapshot.ParentSnapshotID = new(s.parent.SnapshotID)
	}
	if s.metadata.Version() > 1 {
		snapshot.SequenceNumber = s.metadata.LastSequenceNumber() + 1
	}
	if err := s.writeList(snapshot, manifests); err != nil {
		return nil, err
	}
	return []icetable.Update{icetable.NewAddSnapshotUpdate(snapshot), MoveMain(s.metadata, s.id)}, nil
}

// NextTime returns the timestamp of a new snapshot. It never goes back, whatever
// the clock does, so that a time names one snapshot.
func NextTime(metadata icetable.Metadata, now time.Time) int64 {
	millis := max(now.UnixMilli(), metadata.LastUpdatedMillis())
	for entry := range metadata.SnapshotLogs() {
		millis = max(millis, entry.TimestampMs+1)
	}
	return millis
}

// writeList also notes in the snapshot which row ids the list hands out.
func (s *Snapshot) writeList(snapshot *icetable.Snapshot, manifests []iceberg.ManifestFile) (err error) {
	var out bytes.Buffer
	var list *iceberg.ManifestListWriter
	switch s.metadata.Version() {
	case 1:
		list, err = iceberg.NewManifestListWriterV1(&out, s.id, snapshot.ParentSnapshotID)
	case 2:
		list, err = iceberg.NewManifestListWriterV2(&out, s.id, snapshot.SequenceNumber, snapshot.ParentSnapshotID)
	default:
		snapshot.FirstRowID = new(s.metadata.NextRowID())
		list, err = iceberg.NewManifestListWriterV3(&out, s.id, snapshot.SequenceNumber, *snapshot.FirstRowID, snapshot.ParentSnapshotID)
	}
	if err == nil {
		err = list.AddManifests(manifests)
	}
	if err == nil {
		err = list.Close()
	}
	if err != nil {
		return unwritable(snapshot.ManifestList, err)
	}
	if snapshot.FirstRowID != nil {
		snapshot.AddedRows = new(*list.NextRowID() - *snapshot.FirstRowID)
	}
	return s.put(snapshot.ManifestList, out.Bytes())
}

func (s *Snapshot) put(uri string, data []byte) error {
	// A write that fails may still have happened.
	s.written = append(s.written, uri)
	return s.files.WriteFile(uri, data)
}

// Written lists the files to delete if the snapshot is surely not committed.
func (s *Snapshot) Written() []string { return s.written }

// MoveMain makes a snapshot the current one. The branch keeps its retention.
func MoveMain(metadata icetable.Metadata, snapshotID int64) icetable.Update {
	var main icetable.SnapshotRef
	for name, ref := range metadata.Refs() {
		if name == icetable.MainBranch {
			main = ref
		}
	}
	return icetable.NewSetSnapshotRefUpdate(icetable.MainBranch, snapshotID, icetable.BranchRef,
		orZero(main.MaxRefAgeMs), orZero(main.MaxSnapshotAgeMs), orZero(main.MinSnapshotsToKeep))
}

func orZero[N int | int64](n *N) N {
	if n == nil {
		return 0
	}
	return *n
}

func damaged(format string, args ...any) error {
	return fault.New("ICEBERG_INVALID_METADATA", format, args...).WithNext("restore that file from a backup")
}

func unwritable(uri string, cause error) error {
	return fault.New("ICEBERG_INVALID_METADATA", "cannot write %s", uri).WithCause(cause)
}
