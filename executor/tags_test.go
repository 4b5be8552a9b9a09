package executor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

const (
	tagFirstSQL  = "ALTER TABLE t CREATE TAG keep AS OF VERSION 1"
	readTagSQL   = "SELECT * FROM t VERSION AS OF 'keep'"
	vacuumAllSQL = disableCheckSQL + "; VACUUM t RETAIN 0 HOURS"
)

func (l *lake) tagCopies() []string {
	return slices.DeleteFunc(l.files("t"), func(name string) bool { return !strings.HasSuffix(name, ".json.gz") })
}

func TestTagOutlastsLogCleanupAndVacuum(t *testing.T) {
	for name, definition := range map[string]string{
		"plain":            "",
		"deletion vectors": "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true')",
		"mapped columns":   "PARTITIONED BY (_p) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
		"hidden partition": "PARTITIONED BY (_p)",
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake(t)
			l.run("CREATE TABLE t (id BIGINT, _p STRING) USING delta " + definition +
				"; INSERT INTO t VALUES (1, 'a b'), (2, 'a b'), (3, NULL); DELETE FROM t WHERE id = 2; ALTER TABLE t CREATE TAG keep")
			checksum := l.run("CHECKSUM TABLE t").lines()
			l.run("INSERT OVERWRITE t VALUES (9, 'z'); " + vacuumAllSQL + "; CHECKPOINT t")
			l.clock.advance(40 * day)
			l.run("INSERT INTO t VALUES (10, 'z'); CHECKPOINT t")
			if l.exists(fmt.Sprintf("t/_delta_log/%020d.json", 2)) {
				t.Fatal("the log still holds the tagged version")
			}
			l.run("VACUUM t RETAIN 0 HOURS; VACUUM t LITE RETAIN 0 HOURS")
			l.expect(readTagSQL+" ORDER BY id", "1 | a b", "3 | NULL")
			l.expect("SELECT id FROM t VERSION AS OF 2 WHERE id > 1", "3")
			l.expect("CHECKSUM TABLE t VERSION AS OF 'keep'", checksum...)
			if lines := l.run("SHOW VERSIONS t").lines(); lines[len(lines)-1] != "2 | 2030-01-01 00:00:02 | NULL | true | readable | NULL | [keep]" {
				t.Errorf("versions: %q", lines)
			}

			l.run("ALTER TABLE t CREATE TAG again AS OF VERSION 'keep'; ALTER TABLE t DROP TAG keep; RESTORE t TO VERSION AS OF 'again'")
			l.expect("SELECT * FROM t ORDER BY id", "1 | a b", "3 | NULL")
			l.run("ALTER TABLE t DROP TAG again; TRUNCATE TABLE t; VACUUM t RETAIN 0 HOURS")
			if left := slices.Concat(l.dataFiles("t"), l.tagCopies()); len(left) > 0 {
				t.Errorf("with no tag and no row, these are left: %q", left)
			}
		})
	}
}

func TestTagMovesWithItsTable(t *testing.T) {
	l := overwrittenLake(t)
	l.run(tagFirstSQL)
	l.must(os.Rename(l.path("t"), l.path("moved")))
	l.expect(disableCheckSQL+"; VACUUM moved RETAIN 0 HOURS; SELECT * FROM moved VERSION AS OF 'keep'", "1")
}

// Whichever call of one statement the whole of the other comes before, either
// the tag is refused or it reads.
func TestTagRacesVacuum(t *testing.T) {
	for name, order := range map[string][2]string{"tag during VACUUM": {"VACUUM t", tagFirstSQL}, "VACUUM during tag": {tagFirstSQL, "VACUUM t"}} {
		t.Run(name, func(t *testing.T) {
			outcomes := map[string]int{}
			for _, op := range []storagetest.Op{storagetest.PutIfAbsent, storagetest.Delete, storagetest.List, storagetest.Stat} {
				for nth, reached := 1, true; reached; nth++ {
					l, failures := overwrittenLake(t), map[string]error{}
					l.clock.advance(8 * day)
					var rivalErr error
					reached = false
					_, err := l.under(storagetest.Rule{Op: op, Nth: nth, Before: func() {
						_, rivalErr = l.try(t.Context(), order[1])
						reached = true
					}}).try(t.Context(), order[0])
					if !reached {
						break
					}
					if failures[order[0]], failures[order[1]] = err, rivalErr; failures["VACUUM t"] != nil {
						t.Fatalf("%s %d: %v", op, nth, failures["VACUUM t"])
					}
					if err := failures[tagFirstSQL]; err != nil {
						outcomes[fault.ClassOf(err)]++
						l.expect("SHOW TAGS t")
						continue
					}
					outcomes["tagged"]++
					l.expect(readTagSQL, "1")
				}
			}
			want := []string{"tagged", "VERSION_FILES_MISSING"}
			if order[0] == "VACUUM t" {
				want = append(want, "VACUUM_IN_PROGRESS")
			}
			if len(outcomes) != len(want) || slices.ContainsFunc(want, func(outcome string) bool { return outcomes[outcome] == 0 }) {
				t.Errorf("outcomes %v, want each of %v", outcomes, want)
			}
		})
	}
}

