package iceberg

import (
	"context"
	"maps"
	"slices"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) Tags(ctx context.Context) ([]table.Tag, error) {
	loaded, err := t.keeper.Load(ctx)
	if err != nil {
		return nil, err
	}
	refs, usualAge := maps.Collect(loaded.Metadata().Refs()), int64(loaded.Properties().GetInt(refAgeProperty, 0))
	var tags []table.Tag
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		ref, age := refs[name], usualAge
		tag := table.Tag{Name: name, Version: ref.SnapshotID, Branch: ref.SnapshotRefType == icetable.BranchRef}
		if ref.MaxRefAgeMs != nil {
			age = *ref.MaxRefAgeMs
		}
		if snapshot := loaded.SnapshotByID(ref.SnapshotID); snapshot != nil && name != icetable.MainBranch && age > 0 && age < endlessRefAge {
			tag.Expires = time.UnixMilli(snapshot.TimestampMs + age)
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

// endlessRefAge, some 30,000 years in milliseconds, and any longer age mean for good.
const endlessRefAge = 1e15

// CreateTag may ask its guard first: expiry removes a snapshot from the metadata
// before it deletes a file, and this commit needs the snapshot there.
func (t *icebergTable) CreateTag(ctx context.Context, version *table.Snapshot, name string, expires time.Time, guard table.Guard) error {
	if version.Version == noSnapshot {
		return fault.New(classNoSuchSnapshot, "the table has no snapshot to tag yet").WithNext("insert rows first")
	}
	_, err := t.transact(ctx, sourceOf(version).loaded, func(current *icetable.Table) ([]icetable.Update, error) {
		snapshot := current.SnapshotByID(version.Version)
		if snapshot == nil {
			return nil, errGone(version.Version)
		}
		if current.SnapshotByName(name) != nil || name == icetable.MainBranch {
			return nil, fault.New(table.TagExists, "the table already has a tag or branch %s", ast.QuoteString(name)).WithNext("choose another name")
		}
		// A ref's age counts from its snapshot, and without one of its own it takes the table's.
		var age int64
		if !expires.IsZero() {
			age = max(1, expires.UnixMilli()-snapshot.TimestampMs)
		} else if current.Properties()[refAgeProperty] != "" {
			age = endlessRefAge
		}
		return []icetable.Update{icetable.NewSetSnapshotRefUpdate(name, snapshot.SnapshotID, icetable.TagRef, age, 0, 0)}, guard(ctx)
	})
	return err
}

func (t *icebergTable) DropTag(ctx context.Context, name string) error {
	loaded, err := t.keeper.Load(ctx)
	if err != nil {
		return err
	}
	_, err = t.transact(ctx, loaded, func(current *icetable.Table) ([]icetable.Update, error) {
		if maps.Collect(current.Metadata().Refs())[name].SnapshotRefType != icetable.TagRef {
			return nil, fault.New(table.TagNotFound, "the table has no tag %s", ast.QuoteString(name)).WithNext("SHOW TAGS lists them")
		}
		return []icetable.Update{icetable.NewRemoveSnapshotRefUpdate(name)}, nil
	})
	return err
}
