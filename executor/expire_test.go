package executor

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

const (
	expireSQL       = "CALL system.expire_snapshots('t')"
	nothingExpired  = "0 | 0 | 0 | 0 | 0 | 0"
	periodTooShort  = "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT"
	overwrittenRows = "SELECT id FROM t"
)

// agedIcebergLake has an Iceberg table t, overwritten a month ago with the one
// row 1, then 2, then 3. It returns the three snapshot ids, oldest first.
func agedIcebergLake(t *testing.T) (*lake, []string) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT) USING iceberg; INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2); INSERT OVERWRITE t VALUES (3)")
	l.clock.advance(30 * day)
	return l, l.snapshotIDs()
}

func (l *lake) snapshotIDs() []string {
	l.t.Helper()
	return l.run("SELECT snapshot_id FROM t.snapshots ORDER BY committed_at").column("snapshot_id")
}

func (l *lake) expectSnapshots(want ...string) {
	l.t.Helper()
	if diff := cmp.Diff(want, l.snapshotIDs()); diff != "" {
		l.t.Errorf("snapshots (-want +got):\n%s", diff)
	}
	for _, id := range want {
		l.run("SELECT * FROM t VERSION AS OF " + id)
	}
}

func (l *lake) readText(name string) string {
	l.t.Helper()
	text, err := os.ReadFile(l.path(name))
	l.must(err)
	return string(text)
}

// editIcebergMetadata rewrites the current metadata of t, as another writer would have had it.
func (l *lake) editIcebergMetadata(pattern, replacement string) {
	l.t.Helper()
	name := "t/metadata/v" + l.readText("t/metadata/version-hint.text") + ".metadata.json"
	before := l.readText(name)
	after := regexp.MustCompile(pattern).ReplaceAllString(before, replacement)
	if after == before {
		l.t.Fatalf("%s does not match %s", pattern, before)
	}
	l.write(name, after)
}

// following opens a second session whose store follows rules.
func (l *lake) following(rules ...storagetest.Rule) (*lake, *storagetest.Store) {
	other, store := l.watched(Config{})
	for _, rule := range rules {
		store.Inject(rule)
	}
	return other, store
}

// refusesUntouched checks that a script fails and that no file comes or goes.
func (l *lake) refusesUntouched(script, class string) fault.Error {
	l.t.Helper()
	before := l.files(".")
	failure := l.fails(script, class)
	if diff := cmp.Diff(before, l.files(".")); diff != "" {
		l.t.Errorf("%s changed the files:\n%s", script, diff)
	}
	return failure
}

func (l *lake) expectNoOrphans() {
	l.t.Helper()
	other := l.reopen(Config{}, nil)
	other.expect(disableCheckSQL + "; CALL system.remove_orphan_files('t', now(), dry_run => true)")
}

func TestExpiryDeletesWhatItsDryRunCounts(t *testing.T) {
	l, ids := agedIcebergLake(t)
	before := l.files("t")
	preview := l.run("CALL main.system.expire_snapshots(table => 'default.t', older_than => now() - INTERVAL 168 HOURS, dry_run => true)")
	l.expectNotice("would expire 2 snapshots")
	if !slices.Equal(before, l.files("t")) {
		t.Error("the dry run changed files")
	}
	done := l.run("EXPIRE t RETAIN 168 HOURS")
	if diff := cmp.Diff(preview.lines(), done.lines()); diff != "" {
		t.Error(diff)
	}
	after := l.files("t")
	gone := func(part string) []string {
		return []string{strconv.Itoa(len(slices.DeleteFunc(slices.Clone(before), func(name string) bool {
			return slices.Contains(after, name) || !regexp.MustCompile(part).MatchString(name)
		})))}
	}
	want := slices.Concat([]string{"2", "0", "0"}, gone(`m\d+\.avro$`), []string{"2", "0"})
	if diff := cmp.Diff(want, done.rows[0]); diff != "" || gone(`\.parquet$`)[0] != "2" || gone("/snap-")[0] != "2" {
		t.Errorf("counts differ from the files that went: %s\n%v", diff, after)
	}
	l.expectSnapshots(ids[2])
	l.expectNoOrphans()
	l.expect(expireSQL, nothingExpired)
	if !slices.Equal(after, l.files("t")) {
		t.Error("a run with nothing to do wrote something")
	}
}

func TestExpiryKeepsTheLastSnapshots(t *testing.T) {
	l, ids := agedIcebergLake(t)
	l.run("ALTER TABLE t SET TBLPROPERTIES ('history.expire.min-snapshots-to-keep' = '3')")
	l.expect("EXPIRE t RETAIN 7 DAYS", nothingExpired)
	l.run("EXPIRE t RETAIN 7 DAYS RETAIN LAST 2")
	l.expectSnapshots(ids[1:]...)
}

