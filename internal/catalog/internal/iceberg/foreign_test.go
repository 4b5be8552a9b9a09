package iceberg

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/apache/iceberg-go/table/dv"
	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

// foreignTable is written as another engine would: its Parquet by Arrow's
// writer, and its metadata by iceberg-go.
type foreignTable struct {
	table.Table
	t      *testing.T
	store  *storagetest.Store
	keeper keeper.Keeper
	loaded *icetable.Table
	now    time.Time
	names  int
}

func (f *foreignTable) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// foreignSchema reads the JSON of a schema's fields.
func foreignSchema(t *testing.T, id int, fields string) *iceberg.Schema {
	t.Helper()
	schema := new(iceberg.Schema)
	if err := schema.UnmarshalJSON(fmt.Appendf(nil, `{"type":"struct","schema-id":%d,"fields":[%s]}`, id, fields)); err != nil {
		t.Fatal(err)
	}
	return schema
}

// foreignFields spells optional fields from entries such as "1 id long".
func foreignFields(entries ...string) string {
	for i, entry := range entries {
		parts := strings.SplitN(entry, " ", 3)
		if !strings.ContainsAny(parts[2], `{"`) {
			parts[2] = `"` + parts[2] + `"`
		}
		entries[i] = fmt.Sprintf(`{"id":%s,"name":%q,"required":false,"type":%s}`, parts[0], parts[1], parts[2])
	}
	return strings.Join(entries, ",")
}

func foreignStruct(entries ...string) string {
	return `{"type":"struct","fields":[` + foreignFields(entries...) + `]}`
}

func newForeignTable(t *testing.T, format int, fields ...string) *foreignTable {
	f := &foreignTable{t: t, store: storagetest.Wrap(&storage.Local{SkipSync: true}), now: time.Now().Truncate(time.Second)}
	root, err := filepath.EvalSymlinks(t.TempDir())
	f.check(err)
	root = filepath.ToSlash(root)
	now := func() time.Time { return f.now }
	f.keeper = keeper.Hinted(f.store, root, now)
	f.Table = Open(f.store, root, now, f.keeper)
	first, err := icetable.NewMetadata(foreignSchema(t, 0, foreignFields(fields...)), iceberg.UnpartitionedSpec, icetable.UnsortedSortOrder,
		keeper.URI(root), iceberg.Properties{"format-version": fmt.Sprint(format)})
	f.check(err)
	f.loaded, err = f.keeper.Create(t.Context(), first)
	f.check(err)
	return f
}

func (f *foreignTable) update(updates ...icetable.Update) {
	f.t.Helper()
	var err error
	f.loaded, err = f.keeper.Commit(f.t.Context(), f.loaded, updates)
	f.check(err)
	f.now = f.now.Add(time.Second)
}

func (f *foreignTable) evolve(fields ...string) {
	f.t.Helper()
	f.update(icetable.NewAddSchemaUpdate(foreignSchema(f.t, f.loaded.Schema().ID+1, foreignFields(fields...))), icetable.NewSetCurrentSchemaUpdate(-1))
}

// partitionBy takes one field, or none if transform is nil.
func (f *foreignTable) partitionBy(source int, transform iceberg.Transform) {
	f.t.Helper()
	id := len(f.loaded.Metadata().PartitionSpecs())
	spec := iceberg.NewPartitionSpecID(id)
	if transform != nil {
		spec = iceberg.NewPartitionSpecID(id, iceberg.PartitionField{SourceIDs: []int{source}, FieldID: 999 + id, Name: fmt.Sprint("part", id), Transform: transform})
	}
	f.update(icetable.NewAddPartitionSpecUpdate(&spec, false), icetable.NewSetDefaultSpecUpdate(-1))
}

func (f *foreignTable) put(name string, data []byte) string {
	f.names++
	uri := fmt.Sprintf("%s/%d-%s", f.loaded.Location(), f.names, name)
	f.check(keeper.IO(f.t.Context(), f.store).WriteFile(uri, data))
	return uri
}

