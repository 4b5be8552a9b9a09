package executor

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// racer is a statement on a table with two files in each of the partitions a and b.
type racer struct {
	sql string
	// reads and changes are the partitions whose rows it depends on, and whose files it adds or removes.
	reads, changes string
	// appends, rearranges and redefines say that it only adds files, only moves rows, or changes the metadata.
	appends, rearranges, redefines bool
	// format is the only one that has the statement, if any.
	format string
}

func (k tableKind) racers() []racer {
	return slices.DeleteFunc(slices.Clone(racers), func(r racer) bool { return r.format != "" && r.format != k.format })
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
	{sql: "ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)", reads: "ab", redefines: true, format: "delta"},
	{sql: "ALTER TABLE t ADD COLUMN n INT", redefines: true, format: "iceberg"},
}

// mustLoseTo is Delta's matrix of conflicts at the level Serializable. In Iceberg, rows that
// were only moved matter only to who changes them, and any new file must fit the present columns.
func (r racer) mustLoseTo(winner racer, kind tableKind) bool {
	switch {
	case kind.iceberg() && winner.redefines:
		return true
	case kind.iceberg() && winner.rearranges:
		return !r.appends && strings.ContainsAny(r.changes, winner.changes)
	case r.rearranges:
		return !winner.appends && strings.ContainsAny(r.changes, winner.changes)
	default:
		return winner.redefines || strings.ContainsAny(r.reads, winner.changes)
	}
}

func newRacedTable(t *testing.T, kind tableKind) *lake {
	l := kind.newLake(t)
	if l.run(kind.create()); !kind.iceberg() {
		// With a first constraint in place, another changes the metadata but not the protocol.
		l.run("ALTER TABLE t ADD CONSTRAINT small CHECK (id < 100)")
	}
	l.run("INSERT INTO t VALUES (1, 'r', 'a'), (2, 's', 'a'), (5, 'w', 'b'), (6, 'x', 'b'); INSERT INTO t VALUES (3, 'u', 'a'), (8, 'y', 'b')")
	return l
}

func TestOfTwoRacingChangesTheSecondLosesOrActsAsIfItRanLater(t *testing.T) {
	for _, kind := range widened(plainTable, richTable, icebergV3) {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			l := newRacedTable(t, kind)
			// Elsewhere a condition on p does not narrow what counts as read, so more may lose.
			revert, byP := l.save(), strings.Contains(kind.clauses, "PARTITIONED BY (p)")
			for i, winner := range kind.racers() {
				for j, loser := range kind.racers() {
					if (i+3*j)%kind.stride() > 1 {
						continue
					}
					_, err := l.overtakenBy(func() {
						l.clock.advance(time.Second)
						l.run(winner.sql)
					}, loser.sql)
					got := l.contents("t")
					revert()
					if l.run(winner.sql); err == nil {
						l.run(loser.sql)
					} else if fault.From(err).Kind != fault.Conflict {
						t.Errorf("%s\nafter %s: %v", loser.sql, winner.sql, err)
					}
					if loses := loser.mustLoseTo(winner, kind); byP && (err != nil) != loses {
						t.Errorf("%s\nafter %s: got %v, want a conflict: %t", loser.sql, winner.sql, err, loses)
					}
					if want := l.contents("t"); got != want {
						t.Errorf("%s\nafter %s left\n%s\nwant\n%s", loser.sql, winner.sql, got, want)
					}
					revert()
				}
			}
		})
	}
}

