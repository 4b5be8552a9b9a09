package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

// changingStatement is a statement whose every storage call is made to fail.
type changingStatement struct {
	sql string
	// on are the kinds of newAgedTable that it runs on.
	on []tableKind
	// table is the one that it changes, if not t.
	table   string
	prepare func(l *lake)
}

func on(kinds ...tableKind) []tableKind { return kinds }

func running(script string) func(*lake) { return func(l *lake) { l.run(script) } }

var changingStatements = []changingStatement{
	{sql: "CREATE TABLE u (id INT) USING $format", on: on(plainTable, icebergV2), table: "u"},
	{sql: "CREATE TABLE u USING $format AS SELECT * FROM t", on: on(plainTable, icebergV1), table: "u"},
	{sql: "INSERT INTO t VALUES (7, 'n', 'a'), (8, 'n', 'c')", on: on(plainTable, richTable, icebergListed)},
	{sql: "INSERT OVERWRITE t SELECT id + 10, v, p FROM t", on: on(plainTable, richTable, icebergV1)},
	{sql: "INSERT INTO t REPLACE WHERE id = 4 VALUES (4, 'n', 'c')", on: on(richTable, icebergV1)},
	{sql: "DELETE FROM t WHERE id = 4", on: on(plainTable, icebergV1)},
	{sql: "DELETE FROM t WHERE id = 7", on: on(richTable, icebergV3), prepare: running("INSERT INTO t VALUES (7, 'n', 'c'), (8, 'n', 'c')")},
	{sql: "UPDATE t SET v = concat(v, '+') WHERE id = 4", on: on(plainTable, richTable, icebergV1)},
	{sql: upsert, on: on(plainTable, richTable, icebergV2)},
	{sql: evolvingUpsert, on: on(richTable, icebergV3)},
	{sql: "TRUNCATE TABLE t", on: on(richTable, icebergV3)},
	{sql: "CREATE OR REPLACE TABLE t USING $format AS SELECT id + 10 AS other FROM t", on: on(plainTable, icebergV1)},
	{sql: copyIncoming, on: on(plainTable, icebergV1), prepare: (*lake).writeIncoming},
	{sql: "ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)", on: on(plainTable)},
	{sql: "ALTER TABLE t DROP CONSTRAINT positive", on: on(plainTable), prepare: running("ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)")},
	{sql: "ALTER TABLE t SET TBLPROPERTIES (delta.appendOnly = true)", on: on(richTable)},
	{sql: "ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3', 'team' = 'data')", on: on(icebergV1)},
	{sql: "ALTER TABLE t ADD COLUMN n INT", on: on(richTable, icebergListed)},
	{sql: "ALTER TABLE t RENAME COLUMN v TO w", on: on(richTable, icebergV3)},
	{sql: "ALTER TABLE t DROP COLUMN v", on: on(richTable, icebergV2)},
	{sql: "ALTER TABLE t ALTER COLUMN id SET NOT NULL, v FIRST", on: on(plainTable)},
	{sql: "ALTER TABLE t ALTER COLUMN n TYPE DOUBLE", on: on(plainTable, icebergV2), prepare: func(l *lake) {
		l.run("ALTER TABLE t ADD COLUMN n FLOAT; INSERT INTO t VALUES (7, 'n', 'a', 0.1)")
		if l.exists("t/_delta_log") {
			l.run("ALTER TABLE t SET TBLPROPERTIES (delta.enableTypeWidening = true)")
		}
	}},
	{sql: "ALTER TABLE t CLUSTER BY (v)", on: on(clusteredTable)},
	{sql: "ALTER TABLE t CREATE TAG kept AS OF VERSION $retained", on: on(plainTable, icebergV1)},
	{sql: "ALTER TABLE t DROP TAG kept", on: on(plainTable, icebergV3), prepare: running("ALTER TABLE t CREATE TAG kept")},
	{sql: "OPTIMIZE t", on: on(plainTable, richTable, clusteredTable, icebergV3)},
	{sql: "OPTIMIZE t ZORDER BY (id, v)", on: on(richTable, icebergV1)},
	{sql: "OPTIMIZE t FULL", on: on(clusteredTable)},
	{sql: batchPerGroup + "; OPTIMIZE t", on: on(plainTable, icebergV1), prepare: running("INSERT INTO t VALUES (7, NULL, 'b'); INSERT INTO t VALUES (8, NULL, 'b')")},
	{sql: "REORG TABLE t APPLY (PURGE)", on: on(richTable)},
	{sql: rewriteAll, on: on(icebergListed)},
	{sql: rewriteAllDeletes, on: on(icebergV2)},
	{sql: "CALL system.rewrite_manifests('t')", on: on(icebergV2), prepare: running("ALTER TABLE t SET TBLPROPERTIES ('commit.manifest-merge.enabled' = 'false'); INSERT INTO t VALUES (7, 'n', 'a')")},
	{sql: "CALL system.rollback_to_snapshot('t', $retained)", on: on(icebergV1)},
	{sql: "VACUUM t", on: on(plainTable, richTable, icebergV2), prepare: (*lake).abandonFile},
	{sql: "VACUUM t LITE", on: on(richTable, icebergV1)},
	{sql: "EXPIRE t RETAIN 7 DAYS RETAIN LAST 4", on: on(icebergListed)},
	{sql: "CALL system.remove_orphan_files('t')", on: on(icebergV3), prepare: (*lake).abandonFile},
	{sql: "MAINTAIN TABLE t", on: on(plainTable, icebergV1), prepare: func(l *lake) { l.clock.advance(day) }},
	{sql: "RESTORE TABLE t TO VERSION AS OF $retained", on: on(plainTable, richTable, icebergV3)},
	{sql: "FSCK REPAIR TABLE t", on: on(plainTable, richTable, icebergV2), prepare: func(l *lake) { l.must(os.Remove(l.path(l.fileOfRow(5)))) }},
	{sql: "CHECKPOINT t", on: on(plainTable, richTable, icebergV3)},
	{sql: "CHECKPOINT TABLE t", on: on(plainTable, richTable), prepare: func(l *lake) {
		l.run("CHECKPOINT t")
		l.clock.advance(40 * day)
		l.run("ALTER TABLE t SET TBLPROPERTIES (delta.checkpointInterval = 100)")
	}},
	{sql: "ANALYZE TABLE u COMPUTE DELTA STATISTICS", on: on(plainTable), table: "u", prepare: func(l *lake) {
		l.run("CONVERT TO DELTA parquet.`" + l.plainParquet("u") + "` NO STATISTICS")
	}},
	{sql: "CONVERT TO DELTA parquet.`$warehouse/u`", on: on(plainTable), table: "u", prepare: func(l *lake) { l.plainParquet("u") }},
}

