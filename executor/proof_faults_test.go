package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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

var (
	onPlain     = []tableKind{plainTable}
	onRich      = []tableKind{richTable}
	onBoth      = []tableKind{plainTable, richTable}
	onClustered = []tableKind{clusteredTable}
)

var changingStatements = []changingStatement{
	{sql: "CREATE TABLE u (id INT)", on: onPlain, table: "u"},
	{sql: "CREATE TABLE u AS SELECT * FROM t", on: onPlain, table: "u"},
	{sql: "INSERT INTO t VALUES (7, 'n', 'a'), (8, 'n', 'c')", on: onBoth},
	{sql: "INSERT OVERWRITE t SELECT id + 10, v, p FROM t", on: onBoth},
	{sql: "INSERT INTO t REPLACE WHERE id = 4 VALUES (4, 'n', 'c')", on: onRich},
	{sql: "DELETE FROM t WHERE id = 4", on: onPlain},
	{sql: "DELETE FROM t WHERE id = 7", on: onRich, prepare: func(l *lake) { l.run("INSERT INTO t VALUES (7, 'n', 'c'), (8, 'n', 'c')") }},
	{sql: "UPDATE t SET v = concat(v, '+') WHERE id = 4", on: onBoth},
	{sql: upsert, on: onBoth},
	{sql: "TRUNCATE TABLE t", on: onRich},
	{sql: "CREATE OR REPLACE TABLE t AS SELECT id + 10 AS other FROM t", on: onPlain},
	{sql: copyIncoming, on: onPlain, prepare: (*lake).writeIncoming},
	{sql: "ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)", on: onPlain},
	{sql: "ALTER TABLE t DROP CONSTRAINT positive", on: onPlain, prepare: func(l *lake) { l.run("ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)") }},
	{sql: "ALTER TABLE t SET TBLPROPERTIES (delta.appendOnly = true)", on: onRich},
	{sql: "ALTER TABLE t ADD COLUMN n INT", on: onRich},
	{sql: "ALTER TABLE t RENAME COLUMN v TO w", on: onRich},
	{sql: "ALTER TABLE t DROP COLUMN v", on: onRich},
	{sql: "ALTER TABLE t CLUSTER BY (v)", on: onClustered},
	{sql: "OPTIMIZE t", on: tableKinds},
	{sql: "OPTIMIZE t ZORDER BY (id, v)", on: onRich},
	{sql: "OPTIMIZE t FULL", on: onClustered},
	{sql: batchPerGroup + "; OPTIMIZE t", on: onPlain, prepare: func(l *lake) { l.run("INSERT INTO t VALUES (7, NULL, 'b')") }},
	{sql: "REORG TABLE t APPLY (PURGE)", on: onRich},
	{sql: "VACUUM t", on: onBoth},
	{sql: "VACUUM t LITE", on: onRich},
	{sql: "RESTORE TABLE t TO VERSION AS OF 2", on: onBoth},
	{sql: "FSCK REPAIR TABLE t", on: onBoth, prepare: func(l *lake) { l.must(os.Remove(l.path(l.fileAddedBy(4)))) }},
	{sql: "CHECKPOINT t", on: onBoth},
	{sql: "CHECKPOINT TABLE t", on: onBoth, prepare: func(l *lake) {
		l.run("CHECKPOINT t")
		l.clock.advance(40 * day)
		l.run("ALTER TABLE t SET TBLPROPERTIES (delta.checkpointInterval = 100)")
	}},
	{sql: "ANALYZE TABLE u COMPUTE DELTA STATISTICS", on: onPlain, table: "u", prepare: func(l *lake) {
		l.run("CONVERT TO DELTA parquet.`" + l.plainParquet("u") + "` NO STATISTICS")
	}},
	{sql: "CONVERT TO DELTA parquet.`$warehouse/u`", on: onPlain, table: "u", prepare: func(l *lake) { l.plainParquet("u") }},
}

