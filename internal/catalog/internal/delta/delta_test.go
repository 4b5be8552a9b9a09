package delta

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var orders = table.Schema{
	table.Column("id", table.Of(table.Long)), table.Column("amount", table.Of(table.Double)), table.Column("region", table.Of(table.String)),
}

func (f *fixture) draft(properties map[string]string) *table.Snapshot {
	f.Helper()
	_, snapshot, err := Draft(f.store, f.root, f.now, table.Definition{Schema: orders, Partitioning: table.PartitionBy("REGION"), Properties: properties})
	f.must(err)
	return snapshot
}

func newFile(base *table.Snapshot, rows int64, partition ...table.Value) table.NewFile {
	return table.NewFile{Location: base.Source.NewFileLocation(table.Placement{Partition: partition}), Size: 10, Rows: rows, Partition: partition, Columns: []table.LeafStats{
		{Path: table.Path{"amount"}, ColumnStats: table.ColumnStats{Min: table.FloatValue(1), Max: table.FloatValue(2), NaNCovered: true}},
	}}
}

func TestCreateWithFilesReadsBack(t *testing.T) {
	f := newFixture(t)
	draft := f.draft(map[string]string{"comment": "all orders"})
	files := []table.NewFile{newFile(draft, 3, table.StringValue("a b:c")), newFile(draft, 2, table.Null)}
	f.apply(draft, table.Change{Operation: table.Operation{Name: "CREATE TABLE AS SELECT"}, Added: files})
	f.wantInCommit(0, `"path":"region=a%20b%253Ac/part-`, `"partitionValues":{"region":"a b:c"}`,
		`"path":"region=__HIVE_DEFAULT_PARTITION__/part-`, `"partitionValues":{"region":null}`, `"partitionColumns":["region"]`)

	got := f.latest()
	if draft.Version != table.NotCreated || got.Version != 0 || got.Description != "all orders" || !got.Created.Equal(f.clock) || len(got.Files) != 2 {
		t.Fatalf("got %+v", got)
	}
	for i, file := range got.Files {
		if file.Location != files[i].Location || file.Rows != files[i].Rows || !file.Partition[0].Equal(files[i].Partition[0]) {
			t.Errorf("got %+v, want %+v", file, files[i])
		}
	}
	stats := got.Files[0].Source.Stats()
	if amount, region := stats.Column(table.Path{"amount"}), stats.Column(table.Path{"region"}); amount.Max.Float() != 2 || !amount.NaNCovered ||
		region.Min.Str() != "a b:c" || region.Nulls != 0 || got.Files[1].Source.Stats().Column(table.Path{"region"}).Nulls != 2 {
		t.Errorf("amount %+v, region %+v", amount, region)
	}
	if _, err := f.Commit(t.Context(), f.draft(nil), table.Change{}); err == nil || f.latest().Version != 0 {
		t.Errorf("creating it again: %v", err)
	}
}

func TestDraftRefusesBadDefinitions(t *testing.T) {
	f := newFixture(t)
	spaced := table.Schema{table.Column("a b", table.Of(table.Long))}
	for class, definition := range map[string]table.Definition{
		"DELTA_PARTITION_COLUMN_NOT_FOUND":           {Schema: orders, Partitioning: table.PartitionBy("regoin")},
		"DELTA_DUPLICATE_COLUMNS_FOUND":              {Schema: orders, Partitioning: table.PartitionBy("id", "ID")},
		"DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION": {Schema: orders, Partitioning: table.PartitionBy(orders.Names()...)},
		"DELTA_INVALID_PARTITION_COLUMN_TYPE":        {Schema: table.Schema{orders[0], table.Column("v", table.Of(table.Variant))}, Partitioning: table.PartitionBy("v")},
		"DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES":   {Schema: spaced},
		"DELTA_UNKNOWN_CONFIGURATION":                {Schema: orders, Properties: map[string]string{"delta.nope": "1"}},
	} {
		_, _, err := Draft(f.store, f.root, f.now, definition)
		f.wantClass(err, class)
	}
	_, _, err := Draft(f.store, f.root, f.now, table.Definition{Schema: spaced, Properties: map[string]string{"delta.columnMapping.mode": "name"}})
	f.must(err)
}

func TestDraftRaisesTheProtocolForItsTypes(t *testing.T) {
	f := newFixture(t)
	columns := table.Schema{table.Column("t", table.ArrayOf(table.Of(table.TimestampNTZ))), table.Column("v", table.Of(table.Variant))}
	_, draft, err := Draft(f.store, f.root, f.now, table.Definition{Schema: columns})
	f.must(err)
	if got := fmt.Sprint(draft.Protocol); got != "{3 7 [appendOnly invariants timestampNtz variantType]}" {
		t.Errorf("got %s", got)
	}
	if got := draft.Source.ListedProperties(); got["delta.feature.timestampNtz"] != "supported" || got["delta.minWriterVersion"] != "7" {
		t.Errorf("got %v", got)
	}
}