// fileOfRow names the data file of t that holds an id, relative to the warehouse.
func (l *lake) fileOfRow(id int) string {
	_, name, _ := strings.Cut(l.run(fmt.Sprint("SELECT _metadata.file_path FROM t WHERE id = ", id)).rows[0][0], l.dir+"/")
	return name
}

// abandonFile leaves in t what a write that crashed long ago would.
func (l *lake) abandonFile() {
	name, then := l.path(l.fileOfRow(5)+"-abandoned.parquet"), l.clock.now().Add(-10*day)
	l.must(os.WriteFile(name, []byte("abandoned"), 0o666))
	l.must(os.Chtimes(name, then, then))
}

const (
	upsert = "MERGE INTO t USING (VALUES (4, '+', 'a'), (9, 'n', 'a')) s(id, v, p) ON t.id = s.id " +
		"WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v) WHEN NOT MATCHED THEN INSERT *"
	evolvingUpsert = "MERGE WITH SCHEMA EVOLUTION INTO t USING (VALUES (4, 'a', 1), (9, 'a', 2)) s(id, p, n) ON t.id = s.id " +
		"WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
	rewriteAll        = "CALL system.rewrite_data_files('t', options => map('rewrite-all', 'true'))"
	rewriteAllDeletes = "CALL system.rewrite_position_delete_files('t', map('rewrite-all', 'true'))"
	copyIncoming      = "COPY INTO t FROM '$warehouse/incoming' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')"
)

