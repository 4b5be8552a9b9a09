package executor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	marking   = "'delta.enableDeletionVectors' = 'true'"
	rewriting = "'delta.enableDeletionVectors' = 'false'"
	recording = "'delta.enableChangeDataFeed' = 'true'"
)

// eitherWay runs a test on a table that marks deleted rows, and on one that rewrites files.
func eitherWay(t *testing.T, test func(l *lake, way string)) {
	t.Run("vectors", func(t *testing.T) { test(newLake(t), marking) })
	t.Run("rewrites", func(t *testing.T) { test(newLake(t), rewriting) })
}

// watched starts another session, and returns it with its store.
func (l *lake) watched(config Config) (*lake, *storagetest.Store) {
	var store *storagetest.Store
	other := l.reopen(config, func(inner storage.Store) storage.Store {
		store = storagetest.Wrap(inner)
		return store
	})
	return other, store
}

// editLog replaces text in a commit of the table t, as if another writer had made it.
func (l *lake) editLog(version int, from, to string) {
	l.t.Helper()
	name := l.path(fmt.Sprintf("t/_delta_log/%020d", version))
	text, err := os.ReadFile(name + ".json")
	l.must(err)
	if !strings.Contains(string(text), from) {
		l.t.Fatalf("no %s in %s", from, text)
	}
	l.must(os.WriteFile(name+".json", []byte(strings.ReplaceAll(string(text), from, to)), 0o666))
	l.must(os.RemoveAll(name + ".crc"))
}

func TestOnlyRowsWhoseConditionIsTrueAreChanged(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t (c INT) TBLPROPERTIES (" + way + "); INSERT INTO t VALUES (1), (2), (NULL), (3)")
		l.expect("DELETE FROM t WHERE c = 1", "1")
		l.expect("UPDATE t SET c = 20 WHERE NOT c = 3", "1")
		l.expect("INSERT INTO t REPLACE WHERE c < 10 VALUES (4)", "1 | 1")
		l.expect("SELECT c FROM t ORDER BY c", "NULL", "4", "20")
		l.expect("DELETE FROM t WHERE NULL", "0")
		l.expect("UPDATE t SET c = 0 WHERE c = 5", "0")
		if version := l.latestSnapshot().Version; version != 4 {
			l.t.Errorf("statements that changed nothing led to version %d", version)
		}
	})
}

func TestDeleteFindsRowsAtTheEdgeOfTheStatistics(t *testing.T) {
	for _, c := range []struct{ column, rows, logged, foreign, where string }{
		{"TIMESTAMP", "(TIMESTAMP '2020-01-01 00:00:00Z'), (TIMESTAMP '2020-01-01 00:00:00.456789Z')", ".457", ".456", "c > TIMESTAMP '2020-01-01 00:00:00.4567Z'"},
		{"DOUBLE", "(1.0), (CAST('NaN' AS DOUBLE)), (CAST('Infinity' AS DOUBLE))", "", "", "c > CAST('Infinity' AS DOUBLE)"},
		{"DECIMAL(38,0)", "(" + strings.Repeat("9", 38) + "), (" + strings.Repeat("9", 37) + "8)", "", "", "c > " + strings.Repeat("9", 37) + "8"},
		{"DECIMAL(20,16)", "(0), (1)", "0.0000000000000000", "0E-16", "c <= 0"},
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (c " + c.column + "); INSERT INTO t VALUES " + c.rows)
		if c.logged != "" {
			l.editLog(1, c.logged, c.foreign)
		}
		l.expect("DELETE FROM t WHERE "+c.where, "1")
	}
}

func TestDeleteReadsFilesThatHaveNoBoundsForItsColumn(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (a INT, b INT) TBLPROPERTIES ('delta.dataSkippingStatsColumns' = 'a'); INSERT INTO t VALUES (1, 7), (2, 8); CHECKPOINT t")
	l.expect("DELETE FROM t WHERE b = 7; SELECT * FROM t", "2 | 8")
}

func TestDeleteOpensOnlyFilesThatMayLoseSomeRows(t *testing.T) {
	l, store := newLake(t).watched(Config{})
	l.run("CREATE TABLE t (x INT, p INT) PARTITIONED BY (p) TBLPROPERTIES (" + recording + "); INSERT INTO t VALUES (1, 1), (2, 1), (3, 2), (4, 2), (5, 3)")
	for _, step := range []struct{ statement, rows, opens string }{
		{"DELETE FROM t WHERE p = 1", "2", "no file"}, {"DELETE FROM t WHERE x = 3", "1", "p=2"}, {"TRUNCATE TABLE t", "2", "no file"},
	} {
		store.Reset()
		l.expect(step.statement, step.rows)
		for _, call := range store.Calls(storagetest.Open, storagetest.Create) {
			if strings.HasSuffix(call.Location, ".parquet") && !strings.Contains(call.Location, step.opens) {
				t.Errorf("%s opened %s", step.statement, call.Location)
			}
		}
	}
}

