package iceberg

import (
	"context"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// source is the state behind a table.Snapshot.
type source struct {
	table  *icebergTable
	loaded *icetable.Table
	// snapshot is nil until the table has one.
	snapshot *icetable.Snapshot
	// schema is the one that the table.Snapshot presents.
	schema *iceberg.Schema
	// specs are all the table's partition specs, by id.
	specs map[int32]*table.PartitionSpec
	// manifests are those of snapshot, of data and of deletes.
	manifests []iceberg.ManifestFile
	// deletes are all its live delete files and deletion vectors, even those that apply to no file.
	deletes []iceberg.ManifestEntry
}

// noSnapshot is the version of a table that exists but has no snapshot.
const noSnapshot = 0

// describe presents a snapshot, which may be nil, by a schema. It does no IO and lists no files.
func (t *icebergTable) describe(loaded *icetable.Table, snapshot *icetable.Snapshot, schema *iceberg.Schema) (*table.Snapshot, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

// snapshotOf is Snapshot on metadata that is already loaded.
func (t *icebergTable) snapshotOf(ctx context.Context, loaded *icetable.Table, at table.AsOf) (*table.Snapshot, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func sourceOf(snapshot *table.Snapshot) *source { return snapshot.Source.(*source) }

// fileSource is the state behind a table.File.
type fileSource struct {
	entry iceberg.ManifestEntry
	// manifest lists the entry.
	manifest iceberg.ManifestFile
	// deletes are the delete files and deletion vectors that apply to it.
	deletes []iceberg.ManifestEntry
}

func (t *icebergTable) Snapshot(ctx context.Context, at table.AsOf) (*table.Snapshot, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) HasStats(path table.Path) bool { return true }
