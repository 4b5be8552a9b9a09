package executor

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// overtakenBy runs a script in a session of its own, and lets a rival act just
// before that session's first attempt to commit.
func (l *lake) overtakenBy(rival func(), script string) (answer, error) {
	session, store := l.underControl()
	defer session.session.Close()
	commit := storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".json", Nth: 1, Before: rival}
	if l.opening != "" { // a catalog is told of a file that was written first
		commit.Op, commit.Path = storagetest.Create, ".metadata.json"
	}
	store.Inject(commit)
	got, err := session.try(l.t.Context(), script)
	if store.Fired() == 0 {
		l.t.Fatalf("%s never tried to commit: %v", script, err)
	}
	return got, err
}

func wantLostRace(t *testing.T, err error, class string) {
	t.Helper()
	if fault.ClassOf(err) != class || fault.From(err).Kind != fault.Conflict {
		t.Errorf("got %v, want a conflict of class %s", err, class)
	}
}

var fileWriters = []string{"INSERT INTO t VALUES (9, 'n', 'a')", "INSERT OVERWRITE t SELECT * FROM t", "OPTIMIZE t", "OPTIMIZE t ZORDER BY (id)",
	"UPDATE t SET v = 'n' WHERE id = 4", upsert, "INSERT INTO t REPLACE WHERE id = 4 VALUES (4, 'n', 'a')", "CREATE OR REPLACE TABLE t AS SELECT * FROM t"}

func TestAWriterYieldsToAVacuumThatMayHaveDeletedItsFiles(t *testing.T) {
	for _, kind := range widened(plainTable, icebergV2) {
		l := newAgedTable(t, kind)
		before, revert := l.contents("t"), l.save()
		for _, sql := range fileWriters {
			_, err := l.overtakenBy(func() {
				l.clock.advance(time.Second)
				l.run(disableCheckSQL + "; VACUUM t RETAIN 0 HOURS")
			}, sql)
			if kind.iceberg() && strings.HasPrefix(sql, "CREATE") { // which loses to any commit
				wantLostRace(t, err, "DELTA_CONCURRENT_WRITE")
			} else {
				wantLostRace(t, err, "DELTA_CONCURRENT_VACUUM")
			}
			if got := l.contents("t"); got != before {
				t.Errorf("%s left\n%s", sql, got)
			}
			l.run(sql + "; SELECT * FROM t")
			revert()
		}
	}
}

func TestAWriterYieldsToAVacuumThatTookAFileAsItWasClosed(t *testing.T) {
	for _, kind := range []tableKind{plainTable, icebergV2} {
		l := newAgedTable(t, kind)
		before, revert := l.contents("t"), l.save()
		vacuum := func() {
			l.clock.advance(time.Second)
			l.run(disableCheckSQL + "; VACUUM t RETAIN 0 HOURS")
		}
		for _, sql := range []string{"INSERT INTO t VALUES (9, 'n', 'new')", "OPTIMIZE t"} {
			for _, rule := range []storagetest.Rule{{Before: vacuum}, {After: vacuum}} {
				session, store := l.underControl()
				rule.Op, rule.Path, rule.Nth = storagetest.Close, ".parquet", 1
				store.Inject(rule)
				_, err := session.try(t.Context(), sql)
				session.session.Close()
				wantLostRace(t, err, "DELTA_CONCURRENT_VACUUM")
				if got := l.contents("t"); got != before {
					t.Errorf("%s on %s left\n%s", sql, kind.name, got)
				}
				revert()
			}
		}
	}
}

func TestADeleteYieldsToAVacuumThatMayHaveTakenItsVectorOrChangeFile(t *testing.T) {
	for _, property := range []string{"enableDeletionVectors", "enableChangeDataFeed"} {
		l := newLake(t)
		l.run("CREATE TABLE t TBLPROPERTIES (delta." + property + " = true) AS VALUES (1), (2)")
		_, err := l.overtakenBy(func() {
			l.clock.advance(time.Second)
			l.run(disableCheckSQL + "; VACUUM t RETAIN 0 HOURS")
		}, "DELETE FROM t WHERE col1 = 1")
		wantLostRace(t, err, "DELTA_CONCURRENT_VACUUM")
		l.expect("SELECT * FROM t", "1", "2")
	}
}