func TestTagIsWithdrawnIfAVacuumStartedBeforeItsAnnouncement(t *testing.T) {
	l := overwrittenLake(t)
	l.clock.advance(8 * day)
	dying := l.under(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 2, Onward: true, Err: storagetest.ErrInjected},
		storagetest.Rule{Op: storagetest.Delete, Err: storagetest.ErrInjected})
	l.under(beforeFirstCommit(func() { dying.fails("VACUUM t", "VACUUM_FAILED") })).fails(tagFirstSQL, "VACUUM_IN_PROGRESS")
	l.expect("SHOW TAGS t")
	if copies := l.tagCopies(); len(copies) > 0 {
		t.Errorf("left behind: %q", copies)
	}
	l.expect("ALTER TABLE t CREATE TAG keep; "+readTagSQL, "2")
}

func TestTagChangesSurviveAFaultAtEachWrite(t *testing.T) {
	for name, rule := range map[string]storagetest.Rule{"failure": {}, "lost reply": {LostReply: true}, "crash": {Onward: true}, "crash after": {Onward: true, LostReply: true}} {
		// The copy, the announcement, the confirmation, and then the drop.
		for nth := 1; nth <= 4; nth++ {
			t.Run(fmt.Sprint(name, " ", nth), func(t *testing.T) {
				l := overwrittenLake(t)
				rule.Op, rule.Nth, rule.Err = storagetest.PutIfAbsent, nth, storagetest.ErrInjected
				faulty := l.under(rule)
				_, err := faulty.try(t.Context(), tagFirstSQL)
				if states := l.run("SHOW TAGS t").column("state"); slices.Equal(states, []string{"active"}) != (err == nil) {
					t.Fatalf("states %q after: %v", states, err)
				}
				if err != nil {
					l.fails(readTagSQL, "TAG_NOT_FOUND")
				}
				l.run("ALTER TABLE t CREATE TAG IF NOT EXISTS keep AS OF VERSION 1; " + vacuumAllSQL)
				l.expect(readTagSQL, "1")
				if _, err := faulty.try(t.Context(), "ALTER TABLE t DROP TAG keep"); err != nil {
					l.expect(readTagSQL, "1")
				} else {
					l.expect("SHOW TAGS t")
				}
			})
		}
	}
}

func TestUnconfirmedTagHoldsFiles(t *testing.T) {
	l := overwrittenLake(t)
	_, err := l.under(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 3, Onward: true, Err: storagetest.ErrInjected}).try(t.Context(), tagFirstSQL)
	if err == nil || !strings.Contains(err.Error(), "unconfirmed") {
		t.Fatalf("got: %v", err)
	}
	if states := l.run(vacuumAllSQL + "; SHOW TAGS t").column("state"); !slices.Equal(states, []string{"unconfirmed"}) {
		t.Errorf("states: %q", states)
	}
	l.expect("SELECT * FROM t VERSION AS OF 1", "1")
}

func TestRacingTagsLoseNone(t *testing.T) {
	for nth := 1; nth <= 3; nth++ {
		l := overwrittenLake(t)
		rival := func(script string) storagetest.Rule {
			return storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: nth, Before: func() { l.run(script) }}
		}
		l.under(rival("ALTER TABLE t CREATE TAG other")).run(tagFirstSQL)
		l.expect(readTagSQL, "1")
		l.expect("SELECT * FROM t VERSION AS OF 'other'", "2")

		class := map[bool]string{false: "TAG_ALREADY_EXISTS", true: "CONCURRENT_TAG_CHANGE"}[nth == 3]
		l.under(rival("ALTER TABLE t CREATE TAG same")).fails("ALTER TABLE t CREATE TAG same AS OF VERSION 1", class)
		l.expect("SELECT * FROM t VERSION AS OF 'same'", "2")
		if copies := l.tagCopies(); len(copies) != 3 {
			t.Errorf("three tags have the copies %q", copies)
		}
	}
}

