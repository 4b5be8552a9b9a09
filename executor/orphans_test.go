package executor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

const orphansSQL = "CALL system.remove_orphan_files('t')"

func TestOrphanRemovalTakesOnlyOldFilesOfTheTablesWriters(t *testing.T) {
	l, ids := agedIcebergLake(t)
	kept := []string{"t/README.md", "t/_SUCCESS", "t/data/.x.parquet.crc", "t/_temporary/a.parquet", "t/data/.staged/a.parquet", "outside/a.parquet"}
	for _, name := range append([]string{"t/data/a.parquet", "t/metadata/a-m0.avro"}, kept...) {
		l.write(name, "x")
	}
	l.must(os.Symlink(l.path("outside"), l.path("t/data/link")))
	l.run(fmt.Sprintf(`CREATE TABLE iceberg.%s (id INT) USING iceberg; INSERT INTO iceberg.%[1]s VALUES (7);
		CREATE TABLE delta.%s (id INT); INSERT INTO delta.%[2]s VALUES (8)`, "`"+l.path("t/data/inner")+"`", "`"+l.path("t/inner")+"`"))
	l.clock.advance(4 * day)
	l.write("t/data/young.parquet", "x")
	l.clock.advance(2 * day)
	before := l.files(".")
	l.expect("CALL system.remove_orphan_files('t', location => '"+l.path("t/metadata")+"', dry_run => true)", l.path("t/metadata/a-m0.avro"))
	for _, location := range []string{l.dir, l.path("outside"), l.path("t/inner"), l.path("t/_temporary"), l.path("t/data/link")} {
		l.refusesUntouched("CALL system.remove_orphan_files('t', location => '"+location+"')", "INVALID_LOCATION")
	}
	l.expect(orphansSQL, l.path("t/data/a.parquet"), l.path("t/metadata/a-m0.avro"))
	l.expectNotice("another table")
	if after := l.files("."); len(after) != len(before)-2 {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
	l.expectSnapshots(ids...)
}

func TestStatisticsFilesLiveAsLongAsTheirSnapshots(t *testing.T) {
	l, ids := agedIcebergLake(t)
	entry := func(id, name string) string {
		l.write("t/metadata/"+name, "x")
		return fmt.Sprintf(`{"snapshot-id":%s,"statistics-path":"%s","file-size-in-bytes":1,"file-footer-size-in-bytes":1,"blob-metadata":[]}`, id, l.path("t/metadata/"+name))
	}
	l.editIcebergMetadata(`"refs":`, `"statistics":[`+entry(ids[0], "old.stats")+","+entry(ids[1], "shared.stats")+","+entry(ids[2], "shared.stats")+
		`],"partition-statistics":[`+entry(ids[1], "old.parquet")+","+entry(ids[2], "new.parquet")+`],"refs":`)
	l.write("t/metadata/replaced.stats", "x")
	l.clock.advance(4 * day)
	l.expect(orphansSQL, l.path("t/metadata/replaced.stats"))
	if got := l.run(expireSQL).column("deleted_statistics_files_count"); got[0] != "2" {
		t.Errorf("deleted %s statistics files", got)
	}
	for _, name := range []string{"shared.stats", "new.parquet", "version-hint.text"} {
		if !l.exists("t/metadata/" + name) {
			t.Errorf("%s is gone", name)
		}
	}
}

func TestSpellingsOfAPathDoNotMakeOrphans(t *testing.T) {
	for _, prefix := range []string{"$dir", "file:$dir", "file://localhost$dir", "file://$dir/alias"} {
		l, ids := agedIcebergLake(t)
		l.must(os.Symlink(l.dir, l.path("alias")))
		l.editIcebergMetadata(`"(file://)?`+l.dir, `"`+strings.ReplaceAll(prefix, "$dir", l.dir))
		l.expect(orphansSQL)
		l.run(expireSQL)
		l.expectSnapshots(ids[2])
		l.expectNoOrphans()
	}
}

func TestAPrefixMismatchStopsOrphanRemoval(t *testing.T) {
	l, ids := agedIcebergLake(t)
	l.write("t/metadata/a.stats", "x")
	l.write("t/data/stray.parquet", "x")
	l.editIcebergMetadata(`"refs":`, fmt.Sprintf(
		`"partition-statistics":[{"snapshot-id":%s,"statistics-path":"viewfs://cluster%s","file-size-in-bytes":1}],"refs":`, ids[2], l.path("t/metadata/a.stats")))
	l.clock.advance(4 * day)
	l.refusesUntouched(orphansSQL, "ICEBERG_PREFIX_MISMATCH")
	l.refusesUntouched("CALL system.remove_orphan_files('t', equal_schemes => map('viewfs', 'file'))", "ICEBERG_PREFIX_MISMATCH")
	l.expect("CALL system.remove_orphan_files('t', dry_run => true, equal_schemes => map('hdfs, viewfs', 'file'), equal_authorities => map('cluster', ''))",
		l.path("t/data/stray.parquet"))
	l.expect("CALL system.remove_orphan_files('t', prefix_mismatch_mode => 'ignore')", l.path("t/data/stray.parquet"))
}

func TestTablesThatForbidOrShareTheirFilesLoseNone(t *testing.T) {
	all := []string{orphansSQL, "VACUUM t", "VACUUM t DRY RUN", expireSQL}
	for name, test := range map[string]struct {
		prepare func(l *lake)
		class   string
		scripts []string
	}{
		"gc.enabled": {func(l *lake) { l.run("ALTER TABLE t SET TBLPROPERTIES ('gc.enabled' = 'false')") }, "VACUUM_DISABLED", all},
		"hold":       {func(l *lake) { l.run("ALTER TABLE t SET TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false')") }, "VACUUM_DISABLED", all},
		"hudi":       {func(l *lake) { l.write("t/.hoodie/hoodie.properties", "") }, "SHARED_TABLE_LOCATION", all},
		"other uuid": {func(l *lake) {
			l.write("t/elsewhere/00000-a.metadata.json", `{"table-uuid":"9c12d441-03fe-4693-9a96-a0705ddf69c1","last-updated-ms":1}`)
		}, "SHARED_TABLE_LOCATION", all[:3]},
		"kept by a catalog": {func(l *lake) {
			l.write("t/metadata/00005-9c12d441-03fe-4693-9a96-a0705ddf69c1.metadata.json", l.readText("t/metadata/v4.metadata.json"))
		}, "ICEBERG_TABLE_READ_ONLY", all},
		"copied": {func(l *lake) {
			l.must(os.CopyFS(l.path("copy"), os.DirFS(l.path("t"))))
		}, "ICEBERG_TABLE_MOVED", []string{"VACUUM copy", "CALL system.remove_orphan_files('copy')", "EXPIRE copy RETAIN 7 DAYS"}},
	} {
		t.Run(name, func(t *testing.T) {
			l, _ := agedIcebergLake(t)
			test.prepare(l)
			l.clock.advance(30 * day)
			for _, script := range test.scripts {
				l.refusesUntouched(script, test.class)
			}
		})
	}
}

func TestATableThatIsAlsoWrittenByPathLosesNoFileThroughItsCatalog(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.run("CREATE CATALOG lake USING iceberg OPTIONS (type 'sql', uri 'sqlite:///" + l.path("c.db") + "', warehouse '" + l.path("w") + "'); CREATE SCHEMA lake.db")
	registration, err := l.session.catalog.PlanRegistration(t.Context(), ast.TableName{Parts: []string{"lake", "db", "t"}}, l.path("t/metadata/v4.metadata.json"))
	l.must(err)
	l.must(l.session.catalog.Register(t.Context(), registration.Site))
	l.run("INSERT INTO t VALUES (4)")
	l.clock.advance(30 * day)
	l.fails("VACUUM lake.db.t", "SHARED_TABLE_LOCATION")
	l.fails("CALL lake.system.expire_snapshots('db.t')", "SHARED_TABLE_LOCATION")
}

func TestATableThatHasMovedOnUnderAnotherNameLosesNoFileThroughTheOld(t *testing.T) {
	l := newLake(t)
	l.clock.set(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)) // a catalog dates some commits by the system clock
	l.run("CREATE CATALOG lake USING iceberg OPTIONS (type 'sql', uri 'sqlite:///" + l.path("c.db") + "', warehouse '" + l.path("w") + "'); CREATE SCHEMA lake.db")
	l.run("CREATE TABLE lake.db.old USING iceberg AS SELECT 1 AS id")
	files, err := filepath.Glob(l.path("w/db/old/metadata/*.metadata.json"))
	l.must(err)
	l.run("CALL lake.system.register_table('db.new', '" + files[0] + "'); INSERT INTO lake.db.new VALUES (2)")
	l.clock.advance(30 * day)
	l.fails("VACUUM lake.db.old", "SHARED_TABLE_LOCATION")
	l.run("VACUUM lake.db.new")
	l.expect("SELECT id FROM lake.db.new ORDER BY id", "1", "2")
}