func TestAWriterCommitsPastAVacuumWithAnOlderCutoff(t *testing.T) {
	for _, kind := range widened(plainTable, icebergV3) {
		l := newAgedTable(t, kind)
		sum, files, revert := l.run("SELECT sum(id) FROM t").rows[0][0], l.dataFiles("."), l.save()
		for _, sql := range fileWriters {
			_, err := l.overtakenBy(func() { l.run("VACUUM t") }, sql)
			if kind.iceberg() && strings.HasPrefix(sql, "CREATE") { // which loses to any commit, and is run again
				wantLostRace(t, err, "DELTA_CONCURRENT_WRITE")
				_, err = l.try(t.Context(), sql)
			}
			if gone := slices.DeleteFunc(slices.Clone(files), l.exists); err != nil || len(gone) != 1 {
				t.Errorf("%s on %s gave %v, and VACUUM deleted %q", sql, kind.name, err, gone)
			}
			l.expect("SELECT sum(id) FROM t WHERE id < 9", sum)
			revert()
		}
	}
}

func TestAWriterAllowsForFileTimesThatLagItsClock(t *testing.T) {
	l := newAgedTable(t, plainTable)
	before, now := l.contents("t"), l.clock.now()
	_, err := l.overtakenBy(func() {
		for _, name := range l.dataFiles("t/p=new") {
			l.must(os.Chtimes(l.path(name), now, now.Add(-2*time.Second)))
		}
		l.run(disableCheckSQL)
		l.clock.set(now.Add(-time.Second))
		l.run("VACUUM t RETAIN 0 HOURS")
	}, "INSERT INTO t VALUES (9, 'n', 'new')")
	wantLostRace(t, err, "DELTA_CONCURRENT_VACUUM")
	if got := l.contents("t"); got != before {
		t.Errorf("left\n%s", got)
	}
}

func TestVacuumSparesWhatACommitSinceItsPlanRefersTo(t *testing.T) {
	for name, rival := range map[string]func(l *lake){
		"a restore": func(l *lake) { l.run("RESTORE TABLE t TO VERSION AS OF 1") },
		"a slow writer": func(l *lake) {
			l.commitByHand("t", l.removeAction(strings.TrimPrefix(l.fileAddedBy(2), "t/")), l.addAction("part-slow.parquet", "t/part-slow.parquet"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake(t)
			l.run("CREATE TABLE t (id INT); INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
			l.write("t/part-slow.parquet", l.contentOf(l.fileAddedBy(1)))
			l.clock.advance(8 * day)
			got, err := l.overtakenBy(func() { rival(l) }, "VACUUM t")
			l.must(err)
			if deleted := got.number(t, "deleted_files"); deleted != 1 {
				t.Errorf("deleted %d of the 2 planned files, want 1", deleted)
			}
			l.expect("SELECT * FROM t", "1")
			l.expect("SELECT * FROM t VERSION AS OF 2", "2")
		})
	}
}

func TestVacuumStopsIfItsTableChangedSinceItsPlan(t *testing.T) {
	for rival, class := range map[string]string{
		"ALTER TABLE t SET TBLPROPERTIES (delta.deletedFileRetentionDuration = '30 days')": "DELTA_METADATA_CHANGED",
		"ALTER TABLE t SET TBLPROPERTIES (delta.feature.deletionVectors = 'supported')":    "DELTA_PROTOCOL_CHANGED",
	} {
		l := newAgedTable(t, plainTable)
		_, err := l.overtakenBy(func() { l.run(rival) }, "VACUUM t")
		wantLostRace(t, err, class)
		l.expect("SELECT v FROM t VERSION AS OF 1", "expired")
	}
}

func TestVacuumAnnouncesItselfBeforeItDeletes(t *testing.T) {
	l := newAgedTable(t, plainTable)
	session, store := l.underControl()
	var duringDeletion answer
	var rivalErr error
	store.Inject(storagetest.Rule{Op: storagetest.Delete, Path: "/part-", Before: func() {
		duringDeletion, rivalErr = l.try(context.Background(), "VACUUM t; INSERT INTO t VALUES (9, 'n', 'a'); DESCRIBE HISTORY t LIMIT 4")
	}})
	session.expectCell("VACUUM t", "deleted_files", 0)
	l.must(rivalErr)
	if got := strings.Join(duringDeletion.column("operation"), ", "); got != "WRITE, VACUUM END, VACUUM START, VACUUM START" {
		t.Errorf("the history was %s", got)
	}
	l.expect("SELECT sum(id) FROM t", "27")
}
