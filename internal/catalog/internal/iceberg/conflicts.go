package iceberg

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// rebase checks the change against current, and returns the files that it meets there.
//
// It compares states and does not replay commits, so it also holds across a
// rollback, and when the snapshots in between have expired.
func (c *commit) rebase(ctx context.Context, current *icetable.Table) (*table.Snapshot, error) {
	if err := checkSameShape(sourceOf(c.base).stored().Metadata(), current.Metadata()); err != nil {
		return nil, err
	}
	if currentVersion(current.Metadata()) == c.base.Version || !c.takesRows() && c.change.Read == nil {
		return c.base, nil
	}
	latest, err := c.table.snapshotOf(ctx, current, table.Latest)
	if err != nil {
		return nil, err
	}
	// Equality deletes apply by partition, so a new one would miss rows that have moved.
	if c.change.Repartitions && slices.ContainsFunc(sourceOf(latest).deletes, c.outlivesRewrite) {
		return nil, conflict(concurrentDeleteDelete, "another writer has deleted rows by value while this statement moved rows between partitions")
	}
	live := filesByLocation(latest.Files)
	for _, file := range c.touched() {
		if err := c.checkUntouched(ctx, file, live[file.Location]); err != nil {
			return nil, err
		}
	}
	if c.change.Read == nil || onlyRewrittenSince(current.Metadata(), c.base.Version) {
		return latest, nil
	}
	return latest, c.checkRead(ctx, latest, live)
}

// checkSameShape refuses a table that new files no longer fit.
func checkSameShape(base, current icetable.Metadata) error {
	switch {
	case current.Version() != base.Version():
		return conflict(protocolChanged, "another writer has raised the table's format version to %d", current.Version())
	case current.CurrentSchema().ID != base.CurrentSchema().ID:
		return conflict(metadataChanged, "another writer has changed the table's columns")
	case current.DefaultPartitionSpec() != base.DefaultPartitionSpec():
		return conflict(metadataChanged, "another writer has changed the table's partitioning")
	default:
		return nil
	}
}

// checkUnchanged is for a change that any other commit of rows or columns spoils.
func checkUnchanged(base, current icetable.Metadata) error {
	if currentVersion(current) != currentVersion(base) {
		return conflict(concurrentWrite, "another writer has committed version %d", currentVersion(current))
	}
	return checkSameShape(base, current)
}

func filesByLocation(files []*table.File) map[string]*table.File {
	byLocation := make(map[string]*table.File, len(files))
	for _, file := range files {
		byLocation[file.Location] = file
	}
	return byLocation
}

func (c *commit) touched() []*table.File {
	files := slices.Clone(c.change.Removed)
	for _, thinned := range c.change.Thinned {
		files = append(files, thinned.File)
	}
	return files
}

func (c *commit) checkUntouched(ctx context.Context, file, now *table.File) error {
	if now == nil {
		return conflict(concurrentDeleteDelete, "another writer has removed %s", file.Location)
	}
	if !sameDeletes(ctx, file, now, c.outlivesRewrite) {
		return conflict(concurrentDeleteDelete, "another writer has changed which rows of %s are deleted", file.Location)
	}
	if file.Origin == nil && now.Origin != nil {
		return conflict(concurrentWrite, "another writer has given ids to the rows of %s", file.Location)
	}
	return nil
}

// outlivesRewrite reports whether a delete applies to a rewrite's files as it did to
// the old. They keep their partition and spec, and take the base's sequence number.
func (c *commit) outlivesRewrite(deletes iceberg.ManifestEntry) bool {
	return c.change.KeepsRows && isEquality(deletes) && deletes.SequenceNum() > sourceOf(c.base).snapshot.SequenceNumber
}

func isEquality(deletes iceberg.ManifestEntry) bool {
	return deletes.DataFile().ContentType() == iceberg.EntryContentEqDeletes
}

// sameDeletes compares what deletes rows of a file in two snapshots, apart from what
// ignored picks. A delete file of the whole partition counts only if it names this one.
func sameDeletes(ctx context.Context, a, b *table.File, ignored func(iceberg.ManifestEntry) bool) bool {
	hasMore := func(one, other *fileSource) bool {
		return slices.ContainsFunc(deletesNotIn(one, other), func(entry iceberg.ManifestEntry) bool {
			if ignored != nil && ignored(entry) {
				return false
			}
			return !slices.Contains(one.applying.Shared(), entry) || one.applying.MayBeNamedIn(ctx, entry)
		})
	}
	first, second := a.Source.(*fileSource), b.Source.(*fileSource)
	return !hasMore(first, second) && !hasMore(second, first)
}

func deletesNotIn(one, other *fileSource) []iceberg.ManifestEntry {
	keys := keysOf(other.deletes)
	return slices.DeleteFunc(slices.Clone(one.deletes), func(entry iceberg.ManifestEntry) bool { return keys[producer.KeyOf(entry)] })
}

// onlyRewrittenSince reports whether every commit after a version has kept the rows as they were.
func onlyRewrittenSince(metadata icetable.Metadata, version int64) bool {
	snapshot := metadata.CurrentSnapshot()
	for range metadata.Snapshots() { // a damaged table's parents may form a loop
		if snapshot == nil || snapshot.Summary == nil || snapshot.Summary.Operation != icetable.OpReplace || snapshot.ParentSnapshotID == nil {
			return false
		}
		if *snapshot.ParentSnapshotID == version {
			return true
		}
		snapshot = metadata.SnapshotByID(*snapshot.ParentSnapshotID)
	}
	return false
}

// checkRead makes the change serializable: the partitions that it read must be as they were.
func (c *commit) checkRead(ctx context.Context, latest *table.Snapshot, live map[string]*table.File) error {
	read := func(file *table.File) bool { return file.Spec.ID != c.base.Spec.ID || c.change.Read(file.Partition) }
	for _, file := range c.base.Files {
		if now := live[file.Location]; read(file) && (now == nil || !sameDeletes(ctx, file, now, nil)) {
			return conflict(concurrentDeleteRead, "another writer has removed rows from %s, which this statement read", file.Location)
		}
	}
	known := filesByLocation(c.base.Files)
	for _, file := range latest.Files {
		if known[file.Location] == nil && read(file) {
			return conflict(concurrentAppend, "another writer has added %s, which this statement would have read", file.Location)
		}
	}
	return nil
}

// checkNewFilesStay keeps a commit from naming a file that was taken for an orphan.
func (c *commit) checkNewFilesStay(ctx context.Context, current icetable.Metadata) error {
	if announced := current.Properties()[orphanCutoffProperty]; len(c.added) > 0 && announced != sourceOf(c.base).properties[orphanCutoffProperty] {
		if cutoff, err := strconv.ParseInt(announced, 10, 64); err == nil && cutoff >= c.change.Started.UnixMilli() {
			return conflict(concurrentVacuum, "a removal of orphan files has begun, and may delete this statement's new files")
		}
	}
	return parallel.For(ctx, storage.Workers(c.table.root), len(c.added), func(ctx context.Context, i int) error {
		location, err := keeper.Location(c.added[i].File.FilePath())
		if err == nil {
			_, err = c.table.store.Stat(ctx, location)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return conflict(concurrentVacuum, "the new file %s was deleted before it could be committed", location)
		}
		return err
	})
}