func TestFilesOutsideTheRootAreReportedAndKept(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT) USING iceberg TBLPROPERTIES ('write.data.path' = '" + l.path("far") + "'); INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
	l.clock.advance(30 * day)
	l.run("VACUUM t")
	l.expectNotice("leaving 1 file that only expired snapshots need")
	l.expectNotice("orphans are not looked for there")
	if files := l.dataFiles("far"); len(files) != 2 {
		t.Errorf("left %v", files)
	}
}

func TestOldMetadataGoesOldestFirstAndLeavesNoGap(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT) USING iceberg TBLPROPERTIES ('write.metadata.previous-versions-max' = '1')")
	l.run(strings.Repeat("INSERT INTO t VALUES (1);", 6))
	version := func(n int) string { return fmt.Sprintf("t/metadata/v%d.metadata.json", n) }
	// A writer may still hold any of them, whatever the period.
	l.expect(disableCheckSQL + "; CALL system.remove_orphan_files('t', now())")
	l.clock.advance(4 * day)
	l.write(version(2), l.readText(version(2)))
	l.expect(orphansSQL, l.path(version(1)))
	l.clock.advance(4 * day)
	l.write("t/metadata/version-hint.text", "4")
	watched, store := l.following()
	watched.run(orphansSQL)
	want := []storagetest.Call{{Op: storagetest.Delete, Location: l.path(version(2))}, {Op: storagetest.Delete, Location: l.path(version(3))}}
	if got := store.Calls(storagetest.Delete); !slices.Equal(got, want) {
		t.Errorf("deleted %v", got)
	}
}

func TestAWriterWhoseFilesWereTakenForOrphansDoesNotCommit(t *testing.T) {
	l, _ := agedIcebergLake(t)
	writer, _ := l.following(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".metadata.json", Nth: 1, Before: func() {
		l.run(disableCheckSQL + "; CALL system.remove_orphan_files('t', now())")
	}})
	if _, err := writer.try(t.Context(), "INSERT INTO t VALUES (4)"); err == nil {
		t.Error("the writer committed")
	}
	l.expect(overwrittenRows, "3")
}
