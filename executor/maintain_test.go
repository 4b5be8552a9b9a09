package executor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/render"
)

// fragment creates an enabled table of so many files with so many rows each.
func (l *lake) fragment(name string, files, rows int) {
	l.t.Helper()
	l.run("CREATE TABLE " + name + " (id BIGINT, k BIGINT) USING delta TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true')")
	l.appendFiles(name, files, rows)
}

func (l *lake) appendFiles(name string, files, rows int) {
	l.t.Helper()
	for i := range files {
		l.run(fmt.Sprintf("INSERT INTO %s SELECT id, id * 7919 %% 1009 FROM range(%d, %d)", name, i*rows, (i+1)*rows))
	}
}

// outcomes spells each row of a MAINTAIN as its table, action and outcome.
func outcomes(got answer) []string {
	lines := make([]string, len(got.rows))
	for i, row := range got.rows {
		lines[i] = strings.TrimPrefix(row[0], "main.default.") + " " + row[1] + " " + row[2]
	}
	return lines
}

func (l *lake) expectOutcomes(script string, want ...string) answer {
	l.t.Helper()
	got := l.run(script)
	if diff := cmp.Diff(want, outcomes(got)); diff != "" {
		l.t.Fatalf("%s\noutcomes (-want +got):\n%s\n%q", script, diff, got.lines())
	}
	return got
}

// printed runs one statement as the shell does.
func (l *lake) printed(ctx context.Context, sql string, format render.Format) (string, error) {
	statements, err := grammar.Parse([]byte(sql), grammar.Options{})
	if err != nil {
		return "", err
	}
	result, err := l.session.execute(ctx, statements[0])
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = render.Write(&out, result, render.Options{Format: format})
	return out.String(), err
}

func (l *lake) liveBytes(name string) int64 {
	l.t.Helper()
	size, err := strconv.ParseInt(l.run("DESCRIBE DETAIL " + name).column("sizeInBytes")[0], 10, 64)
	l.must(err)
	return size
}

func TestMaintainWritesNothingToAHealthyLakeOrInADryRun(t *testing.T) {
	l := newLake(t)
	l.fragment("a", 12, 10)
	l.fragment("b", 1, 10)
	l.run("DELETE FROM a WHERE id < 10")
	l.clock.advance(40 * day)
	before := l.files(".")
	l.expectOutcomes("MAINTAIN DRY RUN", "b none skipped", "a compact planned", "a vacuum planned", "a clean log planned")
	l.reopen(Config{DryRun: true}, nil).expectOutcomes("MAINTAIN TABLE a", "a compact planned", "a vacuum planned", "a clean log planned")
	if after := l.files("."); !slices.Equal(before, after) {
		t.Fatalf("a dry run changed the files to %q", after)
	}
	l.expectOutcomes("MAINTAIN", "b none skipped", "a compact done", "a vacuum done", "a clean log done")
	before = l.files(".")
	l.expectOutcomes("MAINTAIN", "a none skipped", "b none skipped")
	l.clock.advance(day)
	l.expectOutcomes("MAINTAIN", "a none skipped", "b none skipped")
	if after := l.files("."); !slices.Equal(before, after) {
		t.Errorf("a healthy lake's files became %q", after)
	}
	l.expect("SELECT count(*), min(id) FROM a", "110 | 10")
}

func TestMaintainWritesAnOverdueCheckpoint(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 0, 0)
	for i := range 11 {
		l.run(fmt.Sprintf("ALTER TABLE t SET TBLPROPERTIES ('n' = '%d')", i))
	}
	l.must(os.Remove(l.path("t/_delta_log/00000000000000000010.checkpoint.parquet")))
	l.expectOutcomes("MAINTAIN", "t checkpoint done")
	if !l.exists("t/_delta_log/00000000000000000011.checkpoint.parquet") {
		t.Error("version 11 has no checkpoint")
	}
	l.expectOutcomes("MAINTAIN", "t none skipped")
}