func TestARowThatArrivesMeanwhileIsNotOverlooked(t *testing.T) {
	statements := []string{
		"CREATE OR REPLACE TABLE t AS SELECT * FROM t",
		"CREATE OR REPLACE TABLE t (other INT)",
		"DELETE FROM t WHERE id < 2",
		"INSERT INTO t REPLACE WHERE id < 0 VALUES (-1, 'ours', 'c')",
		"MERGE INTO t USING (SELECT -1 AS id, 'ours' AS v, 'c' AS p) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *",
		"MERGE INTO t USING (SELECT 1 AS id) s ON t.p = 'a' AND t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE",
	}
	for _, kind := range append(on(plainTable), icebergKinds...) {
		l, own := newRacedTable(t, kind), statements
		if !kind.iceberg() {
			own = append(slices.Clone(own), "ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)")
		}
		revert := l.save()
		for _, sql := range own {
			class := "DELTA_CONCURRENT_APPEND"
			if kind.iceberg() && strings.HasPrefix(sql, "CREATE") {
				class = "DELTA_CONCURRENT_WRITE"
			}
			_, err := l.overtakenBy(func() { l.run("INSERT INTO t VALUES (-1, 'theirs', 'c')") }, sql)
			wantLostRace(t, err, class)
			l.expect("SELECT v FROM t WHERE id <= 1 ORDER BY id", "theirs", "r")
			revert()
		}
	}
}

func TestNoChangeLandsInATableThatWasReplacedMeanwhile(t *testing.T) {
	for _, kind := range widened(plainTable, icebergV2) {
		l := newRacedTable(t, kind)
		revert := l.save()
		for _, loser := range kind.racers() {
			_, err := l.overtakenBy(func() { l.run("CREATE OR REPLACE TABLE t AS SELECT 'new' AS other") }, loser.sql)
			if loser.rearranges {
				wantLostRace(t, err, "DELTA_CONCURRENT_DELETE_DELETE")
			} else {
				wantLostRace(t, err, "DELTA_METADATA_CHANGED")
			}
			l.expect("SELECT * FROM t", "new")
			revert()
		}
	}
}

func TestTwoRacingLoadsOfAFileLoadItOnce(t *testing.T) {
	for _, kind := range on(plainTable, icebergV2, icebergListed) {
		l := newRacedTable(t, kind)
		l.writeIncoming()
		load := l.located(copyIncoming)
		if _, err := l.overtakenBy(func() { l.run(load) }, load); err != nil && fault.From(err).Kind != fault.Conflict {
			t.Error(err)
		}
		l.expect(load+"; SELECT count(*) FROM t WHERE id = 20", "1")
	}
}

func TestAProcedureThatRacesAChangeKeepsItsRows(t *testing.T) {
	procedures := []string{rewriteAll, rewriteAllDeletes, "CALL system.rewrite_manifests('t')",
		"CALL system.rewrite_data_files('t', options => map('rewrite-all', 'true', 'remove-dangling-deletes', 'true'))"}
	changes := append(slices.Clone(procedures), "INSERT INTO t VALUES (4, 'n', 'a')", "DELETE FROM t WHERE id = 2", "DELETE FROM t WHERE id = 3", upsert,
		"OPTIMIZE t", "TRUNCATE TABLE t", "RESTORE TABLE t TO VERSION AS OF 'first'", "ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3')")
	for _, kind := range on(icebergV2, icebergListed) {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			l := newRacedTable(t, kind)
			l.run("ALTER TABLE t SET TBLPROPERTIES ('commit.manifest-merge.enabled' = 'false'); ALTER TABLE t CREATE TAG first")
			l.run("INSERT INTO t VALUES (10, 'n', 'a'), (11, 'n', 'a'), (12, 'n', 'a'); DELETE FROM t WHERE id = 1; DELETE FROM t WHERE id = 10")
			before, revert := l.contents("t"), l.save()
			race := func(first, second, want, wantIfLost string) {
				defer revert()
				_, err := l.overtakenBy(func() { l.run(first) }, second)
				if err != nil {
					want = wantIfLost
				}
				if got := l.contents("t"); got != want || err != nil && fault.From(err).Kind != fault.Conflict {
					t.Errorf("%s\nafter %s gave %v and left\n%s\nwant\n%s", second, first, err, got, want)
				}
			}
			for i, change := range changes {
				l.run(change)
				after := l.contents("t")
				revert()
				for j, procedure := range procedures {
					if (i+3*j+len(kind.name))%kind.stride() == 0 {
						race(change, procedure, after, after)
						race(procedure, change, after, before)
					}
				}
			}
		})
	}
}