func TestExpiryKeepsWhatTagsAndBranchesHold(t *testing.T) {
	for name, test := range map[string]struct {
		ref  string
		kept []int
	}{
		"tag":                      {`"type":"tag"`, []int{1, 2}},
		"lapsed tag":               {`"type":"tag","max-ref-age-ms":86400000`, []int{2}},
		"tag for ever":             {`"type":"tag","max-ref-age-ms":9223372036854775807`, []int{1, 2}},
		"branch":                   {`"type":"branch"`, []int{1, 2}},
		"branch that keeps two":    {`"type":"branch","min-snapshots-to-keep":2`, []int{0, 1, 2}},
		"branch that keeps an age": {`"type":"branch","max-snapshot-age-ms":9223372036854775807`, []int{0, 1, 2}},
	} {
		for _, statement := range []string{expireSQL, "VACUUM t"} {
			t.Run(name, func(t *testing.T) {
				l, ids := agedIcebergLake(t)
				l.editIcebergMetadata(`"refs":\s*\{`, `"refs":{"side":{"snapshot-id":`+ids[1]+","+test.ref+"},")
				l.run(statement)
				var want []string
				for _, index := range test.kept {
					want = append(want, ids[index])
				}
				l.expectSnapshots(want...)
				if files := l.dataFiles("t"); len(files) != len(want) {
					t.Errorf("%s left %v", statement, files)
				}
			})
		}
	}
}

func TestExpiryTakesEveryDigitOfASnapshotID(t *testing.T) {
	l, ids := agedIcebergLake(t)
	// As 64-bit floats these are one number.
	const first, second = "3510441037372461004", "3510441037372461005"
	l.editIcebergMetadata(`:\s*`+ids[0], ":"+first)
	l.editIcebergMetadata(`:\s*`+ids[1], ":"+second)
	call := "CALL system.expire_snapshots('t', TIMESTAMP '2020-01-01', snapshot_ids => array(%s))"
	l.refusesUntouched(fmt.Sprintf(call, second+"D"), "INVALID_PARAMETER_VALUE")
	l.refusesUntouched(fmt.Sprintf(call, "3510441037372461006"), "ICEBERG_SNAPSHOT_NOT_FOUND")
	l.refusesUntouched(fmt.Sprintf(call, ids[2]), "ICEBERG_SNAPSHOT_IN_USE")
	l.run(fmt.Sprintf(call, second))
	l.expectSnapshots(first, ids[2])
}

func TestTheRetentionCheckGuardsExpiryAndOrphans(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.run("INSERT OVERWRITE t VALUES (4); INSERT OVERWRITE t VALUES (5)")
	ids := l.snapshotIDs()
	byID := "CALL system.expire_snapshots('t', snapshot_ids => array(" + ids[3] + "))"
	for _, script := range []string{
		"EXPIRE t RETAIN 119 HOURS", "EXPIRE t RETAIN 0 HOURS DRY RUN", "VACUUM t RETAIN 119 HOURS", byID,
		"CALL system.expire_snapshots('t', now() - INTERVAL 119 HOURS)", "CALL system.expire_snapshots('t', '2040-01-01')",
		"CALL system.remove_orphan_files('t', now() - INTERVAL 23 HOURS, dry_run => true)",
	} {
		if failure := l.refusesUntouched(script, periodTooShort); failure.Kind != fault.Refused {
			t.Errorf("%s: %v", script, failure.Kind)
		}
	}
	l.run("CALL system.remove_orphan_files('t', now() - INTERVAL 24 HOURS); CALL system.expire_snapshots('t', now() - INTERVAL 120 HOURS)")
	l.expectSnapshots(ids[3:]...)
	l.run(disableCheckSQL + ";" + byID)
	l.expectNotice("can break its readers")
	l.expectSnapshots(ids[4])
}

func TestVacuumOfIcebergCountsAgeFromReplacement(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.run("INSERT OVERWRITE t VALUES (4)")
	ids := l.snapshotIDs()
	l.write("t/data/crashed.parquet", "x")
	preview := l.run("VACUUM t DRY RUN")
	done := l.run("VACUUM t")
	if got := done.column("deleted_files")[0]; got != strconv.Itoa(len(preview.rows)) {
		t.Errorf("deleted %s files after previewing %v", got, preview.lines())
	}
	l.expectSnapshots(ids[2:]...)
	l.clock.advance(5 * day)
	l.run("VACUUM t RETAIN 30 DAYS")
	l.expectNotice("('history.expire.max-snapshot-age-ms' = '2592000000')")
	l.expectSnapshots(ids[2:]...)
	l.run("VACUUM t")
	l.expectSnapshots(ids[3])
	if files := l.dataFiles("t"); len(files) != 1 {
		t.Errorf("left %v", files)
	}
}

