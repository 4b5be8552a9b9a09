package executor

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	marksDelete = "'write.delete.mode' = 'merge-on-read'"
)

// icebergWith makes a table t with a file for each list of ids.
func icebergWith(t *testing.T, properties string, files ...string) (*lake, iceRival) {
	l, rival := newRivalledLake(t)
	l.run("CREATE TABLE t (id BIGINT, s STRING) USING iceberg TBLPROPERTIES ('owner' = 'me'" + strings.TrimSuffix(", "+properties, ", ") + ")")
	for _, ids := range files {
		l.run("INSERT INTO t SELECT id, 'x' || id FROM range(100) WHERE id IN (" + ids + ")")
	}
	return l, rival
}

func (l *lake) expectIDs(want string) {
	l.t.Helper()
	if got := strings.Join(l.run("SELECT id FROM t ORDER BY id").lines(), ","); got != want {
		l.t.Errorf("the ids are %s, want %s", got, want)
	}
}

func TestIcebergCopyOnWriteKeepsRowsWhoseConditionIsNull(t *testing.T) {
	l, rival := icebergWith(t, "")
	l.run("INSERT INTO t VALUES (1, 'x1'), (2, NULL), (3, 'x3'); DELETE FROM t WHERE s = 'x1'")
	l.expectIDs("2,3")
	rival.expectSummary("overwrite", "added-records=2", "deleted-records=3", "total-records=2", "total-data-files=1")
	before := rival.version()
	if l.run("DELETE FROM t WHERE s = 'x2'"); rival.version() != before {
		t.Error("a DELETE of no row made a commit")
	}
}

func TestIcebergCopyOnWriteDoesNotBringDeletedRowsBack(t *testing.T) {
	marked := func(l *lake, _ iceRival) { l.run("DELETE FROM t WHERE id = 1") }
	for name, c := range map[string]struct {
		format    string
		deleteOne func(*lake, iceRival)
	}{
		"position delete": {"2", marked},
		"deletion vector": {"3", marked},
		"equality delete": {"2", func(_ *lake, rival iceRival) { rival.deleteID(1) }},
	} {
		t.Run(name, func(t *testing.T) {
			l, rival := icebergWith(t, marksDelete+", 'format-version' = '"+c.format+"'", "1,2,3,4")
			c.deleteOne(l, rival)
			rival.expectFiles(1, 1)
			l.expect("UPDATE t SET id = 5 WHERE id <= 2", "1")
			l.expectIDs("3,4,5")
			rival.expectFiles(2, 0)
		})
	}
}

func TestIcebergMergeOnReadKeepsOneDeleteFileForADataFile(t *testing.T) {
	for format, counted := range map[string]string{"2": "position-delete-files", "3": "dvs"} {
		l, rival := icebergWith(t, marksDelete+", 'write.merge.mode' = 'merge-on-read', 'format-version' = '"+format+"'", "1,2,3,4", "5,6")
		l.run("DELETE FROM t WHERE id IN (1, 5); DELETE FROM t WHERE id = 2")
		rival.expectSummary("delete", "added-"+counted+"=1", "removed-"+counted+"=1", "total-position-deletes=3", "total-delete-files=2")
		l.run("MERGE INTO t USING (SELECT 3 AS id) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET id = 7; DELETE FROM t WHERE id = 6")
		l.expectIDs("4,7")
		rival.expectFiles(2, 1)
	}
}

func TestIcebergRewriteDropsADeleteFileOnlyWithTheLastFileThatItNames(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2", "11,12", "21,22")
	rival.deleteFirstRows("1, 11")
	l.run("REORG TABLE t WHERE id < 10 APPLY (PURGE)")
	l.expectIDs("2,12,21,22")
	rival.expectFiles(3, 1)
	l.run("REORG TABLE t WHERE id BETWEEN 10 AND 20 APPLY (PURGE)")
	l.expectIDs("2,12,21,22")
	rival.expectFiles(3, 0)
}

