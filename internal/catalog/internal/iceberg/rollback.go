package iceberg

import (
	"context"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/table"
)

func (*icebergTable) Ancestors(base *table.Snapshot) []int64 {
	parents := map[int64]*int64{}
	for _, snapshot := range sourceOf(base).loaded.Metadata().Snapshots() {
		parents[snapshot.SnapshotID] = snapshot.ParentSnapshotID
	}
	var versions []int64
	for id := &base.Version; id != nil; {
		parent, survives := parents[*id]
		if !survives {
			break
		}
		delete(parents, *id) // a damaged table's parents may form a loop
		versions, id = append(versions, *id), parent
	}
	return versions
}

func (*icebergTable) PreviewRollback(base, past *table.Snapshot) table.Restoration {
	return table.Restoration{Restored: filesNotIn(past.Files, base.Files), Removed: filesNotIn(base.Files, past.Files)}
}

func (t *icebergTable) Rollback(ctx context.Context, base *table.Snapshot, version int64, guard table.Guard) error {
	_, err := t.moveMain(ctx, base, version, guard, func(icetable.Metadata) ([]icetable.Update, error) { return nil, nil })
	return err
}
