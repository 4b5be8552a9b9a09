package executor

import (
	"slices"
	"strings"
	"testing"
)

func TestReorgPurgesDeletedRowsWhereAsked(t *testing.T) {
	l := threePartitions(t)
	l.expect("REORG TABLE t APPLY (PURGE) DRY RUN")
	l.expectNotice("nothing to purge")
	l.markFirstRowDeleted(1)
	l.markFirstRowDeleted(3)
	if got := l.run("REORG TABLE t APPLY (PURGE) DRY RUN"); !slices.Equal(got.column("partition"), []string{"p=0", "p=1"}) {
		t.Errorf("got %v", got.lines())
	}
	for _, step := range []struct {
		where   string
		removed int
	}{{"WHERE p = 1", 1}, {"", 1}, {"", 0}} {
		if removed := l.run("REORG TABLE t "+step.where+" APPLY (PURGE)").number(t, "removed_files"); removed != step.removed {
			t.Errorf("%q: replaced %d files, want %d", step.where, removed, step.removed)
		}
		l.expect("SELECT count(x), sum(x) FROM t", "10 | 286")
	}
	l.expectAction(10, "commitInfo", `"operation":"REORG"`, `"applyPurge":"true"`, `"numDeletionVectorsRemoved":"1"`)
}

func TestReorgFindsDroppedColumnsAndFieldsInFooters(t *testing.T) {
	for _, name := range []string{"top", "inStruct", "inList", "inMap"} {
		l := newLake(t)
		l.run(`CREATE TABLE t (x INT, top STRING, s STRUCT<k: INT, inStruct: STRING>, a ARRAY<STRUCT<k: INT, inList: STRING>>, m MAP<INT, STRUCT<k: INT, inMap: STRING>>);
			INSERT INTO t VALUES (1, 'top', struct(2, 'inStruct'), array(struct(3, 'inList')), map(4, struct(5, 'inMap')))`)
		l.expect("REORG TABLE t APPLY (PURGE) DRY RUN")
		l.commitAsAnotherEngine(strings.Replace(l.actionOf(0, "metaData"), `\"`+name+`\"`, `\"newer\"`, 1))
		l.run("INSERT INTO t (x) VALUES (6)")
		before := l.run("SELECT * FROM t ORDER BY x").lines()
		previewed := l.run("REORG TABLE t APPLY (PURGE) DRY RUN").number(t, "files")
		if removed := l.run("REORG TABLE t APPLY (PURGE)").number(t, "removed_files"); previewed != 1 || removed != 1 {
			t.Errorf("without %s: previewed %d files and replaced %d, want 1", name, previewed, removed)
		}
		l.expect("SELECT * FROM t ORDER BY x", before...)
		l.expect("REORG TABLE t APPLY (PURGE) DRY RUN")
	}
}

func TestReorgKeepsAFileInItsRunOrCube(t *testing.T) {
	for setup, optimize := range map[string]string{"ALTER TABLE t CLUSTER BY (x, y)": "OPTIMIZE t", "INSERT INTO t VALUES (1, 1)": "OPTIMIZE t ZORDER BY (x, y)"} {
		l := newLake(t)
		l.run("CREATE TABLE t (x BIGINT, y BIGINT)" + withVectors + ";" + setup)
		l.appendScattered(1, 100)
		l.markFirstRowDeleted(l.run(optimize).number(t, "version"))
		if removed := l.run("REORG TABLE t APPLY (PURGE)").number(t, "removed_files"); removed != 1 {
			t.Errorf("replaced %d files, want 1", removed)
		}
		l.expect(optimize + " DRY RUN")
	}
}