func TestDamagedTagsStopVacuum(t *testing.T) {
	const index = "t/_lakesql/tags/00000000000000000002.json"
	for name, test := range map[string]struct {
		damage func(l *lake)
		class  string
	}{
		"missing copy": {func(l *lake) { l.must(os.Remove(l.path(l.tagCopies()[0]))) }, "CORRUPT_STATE"},
		"cut copy":     {func(l *lake) { l.must(os.Truncate(l.path(l.tagCopies()[0]), 100)) }, "CORRUPT_STATE"},
		"empty list":   {func(l *lake) { l.write(index, "") }, "CORRUPT_STATE"},
		"path as id":   {func(l *lake) { l.write(index, `{"formatVersion":1,"tags":[{"name":"keep","id":"../../x"}]}`) }, "CORRUPT_STATE"},
	} {
		t.Run(name, func(t *testing.T) {
			l := overwrittenLake(t)
			l.run(tagFirstSQL)
			test.damage(l)
			l.fails(vacuumAllSQL, test.class)
			l.fails(readTagSQL, test.class)
			l.expect("SELECT * FROM t VERSION AS OF 1", "1")
			if strings.HasSuffix(name, "copy") {
				l.expect("ALTER TABLE t DROP TAG keep; "+tagFirstSQL+"; "+readTagSQL, "1")
			}
			l.run("DROP TABLE t PURGE")
		})
	}
}

func TestLookingAtStorageAndTagsWritesNothing(t *testing.T) {
	l := overwrittenLake(t)
	l.run(tagFirstSQL)
	var store *storagetest.Store
	l.reopen(Config{DryRun: true}, func(inner storage.Store) storage.Store {
		store = storagetest.Wrap(inner)
		return store
	}).run("SHOW TAGS t; SHOW VERSIONS t; SHOW STORAGE; DESCRIBE STORAGE t RETAIN 0 HOURS; ALTER TABLE t CREATE TAG b; ALTER TABLE t DROP TAG keep; " + readTagSQL)
	if at := slices.IndexFunc(store.Calls(), func(call storagetest.Call) bool { return call.Op.Changes() }); at >= 0 {
		t.Errorf("it made the call %v", store.Calls()[at])
	}
	l.reopen(Config{ReadOnly: true}, nil).fails("ALTER TABLE t CREATE TAG b", "READ_ONLY")
}

func TestTagsAndVersionsOfAnIcebergTable(t *testing.T) {
	l := newLake(t)
	l.expect("CREATE TABLE t (id BIGINT) USING iceberg; SHOW VERSIONS t")
	l.storageParts("DESCRIBE STORAGE t")
	l.run("INSERT INTO t VALUES (1); ALTER TABLE t CREATE TAG keep; INSERT OVERWRITE t VALUES (2); INSERT OVERWRITE t VALUES (3)")
	versions := l.run("SHOW VERSIONS t")
	ids := versions.column("version")
	// The second snapshot was superseded at 00:00:06, and Iceberg keeps five days.
	if got, want := slices.Concat(versions.column("state"), versions.column("expires_after"), versions.column("tags")),
		[]string{"current", "readable", "readable", "NULL", "2030-01-06 00:00:06", "NULL", "[main]", "[]", "[keep]"}; !slices.Equal(got, want) {
		t.Errorf("versions %q, want %q", got, want)
	}
	l.expect("SHOW TAGS t", "keep | "+ids[2]+" | tag | active | NULL | NULL", "main | "+ids[0]+" | branch | active | NULL | NULL")
	l.fails("ALTER TABLE t DROP TAG main", "TAG_NOT_FOUND")
	if parts := l.storageParts("DESCRIBE STORAGE t"); parts["live"].files != 1 || parts["tagged"].files != 1 || parts["time_travel"].files != 1 || parts["other"].files != 0 {
		t.Errorf("parts: %v", parts)
	}
	l.run("DESCRIBE STORAGE t RETAIN 0 HOURS")
	l.expectNotice("versions that would stop being readable: " + ids[1])
	l.expect(vacuumAllSQL+"; "+readTagSQL, "1")
	if left := l.run("SHOW VERSIONS t").column("version"); !slices.Equal(left, []string{ids[0], ids[2]}) {
		t.Errorf("versions left: %q", left)
	}
	l.expect("RESTORE t TO VERSION AS OF 'keep'; SELECT * FROM t", "1")
	if states := l.run("SHOW VERSIONS t").column("state"); !slices.Contains(states, "current") {
		t.Errorf("states: %q", states)
	}
}
