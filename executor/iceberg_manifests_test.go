package executor

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// To Spark, a partition field without a lower bound holds only NULL.
func TestIcebergManifestsKeepEmptyPartitionBounds(t *testing.T) {
	for _, format := range []string{"1", "2", "3"} {
		l, rival := newRivalledLake(t)
		l.run("CREATE TABLE t (id BIGINT, s STRING, b BINARY) USING iceberg PARTITIONED BY (s, b) TBLPROPERTIES ('format-version' = '" + format + "')")
		// The later statements carry the first manifest over, and then merge it.
		for _, statement := range []string{"INSERT INTO t VALUES (1, '', X'')", "INSERT INTO t VALUES (2, '', X''), (3, 'a', X'61')", "REWRITE_MANIFESTS t"} {
			l.run(statement)
			for _, manifest := range rival.manifests() {
				for field, summary := range manifest.Partitions() {
					if summary.ContainsNull || summary.UpperBound == nil || summary.LowerBound == nil || len(*summary.LowerBound) != 0 {
						t.Errorf("format %s, after %s: field %d has the summary %+v, want an empty lower bound", format, statement, field, summary)
					}
				}
			}
		}
		l.expect("SELECT count(*) FROM t WHERE s = '' AND b = X''", "2")
	}
}

// Spark's rewrite_table_path refuses a path that does not start with the table's location, as text.
func TestIcebergNewFilesAreSpelledAsTheTablesLocation(t *testing.T) {
	for _, scheme := range []string{"", "file:"} {
		l, rival := icebergWith(t, marksDelete)
		first := rival.metadataFile(rival.version())
		text, err := os.ReadFile(first)
		if err != nil {
			t.Fatal(err)
		}
		text = regexp.MustCompile(`("location":\s*")file://`).ReplaceAll(text, []byte("${1}"+scheme))
		if err := os.WriteFile(first, text, 0o600); err != nil {
			t.Fatal(err)
		}
		l.run("INSERT INTO t VALUES (1, 'a'), (2, 'b'); DELETE FROM t WHERE id = 1")
		l.expectIDs("2")

		location := rival.load().Location()
		paths := l.run("SELECT file_path FROM t.files UNION ALL SELECT path FROM t.manifests UNION ALL SELECT manifest_list FROM t.snapshots").lines()
		if strings.HasPrefix(location, "file://") || len(paths) != 6 {
			t.Fatalf("the table at %s names %q", location, paths)
		}
		for _, path := range paths {
			if !strings.HasPrefix(path, location+"/") {
				t.Errorf("%s is not under %s", path, location)
			}
		}
	}
}

func TestIcebergPartitionsOfTwoDecimalsAreRefused(t *testing.T) {
	l, _ := newRivalledLake(t)
	l.run("CREATE TABLE bucketed USING iceberg PARTITIONED BY (a, bucket(2, c)) AS SELECT 1.5 AS a, 2.5 AS b, 1.25 AS c")
	l.expect("SELECT b FROM bucketed WHERE a = 1.5", "2.5")
	l.fails("CREATE TABLE t USING iceberg PARTITIONED BY (a, b) AS SELECT 1 AS id, 1.5 AS a, 1.25 AS b", "ICEBERG_UNSUPPORTED_PARTITIONING")
}
