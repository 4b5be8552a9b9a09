package executor

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/storage/s3test"
	"github.com/lakesql/lakesql/internal/table"
)

const bucketWarehouse = "s3://lake/w"

func newBucketLake(t *testing.T) *lake {
	l := newLake(t)
	l.bucket = s3test.Start(t, l.clock.now)
	return l.reopen(Config{}, nil)
}

// expectRequests runs a script, and counts the requests that match each pattern.
func (l *lake) expectRequests(script string, want map[string]int) {
	l.t.Helper()
	l.bucket.Requests()
	l.run(script)
	requests := l.bucket.Requests()
	for pattern, count := range want {
		matcher := regexp.MustCompile(pattern)
		if got := slices.DeleteFunc(slices.Clone(requests), func(r string) bool { return !matcher.MatchString(r) }); len(got) != count {
			l.t.Errorf("%s\nmade %d requests like %s, want %d: %q", script, len(got), pattern, count, got)
		}
	}
}

// These stories name no path on a disk, so they must read the same in an object store.
func TestBucketStories(t *testing.T) {
	for _, story := range []string{"catalog_catalogs", "health", "iceberg_writing", "log_upkeep", "merge_back", "recipe_undo_delete", "table_changes", "vacuum_retention"} {
		t.Run(story, func(t *testing.T) {
			l := newBucketLake(t)
			want, err := os.ReadFile("../testdata/sql/" + story + ".sql")
			l.must(err)
			t.Chdir(l.dir)
			if diff := cmp.Diff(string(want), play(l, string(want))); diff != "" {
				t.Errorf("story differs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestBucketRequests(t *testing.T) {
	for _, format := range []string{"delta", "iceberg"} {
		t.Run(format, func(t *testing.T) {
			l := newBucketLake(t)
			l.run("CREATE TABLE t (id BIGINT, p BIGINT) USING " + format + " PARTITIONED BY (p)")
			l.run(strings.Repeat("INSERT INTO t SELECT id, id % 3 FROM range(30);", 4))
			l.expectRequests("SELECT sum(id) FROM t", map[string]int{`^GET .*/p=`: 12, `^HEAD .*/p=`: 0})
			l.expectRequests("OPTIMIZE t ZORDER BY (id)", map[string]int{`^GET .*/p=`: 12, `^PUT .*/p=`: 3})
			l.clock.advance(30 * day)
			l.expectRequests("VACUUM t", map[string]int{`^(DELETE|HEAD) .*/p=`: 0, `^LIST .*/p=`: 3})
			l.expect("SELECT count(*), sum(id) FROM t", "120 | 1740")
			if left := slices.DeleteFunc(l.bucket.Keys("w/t/"), func(key string) bool { return !strings.Contains(key, "/p=") }); len(left) != 3 {
				t.Errorf("data files left: %q", left)
			}
			for _, marker := range []string{"w/t/", "w/t/p=9/", "w/t/p=1_$folder$"} {
				l.bucket.Put(marker, nil)
			}
			if l.run("DROP TABLE t PURGE"); len(l.bucket.Keys("w/t")) > 0 {
				t.Errorf("left after the purge: %q", l.bucket.Keys("w/t"))
			}
		})
	}
}

func TestBucketLargeFiles(t *testing.T) {
	l := newBucketLake(t)
	l.run("CREATE TABLE t (id BIGINT, a DOUBLE, b DOUBLE, c DOUBLE)")
	l.run(strings.Repeat("INSERT INTO t SELECT id, sqrt(id), sqrt(id + 0.3), sqrt(id + 0.7) FROM range(150000);", 2))
	// The footer, and then the chunks: one request for neighbours, and one more past a column that is not wanted.
	l.expectRequests("SELECT sum(a), sum(b) FROM t", map[string]int{`^GET w/t/part`: 4})
	l.expectRequests("SELECT sum(a), sum(c) FROM t", map[string]int{`^GET w/t/part`: 6})
	const digest = "SELECT count(*), sum(id), max(a), sum(CAST(c * 1000 AS BIGINT)) FROM t"
	before := l.run(digest).lines()
	l.expectRequests("OPTIMIZE t", map[string]int{`^GET w/t/part`: 6})
	l.expect(digest, before...)
}

// A row group that is too large to hold is read a window at a time.
func TestBucketLargeRowGroup(t *testing.T) {
	l := newBucketLake(t).reopen(Config{MemoryLimit: 4 << 30, Threads: 1}, nil)
	const rows = "SELECT id, sqrt(id) a, sqrt(id + 0.1) b, sqrt(id + 0.3) c, sqrt(id + 0.7) d FROM range(900000)"
	l.run("CREATE TABLE t AS " + rows + "; INSERT INTO t SELECT 0, 0, 0, 0, 0; OPTIMIZE t")
	if keys := l.bucket.Keys("w/t/part"); !slices.ContainsFunc(keys, func(key string) bool { return len(l.bucket.Get(key)) > datafile.RemoteMemory }) {
		t.Fatal("no file is large enough")
	}
	l.expect("SELECT count(*) FROM t WHERE a = sqrt(id) AND b = sqrt(id + 0.1) AND c = sqrt(id + 0.3) AND d = sqrt(id + 0.7)", "900000")
}

func TestBucketListsTheLogFromItsCheckpoint(t *testing.T) {
	l := newBucketLake(t)
	l.run("CREATE TABLE t (id INT) TBLPROPERTIES ('delta.checkpointInterval' = 151)")
	for version := 1; version <= 150; version++ {
		l.bucket.Put(fmt.Sprintf("w/t/_delta_log/%020d.json", version), []byte(`{"commitInfo":{"operation":"WRITE"}}`+"\n"))
	}
	l.run("INSERT INTO t VALUES (1)")
	// The one listing from the start asks for a single key, to find the table.
	l.expectRequests("INSERT INTO t VALUES (2)", map[string]int{`^LIST w/t/_delta_log/ >0+5`: 2, `^LIST w/t/_delta_log/ >/`: 1})
	l.expect("SELECT count(*) FROM t VERSION AS OF 120", "0")
	for _, hint := range []string{`{"version":140}`, `{"version":152}`, `{"version":9000}`, `{"vers`} {
		l.bucket.Put("w/t/_delta_log/_last_checkpoint", []byte(hint))
		l.expect("SELECT sum(id) FROM t", "3")
	}
	l.clock.advance(60 * day)
	l.run("ALTER TABLE t SET TBLPROPERTIES ('delta.checkpointInterval' = 2)")
	l.expectRequests("INSERT INTO t VALUES (3)", map[string]int{`^BATCH`: 1, `^DELETE .*json`: 0})
	l.expect("SELECT sum(id) FROM t", "6")
}

func TestBucketRootAndOtherSpellings(t *testing.T) {
	l := newLake(t)
	l.bucket = s3test.Start(t, l.clock.now)
	const root = "delta.`s3a://lake/`"
	l.run("CREATE TABLE " + root + " AS SELECT 7 AS id")
	const first = "_delta_log/00000000000000000000.json"
	l.bucket.Put(first, bytes.ReplaceAll(l.bucket.Get(first), []byte(`"path":"`), []byte(`"path":"s3a://lake/`)))
	l.clock.advance(30 * day)
	l.bucket.Put("orphan.parquet", []byte("x"))
	l.clock.advance(30 * day)
	l.run("VACUUM " + root)
	l.expect("SELECT id, _metadata.file_path LIKE 's3://lake/part%' FROM "+root, "7 | true")
	l.run("DELETE FROM " + root + " WHERE id = 7; INSERT INTO " + root + " VALUES (8)")
	l.clock.advance(30 * day)
	l.run("VACUUM " + root + " LITE")
	if l.expect("SELECT id FROM "+root, "8"); len(l.bucket.Keys("part"))+len(l.bucket.Keys("orphan")) != 1 {
		t.Errorf("files: %q", l.bucket.Keys(""))
	}
}

func TestBucketKeepsAnIcebergTablesSpelling(t *testing.T) {
	l := newBucketLake(t)
	l.run(`CREATE CATALOG h USING iceberg OPTIONS (type 'hadoop', warehouse 's3a://lake/h'); CREATE SCHEMA h.db;
		CREATE TABLE h.db.t (id INT) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')`)
	const byPath = "iceberg.`s3://lake/h/db/t`"
	l.run("INSERT INTO " + byPath + " VALUES (1), (2); DELETE FROM " + byPath + " WHERE id = 1")
	l.expect("SELECT DISTINCT left(file_path, 11) FROM h.db.t.files UNION SELECT left(path, 11) FROM h.db.t.manifests", "s3a://lake/")
	if text := string(l.bucket.Get("h/db/t/metadata/v3.metadata.json")); strings.Contains(text, "s3://") || !strings.Contains(text, "s3a://lake/h/db/t/metadata/v2") {
		t.Errorf("metadata: %s", text)
	}
	l.expectRequests("INSERT INTO h.db.t VALUES (3)", map[string]int{`^LIST h/db/t/metadata/ >/`: 1})
	l.bucket.Put("h/db/t/data/orphan.parquet", []byte("x"))
	l.clock.advance(30 * day)
	l.expect("CALL h.system.remove_orphan_files('db.t')", "s3://lake/h/db/t/data/orphan.parquet")
	l.expect("SELECT sum(id) FROM h.db.t", "5")
}

func TestBucketFiles(t *testing.T) {
	l := newBucketLake(t)
	for _, name := range []string{"d=1/a.csv", "d=2/b.csv", "d=2/c.csv"} {
		l.bucket.Put("in/"+name, []byte("id\n1\n2\n"))
	}
	l.bucket.Put("in/d=1_$folder$", nil)
	l.bucket.Put("in/d=3/", nil)
	l.expect("SELECT sum(id), sum(d) FROM csv.`s3a://lake/in`", "9 | 10")
	l.expect("SELECT count(*) FROM csv.`s3://lake/in/*/[ab].csv`", "4")
	const load = "COPY INTO t FROM 's3://lake/in' FILEFORMAT = CSV;"
	l.run("CREATE TABLE t (id INT, d INT);" + load + load)
	for _, format := range []string{"parquet", "json"} {
		l.run("COPY (SELECT * FROM t) TO 's3://lake/out/t." + format + "'")
		l.expect("SELECT count(*), sum(id) FROM "+format+".`s3://lake/out/t."+format+"`", "6 | 9")
		l.fails("COPY (SELECT * FROM t) TO 's3://lake/out/t."+format+"'", "PATH_ALREADY_EXISTS")
	}
	l.fails("COPY (SELECT * FROM t) TO 's3://lake/w/t/x.csv'", "PATH_INSIDE_TABLE")
}

// Each file that must be new is written, and its sender told of a failure.
func TestBucketRecognisesItsOwnWrites(t *testing.T) {
	l := newBucketLake(t)
	var seen sync.Map
	l.bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Header.Get("If-None-Match") != "" {
			if _, again := seen.LoadOrStore(r.URL.Path+r.Header.Get("X-Amz-Meta-Lakesqlwrite"), true); !again {
				serve(httptest.NewRecorder(), r)
				s3test.Refuse(w, http.StatusServiceUnavailable, "SlowDown")
				return
			}
		}
		serve(w, r)
	})
	l.run("CREATE SCHEMA s; CREATE TABLE s.d AS SELECT 1 AS id; CREATE TABLE s.i USING iceberg AS SELECT * FROM s.d")
	l.run("ALTER TABLE s.d CREATE TAG first; INSERT INTO s.d VALUES (2); INSERT INTO s.i VALUES (2); COPY (SELECT 1 AS a) TO 's3://lake/out.csv'")
	l.expect("SELECT count(*) FROM s.d UNION ALL SELECT count(*) FROM s.i", "2", "2")
}

// The first try of a commit is held up, the second is refused, and then the first arrives.
func TestBucketCommitMayYetLand(t *testing.T) {
	for _, format := range []string{"delta", "iceberg"} {
		l := newBucketLake(t)
		l.run("CREATE TABLE t (id INT) USING " + format)
		late := make(chan func(), 1)
		l.bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			switch {
			case r.Method != http.MethodPut || !strings.HasSuffix(r.URL.Path, ".json"):
				serve(w, r)
			case len(late) == 0:
				body, _ := io.ReadAll(r.Body)
				late <- func() {
					serve(httptest.NewRecorder(), httptest.NewRequest(r.Method, r.URL.Path, bytes.NewReader(body)))
				}
				s3test.Refuse(w, http.StatusGatewayTimeout, "Timeout")
			default:
				s3test.Refuse(w, http.StatusBadRequest, "ExpiredToken")
			}
		})
		l.fails("INSERT INTO t VALUES (5)", table.OutcomeUnknown)
		(<-late)()
		l.expect("SELECT id FROM t", "5")
	}
}

func TestBucketRefusalsKeepTheirClass(t *testing.T) {
	l := newBucketLake(t)
	l.run("CREATE TABLE d AS SELECT 1 AS id; CREATE TABLE i USING iceberg AS SELECT 1 AS id")
	l.fails("SELECT * FROM delta.`s3://other/t`", "STORAGE_BUCKET_NOT_FOUND")
	l.fails("SELECT * FROM csv.`s3://other/*.csv`", "STORAGE_BUCKET_NOT_FOUND")
	for _, refused := range []string{`^GET .*\.json`, `^GET .*\.(parquet|avro)`, `^PUT .*\.parquet`, `^PUT .*\.json`, `^LIST`} {
		matcher := regexp.MustCompile(refused)
		l.bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if matcher.MatchString(s3test.Describe(r)) {
				s3test.Refuse(w, http.StatusBadRequest, "ExpiredToken")
			} else {
				serve(w, r)
			}
		})
		l.fails("UPDATE d SET id = id + 1", "STORAGE_BAD_CREDENTIALS")
		l.fails("UPDATE i SET id = id + 1", "STORAGE_BAD_CREDENTIALS")
	}
	l.bucket.Intercept(nil)
	for _, name := range []string{"a", "locked", "z"} {
		l.bucket.Put("w/d/"+name+".parquet", []byte("x"))
	}
	l.clock.advance(30 * day)
	if failure := l.fails("VACUUM d", "STORAGE_ACCESS_DENIED"); !strings.HasPrefix(failure.State, "2 of 3 ") {
		t.Errorf("state: %s", failure.State)
	}
}