func TestColumnMappingKeysTheLogByPhysicalName(t *testing.T) {
	f := newFixture(t)
	fields := func(name string) string {
		return `{"name":"` + name + `","type":"double","metadata":{"delta.columnMapping.id":1,"delta.columnMapping.physicalName":"c1"}},` +
			`{"name":"region","type":"string","metadata":{"delta.columnMapping.id":2,"delta.columnMapping.physicalName":"c2"}}`
	}
	f.commit(0, withFeatures("columnMapping"), metadata(fields("amount"), `"region"`, `"delta.columnMapping.mode":"id"`))
	base := f.latest()
	file := newFile(base, 1, table.StringValue("x"))
	file.Ordering = table.Ordering{ZOrderBy: []table.Path{{"amount"}}, Run: "r", VOrder: true}
	f.apply(base, table.Change{Added: []table.NewFile{file}})
	f.wantInCommit(1, `"partitionValues":{"c2":"x"}`, `\"maxValues\":{\"c1\":2.0}`, `"lakesql.zOrderBy":"[[\"c1\"]]"`)

	f.commit(2, metadata(fields("total"), `"region"`, `"delta.columnMapping.mode":"id"`),
		`{"domainMetadata":{"domain":"delta.clustering","configuration":"{\"clusteringColumns\":[[\"c1\"]]}","removed":false}}`)
	got := f.latest()
	if diff := cmp.Diff(table.Ordering{ZOrderBy: []table.Path{{"total"}}, Run: "r", VOrder: true}, got.Files[0].Ordering); diff != "" {
		t.Error(diff)
	}
	if !got.Layout.MatchByID || got.Files[0].Source.Stats().Column(table.Path{"total"}).Max.Float() != 2 || fmt.Sprint(got.ClusteringColumns) != "[total]" {
		t.Errorf("got %+v", got)
	}
}

func TestPartitionTooLongForADirectoryGetsARandomOne(t *testing.T) {
	f := newFixture(t)
	location := f.draft(nil).Source.NewFileLocation(table.Placement{Partition: []table.Value{table.StringValue(strings.Repeat("/", 100))}})
	if !regexp.MustCompile(`^/[0-9a-f]{2}/part-[^/]+\.parquet$`).MatchString(strings.TrimPrefix(location, f.root)) {
		t.Errorf("got %s", location)
	}
}

const sixRows = `,"deletionVector":{"storageType":"i","pathOrInlineDv":"^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L","sizeInBytes":44,"cardinality":6}`

func TestRewriteRepeatsTheAddAndMustKeepItsRows(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("a%7Eb", holding(30), sixRows))
	base := f.latest()
	if deleted, err := base.Files[0].Source.Deleted(t.Context()); err != nil || deleted.String() != "{3,4,7,11,18,29}" {
		t.Errorf("got %v, %v", deleted, err)
	}
	_, err := f.Commit(t.Context(), base, table.Change{Removed: base.Files, Added: []table.NewFile{newFile(base, 30)}, KeepsRows: true})
	f.wantClass(err, "DELTA_NUM_RECORDS_MISMATCH")

	rewrite := table.Change{Removed: base.Files, Added: []table.NewFile{newFile(base, 24)}, KeepsRows: true}
	f.apply(base, rewrite)
	f.wantInCommit(1, fmt.Sprintf(`{"remove":{"path":"a%%7Eb","deletionTimestamp":%d,"dataChange":false`, f.clock.UnixMilli()), `"storageType":"i"`)
	if got := f.latest().Files; len(got) != 1 || got[0].LiveRows() != 24 {
		t.Errorf("got %+v", got)
	}
	_, err = f.Commit(t.Context(), f.latest(), rewrite)
	f.wantClass(err, "DELTA_CONCURRENT_DELETE_DELETE")
}

func TestVectorBeyondItsFileIsAnError(t *testing.T) {
	f := newFixture(t)
	f.commit(0, modernHead, added("a", holding(29), sixRows))
	_, err := f.latest().Files[0].Source.Deleted(t.Context())
	f.wantClass(err, "DELTA_DELETION_VECTOR_CORRUPT")
}