// describe begins the record of a file in the current spec.
func (f *foreignTable) describe(content iceberg.ManifestEntryContent, format iceberg.FileFormat, data []byte, rows int64, partition ...any) *iceberg.DataFileBuilder {
	f.t.Helper()
	spec, values := f.loaded.Spec(), map[int]any{}
	for i, value := range partition {
		values[spec.Field(i).FieldID] = value
	}
	builder, err := iceberg.NewDataFileBuilder(spec, content, f.put(fmt.Sprintf("content%d.%s", content, format), data), format, values, nil, nil, rows, int64(len(data)))
	f.check(err)
	return builder
}

// parquet writes rows, given as JSON objects, with field ids or without.
func (f *foreignTable) parquet(schema *iceberg.Schema, withIDs bool, rows string) ([]byte, int64) {
	f.t.Helper()
	arrowSchema, err := icetable.SchemaToArrowSchema(schema, nil, withIDs, false)
	f.check(err)
	batch, _, err := array.RecordFromJSON(table.Allocator, arrowSchema, strings.NewReader("["+rows+"]"))
	f.check(err)
	var out bytes.Buffer
	f.check(pqarrow.WriteTable(array.NewTableFromRecords(arrowSchema, []arrow.RecordBatch{batch}), &out, 2, nil, pqarrow.DefaultWriterProps()))
	return out.Bytes(), batch.NumRows()
}

func (f *foreignTable) data(rows string, partition ...any) iceberg.DataFile {
	f.t.Helper()
	data, count := f.parquet(f.loaded.Schema(), true, rows)
	return f.describe(iceberg.EntryContentData, iceberg.ParquetFile, data, count, partition...).Build()
}

func (f *foreignTable) equalityDeletes(keys []int, rows string, partition ...any) iceberg.DataFile {
	f.t.Helper()
	data, count := f.parquet(f.loaded.Schema(), true, rows)
	return f.describe(iceberg.EntryContentEqDeletes, iceberg.ParquetFile, data, count, partition...).EqualityFieldIDs(keys).Build()
}

// positionDeletes deletes the same positions of each file.
func (f *foreignTable) positionDeletes(files []iceberg.DataFile, positions ...int) iceberg.DataFile {
	f.t.Helper()
	var rows []string
	for _, file := range files {
		for _, position := range positions {
			rows = append(rows, fmt.Sprintf(`{"file_path":%q,"pos":%d}`, file.FilePath(), position))
		}
	}
	data, count := f.parquet(iceberg.PositionalDeleteSchema, true, strings.Join(rows, ","))
	return f.describe(iceberg.EntryContentPosDeletes, iceberg.ParquetFile, data, count).Build()
}

func (f *foreignTable) vector(file iceberg.DataFile, positions ...int64) iceberg.DataFile {
	f.t.Helper()
	writer := dv.NewDVWriter(keeper.IO(f.t.Context(), f.store), func(id int32) *iceberg.PartitionSpec { return f.loaded.Metadata().PartitionSpecByID(int(id)) })
	f.check(writer.Add(file.FilePath(), positions, file.SpecID(), file.Partition()))
	f.names++
	written, err := writer.Flush(f.t.Context(), fmt.Sprintf("%s/%d.puffin", f.loaded.Location(), f.names))
	f.check(err)
	return written[0]
}

