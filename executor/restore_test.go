package executor

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// overwrittenLake has t with the row 1 in version 1, and the row 2 in version 2.
func overwrittenLake(t *testing.T) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT) USING delta; INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
	return l
}

// under starts another session whose store obeys rules.
func (l *lake) under(rules ...storagetest.Rule) *lake {
	return l.reopen(Config{}, func(inner storage.Store) storage.Store {
		store := storagetest.Wrap(inner)
		for _, rule := range rules {
			store.Inject(rule)
		}
		return store
	})
}

func beforeFirstCommit(rival func()) storagetest.Rule {
	return storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".json", Nth: 1, Before: rival}
}

func (l *lake) expectLatestVersion(want string) {
	l.t.Helper()
	if got := l.run("DESCRIBE HISTORY t LIMIT 1").column("version")[0]; got != want {
		l.t.Errorf("the latest version is %s, want %s", got, want)
	}
}

func (l *lake) commitAsOther(version int, actions ...string) {
	l.write(fmt.Sprintf("t/_delta_log/%020d.json", version), strings.Join(actions, "\n")+"\n")
}

// vectorLake has t with the rows 1 and 2 in version 1. Version 2 deletes the first by t/vector.bin.
func vectorLake(t *testing.T) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT) USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true'); INSERT INTO t VALUES (1), (2)")
	bitmap, err := roaring64.BitmapOf(0).ToBytes()
	l.must(err)
	data := append(binary.LittleEndian.AppendUint32(nil, 1681511377), bitmap...)
	stored := append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(data))), data...)
	l.write("t/vector.bin", string(binary.BigEndian.AppendUint32(stored, crc32.ChecksumIEEE(data))))
	name := strings.TrimPrefix(l.dataFiles("t")[0], "t/")
	l.commitAsOther(2, fmt.Sprintf(`{"remove":{"path":%q,"dataChange":true}}`, name),
		fmt.Sprintf(`{"add":{"path":%q,"partitionValues":{},"size":9,"modificationTime":1,"dataChange":true,"stats":"{\"numRecords\":2}",`+
			`"deletionVector":{"storageType":"p","pathOrInlineDv":%q,"offset":1,"sizeInBytes":%d,"cardinality":1}}}`, name, "file://"+l.path("t/vector.bin"), len(data)))
	return l
}

func TestRestoreDoesWhatItsPreviewLists(t *testing.T) {
	l := overwrittenLake(t)
	preview := l.run("RESTORE t TO VERSION AS OF 1 DRY RUN")
	if !slices.Equal(preview.column("action"), []string{"restore", "remove"}) {
		t.Fatalf("preview: %v", preview.lines())
	}
	l.reopen(Config{DryRun: true}, nil).expect("RESTORE t TO VERSION AS OF 1", preview.lines()...)
	l.expectLatestVersion("2")
	sizes := preview.column("size_bytes")
	l.expect("RESTORE t TO VERSION AS OF 1", fmt.Sprintf("%s | 1 | 1 | 1 | %s | %s", sizes[0], sizes[1], sizes[0]))
	l.expect("SELECT * FROM t", "1")
	l.expect("RESTORE t TO VERSION AS OF 3")
	l.expectLatestVersion("3")
	l.expect("RESTORE t TO TIMESTAMP AS OF '2030-01-01 00:00:02.5'; SELECT * FROM t", "2")
	l.fails("RESTORE t TO VERSION AS OF 9", "DELTA_CANNOT_RESTORE_TABLE_VERSION")
	l.fails("RESTORE t TO TIMESTAMP AS OF '2020-01-01'", "DELTA_CANNOT_RESTORE_TIMESTAMP_EARLIER")
	l.fails("RESTORE t TO TIMESTAMP AS OF '2040-01-01'", "DELTA_CANNOT_RESTORE_TIMESTAMP_GREATER")
}

func TestRestoreKeepsRetentionAndHonoursAppendOnly(t *testing.T) {
	l := overwrittenLake(t)
	l.run("ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 90 days', 'team' = 'x', 'delta.appendOnly' = 'true')")
	l.fails("RESTORE t TO VERSION AS OF 1", "DELTA_CANNOT_MODIFY_APPEND_ONLY")
	l.run("RESTORE t TO VERSION AS OF 2")
	l.expectNotice("keeping the current setting of delta.deletedFileRetentionDuration")
	l.expect("SHOW TBLPROPERTIES t", "delta.deletedFileRetentionDuration | interval 90 days", "delta.minReaderVersion | 1", "delta.minWriterVersion | 2")
}

