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
}

func sourceOf(snapshot *table.Snapshot) *source { return snapshot.Source.(*source) }

// fileSource is the state behind a table.File.
type fileSource struct {
	entry iceberg.ManifestEntry
	// deletes are the delete files and deletion vectors that apply to it.
	deletes []iceberg.ManifestEntry
}

func (t *icebergTable) Snapshot(ctx context.Context, at table.AsOf) (*table.Snapshot, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) HasStats(path table.Path) bool { return true }