func TestIcebergRewriteInBatchesDoesNotConflictWithItself(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2", "11,12", "21,22")
	l.run("OPTIMIZE t WHERE id < 10 ZORDER BY (id); OPTIMIZE t WHERE id > 20 ZORDER BY (s)")
	rival.deleteFirstRows("1, 11")
	l.run("SET spark.databricks.delta.optimize.batchSize = 1; REORG TABLE t APPLY (PURGE)")
	l.expectIDs("2,12,21,22")
	rival.expectFiles(3, 0)
}

func TestIcebergRewriteKeepsAnEqualityDeleteWhileAnOlderFileIsLeft(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2", "2,30")
	rival.deleteID(2)
	l.run("REORG TABLE t WHERE id = 1 APPLY (PURGE)")
	l.expectIDs("1,30")
	rival.expectFiles(2, 1)
	l.run("OPTIMIZE t")
	l.expectIDs("1,30")
	rival.expectFiles(1, 0)
}

func TestIcebergRewriteTakesWholeFilesWhateverTheFilterAndSplitSize(t *testing.T) {
	l, rival := icebergWith(t, "'read.split.target-size' = '100'", "1,2,3", "2,4,5", "50")
	l.run("OPTIMIZE t WHERE id = 2")
	l.expectIDs("1,2,2,3,4,5,50")
	rival.expectSummary("replace", "deleted-data-files=2", "added-records=6", "deleted-records=6", "total-records=7")
}

func TestIcebergRewriteMatchesRenamedColumnsByFieldID(t *testing.T) {
	l, _ := icebergWith(t, "", "1", "2")
	l.run("ALTER TABLE t RENAME COLUMN s TO b; ALTER TABLE t ADD COLUMN s STRING FIRST; OPTIMIZE t")
	l.expect("SELECT * FROM t ORDER BY id", "NULL | 1 | x1", "NULL | 2 | x2")
	l.run("ALTER TABLE t DROP COLUMN b; ALTER TABLE t ADD COLUMN b STRING")
	l.expect("SELECT count(b) FROM t", "0")
}

func TestIcebergRewriteSurvivesAConcurrentEqualityDelete(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2", "3")
	start := rival.load().CurrentSnapshot().SequenceNumber
	_, err := l.overtakenBy(func() { rival.deleteID(2) }, "OPTIMIZE t")
	l.must(err)
	l.expectIDs("1,3")
	rival.expectFiles(1, 1)
	if entry := rival.live(iceberg.ManifestContentData)[0]; entry.SequenceNum() != start || *entry.FileSequenceNum() != start+2 {
		t.Errorf("the sequence numbers are %d and %d, want %d and %d", entry.SequenceNum(), *entry.FileSequenceNum(), start, start+2)
	}
}

