package executor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
)

// newOverwrittenTable makes table t with one live file and one removed a month ago.
func newOverwrittenTable(t *testing.T) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT); INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
	l.clock.advance(30 * day)
	return l
}

// bothKinds runs a test with a full listing and with the log alone.
func bothKinds(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range []string{"FULL", "LITE"} {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

// commitByHand appends actions to a table's log as another engine might.
func (l *lake) commitByHand(directory string, actions ...string) {
	version := 0
	for l.exists(fmt.Sprintf("%s/_delta_log/%020d.json", directory, version)) {
		version++
	}
	l.write(fmt.Sprintf("%s/_delta_log/%020d.json", directory, version), strings.Join(actions, "\n")+"\n")
	l.clock.advance(time.Second)
}

func (l *lake) addAction(path, of string) string {
	info, err := os.Stat(l.path(of))
	l.must(err)
	return fmt.Sprintf(`{"add":{"path":%q,"partitionValues":{},"size":%d,"modificationTime":1,"dataChange":true}}`, path, info.Size())
}

func (l *lake) removeAction(path string) string {
	return fmt.Sprintf(`{"remove":{"path":%q,"deletionTimestamp":%d,"dataChange":true}}`, path, l.clock.now().UnixMilli())
}

func TestVacuumDecodesPathsExactlyOnce(t *testing.T) {
	bothKinds(t, func(t *testing.T, kind string) {
		l := newLake(t)
		values := `('2024-01-01 00:00:00'), ('a b'), ('a~b'), ('a+b'), ('100%25'), ('é/#?'), (NULL)`
		l.run("CREATE TABLE t (id INT, _h STRING) PARTITIONED BY (_h)")
		l.run("INSERT INTO t SELECT 1, col1 FROM VALUES " + values)
		old := l.dataFiles("t")
		l.run("INSERT OVERWRITE t SELECT 2, col1 FROM VALUES " + values)
		l.clock.advance(8 * day)
		l.expectCell("VACUUM t "+kind, "deleted_files", 7)
		if left := l.dataFiles("t"); len(left) != 7 || slices.ContainsFunc(old, l.exists) {
			t.Errorf("left %q of the old %q", left, old)
		}
		l.expect("SELECT sum(id), count(DISTINCT _h) FROM t", "14 | 6")
	})
}

func TestVacuumPreviewIsWhatARunDeletes(t *testing.T) {
	bothKinds(t, func(t *testing.T, kind string) {
		l := newOverwrittenTable(t)
		before := l.files(".")
		previewed := l.run("VACUUM t " + kind + " DRY RUN").column("path")
		if diff := cmp.Diff(before, l.files(".")); diff != "" {
			t.Fatalf("a dry run changed files:\n%s", diff)
		}
		l.run("VACUUM t " + kind)
		var gone []string
		for _, name := range slices.DeleteFunc(before, l.exists) {
			gone = append(gone, l.path(name))
		}
		if len(gone) != 1 || !slices.Equal(gone, previewed) {
			t.Errorf("previewed %q, deleted %q", previewed, gone)
		}
		l.expect("VACUUM t " + kind + " DRY RUN")
	})
}

func TestVacuumSparesAnUncommittedFileUnlessForced(t *testing.T) {
	l := newOverwrittenTable(t)
	l.write("t/part-upload.parquet", "rows of a running writer")
	l.clock.advance(time.Minute)
	l.run("VACUUM t")
	if refusal := l.fails("VACUUM t RETAIN 0 HOURS", "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT"); refusal.Kind != fault.Refused {
		t.Errorf("kind %d", refusal.Kind)
	}
	if !l.exists("t/part-upload.parquet") {
		t.Fatal("the writer's file is gone")
	}
	l.run(disableCheckSQL + "; VACUUM t RETAIN 0 HOURS")
	l.expectNotice("can destroy the data of a writer")
	if l.exists("t/part-upload.parquet") {
		t.Error("the file outlived a forced VACUUM")
	}
}

func TestOnlyFullVacuumFindsOrphans(t *testing.T) {
	l := newOverwrittenTable(t)
	l.write("t/crashed/part-0.parquet", "half a file")
	l.clock.advance(8 * day)
	l.expectCell("VACUUM t LITE", "deleted_files", 1)
	l.expectNotice("LITE sees only")
	l.expect("VACUUM t FULL DRY RUN", l.path("t/crashed/part-0.parquet")+" | 11 | orphan | 2030-01-31 00:00:03")
	l.run("VACUUM t")
	if l.exists("t/crashed") {
		t.Error("the emptied directory stayed")
	}
}

func TestVacuumLeavesWhatIsNotTheTables(t *testing.T) {
	l := newOverwrittenTable(t)
	kept := []string{
		"outside/part-0.parquet", "t/_hidden/part-0.parquet", "t/.part-0.parquet", "t/README.md", "t/export.csv",
		"t/nested/part-0.parquet", "t/nested/_delta_log/00000000000000000000.json",
		"t/berg/data/part-0.parquet", "t/berg/metadata/v1.metadata.json",
	}
	for _, name := range kept {
		l.write(name, "x")
	}
	l.must(os.Symlink(l.path("outside"), l.path("t/linked")))
	l.must(os.Symlink(l.path("outside/part-0.parquet"), l.path("t/link.parquet")))
	l.clock.advance(30 * day)

	l.expectCell("VACUUM t", "deleted_files", 1)
	l.expectNotice("keeping 2 files")
	l.expectNotice("nested, which is another table")
	if gone := slices.DeleteFunc(append(kept, "t/linked", "t/link.parquet"), l.exists); len(gone) > 0 {
		t.Errorf("deleted %q", gone)
	}

	l.expectCell("SET lakesql.vacuum.deleteForeignFiles = true; VACUUM t", "deleted_files", 2)
	if l.exists("t/README.md") || l.exists("t/export.csv") {
		t.Error("foreign files stayed")
	}
}

func TestVacuumStaysInsideWhateverTheLogRemoves(t *testing.T) {
	bothKinds(t, func(t *testing.T, kind string) {
		l := newLake(t)
		l.run("CREATE TABLE source (id INT); INSERT INTO source VALUES (1); CREATE TABLE t (id INT)")
		l.run("CREATE TABLE delta.`" + l.path("t/nested") + "` AS SELECT 1 AS id")
		file, nested := l.dataFiles("source")[0], l.dataFiles("t/nested")[0]
		l.write("t/_hidden/f.parquet", "x")
		l.must(os.Symlink(l.path("source"), l.path("t/linked")))
		l.commitByHand("t", l.addAction("file://"+l.path(file), file))
		l.expect("SELECT * FROM t", "1")
		l.commitByHand("t", l.removeAction("file://"+l.path(file)), l.removeAction("../"+file), l.removeAction("_hidden/f.parquet"),
			l.removeAction("linked/"+strings.TrimPrefix(file, "source/")), l.removeAction(strings.TrimPrefix(nested, "t/")))
		l.clock.advance(30 * day)
		l.expectCell("VACUUM t "+kind, "deleted_files", 0)
	})
}

func TestVacuumKeepsALiveFileThatTheLogNamesThroughALink(t *testing.T) {
	bothKinds(t, func(t *testing.T, kind string) {
		l := newLake(t)
		l.run("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)")
		file := l.dataFiles("t")[0]
		name := strings.TrimPrefix(file, "t/")
		l.must(os.Symlink(l.path("t"), l.path("mount")))
		l.commitByHand("t", l.removeAction(name), l.addAction(l.path("mount/"+name), file))
		l.clock.advance(30 * day)
		l.expectCell("VACUUM t "+kind, "deleted_files", 0)
		l.expect("SELECT * FROM t", "1")
	})
}

func TestVacuumKeepsTheTargetOfALiveLink(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)")
	file := l.path(l.dataFiles("t")[0])
	l.must(os.Rename(file, l.path("t/moved.parquet")))
	l.must(os.Symlink("moved.parquet", file))
	l.clock.advance(30 * day)
	l.expectCell("VACUUM t", "deleted_files", 0)
	l.expect("SELECT * FROM t", "1")
}

func TestVacuumKeepsRemovedFilesThatALiveLinkLeadsThrough(t *testing.T) {
	bothKinds(t, func(t *testing.T, kind string) {
		l := newLake(t)
		l.run("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)")
		file := l.dataFiles("t")[0]
		name := strings.TrimPrefix(file, "t/")
		l.must(os.Symlink(name, l.path("t/between.parquet")))
		l.must(os.Symlink("between.parquet", l.path("t/live.parquet")))
		l.commitByHand("t", l.removeAction(name), l.removeAction("between.parquet"), l.addAction("live.parquet", file))
		l.clock.advance(30 * day)
		l.expectCell("VACUUM t "+kind, "deleted_files", 0)
		l.expect("SELECT * FROM t", "1")
	})
}

func TestVacuumWarnsOfOtherFormatsListsBeforeItDeletes(t *testing.T) {
	for property, mirror := range map[string]string{
		`"delta.universalFormat.enabledFormats":"iceberg"`:           "UniForm metadata (iceberg)",
		`"delta.compatibility.symlinkFormatManifest.enabled":"true"`: "symlink manifests",
	} {
		l := newOverwrittenTable(t)
		l.commitByHand("t", `{"metaData":`+strings.Replace(l.loggedActions(0, "metaData")[0].Raw, `"configuration":{`, `"configuration":{`+property, 1)+"}")
		l.run("VACUUM t DRY RUN")
		l.expectNotice(mirror)
		var warnedInTime bool
		var watched *lake
		watched = l.beforeCommit(func() { warnedInTime = strings.Contains(strings.Join(watched.notices, ""), mirror) })
		if watched.expectCell("VACUUM t", "deleted_files", 1); !warnedInTime {
			t.Errorf("no warning of %s came before the run began", mirror)
		}
	}
}

func TestVacuumKeepsAMisplacedLiveFile(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p); INSERT INTO t VALUES (1, 'a b')")
	l.must(os.Rename(l.path("t/p=a b"), l.path("t/p=a%20b")))
	l.clock.advance(30 * day)
	l.expectCell("VACUUM t", "deleted_files", 0)
	l.expectNotice("cannot be found")
}

