package executor

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// loggedActions returns the actions of one kind in a commit of the table t.
func (l *lake) loggedActions(version int, kind string) []gjson.Result {
	l.t.Helper()
	text, err := os.ReadFile(l.path(fmt.Sprintf("t/_delta_log/%020d.json", version)))
	l.must(err)
	return gjson.GetBytes(text, "..#."+kind).Array()
}

// attachVector commits, as another engine would, a deletion vector for a file of
// the table t. It returns the new add and the vector's file.
func (l *lake) attachVector(version int, add gjson.Result, positions ...uint64) (gjson.Result, string) {
	l.t.Helper()
	bitmap, err := roaring64.BitmapOf(positions...).ToBytes()
	l.must(err)
	data := append(binary.LittleEndian.AppendUint32(nil, 1681511377), bitmap...)
	stored := append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(data))), data...)
	file := fmt.Sprintf("t/v%d/deletion_vector_00000000-0000-0000-0000-000000000000.bin", version)
	l.write(file, string(binary.BigEndian.AppendUint32(stored, crc32.ChecksumIEEE(data))))

	fields := strings.TrimSuffix(add.Raw, "}")
	withoutVector, _, _ := strings.Cut(fields, `,"deletionVector"`)
	l.write(fmt.Sprintf("t/_delta_log/%020d.json", version), fmt.Sprintf(
		`{"remove":%s,"deletionTimestamp":%d}}`+"\n"+
			`{"add":%s,"deletionVector":{"storageType":"u","pathOrInlineDv":"v%d00000000000000000000","offset":1,"sizeInBytes":%d,"cardinality":%d}}}`+"\n",
		fields, l.clock.now().UnixMilli(), withoutVector, version, len(data), len(positions)))
	return l.loggedActions(version, "add")[0], file
}

// beforeCommit opens a session whose first attempt to commit comes just after a rival's action.
func (l *lake) beforeCommit(rival func()) *lake {
	return l.reopen(Config{}, func(inner storage.Store) storage.Store {
		store := storagetest.Wrap(inner)
		store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".json", Nth: 1, Before: rival})
		return store
	})
}

const twoFilesWithVectors = `CREATE TABLE t (x BIGINT) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true');
	INSERT INTO t VALUES (1), (2), (3); INSERT INTO t VALUES (4), (5)`

func TestOptimizeAppliesADeletionVectorAndCancelsItsAdd(t *testing.T) {
	l := newLake(t)
	l.run(twoFilesWithVectors)
	add, _ := l.attachVector(3, l.loggedActions(1, "add")[0], 0)
	l.expect("OPTIMIZE t; SELECT x FROM t ORDER BY x", "2", "3", "4", "5")
	cancels := func(remove gjson.Result) bool {
		return remove.Get("path").Str == add.Get("path").Str && remove.Get("deletionVector").Raw == add.Get("deletionVector").Raw
	}
	if removes := l.loggedActions(4, "remove"); !slices.ContainsFunc(removes, cancels) {
		t.Errorf("none of %v cancels %v", removes, add)
	}
}

func TestOptimizeDoesNotBringBackRowsDeletedMeanwhile(t *testing.T) {
	l := newLake(t)
	l.run(twoFilesWithVectors)
	_, err := l.beforeCommit(func() { l.attachVector(3, l.loggedActions(1, "add")[0], 0) }).try(t.Context(), "OPTIMIZE t")
	if err == nil || fault.From(err).Kind != fault.Conflict {
		t.Errorf("got %v, want a conflict", err)
	}
	l.expect("SELECT x FROM t ORDER BY x", "2", "3", "4", "5")
}

func TestVacuumDeletesOnlySupersededDeletionVectors(t *testing.T) {
	l := newLake(t)
	l.run(twoFilesWithVectors)
	add, superseded := l.attachVector(3, l.loggedActions(1, "add")[0], 0)
	_, live := l.attachVector(4, add, 0, 1)
	l.clock.advance(8 * day)
	l.expect("VACUUM t; SELECT x FROM t ORDER BY x", "3", "4", "5")
	if l.exists(superseded) || !l.exists(live) {
		t.Errorf("left %v, want %s without %s", l.files("t"), live, superseded)
	}
}

func TestOptimizeKeysPartitionsAndStatisticsByPhysicalName(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (x BIGINT, day INT) PARTITIONED BY (day) TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
		INSERT INTO t VALUES (1, 7), (2, 8); INSERT INTO t VALUES (3, 7); OPTIMIZE t`)
	names := gjson.Get(l.loggedActions(0, "metaData")[0].Get("schemaString").Str, `fields.#.metadata.delta\.columnMapping\.physicalName`).Array()
	add := l.loggedActions(3, "add")[0]
	if add.Get("partitionValues").Raw != `{`+names[1].Raw+`:"7"}` || gjson.Get(add.Get("stats").Str, "maxValues").Raw != `{`+names[0].Raw+`:3}` {
		t.Errorf("%v is not keyed by %v", add, names)
	}
	l.expect("SELECT x FROM t WHERE day = 7 ORDER BY x", "1", "3")
}