func TestMaintainPrintsEveryRowAndThenFailsForABrokenTable(t *testing.T) {
	l := newLake(t)
	l.must(os.MkdirAll(l.path("a_empty/_delta_log"), 0o777))
	l.write("b_garbled/_delta_log/00000000000000000000.json", "{not json")
	l.fragment("c_torn", 3, 10)
	l.fragment("d_sound", 3, 10)
	l.write("c_torn/part-orphan.parquet", "old")
	l.must(os.Remove(l.path(l.dataFiles("c_torn")[0])))
	l.clock.advance(8 * day)
	for _, name := range render.FormatNames() {
		format, err := render.ParseFormat(name)
		l.must(err)
		text, err := l.printed(t.Context(), "MAINTAIN", format)
		if failure := fault.From(err); failure.Class != "MAINTAIN_FAILED" || failure.Kind != fault.Failed || !strings.Contains(failure.Message, "3 of 4 tables") {
			t.Errorf("%s: got the error %v", name, err)
		}
		rows := strings.Count(text, "main.default.a_empty") * strings.Count(text, "main.default.d_sound")
		if rows == 0 || strings.Contains(text, "incomplete") || format == render.JSON && !strings.HasSuffix(text, "}]\n") {
			t.Errorf("%s: printed\n%s", name, text)
		}
	}
	l.expect("SELECT count(*) FROM d_sound VERSION AS OF 4", "30")
	if !l.exists("c_torn/part-orphan.parquet") {
		t.Error("a damaged table was vacuumed")
	}
}

func TestMaintainStopsAtAnInterruptionAndTellsHowFarItCame(t *testing.T) {
	l := newLake(t)
	for _, name := range []string{"a", "b", "c"} {
		l.fragment(name, 1, 1)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l.session.hooks.Postpone = func(name string) string {
		if name != "main.default.b" {
			return ""
		}
		cancel()
		return "backing off"
	}
	text, err := l.printed(ctx, "MAINTAIN", render.CSV)
	want := "table,action,outcome,reason,files,size_bytes,detail\n" +
		"main.default.a,none,skipped,nothing is worth doing now,,,\nmain.default.b,none,skipped,backing off,,,\n"
	if text != want || fault.From(err).Kind != fault.Interrupted {
		t.Errorf("printed\n%s\nand failed with %v", text, err)
	}
}

func TestMaintainSpendsItsBytesWhereTheyDoMostGood(t *testing.T) {
	l := newLake(t)
	l.fragment("coarse", 4, 3000)
	l.fragment("fine", 8, 5)
	budget := l.liveBytes("coarse") + l.liveBytes("fine") - 1
	l.run(fmt.Sprintf("SET lakesql.maintain.maxBytes = %d", budget))
	l.expectOutcomes("MAINTAIN DRY RUN", "fine compact planned", "coarse compact skipped")
	l.expectOutcomes("MAINTAIN", "fine compact done", "coarse compact skipped")

	// Work that is larger than the whole budget is done in part.
	l.run(fmt.Sprintf("SET lakesql.maintain.maxBytes = %d", l.liveBytes("coarse")-1))
	if got := l.expectOutcomes("MAINTAIN", "fine none skipped", "coarse compact done"); got.column("files")[1] != "3" {
		t.Errorf("got %q", got.lines())
	}
	l.expect("SELECT count(*) FROM coarse", "12000")
}

func TestMaintainStartsNothingOnceItsTimeIsSpent(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE a (id BIGINT, p BIGINT) USING delta PARTITIONED BY (p) TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true')")
	for range 4 {
		l.run("INSERT INTO a VALUES (1, 1), (2, 2)")
	}
	l.fragment("b", 2, 3000)
	l.clock.advance(day)
	l = l.reopen(Config{Progress: func(progress Progress) {
		if progress.Bytes {
			l.clock.advance(time.Hour)
		}
	}}, nil)
	l.run("SET lakesql.maintain.maxTime = 30m; SET spark.databricks.delta.optimize.batchSize = 1")
	got := l.expectOutcomes("MAINTAIN", "a compact done", "a checkpoint skipped", "b none skipped")
	if got.column("files")[0] != "4" || !strings.Contains(got.column("detail")[0], "4 files to go") {
		t.Errorf("got %q", got.lines())
	}
	l.expect("SELECT count(*) FROM a", "8")
}

func TestMaintainKeepsTheLastZOrder(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 3, 100)
	l.run("ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name'); OPTIMIZE t ZORDER BY (id); OPTIMIZE t ZORDER BY (k)")
	for _, column := range []string{"k", "renamed"} {
		l.appendFiles("t", 3, 100)
		l.expectOutcomes("MAINTAIN", "t cluster done")
		if parameters := l.run("DESCRIBE HISTORY t LIMIT 1").column("operationParameters")[0]; !strings.Contains(parameters, `["`+column+`"]`) {
			t.Errorf("it recorded %s", parameters)
		}
		l.expectOutcomes("MAINTAIN", "t none skipped")
		l.run("ALTER TABLE t RENAME COLUMN " + column + " TO " + map[string]string{"k": "renamed", "renamed": "k"}[column])
	}
	l.expect("SELECT count(*) FROM t", "900")
}

