package iceberg

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/deletes"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// fileSource is the state behind a table.File.
type fileSource struct {
	entry iceberg.ManifestEntry
	// deletes are the delete files and deletion vectors that apply to it.
	deletes []iceberg.ManifestEntry

	applying *deletes.Applying
	owner    *source
	file     *table.File
}

func (f *fileSource) Stats() table.Stats {
	return translate.Stats(f.owner.columns, f.entry.DataFile(), f.file.Spec, f.file.Partition)
}

func (f *fileSource) Deleted(ctx context.Context) (*roaring64.Bitmap, error) {
	return f.applying.Deleted(ctx)
}

func invalidMetadata(format string, args ...any) *fault.Error {
	return fault.New(translate.InvalidMetadata, format, args...).WithNext("restore the table's metadata from a backup, or roll it back to an earlier snapshot")
}

// listFiles reads the manifests, and gives the snapshot its files.
func (s *source) listFiles(ctx context.Context, snapshot *table.Snapshot, at table.AsOf) error {
	entries, err := s.liveEntries(ctx, at.CountsOnly)
	if err != nil || s.snapshot == nil {
		return err
	}
	for i, manifest := range s.manifests {
		for _, entry := range entries[i] {
			if err := s.checkReadable(entry, at.Unread); err != nil {
				return err
			}
		}
		if manifest.ManifestContent() == iceberg.ManifestContentDeletes {
			s.deletes = append(s.deletes, entries[i]...)
		}
	}
	metadata := s.loaded.Metadata()
	index, err := deletes.NewIndex(deletes.Config{
		Store: s.table.store, Snapshot: snapshot, Schemas: schemasByAge(metadata), Mapping: metadata.NameMapping(), Specs: s.specs,
	}, s.deletes)
	if err != nil {
		return err
	}
	added := s.additionTimes(snapshot)
	for i, manifest := range slices.Backward(s.manifests) { // which are newest first
		if manifest.ManifestContent() != iceberg.ManifestContentData {
			continue
		}
		for _, entry := range entries[i] {
			file, err := s.presentFile(entry, index)
			if err != nil {
				return err
			}
			file.Modified, snapshot.Files = added(entry.SnapshotID()), append(snapshot.Files, file)
		}
	}
	index.Apportion()
	slices.SortStableFunc(snapshot.Files, func(a, b *table.File) int {
		return cmp.Or(cmp.Compare(a.Source.(*fileSource).entry.SequenceNum(), b.Source.(*fileSource).entry.SequenceNum()), a.Modified.Compare(b.Modified))
	})
	return nil
}

// additionTimes tells when a snapshot added its files; for one that has expired,
// the latest that it can have been. It also dates the table, if its first snapshot survives.
func (s *source) additionTimes(snapshot *table.Snapshot) func(id int64) time.Time {
	times, oldest := map[int64]int64{}, s.snapshot.TimestampMs
	for _, each := range s.loaded.Metadata().Snapshots() {
		times[each.SnapshotID], oldest = each.TimestampMs, min(oldest, each.TimestampMs)
		if each.ParentSnapshotID == nil && each.SequenceNumber <= 1 && snapshot.Created.IsZero() {
			snapshot.Created = time.UnixMilli(each.TimestampMs)
		}
	}
	return func(id int64) time.Time { return time.UnixMilli(cmp.Or(times[id], oldest)) }
}

func (s *source) presentFile(entry iceberg.ManifestEntry, index *deletes.Index) (_ *table.File, err error) {
	data := entry.DataFile()
	file := &table.File{Size: data.FileSizeBytes(), Rows: data.Count(), Spec: s.specs[data.SpecID()]}
	if file.Location, err = keeper.Location(data.FilePath()); err != nil {
		return nil, err
	}
	if file.Partition, err = translate.Partition(file.Spec, data); err != nil {
		return nil, err
	}
	if file.Rows < 0 {
		file.Rows = table.Unknown // as early imports recorded it
	}
	if first := data.FirstRowID(); first != nil {
		file.Origin = &table.Origin{FirstID: *first, Version: entry.SequenceNum()}
	}
	applying := index.Match(entry, file)
	file.Ordering = translate.Ordering(file.Location, s.columns)
	file.Source = &fileSource{entry: entry, deletes: applying.Entries(), applying: applying, owner: s, file: file}
	return file, nil
}

