package executor

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

// racer is a statement on a table with two files in each of the partitions a and b.
type racer struct {
	sql string
	// reads and changes are the partitions whose rows it depends on, and whose files it adds or removes.
	reads, changes string
	// appends, rearranges and redefines say that it only adds files, only moves rows, or changes the metadata.
	appends, rearranges, redefines bool
}

var racers = []racer{
	{sql: "INSERT INTO t VALUES (1, 'new', 'a')", changes: "a", appends: true},
	{sql: "DELETE FROM t WHERE p = 'a' AND id = 1", reads: "a", changes: "a"},
	{sql: "DELETE FROM t WHERE p = 'b'", reads: "b", changes: "b"},
	{sql: "UPDATE t SET v = concat(v, '+') WHERE p = 'a' AND id < 3", reads: "a", changes: "a"},
	{sql: "UPDATE t SET v = (SELECT max(v) FROM t WHERE p = 'a') WHERE p = 'b' AND id = 5", reads: "ab", changes: "b"},
	{sql: "MERGE INTO t USING (SELECT 1 AS id) s ON t.p = 'a' AND t.id = s.id WHEN MATCHED THEN UPDATE SET v = 'merged'", reads: "a", changes: "a"},
	{sql: "MERGE INTO t USING (SELECT 9 AS id, 'z' AS v, 'b' AS p) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *", reads: "ab", changes: "b", appends: true},
	{sql: "INSERT INTO t REPLACE WHERE p = 'a' VALUES (7, 'only', 'a')", reads: "a", changes: "a"},
	{sql: "TRUNCATE TABLE t", reads: "ab", changes: "ab"},
	{sql: "OPTIMIZE t WHERE p = 'a'", changes: "a", rearranges: true},
	{sql: "ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)", reads: "ab", redefines: true},
}

// mustLoseTo is Delta's matrix of conflicts at the level Serializable.
func (r racer) mustLoseTo(winner racer) bool {
	if r.rearranges {
		return !winner.appends && strings.ContainsAny(r.changes, winner.changes)
	}
	return winner.redefines || strings.ContainsAny(r.reads, winner.changes)
}

func newRacedTable(t *testing.T, kind tableKind) *lake {
	l := newLake(t)
	// With a first constraint in place, another changes the metadata but not the protocol.
	l.run(kind.create() + "; ALTER TABLE t ADD CONSTRAINT small CHECK (id < 100)")
	l.run("INSERT INTO t VALUES (1, 'r', 'a'), (2, 's', 'a'), (5, 'w', 'b'), (6, 'x', 'b'); INSERT INTO t VALUES (3, 'u', 'a'), (8, 'y', 'b')")
	return l
}

func TestOfTwoRacingChangesTheSecondLosesOrActsAsIfItRanLater(t *testing.T) {
	for _, kind := range onBoth {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			origin := newRacedTable(t, kind)
			for _, winner := range racers {
				won := origin.fork(t)
				won.run(winner.sql)
				for _, loser := range racers {
					l, want := origin.fork(t), won.fork(t)
					_, err := l.overtakenBy(func() { l.run(winner.sql) }, loser.sql)
					if err == nil {
						want.run(loser.sql)
					} else if fault.From(err).Kind != fault.Conflict {
						t.Errorf("%s\nafter %s: %v", loser.sql, winner.sql, err)
					}
					if (err != nil) != loser.mustLoseTo(winner) {
						t.Errorf("%s\nafter %s: got %v, want a conflict: %t", loser.sql, winner.sql, err, loser.mustLoseTo(winner))
					}
					if got, want := l.contents("t"), want.contents("t"); got != want {
						t.Errorf("%s\nafter %s left\n%s\nwant\n%s", loser.sql, winner.sql, got, want)
					}
				}
			}
		})
	}
}

func TestARowThatArrivesMeanwhileIsNotOverlooked(t *testing.T) {
	for _, sql := range []string{
		"ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)",
		"CREATE OR REPLACE TABLE t AS SELECT * FROM t",
		"CREATE OR REPLACE TABLE t (other INT)",
		"DELETE FROM t WHERE id < 2",
		"INSERT INTO t REPLACE WHERE id < 0 VALUES (-1, 'ours', 'c')",
		"MERGE INTO t USING (SELECT -1 AS id, 'ours' AS v, 'c' AS p) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *",
		"MERGE INTO t USING (SELECT 1 AS id) s ON t.p = 'a' AND t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE",
	} {
		l := newRacedTable(t, plainTable)
		_, err := l.overtakenBy(func() { l.run("INSERT INTO t VALUES (-1, 'theirs', 'c')") }, sql)
		wantLostRace(t, err, "DELTA_CONCURRENT_APPEND")
		l.expect("SELECT v FROM t WHERE id <= 1 ORDER BY id", "theirs", "r")
	}
}

func TestNoChangeLandsInATableThatWasReplacedMeanwhile(t *testing.T) {
	origin := newRacedTable(t, plainTable)
	for _, loser := range racers {
		l := origin.fork(t)
		_, err := l.overtakenBy(func() { l.run("CREATE OR REPLACE TABLE t AS SELECT 'new' AS other") }, loser.sql)
		if loser.rearranges {
			wantLostRace(t, err, "DELTA_CONCURRENT_DELETE_DELETE")
		} else {
			wantLostRace(t, err, "DELTA_METADATA_CHANGED")
		}
		l.expect("SELECT * FROM t", "new")
	}
}

func TestTwoRacingLoadsOfAFileLoadItOnce(t *testing.T) {
	l := newRacedTable(t, plainTable)
	l.writeIncoming()
	load := l.located(copyIncoming)
	if _, err := l.overtakenBy(func() { l.run(load) }, load); err != nil && fault.From(err).Kind != fault.Conflict {
		t.Error(err)
	}
	l.expect(load+"; SELECT count(*) FROM t WHERE id = 20", "1")
}