func TestMaintainFollowsLiquidClustering(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 3, 100)
	l.expectOutcomes("ALTER TABLE t CLUSTER BY (k); MAINTAIN", "t cluster done")
	l.expectOutcomes("MAINTAIN", "t none skipped")
}

func TestMaintainAppliesAdviceOnlyWhenAllowed(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 4, 500)
	for value := range 5 {
		l.run(fmt.Sprintf("SELECT id FROM t WHERE k = %d", 500+value))
	}
	l.expectOutcomes("MAINTAIN DRY RUN", "t compact planned")
	got := l.expectOutcomes("SET lakesql.maintain.autoCluster = true; MAINTAIN DRY RUN", "t cluster planned")
	if reason := got.column("reason")[0]; !strings.Contains(reason, "by (k), as advised") {
		t.Errorf("the reason is %q", reason)
	}
	l.expectOutcomes("ALTER TABLE t SET TBLPROPERTIES ('lakesql.maintain.autoCluster' = 'false'); MAINTAIN DRY RUN", "t compact planned")
	l.expectOutcomes("RESET; ALTER TABLE t SET TBLPROPERTIES ('lakesql.maintain.autoCluster' = 'true'); MAINTAIN", "t cluster done")
	l.expectOutcomes("MAINTAIN", "t none skipped")
}

func TestMaintainRetainsTheLongerOfThePropertyAndTheLastRetain(t *testing.T) {
	for _, test := range []struct{ retain, kept int }{{retain: 1, kept: 7}, {retain: 20, kept: 20}} {
		l := newLake(t)
		l.fragment("t", 1, 10)
		l.write("t/part-orphan.parquet", "old")
		l.clock.advance(21 * day)
		l.run(fmt.Sprintf("%s; VACUUM t RETAIN %d DAYS; INSERT OVERWRITE t VALUES (1, 1)", disableCheckSQL, test.retain))
		l.clock.advance(time.Duration(test.kept)*day - time.Hour)
		l.run("MAINTAIN")
		l.expect("SELECT count(*) FROM t VERSION AS OF 3", "10")
		l.clock.advance(2 * time.Hour)
		if got := outcomes(l.run("MAINTAIN")); !slices.Contains(got, "t vacuum done") || len(l.dataFiles("t")) != 1 {
			t.Fatalf("after RETAIN %d DAYS: got %q", test.retain, got)
		}
		start := l.run("DESCRIBE HISTORY t LIMIT 2").column("operationParameters")[1]
		if !strings.Contains(start, "retentionCheckEnabled -> true") || strings.Contains(start, "specifiedRetentionMillis") {
			t.Errorf("after RETAIN %d DAYS: it recorded %s", test.retain, start)
		}
	}
}