func TestChangeFilesHoldAllOfACommitOrAreLeftOut(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t (x INT, p INT) PARTITIONED BY (p) TBLPROPERTIES (" + recording + ", " + way + ");" +
			"INSERT INTO t VALUES (1, 1), (2, 1), (3, 1), (4, 1), (5, 2), (6, 3), (7, 4)")
		for i, step := range []struct {
			statement string
			recorded  bool
			want      []string
		}{
			{"DELETE FROM t WHERE x IN (1, 5)", true, []string{"1 | 1 | delete", "5 | 2 | delete"}},
			{"UPDATE t SET p = 9 WHERE x = 2", true, []string{"2 | 1 | update_preimage", "2 | 9 | update_postimage"}},
			{"INSERT INTO t REPLACE WHERE x IN (3, 8) VALUES (8, 8)", true, []string{"3 | 1 | delete", "8 | 8 | insert"}},
			{"DELETE FROM t WHERE p = 1", false, []string{"4 | 1 | delete"}},
			{"DELETE FROM t WHERE x = 6", false, []string{"6 | 3 | delete"}},
			{"UPDATE t SET x = 0 WHERE p = 4", true, []string{"0 | 4 | update_postimage", "7 | 4 | update_preimage"}},
		} {
			l.run(step.statement)
			l.expect(fmt.Sprintf("SELECT x, p, _change_type FROM table_changes('t', %d) ORDER BY x, p", i+2), step.want...)
			if recorded := len(l.loggedActions(i+2, "cdc")) > 0; recorded != step.recorded {
				l.t.Errorf("%s: has change files = %v", step.statement, recorded)
			}
		}
	})
}

func TestAVectorGrowsUntilItsFileIsRemoved(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x INT) TBLPROPERTIES (" + marking + "); INSERT INTO t VALUES (1), (2), (3)")
	l.expect("DELETE FROM t WHERE x = 1; DELETE FROM t WHERE x <= 2", "1")
	add := l.loggedActions(3, "add")[0]
	if stats := add.Get("stats").Str; add.Get("deletionVector.cardinality").Int() != 2 || strings.Count(stats, "tightBounds") != 1 ||
		!strings.Contains(stats, `"tightBounds":false`) || !strings.Contains(stats, `"numRecords":3`) {
		t.Errorf("the file was added again as %s", add)
	}
	l.expect("SELECT x FROM t", "3")
	l.expect("DELETE FROM t WHERE x > 0", "1")
	if live, stored := l.latestSnapshot().Files, l.dataFiles("t"); len(live) != 0 || len(stored) != 1 {
		t.Errorf("%d files are live, of %v", len(live), stored)
	}
}

func TestAnUpdatedRowKeepsItsIDAndACopiedOneItsVersionToo(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t (x BIGINT) TBLPROPERTIES (" + trackRows + ", " + way + ");" +
			"INSERT INTO t VALUES (1), (2), (3), (4); DELETE FROM t WHERE x = 1; UPDATE t SET x = 7 WHERE x = 3; UPDATE t SET x = 8 WHERE x = 4")
		l.expectLineage("2:1@1 7:2@3 8:3@4")
	})
}

func TestWhatIsLeftOfAFileKeepsItsOrder(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t AS SELECT id AS x, id % 7 AS y FROM range(100); OPTIMIZE t ZORDER BY (x, y)")
	before := l.latestSnapshot().Files[0].Ordering
	l.run("UPDATE t SET y = 100 WHERE x = 5")
	for _, file := range l.latestSnapshot().Files {
		if kept := cmp.Equal(file.Ordering, before); kept != (file.Rows == 99) {
			t.Errorf("the file of %d rows has the order %v", file.Rows, file.Ordering)
		}
	}
}

func TestManyRowsAreUpdatedInLittleMemory(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (" + recording + ", " + way + ") AS SELECT id AS x, id % 2 AS p FROM range(300000)")
		l.reopen(Config{MemoryLimit: 4 << 20}, nil).expect("UPDATE t SET x = -x, p = 2 WHERE x % 3 = 1", "100000")
		l.expect("SELECT count(*), sum(x), sum(abs(x)) FROM t", "300000 | 14999950000 | 44999850000")
		l.expect("SELECT _change_type, count(*), sum(x) FROM table_changes('t', 1) GROUP BY 1 ORDER BY 1",
			"update_postimage | 100000 | -14999950000", "update_preimage | 100000 | 14999950000")
	})
}

func TestTheFooterOutranksTheLogsCountOfRows(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t (x INT) TBLPROPERTIES (" + way + "); INSERT INTO t VALUES (1), (2), (3)")
		l.editLog(1, `\"numRecords\":3`, `\"numRecords\":1`)
		l.fails("DELETE FROM t WHERE x = 1", "DELTA_NUM_RECORDS_MISMATCH")
		l.editLog(1, `\"numRecords\":1,`, "")
		l.expect("DELETE FROM t WHERE x = 1; SELECT x FROM t ORDER BY x", "2", "3")
		l.editLog(2, `\"numRecords\":2,`, "")
		l.expect("DELETE FROM t", "2")
	})
}