func TestIcebergStatementsRace(t *testing.T) {
	const deleteDelete, deleteRead, appended = "DELTA_CONCURRENT_DELETE_DELETE", "DELTA_CONCURRENT_DELETE_READ", "DELTA_CONCURRENT_APPEND"
	const insertA = "INSERT INTO t VALUES (9, 'a')"
	for _, c := range []struct{ first, second, class, ids string }{
		{insertA + "; " + insertA, "OPTIMIZE t", "", "1,2,3,4,5,9,9"},
		{"OPTIMIZE t", insertA, "", "1,2,3,4,5,9"},
		{"DELETE FROM t WHERE id = 1", "OPTIMIZE t", deleteDelete, "2,3,4,5"},
		{"OPTIMIZE t", "OPTIMIZE t", deleteDelete, "1,2,3,4,5"},
		{"OPTIMIZE t", "DELETE FROM t WHERE id = 1", deleteDelete, "1,2,3,4,5"},
		{"OPTIMIZE t", "DELETE FROM t WHERE id = 4", "", "1,2,3,5"},
		{"DELETE FROM t WHERE id = 1", "DELETE FROM t WHERE id = 2", deleteDelete, "2,3,4,5"},
		{"DELETE FROM t WHERE id = 1", "DELETE FROM t WHERE p = 'b' AND id = 4", "", "2,3,5"},
		{"DELETE FROM t WHERE id = 1", "INSERT INTO t SELECT min(id), 'b' FROM t", deleteRead, "2,3,4,5"},
		{insertA, "UPDATE t SET id = id + 10 WHERE p = 'a'", appended, "1,2,3,4,5,9"},
		{insertA, "INSERT OVERWRITE t PARTITION (p = 'b') VALUES (7)", "", "1,2,3,7,9"},
		{insertA, "RESTORE t TO VERSION AS OF 'first'", "DELTA_CONCURRENT_WRITE", "1,2,3,4,5,9"},
		{insertA, "CREATE OR REPLACE TABLE t (id INT) USING iceberg", "DELTA_CONCURRENT_WRITE", "1,2,3,4,5,9"},
		{"RESTORE t TO VERSION AS OF 'first'", "OPTIMIZE t", deleteDelete, "1,2,4,5"},
		{"ALTER TABLE t ADD COLUMN c INT", insertA, "DELTA_METADATA_CHANGED", "1,2,3,4,5"},
		{insertA, "ALTER TABLE t ADD COLUMN c INT", "", "1,2,3,4,5,9"},
		{disableCheckSQL + "; VACUUM t RETAIN 0 HOURS", insertA, "DELTA_CONCURRENT_VACUUM", "1,2,3,4,5"},
	} {
		t.Run(c.first+" before "+c.second, func(t *testing.T) {
			t.Parallel()
			l, _ := newRivalledLake(t)
			l.clock.advance(2 * time.Hour) // so that new files are old enough to be orphans
			l.run("CREATE TABLE t (id BIGINT, p STRING) USING iceberg PARTITIONED BY (p) TBLPROPERTIES (" + marksDelete + ")")
			l.run("INSERT INTO t VALUES (1, 'a'), (2, 'a'), (4, 'b'), (5, 'b'); ALTER TABLE t CREATE TAG first; INSERT INTO t VALUES (3, 'a')")
			_, err := l.overtakenBy(func() { l.run(c.first) }, c.second)
			if c.class == "" {
				l.must(err)
			} else {
				wantLostRace(t, err, c.class)
			}
			l.expectIDs(c.ids)
			l.clock.advance(2 * day)
			l.expect("VACUUM t DRY RUN") // a lost attempt leaves no file behind
		})
	}
}

func TestIcebergDeleteConflictsWithAConcurrentEqualityDelete(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2,3")
	_, err := l.overtakenBy(func() { rival.deleteID(2) }, "DELETE FROM t WHERE id = 1")
	wantLostRace(t, err, "DELTA_CONCURRENT_DELETE_DELETE")
	l.expectIDs("1,3")
}

func TestIcebergRewriteOutlivesTheExpiryOfItsSnapshot(t *testing.T) {
	l, _ := icebergWith(t, "", "1", "2")
	session, store := l.underControl()
	store.Inject(storagetest.Rule{Op: storagetest.Create, Path: ".parquet", Nth: 1, Before: func() {
		l.run("INSERT INTO t VALUES (3, 'x'); " + disableCheckSQL + "; EXPIRE t RETAIN 0 HOURS")
	}})
	session.run("OPTIMIZE t")
	l.expectIDs("1,2,3")
}

func TestIcebergKeepsTheFilesOfACommitWhoseOutcomeIsUnknown(t *testing.T) {
	l, _ := icebergWith(t, marksDelete+", 'write.update.mode' = 'merge-on-read'", "1,2")
	session, store := l.underControl()
	store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: "v3.metadata.json", Err: storagetest.ErrInjected, LostReply: true})
	store.Inject(storagetest.Rule{Op: storagetest.ReadAll, Path: "v3.metadata.json", Err: storagetest.ErrInjected})
	session.fails("UPDATE t SET id = 3 WHERE id = 1", table.OutcomeUnknown)
	l.expectIDs("2,3")
}

