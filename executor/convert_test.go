package executor

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

func arrowField(name string, fieldType arrow.DataType) arrow.Field {
	return arrow.Field{Name: name, Type: fieldType, Nullable: true}
}

var plainID = arrowField("id", arrow.PrimitiveTypes.Int64)

// writePlainParquet has another writer put JSON rows in a file, two to a row group.
func (l *lake) writePlainParquet(name, rows string, fields ...arrow.Field) {
	l.t.Helper()
	schema := arrow.NewSchema(fields, nil)
	batch, _, err := array.RecordFromJSON(table.Allocator, schema, strings.NewReader(rows))
	l.must(err)
	var file bytes.Buffer
	writer, err := pqarrow.NewFileWriter(schema, &file, parquet.NewWriterProperties(parquet.WithMaxRowGroupLength(2)), pqarrow.DefaultWriterProps())
	l.must(err)
	l.must(writer.Write(batch))
	l.must(writer.Close())
	l.write(name, file.String())
}

func (l *lake) expectInFile(name string, parts ...string) {
	l.t.Helper()
	text, err := os.ReadFile(l.path(name))
	l.must(err)
	for _, part := range parts {
		if !strings.Contains(strings.ReplaceAll(string(text), `\`, ""), part) {
			l.t.Errorf("%s lacks %s:\n%s", name, part, text)
		}
	}
}

const firstCommitOfT = "t/_delta_log/00000000000000000000.json"

func TestConvertMergesSchemasAndReadsPartitionDirectories(t *testing.T) {
	l := newLake(t)
	l.writePlainParquet("t/_day=2026-01-02/city=a%2Fb+c 50%/1.parquet", `[{"id":5,"n":1},{"id":2},{"id":9}]`, plainID, arrowField("n", arrow.PrimitiveTypes.Int8))
	l.writePlainParquet("t/_day=__HIVE_DEFAULT_PARTITION__/city=%C3%A9/000000_0", `[{"id":10,"n":60000,"at":"2026-01-01T00:00:00"}]`,
		arrowField("n", arrow.PrimitiveTypes.Uint16), plainID, arrowField("at", &arrow.TimestampType{Unit: arrow.Millisecond}))
	l.write("t/_SUCCESS", "")
	l.write("t/.1.parquet.crc", "x")
	before := l.files("t")

	if advice := l.fails("CONVERT TO DELTA t", "DELTA_UNEXPECTED_NUM_PARTITION_COLUMNS_FROM_FILE_NAME").Next; !strings.HasSuffix(advice, "PARTITIONED BY (_day DATE, city STRING)") {
		t.Errorf("advice: %s", advice)
	}
	l.fails("CONVERT TO DELTA t PARTITIONED BY (city STRING, _day DATE)", "DELTA_UNEXPECTED_PARTITION_COLUMN_FROM_FILE_NAME")
	l.fails("CONVERT TO DELTA t PARTITIONED BY (_day INT, city STRING)", "DELTA_FAILED_CAST_PARTITION_VALUE")
	l.fails("CONVERT TO DELTA t PARTITIONED BY (_day DATE, city VARCHAR(2))", "DELTA_FAILED_CAST_PARTITION_VALUE")
	l.fails("CONVERT TO DELTA t PARTITIONED BY (_day DATE NOT NULL, city STRING)", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED")
	convert := "CONVERT TO DELTA parquet.`" + l.path("t") + "` PARTITIONED BY (_day DATE, city STRING)"
	previews := [][]string{l.run(convert + " DRY RUN").lines(), l.reopen(Config{DryRun: true}, nil).run(convert).lines()}
	if after := l.files("t"); !slices.Equal(before, after) {
		t.Fatalf("refusals and previews left %v", after)
	}
	result := l.run(convert)
	if got := result.column("schema")[0]; got != "struct<id:bigint,n:int,at:timestamp_ntz,_day:date,city:string>" {
		t.Errorf("schema %s", got)
	}
	for _, preview := range previews {
		if !slices.Equal(preview, result.lines()) {
			t.Errorf("previewed %v, did %v", preview, result.lines())
		}
	}
	l.expectInFile(firstCommitOfT, `"timestampNtz"`, `"operation":"CONVERT"`, `"numRecords":3,"minValues":{"id":2,"n":1},"maxValues":{"id":9,"n":1},"nullCount":{"id":0,"n":2}`)
	l.run(convert)
	l.expectNotice("already a Delta table")
	l.clock.advance(30 * day)
	l.expect("VACUUM t; SELECT * FROM t WHERE n > 0 ORDER BY id", "5 | 1 | NULL | 2026-01-02 | a/b+c 50%", "10 | 60000 | 2026-01-01 00:00:00 | NULL | é")
}

func TestConvertWithoutStatisticsRecordsNone(t *testing.T) {
	l := newLake(t)
	l.writePlainParquet("t/1.parquet", `[{"id":1}]`, plainID)
	l.expect("CONVERT TO DELTA t NO STATISTICS; INSERT INTO t VALUES (2); SELECT count(*) FROM t", "2")
	if text, err := os.ReadFile(l.path(firstCommitOfT)); err != nil || bytes.Contains(text, []byte("numRecords")) {
		t.Errorf("%v: %s", err, text)
	}
}

func TestConvertRefusesWhatItCannotVouchFor(t *testing.T) {
	const notParquet = "DELTA_CONVERT_NON_PARQUET_TABLE"
	stray := func(name string) func(*lake) { return func(l *lake) { l.write(name, "not Parquet at all") } }
	second := func(fields ...arrow.Field) func(*lake) {
		return func(l *lake) { l.writePlainParquet("t/2.parquet", `[{}]`, fields...) }
	}
	for name, test := range map[string]struct {
		spoil        func(*lake)
		class, names string
	}{
		"text file":      {stray("t/notes.txt"), "FAILED_READ_FILE.NO_HINT", "notes.txt"},
		"nested table":   {stray("t/inner/_delta_log/x"), notParquet, "inner"},
		"inside a table": {stray(".hoodie/x"), notParquet, "inside"},
		"iceberg":        {stray("t/metadata/v1.metadata.json"), notParquet, "Iceberg"},
		"stream":         {stray("t/_spark_metadata/0"), notParquet, "stream"},
		"link":           {func(l *lake) { l.must(os.Symlink("1.parquet", l.path("t/2.parquet"))) }, notParquet, "2.parquet"},
		"no files":       {func(l *lake) { l.must(os.Remove(l.path("t/1.parquet"))) }, "DELTA_EMPTY_DIRECTORY", "/t"},
		"other type":     {second(arrowField("id", arrow.PrimitiveTypes.Int32)), "DELTA_FAILED_TO_MERGE_FIELDS", "2.parquet"},
		"nanoseconds":    {second(arrowField("at", arrow.FixedWidthTypes.Timestamp_ns)), "PARQUET_TYPE_ILLEGAL", "2.parquet"},
		"twins":          {second(plainID, arrowField("ID", arrow.PrimitiveTypes.Int64)), "DELTA_DUPLICATE_COLUMNS_FOUND", "2.parquet"},
		"space":          {second(arrowField("a b", arrow.PrimitiveTypes.Int64)), "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES", "a b"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake(t)
			l.writePlainParquet("t/1.parquet", `[{"id":1}]`, plainID)
			test.spoil(l)
			if message := l.fails("CONVERT TO DELTA t", test.class).Message; !strings.Contains(message, test.names) || l.exists("t/_delta_log") {
				t.Errorf("%s; log written: %t", message, l.exists("t/_delta_log"))
			}
		})
	}
}

func TestFailedConvertKeepsTheFilesAndRunsAgain(t *testing.T) {
	l := newLake(t)
	l.writePlainParquet("t/1.parquet", `[{"id":1}]`, plainID)
	with := func(rule storagetest.Rule) *lake {
		return l.reopen(Config{}, func(inner storage.Store) storage.Store {
			store := storagetest.Wrap(inner)
			store.Inject(rule)
			return store
		})
	}
	arrive := func() { l.writePlainParquet("t/2.parquet", `[{"id":2}]`, plainID) }
	with(storagetest.Rule{Op: storagetest.Open, Nth: 1, After: arrive}).fails("CONVERT TO DELTA t", "DELTA_CONCURRENT_WRITE")
	if _, err := with(storagetest.Rule{Op: storagetest.PutIfAbsent, Err: errors.New("disk full")}).try(t.Context(), "CONVERT TO DELTA t"); err == nil {
		t.Fatal("converted without a commit")
	}
	l.must(os.MkdirAll(l.path("t/_delta_log"), 0o777))
	rival := func() { l.run("CONVERT TO DELTA t") }
	if _, err := with(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: rival}).try(t.Context(), "CONVERT TO DELTA t"); err == nil {
		t.Fatal("two conversions won")
	}
	l.expect("SELECT id FROM t ORDER BY id", "1", "2")
}
