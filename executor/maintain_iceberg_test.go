package executor

import (
	"fmt"
	"slices"
	"testing"
)

func TestMaintainAnIcebergTable(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, p STRING) USING iceberg PARTITIONED BY (p); ALTER TABLE t ENABLE PREDICTIVE OPTIMIZATION")
	insert := func(partition string) {
		for id := range 4 {
			l.run(fmt.Sprintf("INSERT INTO t VALUES (%d, '%s')", id, partition))
		}
	}
	insert("old")
	l.clock.advance(day)
	insert("new")
	if got := l.expectOutcomes("MAINTAIN", "t compact done"); got.column("files")[0] != "4" {
		t.Errorf("the partition being written was not left alone: %q", got.lines())
	}
	l.clock.advance(day)
	l.expectOutcomes("MAINTAIN", "t compact done")
	l.clock.advance(8 * day)
	l.expectOutcomes("MAINTAIN DRY RUN", "t vacuum planned")
	l.expectOutcomes("MAINTAIN", "t vacuum done")
	before := l.files("t")
	l.expectOutcomes("MAINTAIN", "t none skipped")
	if after := l.files("t"); !slices.Equal(before, after) || len(l.dataFiles("t")) != 2 {
		t.Errorf("the files are %q", after)
	}
	l.expect("SELECT count(*), sum(id) FROM t", "8 | 12")

	l.run("OPTIMIZE t ZORDER BY (id)")
	insert("old")
	l.run("ALTER TABLE t SET TBLPROPERTIES ('gc.enabled' = 'false')")
	l.clock.advance(8 * day)
	l.expectOutcomes("MAINTAIN", "t cluster done", "t vacuum skipped")
	l.expectOutcomes("MAINTAIN", "t vacuum skipped")
	l.expect("SELECT count(*), sum(id) FROM t", "12 | 18")
}

func TestMaintainPurgesEqualityDeletesOnceTheyAddUp(t *testing.T) {
	l, rival := icebergWith(t, "")
	l.run("INSERT INTO t SELECT id, 'x' FROM range(20)")
	rival.deleteID(1)
	l.expectOutcomes("MAINTAIN TABLE t", "t none skipped")
	rival.deleteID(2)
	if got := l.expectOutcomes("MAINTAIN TABLE t", "t purge done").column("reason")[0]; got != "about 2 rows marked as deleted, of 20 rows in 1 file" {
		t.Errorf("the reason is %q", got)
	}
	rival.expectFiles(1, 0)
	l.expectOutcomes("MAINTAIN TABLE t", "t none skipped")
	l.expect("SELECT count(*), sum(id) FROM t", "18 | 187")
}

func TestMaintainMergesManifestsOnceThatLeavesTwentyFewer(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, p BIGINT) USING iceberg PARTITIONED BY (p)")
	for id := range 21 {
		if id == 20 {
			l.expectOutcomes("MAINTAIN TABLE t", "t none skipped")
		}
		l.run(fmt.Sprintf("INSERT INTO t VALUES (%d, %[1]d)", id))
	}
	files := l.dataFiles("t")
	l.expectOutcomes("MAINTAIN TABLE t DRY RUN", "t checkpoint planned")
	l.expect("SELECT count(*) FROM t.manifests", "21")
	l.expectOutcomes("MAINTAIN TABLE t", "t checkpoint done")
	l.expect("SELECT count(*) FROM t.manifests", "1")
	l.expectOutcomes("MAINTAIN TABLE t", "t none skipped")
	if l.expect("SELECT count(*), sum(id) FROM t", "21 | 210"); !slices.Equal(files, l.dataFiles("t")) {
		t.Errorf("the data files became %q", l.dataFiles("t"))
	}
}