func TestAPropertyRaisesTheProtocolInItsOwnCommit(t *testing.T) {
	const legacy = `"appendOnly","invariants"`
	for setting, want := range map[string]string{
		"'delta.enableChangeDataFeed' = 'true'":        `[1,4]`,
		"'delta.columnMapping.mode' = 'name'":          `[2,5]`,
		"'delta.enableDeletionVectors' = 'true'":       `[3,7,["deletionVectors"],["appendOnly","deletionVectors","invariants"]]`,
		"'delta.enableTypeWidening' = 'true'":          `[3,7,["typeWidening"],[` + legacy + `,"typeWidening"]]`,
		"'delta.checkpointPolicy' = 'v2'":              `[3,7,["v2Checkpoint"],[` + legacy + `,"v2Checkpoint"]]`,
		"'delta.enableInCommitTimestamps' = 'true'":    `[1,7,["appendOnly","inCommitTimestamp","invariants"]]`,
		"'delta.enableRowTracking' = 'true'":           `[1,7,["appendOnly","domainMetadata","invariants","rowTracking"]]`,
		"'delta.feature.domainMetadata' = 'supported'": `[1,7,["appendOnly","domainMetadata","invariants"]]`,
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (x BIGINT)")
		l.fails("ALTER TABLE t SET TBLPROPERTIES ('delta.minWriterVersion' = '101')", "DELTA_INVALID_PROTOCOL_VERSION")
		l.run("ALTER TABLE t SET TBLPROPERTIES (" + setting + ")")
		if got := l.loggedActions(1, "protocol")[0].Get("[minReaderVersion,minWriterVersion,readerFeatures,writerFeatures]").Raw; got != want {
			t.Errorf("%s: got %s, want %s", setting, got, want)
		}
	}
}

func TestFeaturesThatDoNotFitTheTableAreRefused(t *testing.T) {
	const iceberg, v1, v2 = "DELTA_ICEBERG_COMPAT_VIOLATION.", "'delta.enableIcebergCompatV1' = 'true'", "'delta.enableIcebergCompatV2' = 'true'"
	for _, test := range []struct{ columns, created, altered, class string }{
		{"x INT", "'a' = 'b'", v2, iceberg + "WRONG_REQUIRED_TABLE_PROPERTY"},
		{"x INT", v2, v1, iceberg + "VERSION_MUTUAL_EXCLUSIVE"},
		{"x INT", v1, v2 + ", 'delta.enableIcebergCompatV1' = 'false'", iceberg + "CHANGE_VERSION_NEED_REWRITE"},
		{"x INT", v2, "'delta.enableDeletionVectors' = 'true'", iceberg + "DELETION_VECTORS_SHOULD_BE_DISABLED"},
		{"x INT", "'delta.feature.deletionVectors' = 'supported'", v2, iceberg + "DELETION_VECTORS_SHOULD_BE_DISABLED"},
		{"x ARRAY<INT>", "'delta.columnMapping.mode' = 'name'", v1, iceberg + "UNSUPPORTED_DATA_TYPE"},
		{"x INT", "'delta.enableIcebergCompatV3' = 'true'", "'delta.enableRowTracking' = 'false'", iceberg + "WRONG_REQUIRED_TABLE_PROPERTY"},
		{"x INT", "'delta.enableRowTracking' = 'true'", "'delta.rowTrackingSuspended' = 'true'", "DELTA_ROW_TRACKING_ILLEGAL_PROPERTY_COMBINATION"},
		{"_change_type INT", "'a' = 'b'", "'delta.enableChangeDataFeed' = 'true'", "DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS"},
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (" + test.columns + ") TBLPROPERTIES (" + test.created + ")")
		l.fails("ALTER TABLE t SET TBLPROPERTIES ("+test.altered+")", test.class)
	}
}

func TestIcebergCompatibilityNumbersNestedFields(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (a ARRAY<MAP<STRING, INT>>, p INT) PARTITIONED BY (p) TBLPROPERTIES ('delta.enableIcebergCompatV2' = 'true')`)
	metadata := l.loggedActions(0, "metaData")[0]
	ids := gjson.Get(metadata.Get("schemaString").Str, `fields.0.metadata.delta\.columnMapping\.nested\.ids.@values`).Raw
	if highest := metadata.Get(`configuration.delta\.columnMapping\.maxColumnId`).Str; ids != "[3,4,5]" || highest != "5" {
		t.Errorf("the nested ids are %s, and the highest is %s", ids, highest)
	}
	stored := l.latestSnapshot().StoredSchema()
	if element := stored[0].Type.Fields[0]; len(stored) != 2 || element.ID != 3 || element.Type.Fields[1].ID != 5 {
		t.Errorf("files store %+v", stored)
	}
}

func TestChangingAUniFormTableWarnsOfItsIcebergMetadata(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (x INT) TBLPROPERTIES ('delta.enableIcebergCompatV2' = 'true')`)
	l.write("t/_delta_log/00000000000000000001.json", `{"metaData":`+strings.Replace(l.loggedActions(0, "metaData")[0].Raw,
		`"configuration":{`, `"configuration":{"delta.universalFormat.enabledFormats":"iceberg",`, 1)+"}\n")
	l.run("INSERT INTO t VALUES (1)")
	for _, statement := range []string{"INSERT INTO t VALUES (2)", "OPTIMIZE t", "VACUUM t"} {
		l.run(statement)
		l.expectNotice("UniForm")
		l.clock.advance(8 * day)
	}
}