// writeIncoming writes what copyIncoming loads.
func (l *lake) writeIncoming() { l.write("incoming/rows.csv", "id,v,p\n20,loaded,a\n") }

// plainParquet fills a directory with the rows of t, and returns its path.
func (l *lake) plainParquet(directory string) string {
	l.run("CREATE TABLE " + directory + " AS SELECT * FROM t")
	l.must(os.RemoveAll(l.path(directory + "/_delta_log")))
	return l.path(directory)
}

// mishap is a way for storage to fail.
type mishap struct {
	name string
	// ops are the calls that it can befall; "" is any.
	ops     []storagetest.Op
	rule    storagetest.Rule
	cancels bool
}

var (
	anyCall     = []storagetest.Op{""}
	writeCalls  = []storagetest.Op{storagetest.Create, storagetest.Write, storagetest.Close, storagetest.PutIfAbsent, storagetest.Put}
	changeCalls = append(slices.Clone(writeCalls), storagetest.Delete, storagetest.DeleteDirectory)

	mishaps = []mishap{
		{name: "an error", ops: anyCall, rule: storagetest.Rule{Err: storagetest.ErrInjected}},
		{name: "a full disk", ops: writeCalls, rule: storagetest.Rule{Err: storagetest.ErrDiskFull, Onward: true}},
		{name: "a lost reply", ops: changeCalls, rule: storagetest.Rule{Err: storagetest.ErrInjected, LostReply: true}},
		{name: "a crash", ops: anyCall, rule: storagetest.Rule{Err: storagetest.ErrInjected, Onward: true}},
		{name: "an interrupt", ops: anyCall, cancels: true},
	}
)

// sweepMishaps runs a statement on a warehouse, once for each mishap at each
// of its storage calls. It passes judge each distinct pair of files left and report.
func sweepMishaps(t *testing.T, l *lake, kind tableKind, sql string, judge func(l *lake, failure error) error) {
	revert, instant, judged := l.save(), l.clock.now(), map[string]bool{}
	for i, mishap := range mishaps {
		for _, op := range mishap.ops {
			stride := 1
			if op != storagetest.PutIfAbsent && op != storagetest.Put && op != storagetest.Delete {
				stride = kind.stride()
			}
			for nth, fired := 1+(i+len(sql))%stride, true; fired; nth += stride {
				ctx, cancel := context.WithCancel(t.Context())
				rule := mishap.rule
				if rule.Op, rule.Nth = op, nth; mishap.cancels {
					rule.Before = cancel
				}
				session, store := l.underControl()
				store.Inject(rule)
				l.clock.set(instant)
				_, failure := session.try(ctx, sql)
				cancel()
				session.session.Close()
				fired = store.Fired() > 0
				var wrong error
				if (failure != nil && !fired) || fault.ClassOf(failure) == "INTERNAL_ERROR" {
					wrong = errors.New("the failure is not that of storage")
				} else if failure == nil || len(store.Calls(changeCalls...)) > 0 {
					if outcome := l.outcome(failure); !judged[outcome] {
						judged[outcome], wrong = true, judge(l, failure)
					}
					revert()
				}
				if wrong != nil {
					t.Fatalf("%s at %s %d: %v\nthe statement returned: %v", mishap.name, cmp.Or(op, "call"), nth, wrong, failure)
				}
			}
		}
	}
}