// commit adds files of the current spec in one snapshot, and returns its id.
// Ids fall, and have more digits than a float holds.
func (f *foreignTable) commit(files ...iceberg.DataFile) int64 {
	f.t.Helper()
	metadata, parent := f.loaded.Metadata(), f.loaded.CurrentSnapshot()
	format := metadata.Version()
	snapshot := icetable.Snapshot{
		SnapshotID: 3510441037372461004 - int64(len(metadata.Snapshots())), TimestampMs: f.now.UnixMilli() + 500, SchemaID: &metadata.CurrentSchema().ID,
		Summary: &icetable.Summary{Operation: icetable.OpAppend, Properties: iceberg.Properties{"added-data-files": fmt.Sprint(len(files)), "engine-name": "other"}},
	}
	if format > 1 {
		snapshot.SequenceNumber = metadata.LastSequenceNumber() + 1
	}
	var manifests []iceberg.ManifestFile
	var rows int64
	for _, file := range files {
		manifests, rows = append(manifests, f.manifest(snapshot.SnapshotID, file)), rows+file.Count()
	}
	if parent != nil {
		older, err := parent.Manifests(keeper.IO(f.t.Context(), f.store))
		f.check(err)
		manifests, snapshot.ParentSnapshotID = append(manifests, older...), &parent.SnapshotID
	}
	if format >= 3 {
		snapshot.FirstRowID, snapshot.AddedRows = new(metadata.NextRowID()), &rows
	}
	var list bytes.Buffer
	f.check(iceberg.WriteManifestList(format, &list, snapshot.SnapshotID, snapshot.ParentSnapshotID, &snapshot.SequenceNumber, metadata.NextRowID(), manifests))
	snapshot.ManifestList = f.put("list.avro", list.Bytes())
	f.now = f.now.Add(500 * time.Millisecond)
	f.update(icetable.NewAddSnapshotUpdate(&snapshot), foreignRef(icetable.MainBranch, snapshot.SnapshotID, icetable.BranchRef))
	return snapshot.SnapshotID
}

func foreignRef(name string, id int64, kind icetable.RefType) icetable.Update {
	return icetable.NewSetSnapshotRefUpdate(name, id, kind, -1, -1, -1)
}

func (f *foreignTable) manifest(snapshotID int64, file iceberg.DataFile) iceberg.ManifestFile {
	f.t.Helper()
	content := iceberg.ManifestContentData
	if file.ContentType() != iceberg.EntryContentData {
		content = iceberg.ManifestContentDeletes
	}
	var out bytes.Buffer
	writer, err := iceberg.NewManifestWriter(f.loaded.Metadata().Version(), &out, f.loaded.Spec(), f.loaded.Schema(), snapshotID, iceberg.WithManifestWriterContent(content))
	f.check(err)
	f.check(writer.Add(iceberg.NewManifestEntry(iceberg.EntryStatusADDED, &snapshotID, nil, nil, file)))
	f.check(writer.Close())
	manifest, err := writer.ToManifestFile(f.put("manifest.avro", out.Bytes()), int64(out.Len()), iceberg.WithManifestFileContent(content))
	f.check(err)
	return manifest
}

func (f *foreignTable) snapshot(at table.AsOf) *table.Snapshot {
	f.t.Helper()
	snapshot, err := f.Snapshot(f.t.Context(), at)
	f.check(err)
	return snapshot
}

// scan returns the rows of a snapshot as text, with their lineage, sorted.
func (f *foreignTable) scan(snapshot *table.Snapshot) (lines []string, _ error) {
	columns := slices.Concat(snapshot.Schema, snapshot.Layout.Lineage.Columns())
	for _, file := range snapshot.Files {
		rows, err := table.Collect(datafile.Scan(f.t.Context(), f.store, snapshot, file, datafile.Selection{Columns: columns}))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			lines = append(lines, table.NestedValue(row...).Text(table.StructOf(columns...), time.UTC))
		}
	}
	slices.Sort(lines)
	return lines, nil
}

func (f *foreignTable) expect(at table.AsOf, want ...string) {
	f.t.Helper()
	got, err := f.scan(f.snapshot(at))
	f.check(err)
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("rows (-want +got):\n%s", diff)
	}
}

// refuses expects that a version cannot be opened or cannot be read.
func (f *foreignTable) refuses(at table.AsOf, class, mention string) {
	f.t.Helper()
	snapshot, err := f.Snapshot(f.t.Context(), at)
	if err == nil {
		_, err = f.scan(snapshot)
	}
	if err == nil || fault.ClassOf(err) != class || !strings.Contains(err.Error(), mention) {
		f.t.Errorf("got %v, want an error of class %s that mentions %q", err, class, mention)
	}
}
