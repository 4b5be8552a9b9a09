package executor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

const (
	// firstRowDeleted is an inline deletion vector that marks position 0.
	firstRowDeleted = `"deletionVector":{"storageType":"i","pathOrInlineDv":"^Bg9^0rr910000000000iXQKl0rr91000005c8Xg00000","sizeInBytes":34,"cardinality":1}`
	withVectors     = " TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
	batchPerGroup   = "SET spark.databricks.delta.optimize.batchSize = 1"
)

// actionOf returns the first action of a kind in a commit of the table t.
func (l *lake) actionOf(version int, kind string) string {
	l.t.Helper()
	data, err := os.ReadFile(l.path(fmt.Sprintf("t/_delta_log/%020d.json", version)))
	l.must(err)
	for line := range strings.SplitSeq(string(data), "\n") {
		if strings.HasPrefix(line, `{"`+kind+`":`) {
			return line
		}
	}
	l.t.Fatalf("version %d has no %s", version, kind)
	return ""
}

// commitAsAnotherEngine adds a version to the table t.
func (l *lake) commitAsAnotherEngine(actions ...string) {
	l.t.Helper()
	latest, err := strconv.Atoi(l.run("DESCRIBE HISTORY t LIMIT 1").column("version")[0])
	l.must(err)
	l.write(fmt.Sprintf("t/_delta_log/%020d.json", latest+1), strings.Join(actions, "\n")+"\n")
}

// markFirstRowDeleted attaches a deletion vector to the first file that a version added.
func (l *lake) markFirstRowDeleted(version int) {
	l.t.Helper()
	add := l.actionOf(version, "add")
	l.commitAsAnotherEngine(strings.Replace(add, `{"add":`, `{"remove":`, 1), strings.Replace(add, `{"add":{`, `{"add":{`+firstRowDeleted+",", 1))
}

// threePartitions has two files in each, added by versions 1 to 6.
func threePartitions(t *testing.T) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t (x INT, p INT) PARTITIONED BY (p)" + withVectors)
	for file := range 6 {
		l.run(fmt.Sprintf("INSERT INTO t VALUES (%d, %d), (%d, %[2]d)", 10*file, file/2, 10*file+1))
	}
	return l
}

func beforeCommit(nth int, act func()) storagetest.Rule {
	return storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".json", Nth: nth, Before: act}
}

func TestOptimizeCatchesUpWithFiftyAppends(t *testing.T) {
	rival := threePartitions(t)
	l := rival.under(beforeCommit(1, func() { rival.run(strings.Repeat("INSERT INTO t VALUES (7, 0);", 50)) }))
	if result := l.run("OPTIMIZE t"); result.number(t, "version") != 57 || result.number(t, "removed_files") != 6 {
		t.Errorf("got %v", result.lines())
	}
	l.expect("SELECT count(x), count(DISTINCT x) FROM t", "62 | 13")
}

func TestDeletionVectorDuringARewriteCostsOnlyItsGroup(t *testing.T) {
	for _, script := range []string{"OPTIMIZE t", "OPTIMIZE t ZORDER BY (x)", batchPerGroup + "; OPTIMIZE t"} {
		rival := threePartitions(t)
		l := rival.under(beforeCommit(1, func() { rival.markFirstRowDeleted(3) }))
		failure := l.fails(script, "DELTA_CONCURRENT_DELETE_DELETE")
		l.expectNotice("in p=1, since another writer")
		if failure.Kind != fault.Conflict || !strings.Contains(failure.State, "replaced 4 of the 6 files planned by 2") {
			t.Errorf("%s: got %v", script, &failure)
		}
		if files := l.dataFiles("t"); len(files) != 8 {
			t.Errorf("%s: want the 6 old files and 2 new ones, got %v", script, files)
		}
		l.expect("SELECT x FROM t WHERE p = 1 ORDER BY x", "21", "30", "31")
		if removed := l.run(script).number(t, "removed_files"); removed != 2 {
			t.Errorf("%s: the second run replaced %d files, want 2", script, removed)
		}
		l.expect("SELECT count(x), sum(x) FROM t", "11 | 286")
	}
}

func TestRepeatedConflictsEachCostOneGroup(t *testing.T) {
	rival, version := threePartitions(t), 1
	l := rival.under(beforeCommit(0, func() {
		if version < 5 {
			rival.markFirstRowDeleted(version)
			version += 2
		}
	}))
	if failure := l.fails("OPTIMIZE t", "DELTA_CONCURRENT_DELETE_DELETE"); !strings.Contains(failure.State, "version 9 replaced 2 of the 6") {
		t.Errorf("got %v", &failure)
	}
	l.expect("SELECT count(x), sum(x) FROM t", "10 | 286")
}

func TestStoppedRunKeepsItsFinishedBatches(t *testing.T) {
	for _, class := range []string{"INTERRUPTED", "DELTA_COMMIT_FAILED", "DELTA_METADATA_CHANGED"} {
		rival := threePartitions(t)
		ctx, interrupt := context.WithCancel(t.Context())
		rule := beforeCommit(2, nil)
		switch class {
		case "INTERRUPTED":
			rule = storagetest.Rule{Op: storagetest.Create, Path: ".parquet", Nth: 2, Before: interrupt}
		case "DELTA_COMMIT_FAILED":
			rule.Err = storagetest.ErrDiskFull
		default:
			rule.Before = func() { rival.run("ALTER TABLE t ADD COLUMN y INT") }
		}
		_, err := rival.under(rule).try(ctx, batchPerGroup+"; OPTIMIZE t")
		interrupt()
		if fault.ClassOf(err) != class || !strings.Contains(fault.From(err).State, "version 7 replaced 2 of the 6 files planned by 1") {
			t.Errorf("want %s with the first batch kept, got %v", class, err)
		}
		if files, removed := rival.dataFiles("t"), rival.run("OPTIMIZE t").number(t, "removed_files"); len(files) != 7 || removed != 4 {
			t.Errorf("%s left %d files, and %d to replace; want 7 and 4", class, len(files), removed)
		}
		rival.expect("SELECT count(x), sum(x) FROM t", "12 | 306")
	}
}

func TestUnpartitionedCompactionCommitsInBatches(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT, y BIGINT); SET spark.databricks.delta.optimize.maxFileSize = 8000")
	l.appendScattered(30, 200)
	l.run(batchPerGroup + "; OPTIMIZE t")
	operations := l.run("DESCRIBE HISTORY t").column("operation")
	if commits := slices.Index(operations, "WRITE"); commits < 2 {
		t.Errorf("got %d commits", commits)
	}
	l.expect("SELECT count(x) FROM t", "6000")
	l.expect("OPTIMIZE t DRY RUN")
}