// checkReadable refuses a file that is not plain Parquet or a deletion vector. One that stays unread may have any format.
func (s *source) checkReadable(entry iceberg.ManifestEntry, unread bool) error {
	file := entry.DataFile()
	switch format := file.FileFormat(); {
	case len(file.KeyMetadata()) > 0:
		return s.refuseEncrypted()
	case entry.SequenceNum() < 0:
		return invalidMetadata("the manifest entry of %s has no sequence number", file.FilePath())
	case unread, format == iceberg.ParquetFile, deletes.IsVector(file) && file.ContentType() == iceberg.EntryContentPosDeletes:
		return nil
	default:
		return fault.New("ICEBERG_UNSUPPORTED_FILE_FORMAT", "%s has %s files, such as %s, and lakesql reads only Parquet", s.table.root, format, file.FilePath()).
			WithKind(fault.Refused).WithNext("set write.format.default to parquet, and have Spark's rewrite_data_files rewrite them all")
	}
}

func (s *source) refuseEncrypted() error {
	return fault.New("ICEBERG_UNSUPPORTED_ENCRYPTION", "%s is encrypted, and lakesql does not support table encryption", s.table.root).
		WithKind(fault.Refused).WithNext("use an engine that has the table's keys")
}

// listManifests reads the snapshot's manifest list.
func (s *source) listManifests(ctx context.Context) (err error) {
	metadata := s.loaded.Metadata()
	if metadata.Properties()["encryption.key-id"] != "" || len(slices.Collect(metadata.EncryptionKeys())) > 0 {
		return s.refuseEncrypted()
	}
	if s.snapshot == nil {
		return nil
	}
	if s.manifests, err = s.snapshot.Manifests(keeper.IO(ctx, s.table.store)); err != nil {
		return s.unreadableManifest(s.snapshot.ManifestList, err)
	}
	// An Avro file that is cut short after its header reads as empty.
	if summary := s.snapshot.Summary; len(s.manifests) == 0 && summary != nil && summary.Properties.GetInt("total-data-files", 0) > 0 {
		return invalidMetadata("snapshot %d has files, but %s lists none", s.snapshot.SnapshotID, s.snapshot.ManifestList)
	}
	for _, manifest := range s.manifests {
		if len(manifest.KeyMetadata()) > 0 {
			return s.refuseEncrypted()
		}
		if s.specs[manifest.PartitionSpecID()] == nil {
			return invalidMetadata("%s follows the partition spec %d, which the table lacks", manifest.FilePath(), manifest.PartitionSpecID())
		}
	}
	return nil
}

func (s *source) unreadableManifest(path string, cause error) error {
	return fault.New("ICEBERG_METADATA_UNREADABLE", "snapshot %d needs %s, which cannot be read", s.snapshot.SnapshotID, path).WithCause(cause).
		WithNext("if the snapshot has just expired, read a later one; otherwise restore the file from a backup")
}

// liveEntries lists the manifests, and returns the live entries of each.
func (s *source) liveEntries(ctx context.Context, countsOnly bool) ([][]iceberg.ManifestEntry, error) {
	if err := s.listManifests(ctx); err != nil {
		return nil, err
	}
	entries := make([][]iceberg.ManifestEntry, len(s.manifests))
	// More workers than cores, since each waits for storage first.
	return entries, parallel.For(ctx, storage.Fetchers(s.table.root, 2*runtime.GOMAXPROCS(0)), len(entries), func(ctx context.Context, i int) error {
		manifest, files := s.manifests[i], keeper.IO(ctx, s.table.store)
		live := manifest.Entries(files, true)
		if countsOnly && manifest.ManifestContent() == iceberg.ManifestContentData {
			live = iceberg.EntriesWithProjection(files, manifest, true, iceberg.ManifestEntryProjection{})
		}
		for entry, err := range live {
			if err != nil {
				return s.unreadableManifest(manifest.FilePath(), err)
			}
			entries[i] = append(entries[i], entry)
		}
		if listed := int(max(manifest.AddedDataFiles(), 0) + max(manifest.ExistingDataFiles(), 0)); len(entries[i]) < listed {
			return invalidMetadata("%s has %d of the %d files that snapshot %d counts in it", manifest.FilePath(), len(entries[i]), listed, s.snapshot.SnapshotID)
		}
		return nil
	})
}