func TestOverwriteConflictsOnlyInPartitionsThatItRead(t *testing.T) {
	f := newFixture(t)
	f.apply(f.draft(nil), table.Change{})
	base := f.latest()
	overwrite := func(region string) error {
		value := table.StringValue(region)
		_, err := f.Commit(t.Context(), base, table.Change{
			Added: []table.NewFile{newFile(base, 1, value)},
			Read:  func(partition []table.Value) bool { return partition[0].Equal(value) },
		})
		return err
	}
	f.must(overwrite("east"))
	f.must(overwrite("west"))
	if err := overwrite("east"); err == nil || fault.From(err).Kind != fault.Conflict {
		t.Errorf("got %v", err)
	}
}

func TestPropertyAndProtocolChangeInOneCommit(t *testing.T) {
	f := newFixture(t)
	f.commit(0, plainProtocol, metadata(`{"name":"id","type":"long","metadata":{"theirs":1.50}}`, "", ""))
	base := f.latest()
	_, err := f.Commit(t.Context(), base, table.Change{Properties: table.PropertyChange{Set: map[string]string{"delta.minWriterVersion": "101"}}})
	f.wantClass(err, "DELTA_INVALID_PROTOCOL_VERSION")

	change := table.PropertyChange{Set: map[string]string{"delta.enablechangedatafeed": "TRUE"}}
	preview, err := f.PreviewProperties(base, change)
	if _, statErr := os.Stat(f.logFile(1, ".json")); err != nil || statErr == nil || preview.Protocol.WriterVersion != 4 || len(preview.Notices) != 1 {
		t.Errorf("got %+v, %v", preview, err)
	}
	f.apply(base, table.Change{Properties: change})
	f.wantInCommit(1, `"minWriterVersion":4`, `"delta.enableChangeDataFeed":"true"`, `\"theirs\":1.50`)
	if len(base.Properties) != 0 {
		t.Errorf("the base snapshot changed: %v", base.Properties)
	}
}

func TestEachAccessIsRefusedByName(t *testing.T) {
	const all, newFiles = "alter append remove rewrite delete", "append rewrite"
	accesses := map[string]table.Access{
		"alter": table.AlterMetadata, "append": table.AppendRows, "remove": table.RemoveRows, "rewrite": table.RewriteFiles, "delete": table.DeleteFiles,
	}
	for _, test := range []struct{ feature, configuration, refused, says string }{
		{feature: "changeDataFeed", configuration: `"delta.enableChangeDataFeed":"true"`},
		{feature: "appendOnly"},
		{feature: "generatedColumns"},
		{feature: "appendOnly", configuration: `"delta.appendOnly":"True"`, refused: "remove"},
		{feature: "rowTracking"},
		{feature: "rowTracking", configuration: `"delta.enableRowTracking":"true"`, refused: newFiles, says: "materializedRowIdColumnName"},
		{feature: "clustering"},
		{feature: "icebergCompatV2"},
		{feature: "appendOnly", configuration: `"delta.dataSkippingNumIndexedCols":"many"`, refused: newFiles, says: "dataSkippingNumIndexedCols"},
		{feature: "collations", refused: all},
		{feature: "liquid", refused: all},
		{feature: "icebergWriterCompatV1", refused: all},
		{feature: "fromTheFuture", refused: all},
	} {
		f := newFixture(t)
		f.commit(0, `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["`+test.feature+`"]}}`,
			metadata(idField, "", test.configuration))
		base := f.latest()
		if test.says == "" {
			test.says = test.feature
		}
		for name, access := range accesses {
			if err := base.Source.Allows(access); (err != nil) != strings.Contains(test.refused, name) || err != nil && !strings.Contains(err.Error(), test.says) {
				t.Errorf("%+v, %s: got %v", test, name, err)
			}
		}
		if _, err := f.Commit(t.Context(), base, table.Change{Added: []table.NewFile{newFile(base, 1)}}); (err != nil) != strings.Contains(test.refused, "append") {
			t.Errorf("%+v: an append gave %v", test, err)
		}
		if _, err := f.Ledger(t.Context(), base); (err != nil) != strings.Contains(test.refused, "delete") {
			t.Errorf("%+v: the ledger gave %v", test, err)
		}
	}
}

func TestVoidIsWritableOnlyBesideOtherFields(t *testing.T) {
	void := table.Of(table.Void)
	if !storable(table.StructOf(orders[0], table.Column("v", void))) {
		t.Error("a void column beside another is refused")
	}
	for _, nested := range []table.Type{table.ArrayOf(void), table.MapOf(orders[0].Type, void), table.StructOf(table.Column("v", void))} {
		if storable(table.StructOf(orders[0], table.Column("n", nested))) {
			t.Errorf("%s is taken", nested)
		}
	}
}