func TestMaintainKeepsTheLogThatRemembersALongerRetain(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 1, 10)
	l.write("t/part-orphan.parquet", "old")
	l.clock.advance(91 * day)
	l.run("VACUUM t RETAIN 90 DAYS")
	for range 10 {
		l.run("INSERT OVERWRITE t VALUES (1, 1)")
	}
	l.clock.advance(40 * day)
	for range 2 {
		l.expectOutcomes("MAINTAIN", "t clean log skipped")
		l.expectNotice("to make it last: ALTER TABLE main.default.t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 90 days')")
	}
	l.expect("SELECT count(*) FROM t VERSION AS OF 3", "10")
}

func TestMaintainLeavesThePastOfATableThatForbidsVacuum(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 11, 1)
	l.run("TRUNCATE TABLE t; ALTER TABLE t SET TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false')")
	l.clock.advance(40 * day)
	l.expectOutcomes("MAINTAIN", "t vacuum skipped", "t clean log skipped")
	l.expect("SELECT count(*) FROM t VERSION AS OF 2", "2")
}

func TestStrictMaintainVacuumsOnlyTablesThatSetTheirRetention(t *testing.T) {
	l := newLake(t)
	for _, name := range []string{"set_", "unset_"} {
		l.fragment(name, 1, 10)
		l.run("DELETE FROM " + name)
	}
	l.run("ALTER TABLE set_ SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 7 days')")
	l.clock.advance(8 * day)
	l.reopen(Config{Strict: true}, nil).fails("MAINTAIN", "STRICT_NEEDS_ACKNOWLEDGEMENT")
	l.reopen(Config{Strict: true, AcknowledgeDestructive: true}, nil).expectOutcomes("MAINTAIN", "set_ vacuum done", "unset_ vacuum skipped")
	l.expect("SELECT count(*) FROM unset_ VERSION AS OF 1", "10")
}

func TestAMaintainThatLosesToAnotherExitsWithAConflict(t *testing.T) {
	l := newLake(t)
	l.fragment("t", 3, 10)
	var overtake sync.Once
	loser := l.reopen(Config{Progress: func(progress Progress) {
		if progress.Bytes {
			overtake.Do(func() { _, _ = l.try(t.Context(), "MAINTAIN") }) // the files below tell how it went
		}
	}}, nil)
	if failure := loser.fails("MAINTAIN", "MAINTAIN_FAILED"); failure.Kind != fault.Conflict {
		t.Errorf("got the exit code %d", failure.Kind)
	}
	if files := l.dataFiles("t"); len(files) != 4 {
		t.Errorf("want three old files and the winner's, got %q", files)
	}
	loser.expectOutcomes("MAINTAIN", "t none skipped")
	l.expect("SELECT count(*), sum(id) FROM t", "30 | 435")
}

func TestTwoMaintainsBesideAWriterLoseNothing(t *testing.T) {
	const rounds = 6
	l, names := newLake(t), []string{"a", "b", "c"}
	// A file has the system's time until it is closed, which must not look old to the fake clock.
	l.clock.set(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC))
	for _, name := range names {
		l.fragment(name, 0, 0)
	}
	for round := 1; round <= rounds; round++ {
		for _, name := range names {
			l.appendFiles(name, 3, 10)
		}
		l.clock.advance(16 * day)
		latest := l.run("DESCRIBE HISTORY a LIMIT 1").column("version")[0]
		var group sync.WaitGroup
		for _, script := range []string{"MAINTAIN", "MAINTAIN", "INSERT INTO a VALUES (0, 0)", "INSERT INTO b VALUES (0, 0)", "INSERT INTO c VALUES (0, 0)"} {
			session := l.reopen(Config{}, nil)
			group.Go(func() {
				if text, err := session.printed(t.Context(), script, render.CSV); err != nil && (script != "MAINTAIN" || fault.From(err).Kind != fault.Conflict) {
					t.Errorf("%s\n%s%v", script, text, err)
				}
			})
		}
		group.Wait()
		l.expect("SELECT count(*) FROM a VERSION AS OF "+latest, strconv.Itoa(31*round-1))
		for _, name := range names {
			l.expect("SELECT count(*), sum(id) FROM "+name, fmt.Sprintf("%d | %d", 31*round, 435*round))
		}
	}
}
