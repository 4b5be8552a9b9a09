package iceberg

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) PreviewRestore(base, past *table.Snapshot) (table.Restoration, error) {
	if err := sourceOf(base).Allows(table.RemoveRows); err != nil {
		return table.Restoration{}, err
	}
	_, changes, err := returnTo(sourceOf(base).loaded.Metadata(), past)
	restoration := table.Restoration{Restored: filesNotIn(past.Files, base.Files), Removed: filesNotIn(base.Files, past.Files), Changes: changes}
	if base.Version != noSnapshot && base.Version != past.Version {
		restoration.Notices = []fault.Notice{fault.Noticef("once it is not current, version %d expires by its own age, unless it has a tag", base.Version)}
	}
	return restoration, err
}

// filesNotIn counts a file as another if other deletes apply to it.
func filesNotIn(files, others []*table.File) []*table.File {
	byLocation := filesByLocation(others)
	return slices.DeleteFunc(slices.Clone(files), func(file *table.File) bool {
		other := byLocation[file.Location]
		return other != nil && len(deletesNotIn(file.Source.(*fileSource), other.Source.(*fileSource)))+len(deletesNotIn(other.Source.(*fileSource), file.Source.(*fileSource))) == 0
	})
}

// Restore moves the main branch back, as Spark's procedures do. A new snapshot that
// added the old files again would let Spark's expiry delete them as removed ones.
func (t *icebergTable) Restore(ctx context.Context, base, past *table.Snapshot, operation table.Operation, guard table.Guard) (table.Receipt, error) {
	receipt, err := t.moveMain(ctx, base, past.Version, guard, func(current icetable.Metadata) ([]icetable.Update, error) {
		updates, _, err := returnTo(current, past)
		return updates, err
	})
	receipt.Notices = unrecordedNote(operation.UserMetadata)
	return receipt, err
}

// moveMain makes a surviving snapshot the current one, with whatever else along
// returns. It is a conflict unless base is still current, so no commit is lost unseen.
func (t *icebergTable) moveMain(ctx context.Context, base *table.Snapshot, version int64, guard table.Guard, along func(icetable.Metadata) ([]icetable.Update, error)) (table.Receipt, error) {
	loaded := sourceOf(base).loaded
	committed, err := t.transact(ctx, loaded, func(current *icetable.Table) ([]icetable.Update, error) {
		if err := checkUnchanged(loaded.Metadata(), current.Metadata()); err != nil {
			return nil, err
		}
		if current.SnapshotByID(version) == nil {
			return nil, errGone(version)
		}
		updates, err := along(current.Metadata())
		if err != nil {
			return nil, err
		}
		return append(updates, producer.MoveMain(current.Metadata(), version)), guard(ctx)
	})
	if err != nil {
		return table.Receipt{}, err
	}
	return receiptOf(committed), nil
}

func errGone(version int64) error {
	return fault.New(classNoSuchSnapshot, "the table has no snapshot %d; it may just have expired", version).WithNext("DESCRIBE HISTORY lists the versions")
}

// returnTo brings back the columns that a version was read by, and says what changes with them.
func returnTo(metadata icetable.Metadata, past *table.Snapshot) (updates []icetable.Update, changes []string, err error) {
	schema := sourceOf(past).schema
	if schema.ID == metadata.CurrentSchema().ID {
		return nil, nil, nil
	}
	updates = append(followColumns(metadata, schema).updates(metadata), icetable.NewSetCurrentSchemaUpdate(schema.ID))
	changes = []string{"the columns return to " + table.StructOf(past.Schema...).String()}
	if spec := metadata.PartitionSpec(); !producer.Binds(&spec, schema) {
		former, found := formerSpec(metadata, past)
		if !found {
			return nil, nil, fault.New(unsupportedFeature, "no partitioning that the table has kept fits the columns of version %d", past.Version).
				WithNext("copy its rows with CREATE OR REPLACE TABLE … AS SELECT … VERSION AS OF %d", past.Version)
		}
		updates = append(updates, icetable.NewSetDefaultSpecUpdate(former))
		changes = append(changes, fmt.Sprintf("the partitioning returns to spec %d, since the present one needs a later column", former))
	}
	for _, field := range metadata.SortOrder().Fields() {
		if _, found := schema.FindFieldByID(field.SourceID()); !found {
			return append(updates, unsort(metadata)...), append(changes, "the sort order goes, since it needs a later column"), nil
		}
	}
	return updates, changes, nil
}

// formerSpec prefers the spec of a version's newest file, and then the newest that fits its columns.
func formerSpec(metadata icetable.Metadata, past *table.Snapshot) (int, bool) {
	specs := slices.Clone(metadata.PartitionSpecs())
	if len(past.Files) > 0 {
		if used := metadata.PartitionSpecByID(int(past.Files[len(past.Files)-1].Spec.ID)); used != nil {
			specs = append(specs, *used)
		}
	}
	slices.Reverse(specs)
	index := slices.IndexFunc(specs, func(spec iceberg.PartitionSpec) bool { return producer.Binds(&spec, sourceOf(past).schema) })
	if index < 0 {
		return 0, false
	}
	return specs[index].ID(), true
}

func (t *icebergTable) Forget(ctx context.Context, base *table.Snapshot, files []*table.File, operation table.Operation, guard table.Guard) (table.Receipt, error) {
	c := &commit{table: t, base: base, change: table.Change{Operation: operation, Removed: files}, guard: guard}
	return c.run(ctx, c.extend)
}