func TestIcebergRowsKeepTheirIDsThroughRewrites(t *testing.T) {
	l, rival := icebergWith(t, "'format-version' = '3'", "1,2", "3,4")
	l.run("DELETE FROM t WHERE id = 1; UPDATE t SET s = 'new' WHERE id = 3; OPTIMIZE t")
	var got []string
	_, batches, err := rival.load().Scan(icetable.WithRowLineage()).ToArrowRecords(t.Context())
	l.must(err)
	rows, err := table.Collect(batches)
	l.must(err)
	for _, row := range rows {
		got = append(got, fmt.Sprint(row[0].Int(), row[2].Int(), row[3].Int()))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"2 1 1", "3 2 4", "4 3 2"}) {
		t.Errorf("the ids, row ids and sequence numbers are %q", got)
	}
	var next int64
	for _, snapshot := range rival.load().Metadata().Snapshots() {
		if *snapshot.FirstRowID != next {
			t.Errorf("snapshot %d hands out ids from %d, want %d", snapshot.SequenceNumber, *snapshot.FirstRowID, next)
		}
		next += *snapshot.AddedRows
	}
}

func TestIcebergSnapshotIDsKeepEveryDigitAndTimesNeverGoBack(t *testing.T) {
	l, rival := icebergWith(t, "", "1")
	l.clock.advance(-day)
	l.run("INSERT INTO t VALUES (2, 'x'); INSERT INTO t VALUES (3, 'x'); ALTER TABLE t SET TBLPROPERTIES ('a' = 'b')")
	snapshots := rival.load().Metadata().Snapshots()
	for i, snapshot := range snapshots {
		if i > 0 && (snapshot.TimestampMs <= snapshots[i-1].TimestampMs || *snapshot.ParentSnapshotID != snapshots[i-1].SnapshotID) {
			t.Errorf("%v does not follow %v", snapshot, snapshots[i-1])
		}
		id := strconv.FormatInt(snapshot.SnapshotID, 10)
		if !strings.Contains(snapshot.ManifestList, "snap-"+id+"-") {
			t.Errorf("the id %s is not the one in %s", id, snapshot.ManifestList)
		}
		l.expect("SELECT count(*) FROM t VERSION AS OF "+id, strconv.Itoa(i+1))
	}
}

func TestIcebergManifestsDoNotPileUp(t *testing.T) {
	l, rival := icebergWith(t, "'commit.manifest.min-count-to-merge' = '3'", "1", "2", "3", "4")
	if got := len(rival.manifests()); got != 2 {
		t.Errorf("got %d manifests, want 2", got)
	}
	l.run("ALTER TABLE t SET TBLPROPERTIES ('commit.manifest-merge.enabled' = 'false'); INSERT INTO t VALUES (5, 'x'); INSERT INTO t VALUES (6, 'x')")
	if got := len(rival.manifests()); got != 4 {
		t.Errorf("got %d manifests without merging, want 4", got)
	}
	l.run("CHECKPOINT t")
	rival.expectSummary("replace", "manifests-created=1", "manifests-replaced=4", "total-records=6")
	for i, entry := range rival.live(iceberg.ManifestContentData) {
		if entry.SequenceNum() != int64(i+1) {
			t.Errorf("file %d has the sequence number %d", i+1, entry.SequenceNum())
		}
	}
}

func TestIcebergFilesGoWhereAndAsThePropertiesAsk(t *testing.T) {
	l, rival := icebergWith(t, "'write.metadata.metrics.default' = 'none'", "1")
	l.run("ALTER TABLE t SET TBLPROPERTIES ('write.metadata.metrics.column.s' = 'truncate(1)', 'write.target-file-size-bytes' = '20000', " +
		"'write.parquet.compression-codec' = 'uncompressed', 'write.data.path' = '" + l.path("elsewhere") + "')")
	l.run("ALTER TABLE t RENAME COLUMN s TO b; ANALYZE TABLE t COMPUTE DELTA STATISTICS")
	if file := rival.live(iceberg.ManifestContentData)[0].DataFile(); fmt.Sprintf("%s %s", file.LowerBoundValues()[2], file.UpperBoundValues()[2]) != "x y" || len(file.ValueCounts()) != 1 {
		t.Errorf("got the bounds %v and %v, and the counts %v", file.LowerBoundValues(), file.UpperBoundValues(), file.ValueCounts())
	}
	l.run("INSERT INTO t SELECT id, 'row ' || id FROM range(5000)")
	if files := l.dataFiles("elsewhere"); len(files) < 2 {
		t.Errorf("got the files %q", files)
	}
	l.expect("SELECT count(*) FROM t", "5001")
}

