package executor

import (
	"os"
	"testing"

	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// partitionedLake has t with one row in each of two partitions, and returns the first's file.
func partitionedLake(t *testing.T) (*lake, string) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, p INT) USING delta PARTITIONED BY (p); INSERT INTO t VALUES (1, 1), (2, 2)")
	return l, l.dataFiles("t")[0]
}

func TestRepairRemovesMissingFilesAsPreviewed(t *testing.T) {
	l, file := partitionedLake(t)
	l.expect("FSCK REPAIR TABLE t VERIFY ALL FILES")
	l.must(os.Rename(l.path("t/p=1"), l.path("aside")))
	row := l.path(file) + " | true | NULL | false | NULL | 1"
	l.expect("FSCK REPAIR TABLE t DRY RUN", row)
	l.reopen(Config{DryRun: true}, nil).expect("FSCK REPAIR TABLE t", row)
	l.expect("FSCK REPAIR TABLE t METADATA ONLY")
	l.expectLatestVersion("1")
	l.expect("FSCK REPAIR TABLE t", row)
	l.expect("SELECT id FROM t", "2")
	l.must(os.Rename(l.path("aside"), l.path("t/p=1")))
	l.expect("RESTORE t TO VERSION AS OF 1; SELECT id FROM t ORDER BY id", "1", "2")
}

func TestRepairFindsMissingAndDamagedDeletionVectors(t *testing.T) {
	l := vectorLake(t)
	l.expect("FSCK REPAIR TABLE t VERIFY ALL FILES")
	l.write("t/vector.bin", "\x01")
	if got := l.run("FSCK REPAIR TABLE t VERIFY ALL FILES DRY RUN").column("corruption"); len(got) != 1 || got[0] == "NULL" {
		t.Errorf("corruption: %q", got)
	}
	l.must(os.Remove(l.path("t/vector.bin")))
	l.expect("FSCK REPAIR TABLE t", l.path(l.dataFiles("t")[0])+" | false | "+l.path("t/vector.bin")+" | true | NULL | 1")
	l.expect("SELECT * FROM t")
}

func TestOnlyVerifyRemovesDamagedFiles(t *testing.T) {
	l, file := partitionedLake(t)
	l.must(os.Truncate(l.path(file), 40))
	l.expect("FSCK REPAIR TABLE t")
	l.expect("FSCK REPAIR TABLE t VERIFY ALL FILES; SELECT id FROM t", "2")
}

func TestRepairRemovesNothingInDoubt(t *testing.T) {
	l, file := partitionedLake(t)
	for _, op := range []storagetest.Op{storagetest.Stat, storagetest.Open, storagetest.ReadAt} {
		l.under(storagetest.Rule{Op: op, Path: file, Err: storagetest.ErrInjected}).fails("FSCK REPAIR TABLE t VERIFY ALL FILES", "FSCK_CANNOT_CHECK_FILE")
	}
	l.write(file, "PARE an encrypted file \x04\x00\x00\x00PARE")
	l.fails("FSCK REPAIR TABLE t VERIFY ALL FILES", "FSCK_CANNOT_CHECK_FILE")
	l.expectLatestVersion("1")
}

func TestRepairRefusesWhatLooksLikeAnUnmountedVolume(t *testing.T) {
	l, _ := partitionedLake(t)
	l.must(os.RemoveAll(l.path("t/p=1")))
	l.must(os.Symlink(l.path("volume"), l.path("t/p=1")))
	l.fails("FSCK REPAIR TABLE t", "FSCK_VOLUME_UNAVAILABLE")
	l.must(os.Mkdir(l.path("volume"), 0o777))
	l.fails("FSCK REPAIR TABLE t", "FSCK_VOLUME_UNAVAILABLE")
	l.must(os.Remove(l.path("t/p=1")))
	l.commitAsOther(2, `{"add":{"path":"file://`+l.path("volume/a.parquet")+`","partitionValues":{"p":"3"},"size":9,"modificationTime":1,"dataChange":true}}`)
	l.fails("FSCK REPAIR TABLE t", "FSCK_VOLUME_UNAVAILABLE")
	l.write("volume/mounted", "")
	l.expect("FSCK REPAIR TABLE t; SELECT id FROM t", "2")
}

func TestRepairLooksAgainOnEachAttempt(t *testing.T) {
	l, file := partitionedLake(t)
	l.must(os.Rename(l.path(file), l.path("aside")))
	l.under(beforeFirstCommit(func() {
		l.run("INSERT INTO t VALUES (3, 3)")
		l.must(os.Rename(l.path("aside"), l.path(file)))
	})).fails("FSCK REPAIR TABLE t", "FSCK_FILE_REAPPEARED")
	l.expect("SELECT id FROM t ORDER BY id", "1", "2", "3")
}

func TestRepairOnlyPreviewsAnAppendOnlyTable(t *testing.T) {
	l, file := partitionedLake(t)
	l.run("ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'true')")
	l.must(os.Remove(l.path(file)))
	l.run("FSCK REPAIR TABLE t DRY RUN")
	l.expectNotice("a real run would be refused")
	l.fails("FSCK REPAIR TABLE t", "DELTA_CANNOT_MODIFY_APPEND_ONLY")
}