func TestNothingIsDeletedFromARootSharedWithAnotherFormat(t *testing.T) {
	for _, marker := range []string{"t/metadata/v1.metadata.json", "t/.hoodie/hoodie.properties"} {
		l := newOverwrittenTable(t)
		l.write(marker, "{}")
		l.fails("VACUUM t", "SHARED_TABLE_LOCATION")
		l.fails("DROP TABLE t PURGE", "UNSAFE_PURGE")
	}
}

func TestVacuumKeepsFilesForTheTablesOwnRetention(t *testing.T) {
	bothKinds(t, func(t *testing.T, kind string) {
		l := newLake(t)
		l.run("CREATE TABLE t (id INT) TBLPROPERTIES (delta.deletedFileRetentionDuration = '21 days', delta.checkpointInterval = 1)")
		l.run("INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
		l.clock.advance(10 * day)
		l.expectCell("INSERT INTO t VALUES (3); VACUUM t "+kind, "deleted_files", 0)
		l.clock.advance(12 * day)
		l.expectCell("VACUUM t "+kind, "deleted_files", 1)
	})
}

func TestEverySpellingOfAPathVacuumsAlike(t *testing.T) {
	l := newOverwrittenTable(t)
	t.Chdir(l.dir)
	l.must(os.Symlink(l.path("t"), l.path("alias")))
	want := l.run("VACUUM t DRY RUN").lines()
	if len(want) != 1 {
		t.Fatalf("got %q", want)
	}
	for _, name := range []string{
		"T", "main.default.t", "alias", "'t'", "'./t/'", "delta.`./t`", "delta.`t/../t//`",
		"delta.`" + l.path("t") + "/`", "'file://" + l.path("t") + "'",
	} {
		l.expect("VACUUM "+name+" DRY RUN", want...)
	}
}

func TestAnEmptyLogIsNotATable(t *testing.T) {
	l := newOverwrittenTable(t)
	l.write("broken/part-0.parquet", "the only copy")
	l.must(os.Mkdir(l.path("broken/_delta_log"), 0o777))
	l.clock.advance(30 * day)
	l.fails("VACUUM broken", "DELTA_MISSING_DELTA_TABLE")
	l.fails("DROP TABLE broken PURGE", "UNSAFE_PURGE")
	l.write("broken/_delta_log/.00000000000000000000.json.1.tmp", "a killed writer's commit")
	l.fails("DROP TABLE broken PURGE", "UNSAFE_PURGE")
	l.fails("CREATE TABLE broken (id INT)", "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION")
	if !l.exists("broken/part-0.parquet") {
		t.Error("its file is gone")
	}
	l.expectCell("VACUUM t", "deleted_files", 1)
}

func TestUnreadableRetentionStopsVacuum(t *testing.T) {
	l := newOverwrittenTable(t)
	first, err := os.ReadFile(l.path("t/_delta_log/00000000000000000000.json"))
	l.must(err)
	for line := range strings.Lines(string(first)) {
		if strings.HasPrefix(line, `{"metaData"`) {
			l.commitByHand("t", strings.Replace(strings.TrimSpace(line), `"configuration":{}`, `"configuration":{"delta.deletedFileRetentionDuration":"a fortnight"}`, 1))
		}
	}
	l.fails("VACUUM t", "DELTA_INVALID_INTERVAL")
	l.fails(disableCheckSQL+"; VACUUM t RETAIN 0 HOURS", "DELTA_INVALID_INTERVAL")
	l.expectCell("ALTER TABLE t SET TBLPROPERTIES (delta.deletedFileRetentionDuration = '2 weeks'); VACUUM t", "deleted_files", 1)
}

// newCheckpointedTable makes table t with a file removed 10 days ago, whose
// tombstone the checkpoint at version 4 has dropped.
func newCheckpointedTable(t *testing.T) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT) TBLPROPERTIES (delta.checkpointInterval = 4); INSERT INTO t VALUES (1)")
	l.clock.advance(90 * day)
	l.run("INSERT OVERWRITE t VALUES (2)")
	l.clock.advance(10 * day)
	l.run("ALTER TABLE t SET TBLPROPERTIES (delta.enableExpiredLogCleanup = false); INSERT INTO t VALUES (4)")
	return l
}

func TestLongRetainOutlivesDroppedTombstones(t *testing.T) {
	l := newCheckpointedTable(t)
	l.expectCell("VACUUM t RETAIN 30 DAYS", "deleted_files", 0)
	l.expectNotice("SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 30 days')")
	l.expect("SELECT * FROM t VERSION AS OF 1", "1")
	l.expectCell("VACUUM t", "deleted_files", 1)
}

func TestLongRetainKeepsWhatACleanedLogCannotExplain(t *testing.T) {
	l := newCheckpointedTable(t)
	for version := range 4 {
		l.must(os.Remove(l.path(fmt.Sprintf("t/_delta_log/%020d.json", version))))
	}
	l.expectCell("VACUUM t RETAIN 30 DAYS", "deleted_files", 0)
	l.expectNotice("may have been removed within the retention period")
	l.clock.advance(31 * day)
	l.expectCell("VACUUM t RETAIN 30 DAYS", "deleted_files", 1)
}