func TestIcebergFilesOfAnEarlierSpecStayInIt(t *testing.T) {
	l, rival := icebergWith(t, marksDelete, "1,2", "3")
	rival.commit(func(transaction *icetable.Transaction) error {
		return transaction.UpdateSpec(true).AddIdentity("s").Commit()
	})
	l.run("INSERT INTO t VALUES (4, 'x1'); INSERT INTO t VALUES (5, 'x1'); DELETE FROM t WHERE id = 2")
	l.fails("INSERT OVERWRITE t PARTITION (s = 'x1') VALUES (9)", "OVERWRITE_ACROSS_PARTITION_SPECS")
	l.run("OPTIMIZE t")
	rival.expectFiles(2, 0)
	l.run("INSERT INTO t REPLACE WHERE s = 'x1' VALUES (9, 'x1')")
	l.expectIDs("3,9")
}

func TestIcebergRefusesToChangeOneCopyOfAFileThatIsListedTwice(t *testing.T) {
	l, rival := icebergWith(t, marksDelete, "1,2")
	path := rival.live(iceberg.ManifestContentData)[0].DataFile().FilePath()
	rival.commit(func(transaction *icetable.Transaction) error {
		return transaction.AddFiles(t.Context(), []string{path}, nil, true)
	})
	l.fails("DELETE FROM t WHERE id = 1", "ICEBERG_DUPLICATE_DATA_FILE")
	l.run("INSERT OVERWRITE t SELECT * FROM t; DELETE FROM t WHERE id = 1")
	l.expectIDs("2,2")
}

func TestIcebergRestoreUndoesAReplacement(t *testing.T) {
	l, _ := icebergWith(t, "", "1")
	l.run("ALTER TABLE t CREATE TAG before; CREATE OR REPLACE TABLE t USING iceberg PARTITIONED BY (bucket(4, k)) AS SELECT 7 AS k")
	l.expect("SELECT * FROM t", "7")
	l.run("RESTORE t TO VERSION AS OF 'before'; INSERT INTO t VALUES (2, 'y')")
	l.expect("SELECT * FROM t ORDER BY id", "1 | x1", "2 | y")
}

func TestIcebergRemembersLoadedFilesAndForgetsLostOnes(t *testing.T) {
	l, rival := icebergWith(t, "", "1")
	lost := l.dataFiles("t")[0]
	l.write("in/a.csv", "id,s\n2,y\n")
	load := "COPY INTO t FROM '" + l.path("in") + "' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')"
	_, err := l.overtakenBy(func() { l.run(load) }, load)
	wantLostRace(t, err, "DELTA_CONCURRENT_TRANSACTION")
	l.expect(load, "0 | 0 | 0 | 1")
	l.must(os.Remove(l.path(lost)))
	l.run("FSCK REPAIR TABLE t")
	l.expectIDs("2")
	rival.expectSummary("delete", "total-data-files=1")
}

func TestIcebergRestoreOfTheCurrentSnapshotBringsBackItsColumns(t *testing.T) {
	for _, change := range []string{"DROP COLUMN s", "RENAME COLUMN s TO b", "DROP COLUMN s; ALTER TABLE t ADD COLUMN s STRING"} {
		l, _ := icebergWith(t, "", "1")
		restore := fmt.Sprint("RESTORE TABLE t TO VERSION AS OF ", l.newestVersion("t"))
		l.run("ALTER TABLE t " + change + "; " + restore)
		l.expectNotice("the columns return to")
		l.expect("SELECT id, s FROM t", "1 | x1")
		l.run(restore)
		l.expectNotice("there is nothing to restore")
	}
}