func TestRestoreRefusesAVersionWhoseFilesAreGone(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	deleted := l.run("VACUUM t DRY RUN").column("path")[0]
	l.run("VACUUM t")
	for _, script := range []string{"RESTORE t TO VERSION AS OF 1", "RESTORE t TO VERSION AS OF 1 DRY RUN", "CHECKSUM TABLE t VERSION AS OF 1"} {
		if message := l.fails(script, "VERSION_FILES_MISSING").Message; !strings.Contains(message, deleted) || !strings.Contains(message, "version 1 ") {
			t.Errorf("the error lacks the version or the file: %s", message)
		}
	}
	l.expectLatestVersion("4")
}

func TestRestoreSwapsAndChecksDeletionVectors(t *testing.T) {
	l := vectorLake(t)
	l.expect("RESTORE t TO VERSION AS OF 1; SELECT * FROM t", "1", "2")
	l.expect("RESTORE t TO VERSION AS OF 2; SELECT * FROM t", "2")
	l.run("RESTORE t TO VERSION AS OF 1")
	l.must(os.Remove(l.path("t/vector.bin")))
	l.fails("RESTORE t TO VERSION AS OF 2", "VERSION_FILES_MISSING")
}

func TestAVacuumPlannedBeforeARestoreSparesItsFiles(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	l.under(beforeFirstCommit(func() { l.run("RESTORE t TO VERSION AS OF 1") })).run("VACUUM t")
	l.expect("SELECT * FROM t", "1")
}

func TestARestoreIsRefusedWhileAVacuumDeletes(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	var refusal fault.Error
	l.under(storagetest.Rule{Op: storagetest.Delete, Nth: 1, Before: func() {
		_, err := l.try(t.Context(), "RESTORE t TO VERSION AS OF 1")
		if err != nil {
			refusal = *fault.From(err)
		}
	}}).run("VACUUM t")
	if refusal.Class != "VACUUM_IN_PROGRESS" || refusal.Kind != fault.Refused {
		t.Errorf("got %v", refusal)
	}
	l.expect("SELECT * FROM t", "2")
}

func TestARestoreSeesAVacuumThatEndsBeforeItsCommit(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	l.under(beforeFirstCommit(func() { l.run("VACUUM t") })).fails("RESTORE t TO VERSION AS OF 1", "VERSION_FILES_MISSING")
	l.expect("SELECT * FROM t", "2")
}

func TestADeadVacuumBlocksOnlyOlderFilesUntilOverridden(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	l.run("INSERT OVERWRITE t VALUES (3)")
	dying := l.under(storagetest.Rule{Op: storagetest.Delete, Err: storagetest.ErrInjected},
		storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 2, Onward: true, Err: storagetest.ErrInjected})
	// It starts between the restore's plan and its commit.
	refusal := l.under(beforeFirstCommit(func() { dying.fails("VACUUM t", "VACUUM_FAILED") })).fails("RESTORE t TO VERSION AS OF 1", "VACUUM_IN_PROGRESS")
	l.expect("RESTORE t TO VERSION AS OF 2; SELECT * FROM t", "2")
	l.fails("SET lakesql.vacuum.deadRuns = 'another'; RESTORE t TO VERSION AS OF 1 DRY RUN", "VACUUM_IN_PROGRESS")
	l.expect(regexp.MustCompile(`SET \S+ = '.*'`).FindString(refusal.Next)+"; RESTORE t TO VERSION AS OF 1; SELECT * FROM t", "1")
}

func TestAnotherEnginesVacuumBlocksARestoreUntilItEnds(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	l.commitAsOther(3, `{"commitInfo":{"operation":"VACUUM START","operationParameters":{"defaultRetentionMillis":604800000}}}`)
	l.fails("RESTORE t TO VERSION AS OF 1", "VACUUM_IN_PROGRESS")
	l.commitAsOther(4, `{"commitInfo":{"operation":"VACUUM END","operationParameters":{"status":"FAILED"}}}`)
	l.expect("RESTORE t TO VERSION AS OF 1; SELECT * FROM t", "1")
}

func TestARestoreDoesNotSwallowAConcurrentAppend(t *testing.T) {
	l := overwrittenLake(t)
	l.under(beforeFirstCommit(func() { l.run("INSERT INTO t VALUES (3)") })).fails("RESTORE t TO VERSION AS OF 1", "DELTA_CONCURRENT_APPEND")
	l.expect("SELECT * FROM t ORDER BY id", "2", "3")
}
