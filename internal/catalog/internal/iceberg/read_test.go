package iceberg

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

func TestReadFollowsFieldIDs(t *testing.T) {
	for format := 1; format <= 2; format++ {
		f := newForeignTable(t, format, "1 a int", "2 b float", "3 c string", "4 s "+foreignStruct("5 x int"))
		if empty := f.snapshot(table.Latest); empty.Version == table.NotCreated || len(empty.Files) > 0 {
			t.Errorf("a new table is at version %d with %d files", empty.Version, len(empty.Files))
		}
		f.commit(f.data(`{"a":1,"b":0.5,"c":"old","s":{"x":7}}`))
		// The names a and b change places, and c is dropped and added again.
		f.evolve("1 b long", "2 a double", "6 c string", "4 s "+foreignStruct("7 x string", "5 y long"))
		f.commit(f.data(`{"b":2,"a":1.5,"c":"new"}`))
		f.expect(table.Latest, "{1, 0.5, null, {null, 7}}", "{2, 1.5, new, null}")
	}
}

func TestReadAsOf(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int")
	before := f.now
	first := f.commit(f.data(`{"a":1}`))
	f.update(foreignRef("tag", first, icetable.TagRef), foreignRef("side", first, icetable.BranchRef))
	f.evolve("1 a int", "2 b int")
	second := f.commit(f.data(`{"a":2,"b":3}`))
	between := f.now
	f.now = f.now.Add(time.Second)
	f.update(foreignRef(icetable.MainBranch, first, icetable.BranchRef))

	if got := f.snapshot(table.Latest).Version; got != 3510441037372461004 {
		t.Errorf("the version is %d", got)
	}
	f.expect(table.AtVersion(first), "{1}")
	f.expect(table.AsOf{Tag: "tag"}, "{1}")
	f.expect(table.AsOf{Tag: "side"}, "{1, null}")
	f.expect(table.AtTime(between), "{1, null}", "{2, 3}")
	f.expect(table.AtTime(f.now), "{1}")
	f.expect(table.Latest, "{1, null}")
	f.refuses(table.AtVersion(0), classNoSuchSnapshot, "no snapshot 0")
	f.refuses(table.AtTime(before), classNoSuchSnapshot, "before the oldest")
	f.refuses(table.AtTime(f.now.Add(time.Hour)), classNoSuchSnapshot, "future")
	f.refuses(table.AsOf{Tag: "nope"}, table.TagNotFound, "nope")

	commits, err := f.History(t.Context(), -1)
	f.check(err)
	var got []string
	for _, commit := range commits {
		got = append(got, fmt.Sprint(commit.Version, " ", commit.Operation, " ", commit.Engine, " ", commit.Metrics))
	}
	want := []string{fmt.Sprint(first, " RESTORE  map[]"), fmt.Sprint(second, " append other map[added-data-files:1]"), fmt.Sprint(first, " append other map[added-data-files:1]")}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("history (-want +got):\n%s", diff)
	}
	f.expectMetadata("history", "is_current_ancestor", "true", "false", "true")
	f.expectMetadata("refs", "type", "BRANCH", "BRANCH", "TAG")
	f.expectMetadata("snapshots", "parent_id", "null", fmt.Sprint(first))
}

func (f *foreignTable) expectMetadata(name, column string, want ...string) {
	f.t.Helper()
	found, err := f.Table.(table.Inspector).Inspect(f.t.Context(), name, table.Latest)
	f.check(err)
	var got []string
	for _, row := range found.Rows {
		if len(row) != len(found.Columns) {
			f.t.Fatalf("%s has %d columns, but a row of %d", name, len(found.Columns), len(row))
		}
		at := found.Columns.Index(column)
		got = append(got, row[at].Text(found.Columns[at].Type, time.UTC))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("%s.%s (-want +got):\n%s", name, column, diff)
	}
}

