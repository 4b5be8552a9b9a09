package executor

import (
	"fmt"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
)

func TestMergeGivesTheSameRowsWhateverTheFeatures(t *testing.T) {
	for _, property := range []string{
		"'delta.enableDeletionVectors' = 'false'", "'delta.enableDeletionVectors' = 'true'", "'delta.enableRowTracking' = 'true'",
		"'delta.enableChangeDataFeed' = 'true'", "'delta.columnMapping.mode' = 'id'",
	} {
		t.Run(property, func(t *testing.T) {
			l := newLake(t)
			l.run("CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (" + property + ") AS SELECT id, 'old' AS v, id % 2 AS p FROM range(20000)")
			l.expect(`MERGE INTO t USING (SELECT id, 'new' AS v, id % 3 AS p FROM range(10000, 30000)) s ON t.id = s.id
				WHEN MATCHED AND s.id % 4 = 0 THEN DELETE WHEN MATCHED AND s.id % 4 = 1 THEN UPDATE SET *
				WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE AND id < 100 THEN UPDATE SET v = 'swept'`,
				"15100 | 2600 | 2500 | 10000")
			l.expect("SELECT v, count(*), count(DISTINCT id), min(id), max(id), max(p) FROM t GROUP BY v ORDER BY v",
				"new | 12500 | 12500 | 10001 | 29999 | 2", "old | 14900 | 14900 | 100 | 19999 | 1", "swept | 100 | 100 | 0 | 99 | 1")
		})
	}
}

func TestMergeFillsDefaultsAndComputedColumns(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (n BIGINT GENERATED ALWAYS AS IDENTITY, id INT, twice INT GENERATED ALWAYS AS (id * 2), v STRING DEFAULT 'none');
		INSERT INTO t (id, v) VALUES (1, 'a'); INSERT INTO t (id, v) VALUES (2, 'b');
		MERGE INTO t USING (SELECT * FROM VALUES (1, 11, 'x'), (2, 12, 'y'), (3, 13, 'z'), (4, 14, 'w') AS v(old, id, v)) s ON t.id = old
		WHEN MATCHED AND old = 1 THEN UPDATE SET v = DEFAULT WHEN MATCHED THEN UPDATE SET *
		WHEN NOT MATCHED AND old = 3 THEN INSERT * WHEN NOT MATCHED THEN INSERT (id, v) VALUES (id, DEFAULT)`)
	l.expect("SELECT * FROM t ORDER BY id", "1 | 1 | 2 | none", "2 | 12 | 24 | y", "3 | 13 | 26 | z", "4 | 14 | 28 | none")
}

func TestMergeDrawsARandomSourceOnce(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t AS SELECT id, 0D AS a, 0D AS b FROM range(500);
		MERGE INTO t USING (SELECT id, rand() AS r FROM range(1000)) s ON t.id = s.id AND r < 2
		WHEN MATCHED AND r < 0.5 THEN UPDATE SET a = r, b = r WHEN NOT MATCHED AND r < 0.5 THEN INSERT (id, a, b) VALUES (id, r, r)`)
	l.expect("SELECT count(*) FROM t WHERE a != b OR a >= 0.5", "0")
}

func TestMergeSubqueriesSeeOnlyTheSideOfTheirClause(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t AS SELECT 1L AS id, 0L AS v")
	const merge = "MERGE INTO t USING (SELECT 2L AS k) s ON t.id = k WHEN NOT MATCHED "
	const insert = "THEN INSERT (id, v) VALUES (k, (SELECT count(*) FROM range(5) r WHERE r.id = %s))"
	const update = "BY SOURCE THEN UPDATE SET v = (SELECT max(r.id) * 10 FROM range(5) r WHERE r.id = %s)"
	l.fails(merge+fmt.Sprintf(insert, "t.id"), "DELTA_MERGE_UNRESOLVED_EXPRESSION")
	l.fails(merge+fmt.Sprintf(update, "s.k"), "DELTA_MERGE_UNRESOLVED_EXPRESSION")
	l.run(merge + fmt.Sprintf(insert, "s.k") + " WHEN NOT MATCHED " + fmt.Sprintf(update, "t.id"))
	l.expect("SELECT * FROM t ORDER BY id", "1 | 10", "2 | 1")
}

func TestMergeRecordsItsChangesInTheFeed(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true') AS SELECT id, 'old' AS v FROM range(3);
		MERGE INTO t USING (SELECT id, 'new' AS v FROM range(1, 4)) s ON t.id = s.id
		WHEN MATCHED AND s.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`)
	l.expect("SELECT id, v, _change_type FROM table_changes('t', 1) ORDER BY id, v",
		"1 | old | delete", "2 | new | update_postimage", "2 | old | update_preimage", "3 | new | insert")
}

// planned plans a statement, to be run after others have committed.
func (l *lake) planned(text string) plan.Plan {
	l.t.Helper()
	statements, err := grammar.Parse([]byte(text), grammar.Options{})
	l.must(err)
	planned, _, err := l.session.plan(l.t.Context(), statements[0])
	l.must(err)
	return planned
}

func TestAnAppendDefeatsWhatWasPlannedWithoutIt(t *testing.T) {
	for _, statement := range []string{
		"MERGE INTO t USING (SELECT -1 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *",
		"ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)",
		"REPLACE TABLE t AS SELECT 'other' AS v",
	} {
		l := newLake(t)
		l.run("CREATE TABLE t AS SELECT 1 AS id")
		planned := l.planned(statement)
		l.run("INSERT INTO t VALUES (-1)")
		if _, err := l.session.run(t.Context(), planned); fault.ClassOf(err) != "DELTA_CONCURRENT_APPEND" {
			t.Errorf("%s: got %v, want a conflict", statement, err)
		}
		l.expect("SELECT * FROM t ORDER BY id", "-1", "1")
		if files := l.dataFiles("t"); len(files) != 2 {
			t.Errorf("%s left files behind: %v", statement, files)
		}
	}
}

func TestMergeEvaluatesAClauseOnlyForItsOwnRows(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t AS SELECT id FROM range(3);
		MERGE INTO t USING range(1) s ON t.id = s.id
		WHEN NOT MATCHED BY SOURCE AND 2 / id = 2 THEN DELETE WHEN NOT MATCHED BY SOURCE THEN UPDATE SET id = 10 DIV (id - 1)`)
	l.expect("SELECT * FROM t ORDER BY id", "0", "10")
}