func TestCommitsBetweenThePlanAndTheExpirySurviveIt(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile, query string
		want             []string
	}{
		"tag":      {"ALTER TABLE t CREATE TAG late AS OF VERSION $first", "SELECT id FROM t VERSION AS OF 'late'", []string{"1"}},
		"rollback": {"RESTORE TABLE t TO VERSION AS OF $first", overwrittenRows, []string{"1"}},
		"append":   {"INSERT INTO t VALUES (4)", overwrittenRows + " ORDER BY id", []string{"3", "4"}},
		"expiry":   {expireSQL, overwrittenRows, []string{"3"}},
	} {
		t.Run(name, func(t *testing.T) {
			l, ids := agedIcebergLake(t)
			racer, store := l.following(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".metadata.json", Nth: 1, Before: func() {
				l.run(strings.ReplaceAll(test.meanwhile, "$first", ids[0]))
			}})
			racer.run(expireSQL)
			l.expect(test.query, test.want...)
			left := l.snapshotIDs()
			if l.expectSnapshots(left...); store.Fired() != 1 || slices.Contains(left, ids[1]) || !slices.Contains(left, ids[2]) {
				t.Errorf("of %v, %v are left", ids, left)
			}
		})
	}
}

func TestRulesThatChangeAfterThePlanStopTheExpiry(t *testing.T) {
	for _, property := range []string{"'gc.enabled' = 'false'", "'history.expire.max-snapshot-age-ms' = '8640000000'"} {
		l, ids := agedIcebergLake(t)
		racer, _ := l.following(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".metadata.json", Nth: 1, Before: func() {
			l.run("ALTER TABLE t SET TBLPROPERTIES (" + property + ")")
		}})
		racer.fails(expireSQL, "DELTA_METADATA_CHANGED")
		l.expectSnapshots(ids...)
	}
}

func TestRunningAgainFinishesAnExpiryThatDied(t *testing.T) {
	for _, crash := range []storagetest.Rule{{Op: storagetest.PutIfAbsent}, {Op: storagetest.PutIfAbsent, LostReply: true}, {Op: storagetest.Delete}} {
		for crash.Nth = 1; ; crash.Nth++ {
			l, ids := agedIcebergLake(t)
			dying, store := l.following()
			crash.Err, crash.Before = storagetest.ErrInjected, func() { store.Inject(storagetest.Rule{Err: storagetest.ErrInjected}) }
			store.Inject(crash)
			if _, err := dying.try(t.Context(), expireSQL); err == nil {
				if crash.Nth < 3 || store.Fired() > 0 {
					t.Errorf("%s number %d went unnoticed", crash.Op, crash.Nth)
				}
				break
			}
			l.expectSnapshots(l.snapshotIDs()...)
			l.run(expireSQL)
			l.expectSnapshots(ids[2])
			l.expectNoOrphans()
		}
	}
}

func TestAnUnreadableManifestStopsEveryDeletion(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.write("t/data/stray.parquet", "x")
	l.clock.advance(30 * day)
	for _, name := range l.files("t/metadata") {
		if !strings.HasSuffix(name, ".avro") {
			continue
		}
		whole := l.readText(name)
		// An Avro file's header ends with the marker that also ends each block.
		header := strings.Index(whole, whole[len(whole)-16:]) + 16
		for _, damaged := range []string{whole[:len(whole)-20], whole[:header]} {
			l.write(name, damaged)
			for _, script := range []string{expireSQL, "VACUUM t", "CALL system.remove_orphan_files('t')"} {
				before := l.files("t")
				if _, err := l.try(t.Context(), script); err == nil || !slices.Equal(before, l.files("t")) {
					t.Fatalf("%s with %s cut to %d of %d bytes: %v", script, name, len(damaged), len(whole), err)
				}
			}
		}
		l.write(name, whole)
	}
}

func TestExpiryDropsUnusedSchemasOnRequest(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.run("ALTER TABLE t ADD COLUMNS (a INT); ALTER TABLE t ADD COLUMNS (b INT)")
	l.run("CALL system.expire_snapshots('t', clean_expired_metadata => true)")
	l.expectNotice("dropped unused schemas and partition specs: 1")
	l.expect("SELECT * FROM t VERSION AS OF "+l.snapshotIDs()[0], "3")
	l.expect("SELECT * FROM t", "3 | NULL | NULL")
}