func TestAFailedUpdateLeavesNoFileBehind(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t (x INT) TBLPROPERTIES (" + recording + ", " + way + "); INSERT INTO t VALUES (1), (2)")
		before := l.files("t")
		failing, store := l.watched(Config{})
		for _, op := range []storagetest.Op{storagetest.Create, storagetest.Write, storagetest.Close} {
			for _, path := range []string{"part-", "cdc-", map[string]string{marking: "deletion_vector_", rewriting: "part-"}[way]} {
				store.Reset()
				store.Inject(storagetest.Rule{Op: op, Path: path, Err: storagetest.ErrDiskFull})
				if _, err := failing.try(l.t.Context(), "UPDATE t SET x = 5 WHERE x = 1"); err == nil || !slices.Equal(l.files("t"), before) {
					l.t.Fatalf("%s of %s: got %v, and the files %v", op, path, err, l.files("t"))
				}
			}
		}
	})
}

func TestAnUpdateLosesToChangesOfWhatItRead(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		racer, store := l.watched(Config{})
		for i, c := range []struct{ winner, class string }{
			{"INSERT INTO %s VALUES (9, 2)", ""},
			{"DELETE FROM %s WHERE x = 3", ""},
			{"INSERT INTO %s VALUES (1, 1)", "DELTA_CONCURRENT_APPEND"},
			{"DELETE FROM %s WHERE x = 2", "DELTA_CONCURRENT_APPEND"},
			{"DELETE FROM %s WHERE p = 1", "DELTA_CONCURRENT_DELETE_READ"},
		} {
			name := fmt.Sprintf("t%d", i)
			l.run("CREATE TABLE " + name + " (x INT, p INT) PARTITIONED BY (p) TBLPROPERTIES (" + recording + ", " + way + ");" +
				"INSERT INTO " + name + " VALUES (1, 1), (2, 1), (3, 2), (4, 2)")
			store.Reset()
			var others []string
			store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() {
				own := l.files(name)
				l.run(fmt.Sprintf(c.winner, name))
				others = slices.DeleteFunc(l.files(name), func(file string) bool { return slices.Contains(own, file) })
			}})
			before := l.files(name)
			_, err := racer.try(l.t.Context(), "UPDATE "+name+" SET x = 0 WHERE p = 1 AND x = 1")
			if fault.ClassOf(err) != c.class || err != nil && len(l.files(name)) != len(before)+len(others) {
				l.t.Errorf("after %s: got %v, and the files %v", c.winner, err, l.files(name))
			}
		}
	})
}

func TestRowsDeletedDuringAnOptimizeNeverReturn(t *testing.T) {
	eitherWay(t, func(l *lake, way string) {
		l.run("CREATE TABLE t (x INT) TBLPROPERTIES (" + way + "); INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3)")
		racer, store := l.watched(Config{})
		store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() { l.run("DELETE FROM t WHERE x = 1") }})
		if _, err := racer.try(l.t.Context(), "OPTIMIZE t"); store.Fired() == 0 || err != nil && fault.From(err).Kind != fault.Conflict {
			l.t.Errorf("got %v", err)
		}
		l.expect("SELECT x FROM t ORDER BY x", "2", "3")
	})
}

func TestFilesOfACommitThatMayExistAreKept(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x INT) TBLPROPERTIES (" + recording + ", " + marking + "); INSERT INTO t VALUES (1), (2)")
	unsure, store := l.watched(Config{})
	store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Err: storagetest.ErrInjected, LostReply: true, Before: func() {
		store.Inject(storagetest.Rule{Op: storagetest.ReadAll, Err: storagetest.ErrInjected})
		store.Inject(storagetest.Rule{Op: storagetest.Open, Err: storagetest.ErrInjected})
	}})
	unsure.fails("DELETE FROM t WHERE x = 1", table.OutcomeUnknown)
	l.expect("SELECT x FROM t", "2")
	l.expect("SELECT x FROM table_changes('t', 2)", "1")
}

func TestADryRunOfEditsWritesNothing(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x INT) TBLPROPERTIES (" + recording + ", " + marking + "); INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3)")
	dry, store := l.watched(Config{DryRun: true})
	dry.expect("UPDATE t SET x = 0 WHERE x > 1", "2 | 2 | 0 | 0 | 1 | 0 | 1")
	dry.expect("INSERT INTO t REPLACE WHERE x > 2 VALUES (4), (5)", "3 | 0 | 1 | 2 | 1 | 0 | 0")
	dry.fails("INSERT INTO t REPLACE WHERE x > 2 VALUES (1)", "DELTA_REPLACE_WHERE_MISMATCH")
	if changes := slices.DeleteFunc(store.Calls(), func(call storagetest.Call) bool { return !call.Op.Changes() }); len(changes) > 0 {
		t.Errorf("it made the calls %v", changes)
	}
}

func TestDeleteCopiesTheLargeRowGroupsThatLoseNothing(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t AS SELECT id AS x FROM range(100000); INSERT INTO t SELECT id FROM range(100000, 200000); OPTIMIZE t`)
	l.expect("DELETE FROM t WHERE x = 7", "1")
	// Copies come first in a file, so the order shows which group was one.
	l.expect("SELECT x FROM t LIMIT 1", "100000")
	l.expect("SELECT count(*), sum(x) FROM t", "199999 | 19999899993")
}