func TestReadImportedFiles(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int", "2 day date", "3 s "+foreignStruct("4 x int"))
	f.partitionBy(2, iceberg.IdentityTransform{})
	data, count := f.parquet(foreignSchema(t, 0, foreignFields("1 former int", "3 s "+foreignStruct("4 x int"))), false, `{"former":1,"s":{"x":2}}`)
	f.commit(f.describe(iceberg.EntryContentData, iceberg.ParquetFile, data, count, iceberg.Date(-1)).Build())
	f.refuses(table.Latest, "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "no field ids")
	f.update(icetable.NewSetPropertiesUpdate(iceberg.Properties{
		"schema.name-mapping.default": `[{"field-id":1,"names":["former","a"]},{"field-id":3,"names":["s"],"fields":[{"field-id":4,"names":["x"]}]}]`,
	}))
	f.expect(table.Latest, "{1, 1969-12-31, {2}}")
}

func TestReadInitialDefaults(t *testing.T) {
	f := newForeignTable(t, 3, "1 a int", "2 s "+foreignStruct("3 x int"))
	f.commit(f.data(`{"a":1,"s":{"x":1}},{"a":2}`))
	f.evolve("1 a int", "2 s "+foreignStruct("3 x int", `4 y "string","initial-default":"why"`), `5 d "decimal(5,2)","initial-default":"1.50"`)
	f.commit(f.data(`{"a":3,"s":{}}`))
	f.expect(table.Latest, "{1, {1, why}, 1.50, 0, 1}", "{2, null, 1.50, 1, 1}", "{3, {null, null}, null, 2, 2}")

	snapshot := f.snapshot(table.Latest)
	old, err := datafile.OpenTableFile(t.Context(), f.store, snapshot, snapshot.Files[0])
	f.check(err)
	defer old.Close()
	if stats := old.Stats(0).Column(table.Path{"d"}); stats.Nulls == stats.Rows {
		t.Error("a column with a default is taken for all NULL")
	}
	if _, ok := old.Layout(); ok {
		t.Error("a file that owes values to defaults can be copied")
	}
}

func TestReadPositionDeletes(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int")
	one, two := f.data(`{"a":1},{"a":2},{"a":3}`), f.data(`{"a":4},{"a":5},{"a":6}`)
	f.commit(one, two, f.positionDeletes([]iceberg.DataFile{one}, 0))
	base := f.snapshot(table.Latest)
	f.commit(f.positionDeletes([]iceberg.DataFile{one, two}, 0, 2))
	f.commit(f.data(`{"a":7}`))
	f.store.Reset()
	f.expect(table.Latest, "{2}", "{5}", "{7}")
	opened := slices.DeleteFunc(f.store.Calls(storagetest.Open), func(call storagetest.Call) bool { return !strings.Contains(fmt.Sprint(call), "content1") })
	if len(opened) != 2 {
		t.Errorf("two delete files were opened %d times", len(opened))
	}
	var live []int64
	for _, each := range f.snapshot(table.Latest).Files {
		live = append(live, each.LiveRows())
	}
	if want := []int64{table.Unknown, table.Unknown, 1}; !slices.Equal(live, want) {
		t.Errorf("metadata counts %v live rows, want %v", live, want)
	}
	if changed, err := f.ChangedSince(t.Context(), base); err != nil || len(changed) != 3 {
		t.Errorf("changed: %v, %v; want all three files", changed, err)
	}
	f.expectMetadata("delete_files", "record_count", "4", "1")
	f.expectMetadata("partitions", "position_delete_record_count", "5")
	f.expectMetadata("manifests", "added_delete_files_count", "0", "1", "0", "0", "1")
}

func TestReadDeletionVectors(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int")
	data := f.data(`{"a":1},{"a":2},{"a":3},{"a":4}`)
	f.commit(data, f.positionDeletes([]iceberg.DataFile{data}, 0))
	f.update(icetable.NewUpgradeFormatVersionUpdate(3))
	f.expect(table.Latest, "{2}", "{3}", "{4}")
	// A vector takes the place of position deletes.
	vector := f.vector(data, 1, 3)
	f.commit(vector)
	f.expect(table.Latest, "{1, 0, 1}", "{3, 2, 1}")
	if live := f.snapshot(table.Latest).Files[0].LiveRows(); live != 2 {
		t.Errorf("metadata counts %d live rows", live)
	}

	location, err := keeper.Location(vector.FilePath())
	f.check(err)
	stored, err := os.ReadFile(location)
	f.check(err)
	stored[*vector.ContentOffset()+*vector.ContentSizeInBytes()-5]++
	f.check(os.WriteFile(location, stored, 0o600))
	f.refuses(table.Latest, "ICEBERG_DELETES_UNREADABLE", "CRC")
}

func TestReadEqualityDeletes(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int", "2 b string", "3 s "+foreignStruct("4 x int"))
	f.commit(f.data(`{"a":1},{"a":2,"b":"x"},{"a":2},{"b":"y"},{"a":3,"s":{"x":9}},{"a":4,"b":""}`))
	base := f.snapshot(table.Latest)
	// Rows of the same commit stay, and NULL deletes NULL alone.
	f.commit(f.equalityDeletes([]int{1, 2}, `{"a":2},{"b":"y"},{"a":4}`), f.equalityDeletes([]int{4}, `{"s":{"x":9}}`))
	if changed, err := f.ChangedSince(t.Context(), base); err != nil || len(changed) > 0 {
		t.Errorf("changed: %v, %v; want none", changed, err)
	}
	f.commit(f.data(`{"a":1,"b":"again"},{"a":2}`), f.equalityDeletes([]int{1}, `{"a":1}`))
	f.expect(table.Latest, "{1, again, null}", "{2, null, null}", "{2, x, null}", "{4, , null}")
	f.evolve("1 a long", "5 b string")
	f.expect(table.Latest, "{1, null}", "{2, null}", "{2, null}", "{4, null}")

	data, count := f.parquet(foreignSchema(t, 0, foreignFields("1 a long")), true, `{"a":1}`)
	f.commit(f.describe(iceberg.EntryContentEqDeletes, iceberg.ParquetFile, data, count).EqualityFieldIDs([]int{5}).Build())
	f.refuses(table.Latest, "ICEBERG_DELETES_UNREADABLE", "lacks its key")
}

func TestReadEqualityDeletesByPartition(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int", "2 p int")
	f.partitionBy(2, iceberg.IdentityTransform{})
	f.commit(f.data(`{"a":1,"p":0},{"a":2,"p":0}`, int32(0)), f.data(`{"a":1,"p":1},{"a":2,"p":1}`, int32(1)))
	f.commit(f.equalityDeletes([]int{1}, `{"a":1}`, int32(1)))
	f.expect(table.Latest, "{1, 0}", "{2, 0}", "{2, 1}")
	// The same tuple in another spec is another partition.
	f.partitionBy(2, iceberg.TruncateTransform{Width: 10})
	f.commit(f.equalityDeletes([]int{1}, `{"a":1}`, int32(0)))
	f.expect(table.Latest, "{1, 0}", "{2, 0}", "{2, 1}")
	f.partitionBy(0, nil)
	f.commit(f.equalityDeletes([]int{1}, `{"a":2}`))
	f.expect(table.Latest, "{1, 0}")
	f.expectMetadata("files", "partition", "{null, null}", "{null, 0}", "{1, null}", "{0, null}", "{1, null}")
}

func TestTypesThatSQLLacksRoundTrip(t *testing.T) {
	f := newForeignTable(t, 3, "1 u uuid", "2 f fixed[2]", "3 t time", "4 n timestamp_ns", "5 z timestamptz_ns")
	f.commit(f.data(`{"u":"f79c3e09-677c-4bbd-a479-3f349cb785e7","f":"YWI=","t":"22:31:08.000001","n":"1969-12-31T23:59:59.999999999","z":"2017-11-16T22:31:08.000001001Z"},{}`))
	want := []string{
		"{f79c3e09-677c-4bbd-a479-3f349cb785e7, ab, 22:31:08.000001, 1969-12-31 23:59:59.999999999, 2017-11-16 22:31:08.000001001+00:00, 0, 1}",
		"{null, null, null, null, null, 1, 1}",
	}
	f.expect(table.Latest, want...)

	snapshot := f.snapshot(table.Latest)
	columns, original := snapshot.RewrittenSchema(), snapshot.Files[0]
	var out bytes.Buffer
	rows := datafile.Scan(t.Context(), f.store, snapshot, original, datafile.Selection{Columns: columns})
	f.check(datafile.WriteAll(&out, table.Rows{Schema: columns, Batches: rows}, datafile.Compression{Codec: "none"}))
	theirs, err := file.OpenParquetFile(original.Location, false)
	f.check(err)
	ours, err := file.NewParquetReader(bytes.NewReader(out.Bytes()))
	f.check(err)
	for i := range snapshot.Schema {
		if a, b := theirs.MetaData().Schema.Column(i), ours.MetaData().Schema.Column(i); a.PhysicalType() != b.PhysicalType() || !a.LogicalType().Equals(b.LogicalType()) {
			t.Errorf("%s was %s %s, and is rewritten as %s %s", a.Name(), a.PhysicalType(), a.LogicalType(), b.PhysicalType(), b.LogicalType())
		}
	}
	f.check(theirs.Close())
	f.check(os.WriteFile(original.Location, out.Bytes(), 0o600))
	f.expect(table.Latest, want...)
}

func TestReadRefusesByName(t *testing.T) {
	for _, format := range []iceberg.FileFormat{iceberg.OrcFile, iceberg.AvroFile} {
		f := newForeignTable(t, 2, "1 a int")
		f.commit(f.describe(iceberg.EntryContentData, format, []byte("rows"), 1).Build())
		f.refuses(table.Latest, "ICEBERG_UNSUPPORTED_FILE_FORMAT", string(format))
		f.expectMetadata("files", "file_format", string(format))
	}
	f := newForeignTable(t, 2, "1 a int")
	f.commit(f.describe(iceberg.EntryContentData, iceberg.ParquetFile, []byte("rows"), 1).KeyMetadata([]byte("key")).Build())
	f.refuses(table.AsOf{CountsOnly: true}, "ICEBERG_UNSUPPORTED_ENCRYPTION", "encrypted")

	f = newForeignTable(t, 3, "1 a binary")
	data := f.data(`{"a":"AA=="}`)
	f = newForeignTable(t, 3, "1 a geometry")
	f.commit(data)
	f.refuses(table.Latest, "FAILED_READ_FILE.UNSUPPORTED_FEATURE", "geometry")

	newForeignTable(t, 2, "1 a int", "2 A int").refuses(table.Latest, "COLUMN_ALREADY_EXISTS", "both a and A")
}

func TestReadRefusesAManifestCutShort(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int")
	f.commit(f.data(`{"a":1}`))
	location, err := keeper.Location(sourceOf(f.snapshot(table.Latest)).manifests[0].FilePath())
	f.check(err)
	stored, err := os.ReadFile(location)
	f.check(err)
	// The header ends with the marker that also ends the file, and alone is a valid, empty file.
	marker := stored[len(stored)-16:]
	f.check(os.WriteFile(location, stored[:bytes.Index(stored, marker)+len(marker)], 0o600))
	f.refuses(table.Latest, "ICEBERG_INVALID_METADATA", "0 of the 1 files")
	f.check(os.Remove(location))
	f.refuses(table.Latest, "ICEBERG_METADATA_UNREADABLE", location)
}