func TestProceduresRefuseBadArguments(t *testing.T) {
	l, _ := agedIcebergLake(t)
	for _, call := range []string{
		"expire_snapshots('t', 168)", "expire_snapshots('t', 'yesterday or so')", "expire_snapshots('t', try_cast('x' AS TIMESTAMP))",
		"expire_snapshots('t', retain_last => 0)", "expire_snapshots('t', retain_last => 1.5)", "expire_snapshots('t', dry_run => 'yes')",
		"expire_snapshots('t', snapshot_ids => array(1, NULL))", "expire_snapshots('t', snapshot_ids => 1)", "expire_snapshots(t)", "expire_snapshots('')",
		"remove_orphan_files('t', max_concurrent_deletes => 0)", "remove_orphan_files('t', file_list_view => 'v')",
		"remove_orphan_files('t', prefix_mismatch_mode => 'DELETE')", "remove_orphan_files('t', location => '')",
	} {
		l.refusesUntouched("CALL system."+call, "INVALID_PARAMETER_VALUE")
	}
	l.refusesUntouched("CALL nowhere.system.expire_snapshots('default.t')", "CATALOG_NOT_FOUND")
	l.run("CREATE TABLE d (id INT) USING delta")
	for _, script := range []string{"CALL system.expire_snapshots('d')", "EXPIRE d RETAIN 7 DAYS"} {
		if failure := l.refusesUntouched(script, "TABLE_FORMAT_MISMATCH"); failure.Next != "use VACUUM d" {
			t.Errorf("%s: %s", script, failure.Next)
		}
	}
	for _, name := range []string{"t", "default.t", "main.default.t", l.path("t"), "iceberg.`" + l.path("t") + "`"} {
		l.run("CALL main.system.expire_snapshots('" + name + "', dry_run => true, snapshot_ids => array())")
		l.expectNotice("would expire 2 snapshots")
	}
	l.expect("CALL system.remove_orphan_files('t', equal_schemes => map())")
}

func TestSessionModesHoldForProcedures(t *testing.T) {
	l, ids := agedIcebergLake(t)
	explicit := "CALL system.expire_snapshots('t', now() - INTERVAL 7 DAYS)"
	l.reopen(Config{ReadOnly: true}, nil).refusesUntouched(explicit, "READ_ONLY")
	l.reopen(Config{ReadOnly: true}, nil).run("CALL system.expire_snapshots('t', dry_run => true)")
	l.reopen(Config{DryRun: true}, nil).run(explicit + "; EXPIRE t RETAIN 7 DAYS; VACUUM t")
	l.reopen(Config{Strict: true}, nil).refusesUntouched(explicit, "STRICT_NEEDS_ACKNOWLEDGEMENT")
	strict := l.reopen(Config{Strict: true, AcknowledgeDestructive: true}, nil)
	strict.refusesUntouched("CALL system.expire_snapshots('t', NULL, 2)", "STRICT_NEEDS_RETENTION")
	strict.refusesUntouched("CALL system.remove_orphan_files('t')", "STRICT_NEEDS_RETENTION")
	l.expectSnapshots(ids...)
	strict.run(explicit)
	l.expectSnapshots(ids[2])
}

func TestExpiryThroughACatalog(t *testing.T) {
	l := newLake(t)
	// A catalog dates some commits by the system clock, which must not run behind.
	l.clock.set(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	l.run("CREATE CATALOG lake USING iceberg OPTIONS (type 'sql', uri 'sqlite:///" + l.path("c.db") + "', warehouse '" + l.path("w") + "'); CREATE SCHEMA lake.db")
	l.run("CREATE TABLE lake.db.t (id INT) USING iceberg; INSERT INTO lake.db.t VALUES (1); INSERT OVERWRITE lake.db.t VALUES (2)")
	l.clock.advance(30 * day)
	l.expect("CALL lake.system.remove_orphan_files('db.t')")
	l.run("USE lake.db; CALL lake.system.expire_snapshots('t')")
	l.expectNotice("expired 1 snapshot")
	l.expect("SELECT id FROM lake.db.t", "2")
	if files := l.dataFiles("w"); len(files) != 1 {
		t.Errorf("left %v", files)
	}
}

func TestARetentionOfForEverIsSpelledSo(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.run("ALTER TABLE t SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '9223372036854775807')")
	if failure := l.fails("VACUUM t RETAIN 240 HOURS", periodTooShort); !strings.HasSuffix(failure.Message, " for ever") {
		t.Errorf("message: %s", failure.Message)
	}
	if plan := l.run("EXPLAIN VACUUM t").lines(); !slices.Contains(plan, "  - retain for ever") {
		t.Errorf("plan: %q", plan)
	}
}