const (
	upsert = "MERGE INTO t USING (VALUES (4, '+', 'a'), (9, 'n', 'a')) s(id, v, p) ON t.id = s.id " +
		"WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v) WHEN NOT MATCHED THEN INSERT *"
	copyIncoming = "COPY INTO t FROM '$warehouse/incoming' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')"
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

// sweepMishaps runs a statement on a fork of a warehouse, once for each mishap at each
// of its storage calls. It passes judge each distinct pair of files left and report.
func sweepMishaps(t *testing.T, origin *lake, sql string, judge func(l *lake, failure error) error) {
	l, judged := origin.fork(t), map[string]bool{}
	for _, mishap := range mishaps {
		for _, op := range mishap.ops {
			for nth, fired := 1, true; fired; nth++ {
				ctx, cancel := context.WithCancel(t.Context())
				rule := mishap.rule
				if rule.Op, rule.Nth = op, nth; mishap.cancels {
					rule.Before = cancel
				}
				session, store := l.underControl()
				store.Inject(rule)
				_, failure := session.try(ctx, l.located(sql))
				cancel()
				fired = store.Fired() > 0
				var wrong error
				if (failure != nil && !fired) || fault.ClassOf(failure) == "INTERNAL_ERROR" {
					wrong = errors.New("the failure is not that of storage")
				} else if failure == nil || len(store.Calls(changeCalls...)) > 0 {
					if outcome := l.outcome(failure); !judged[outcome] {
						judged[outcome], wrong = true, judge(l, failure)
					}
					l.revertTo(origin)
				}
				if l.clock.set(origin.clock.now()); wrong != nil {
					t.Fatalf("%s at %s %d: %v\nthe statement returned: %v", mishap.name, cmp.Or(op, "call"), nth, wrong, failure)
				}
			}
		}
	}
}

// randomPart matches what differs between the names of two runs' files.
var randomPart = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|\b[0-9a-f]{2}/`)

// outcome spells a run's report, and the names and sizes of the files that it left.
func (l *lake) outcome(failure error) string {
	var parts []string
	if failure != nil {
		parts = append(parts, fault.ClassOf(failure), fault.From(failure).State)
	}
	for _, name := range l.files(".") {
		info, err := os.Stat(l.path(name))
		l.must(err)
		parts = append(parts, fmt.Sprint(randomPart.ReplaceAllString(name, "*"), " ", info.Size()))
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

func (l *lake) located(sql string) string { return strings.ReplaceAll(sql, "$warehouse", l.dir) }

// revertTo makes a fork what it was at first.
func (l *lake) revertTo(origin *lake) {
	l.must(fs.WalkDir(os.DirFS(l.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		ours, _ := os.Stat(l.path(name)) // a missing file is the same as none
		theirs, _ := os.Stat(origin.path(name))
		if os.SameFile(ours, theirs) || (entry.IsDir() && theirs != nil) {
			return nil
		}
		if l.must(os.RemoveAll(l.path(name))); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	}))
	origin.linkInto(l)
}

// tableState is what a statement can be seen to have done to a table.
type tableState struct {
	version int
	// visible holds the rows and properties.
	visible string
}

func (l *lake) stateOf(name string) tableState {
	properties, err := l.try(l.t.Context(), "SHOW TBLPROPERTIES "+name)
	if class := fault.ClassOf(err); class == "TABLE_OR_VIEW_NOT_FOUND" || class == "DELTA_MISSING_DELTA_TABLE" {
		return tableState{-1, "no table"}
	}
	return tableState{l.newestVersion(name), l.contents(name) + "\n" + strings.Join(properties.lines(), "\n")}
}

// expectation is what a statement does when nothing fails.
type expectation struct {
	sql, table    string
	before, after tableState
	filesBefore   []string
	dataFiles     int
	// retained holds the contents of the older versions of t that must go on reading.
	retained map[string]string
}

func expectationOf(t *testing.T, origin *lake, statement changingStatement) expectation {
	l := origin.fork(t)
	e := expectation{sql: statement.sql, table: cmp.Or(statement.table, "t"), filesBefore: l.files("."), retained: map[string]string{}}
	e.before = l.stateOf(e.table)
	l.run(l.located(e.sql))
	if e.after, e.dataFiles = l.stateOf(e.table), len(l.dataFiles(".")); slices.Equal(e.filesBefore, l.files(".")) {
		t.Fatal("the statement has nothing to do")
	}
	for version := firstRetained; version <= e.before.version && e.table == "t"; version++ {
		source := fmt.Sprintf("t VERSION AS OF %d", version)
		if _, err := l.try(t.Context(), "SELECT * FROM "+source); err == nil {
			e.retained[source] = origin.contents(source)
		} else if statement.prepare == nil {
			t.Fatal(err)
		}
	}
	return e
}

func (e expectation) judge(l *lake, failure error) error {
	got := l.stateOf(e.table)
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
	if _, err := l.try(l.t.Context(), l.located(e.sql)); err != nil {
		return fmt.Errorf("running it again: %w", err)
	}
	if got := l.stateOf(e.table); got.visible != e.after.visible {
		return fmt.Errorf("running it again gave %v, want %v", got, e.after)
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
		return fmt.Errorf("version %d was committed", got.version)
	case says("nothing was deleted") && len(slices.DeleteFunc(slices.Clone(e.filesBefore), l.exists)) > 0:
		return fmt.Errorf("of %q, only %q are left", e.filesBefore, l.files("."))
	}
	return nil
}

func TestEveryStorageFaultLeavesAWholeVersion(t *testing.T) {
	for _, statement := range changingStatements {
		for _, kind := range statement.on {
			t.Run(kind.name+"/"+statement.sql, func(t *testing.T) {
				t.Parallel()
				origin := newAgedTable(t, kind)
				if statement.prepare != nil {
					statement.prepare(origin)
				}
				sweepMishaps(t, origin, statement.sql, expectationOf(t, origin, statement).judge)
			})
		}
	}
}

func TestAnInterruptedPurgeShowsNoOlderRowsAndCanBeFinished(t *testing.T) {
	origin := newAgedTable(t, plainTable)
	origin.run("CHECKPOINT t; CREATE TABLE neighbour AS SELECT 1 AS id")
	whole, others := origin.contents("t"), origin.files("neighbour")
	sweepMishaps(t, origin, "DROP TABLE t PURGE", func(l *lake, failure error) error {
		if rows, err := l.try(t.Context(), "SELECT * FROM t"); err == nil && spellContents(rows) != whole {
			return fmt.Errorf("the table reads as %q", rows.lines())
		}
		if failure != nil {
			if _, err := l.try(t.Context(), "DROP TABLE IF EXISTS t PURGE"); err != nil {
				return fmt.Errorf("running it again: %w", err)
			}
		}
		if left := l.files("."); !slices.Equal(left, others) {
			return fmt.Errorf("left %q, want %q", left, others)
		}
		return nil
	})
}