// randomPart matches what differs between the names of two runs' files.
var randomPart = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|\b[0-9a-f]{2}/|snap-\d+`)

// outcome spells a run's report, and the names and sizes of the files that it left.
func (l *lake) outcome(failure error) string {
	var parts []string
	if failure != nil {
		parts = append(parts, fault.ClassOf(failure), fault.From(failure).State)
	}
	for _, name := range l.files(".") {
		info, err := os.Stat(l.path(name))
		l.must(err)
		size := info.Size()
		if strings.Contains(name, "/metadata/") || strings.Contains(name, "-deletes.") { // their sizes go by random ids
			size = min(size, 1)
		}
		parts = append(parts, fmt.Sprint(randomPart.ReplaceAllString(name, "*"), " ", size))
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// tableState is what a statement can be seen to have done to a table.
type tableState struct {
	// version is a number in Delta. Iceberg's ids are random, so there it is the commits that led to it.
	version string
	// visible holds the rows, properties and tags.
	visible string
}

func (l *lake) stateOf(name string, kind tableKind) tableState {
	properties, err := l.try(l.t.Context(), "SHOW TBLPROPERTIES "+name)
	if slices.Contains([]string{"TABLE_OR_VIEW_NOT_FOUND", "DELTA_MISSING_DELTA_TABLE"}, fault.ClassOf(err)) {
		return tableState{"none", "no table"}
	}
	state := tableState{visible: l.contents(name) + "\n" + l.taggedContents(name)}
	for _, property := range properties.lines() {
		// These stand in for what Delta keeps in its history.
		if !strings.HasPrefix(property, "current-snapshot-id") && !strings.HasPrefix(property, "lakesql.vacuum.lastRetain") {
			state.visible += "\n" + property
		}
	}
	if !kind.iceberg() {
		state.version = fmt.Sprint(l.newestVersion(name))
	} else if history, err := l.try(l.t.Context(), "DESCRIBE HISTORY "+name); err == nil {
		state.version = strings.Join(history.column("operation"), ", ")
	}
	return state
}

// taggedContents spells what each tag in force reads.
func (l *lake) taggedContents(name string) (text string) {
	tags, err := l.try(l.t.Context(), "SHOW TAGS "+name)
	if err != nil {
		return fault.ClassOf(err)
	}
	for i, tag := range tags.column("name") {
		if tags.column("type")[i] == "tag" && tags.column("state")[i] == "active" {
			text += "tag " + tag + ": " + l.contents(name+" VERSION AS OF '"+tag+"'")
		}
	}
	return text
}

// expectation is what a statement does when nothing fails.
type expectation struct {
	sql, table    string
	kind          tableKind
	before, after tableState
	filesBefore   []string
	dataFiles     int
	// deleted are the data files that it deletes.
	deleted []string
	// retained holds the contents of the older versions of t that must go on reading.
	retained map[string]string
}

func expectationOf(t *testing.T, l *lake, kind tableKind, statement changingStatement) expectation {
	e := expectation{sql: l.spelledFor(kind, statement.sql), table: cmp.Or(statement.table, "t"), kind: kind, retained: map[string]string{}}
	_, versions := l.agedVersions(kind)
	if statement.prepare != nil {
		statement.prepare(l)
	}
	defer l.save()()
	e.filesBefore, e.deleted, e.before = l.files("."), l.dataFiles("."), l.stateOf(e.table, kind)
	for _, version := range versions {
		e.retained["t VERSION AS OF "+version] = l.contents("t VERSION AS OF " + version)
	}
	l.run(e.sql)
	if e.after, e.dataFiles = l.stateOf(e.table, kind), len(l.dataFiles(".")); slices.Equal(e.filesBefore, l.files(".")) {
		t.Fatal("the statement has nothing to do")
	}
	e.deleted = slices.DeleteFunc(e.deleted, l.exists)
	for source := range e.retained {
		if _, err := l.try(t.Context(), "SELECT * FROM "+source); err != nil && statement.prepare == nil {
			t.Fatal(err)
		} else if err != nil || e.table != "t" {
			delete(e.retained, source)
		}
	}
	return e
}

func (e expectation) judge(l *lake, failure error) error {
	got := l.stateOf(e.table, e.kind)
	if err := e.judgeReport(l, got, failure); err != nil {
		return err
	}
	for source, want := range e.retained {
		if got := l.contents(source); got != want {
			return fmt.Errorf("%s reads\n%s\nwant\n%s", source, got, want)
		}
	}
	if failure == nil || got.visible != e.before.visible {
		return nil
	}
	if _, err := l.try(l.t.Context(), e.sql); err != nil {
		return fmt.Errorf("running it again: %w", err)
	}
	if got := l.stateOf(e.table, e.kind); got.visible != e.after.visible {
		return fmt.Errorf("running it again gave %v, want %v", got, e.after)
	}
	if slices.ContainsFunc(e.deleted, l.exists) {
		return fmt.Errorf("running it again left some of %q", e.deleted)
	}
	return nil
}

// judgeReport sets what the statement said against what it did.
func (e expectation) judgeReport(l *lake, got tableState, failure error) error {
	says := func(text string) bool { return failure != nil && strings.Contains(failure.Error(), text) }
	switch {
	case failure == nil && (got != e.after || len(l.dataFiles(".")) != e.dataFiles):
		return fmt.Errorf("success left %v and %q, want %v and %d data files", got, l.dataFiles("."), e.after, e.dataFiles)
	case failure == nil:
	case got.visible != e.before.visible && got.visible != e.after.visible:
		return fmt.Errorf("got %v, want %v or %v", got, e.before, e.after)
	case got.visible != e.before.visible && fault.ClassOf(failure) != table.OutcomeUnknown:
		return fmt.Errorf("a plain failure changed the table to %v", got)
	case (says("not committed") || says("nothing was committed")) && got.version != e.before.version:
		return fmt.Errorf("version %s was committed", got.version)
	case says("nothing was deleted") && len(slices.DeleteFunc(slices.Clone(e.filesBefore), l.exists)) > 0:
		return fmt.Errorf("of %q, only %q are left", e.filesBefore, l.files("."))
	}
	return nil
}

// waysToCommit start the statements that a thinned run sweeps: one for each of Iceberg's ways to commit.
var waysToCommit = regexp.MustCompile(`^(INSERT INTO t VALUES|MERGE|OPTIMIZE t$|VACUUM t$|RESTORE|ALTER TABLE t (CREATE TAG|RENAME))`)

func TestEveryStorageFaultLeavesAWholeVersion(t *testing.T) {
	for _, statement := range changingStatements {
		for _, kind := range widened(statement.on...) {
			if kind.stride() > 1 && !waysToCommit.MatchString(statement.sql) {
				continue
			}
			t.Run(kind.name+"/"+statement.sql, func(t *testing.T) {
				t.Parallel()
				l := newAgedTable(t, kind)
				expected := expectationOf(t, l, kind, statement)
				sweepMishaps(t, l, kind, expected.sql, expected.judge)
			})
		}
	}
}

func TestAnInterruptedPurgeShowsNoOlderRowsAndCanBeFinished(t *testing.T) {
	for _, kind := range on(plainTable, icebergV2) {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			l := newAgedTable(t, kind)
			l.run("CHECKPOINT t; CREATE TABLE neighbour AS SELECT 1 AS id")
			sweepMishaps(t, l, kind, "DROP TABLE t PURGE", purgeJudge(l.contents("t"), l.files("neighbour")))
		})
	}
}

func purgeJudge(whole string, others []string) func(*lake, error) error {
	return func(l *lake, failure error) error {
		if rows, err := l.try(l.t.Context(), "SELECT * FROM t"); err == nil && spellContents(rows) != whole {
			return fmt.Errorf("the table reads as %q", rows.lines())
		}
		if failure != nil {
			if _, err := l.try(l.t.Context(), "DROP TABLE IF EXISTS t PURGE"); err != nil {
				return fmt.Errorf("running it again: %w", err)
			}
		}
		if left := l.files("."); !slices.Equal(left, others) {
			return fmt.Errorf("left %q, want %q", left, others)
		}
		return nil
	}
}
