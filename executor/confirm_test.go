package executor

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/engine"
)

const uncheckedRetention = "SET spark.databricks.delta.retentionDurationCheck.enabled = false;"

// askedLake has a table t of two rows, and a file that only its history needs.
func askedLake(t *testing.T, format string) *lake {
	l := newLake(t)
	for _, statement := range []string{"CREATE TABLE t (id INT) USING " + format, "INSERT INTO t VALUES (0)", "INSERT OVERWRITE t VALUES (1), (2)", uncheckedRetention} {
		l.run(statement)
		l.clock.advance(time.Minute)
	}
	return l
}

func (l *lake) answerWith(answer func(engine.Confirmation) bool) {
	l.session.hooks.Confirm = func(_ context.Context, question engine.Confirmation) bool { return answer(question) }
}

func TestADeclinedPlanIsTheExplainedOneAndChangesNothing(t *testing.T) {
	for format, usual := range map[string]string{"delta": "7 days", "iceberg": "5 days"} {
		l := askedLake(t, format)
		risks := map[string]string{
			"VACUUM t RETAIN 0 HOURS": "less than the safe " + usual,
			"DELETE FROM t":           "deletes every row of t",
			"TRUNCATE TABLE t":        "deletes every row of t",
			"UPDATE t SET id = 0":     "changes every row of t",
			"DROP TABLE t PURGE":      "deletes t and its history for good",
		}
		if format == "iceberg" {
			oldest := l.run("SELECT snapshot_id FROM t.snapshots ORDER BY committed_at").rows[0][0]
			risks["EXPIRE t RETAIN 1 HOURS"] = "retains 1 hour, less than the safe 5 days"
			risks["CALL system.expire_snapshots('t', older_than => now())"] = "less than the safe 5 days"
			risks["CALL system.expire_snapshots('t', snapshot_ids => array("+oldest+"))"] = "the table keeps them for 5 days"
			risks["CALL system.remove_orphan_files('t', older_than => now())"] = "less than the safe 1 day"
		}
		before := l.files("t")
		for statement, risk := range risks {
			var asked engine.Confirmation
			l.answerWith(func(question engine.Confirmation) bool { asked = question; return false })
			planned := l.clock.now()
			explained := l.run("EXPLAIN " + statement).column("plan")
			l.clock.set(planned)
			l.fails(statement, "NOT_CONFIRMED")
			if !strings.HasSuffix(asked.Risk, risk) || !slices.Equal(asked.Plan, explained) || !slices.Equal(l.files("t"), before) {
				t.Errorf("%s, %s: asked %q, want %q with %q; files %q", format, statement, asked, risk, explained, l.files("t"))
			}
		}
	}
}

func TestOnlyHazardsAreAskedAbout(t *testing.T) {
	l := askedLake(t, "delta")
	no := func(engine.Confirmation) bool { return false }
	l.answerWith(no)
	l.run(`VACUUM t; VACUUM t RETAIN 168 HOURS; VACUUM t RETAIN 0 HOURS DRY RUN; DELETE FROM t WHERE id = 1;
		UPDATE t SET id = 3 WHERE true; DROP TABLE IF EXISTS absent PURGE`)
	dry := l.reopen(Config{DryRun: true}, nil)
	dry.answerWith(no)
	dry.run("DELETE FROM t; DROP TABLE t PURGE")

	// Lowering the property gets past the retention check, and not past the question.
	l.run("RESET; ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '0 hours')")
	l.fails("VACUUM t", "NOT_CONFIRMED")
}

func TestAYesDoesNotCoverWhatHappenedWhileItWasAwaited(t *testing.T) {
	const recreate = "DROP TABLE t PURGE; CREATE TABLE t (id INT) USING FORMAT; INSERT INTO t VALUES (3); INSERT INTO t VALUES (4)"
	for _, format := range []string{"delta", "iceberg"} {
		for _, c := range []struct{ statement, meanwhile string }{
			{"DELETE FROM t", "INSERT INTO t VALUES (3)"},
			{"DELETE FROM t", recreate},
			{"DROP TABLE t PURGE", "INSERT INTO t VALUES (3)"},
			{"DROP TABLE t PURGE", "ALTER TABLE t CREATE TAG keep"},
			{"VACUUM t RETAIN 0 HOURS", "ALTER TABLE t SET TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false')"},
			{"VACUUM t RETAIN 0 HOURS", recreate},
		} {
			l := askedLake(t, format)
			var before []string
			l.answerWith(func(engine.Confirmation) bool {
				l.reopen(Config{}, nil).run(strings.Replace(c.meanwhile, "FORMAT", format, 1))
				before = l.files("t")
				return true
			})
			if l.fails(c.statement, "DELTA_CONCURRENT_WRITE"); !slices.Equal(l.files("t"), before) {
				t.Errorf("%s: %s changed the table after %s", format, c.statement, c.meanwhile)
			}
		}
	}
}

func TestAVacuumThatIsConfirmedLateDeletesOnlyWhatItShowed(t *testing.T) {
	for _, format := range []string{"delta", "iceberg"} {
		l := askedLake(t, format)
		var shown string
		l.answerWith(func(engine.Confirmation) bool {
			writer := l.reopen(Config{}, nil)
			shown = writer.run("DESCRIBE HISTORY t LIMIT 1").column("version")[0]
			l.clock.advance(time.Hour)
			writer.run("INSERT OVERWRITE t VALUES (3)")
			l.clock.advance(30 * 24 * time.Hour)
			return true
		})
		l.run("VACUUM t RETAIN 0 HOURS")
		l.expect("SELECT id FROM t", "3")
		l.expect("SELECT sum(id) FROM t VERSION AS OF "+shown, "3")
		if files := l.dataFiles("t"); len(files) != 2 {
			t.Errorf("%s: of three data files, %q are left", format, files)
		}
	}
}

func TestAPlanForSparkIsAskedAboutBeforeItIsSent(t *testing.T) {
	l := newRemoteLake(t, "", nil)
	var asked engine.Confirmation
	l.answerWith(func(question engine.Confirmation) bool { asked = question; return false })
	explained := l.run("EXPLAIN UPDATE s.t SET id = 0").column("plan")
	if l.fails("UPDATE s.t SET id = 0", "NOT_CONFIRMED"); !slices.Equal(asked.Plan, explained) || !strings.Contains(explained[0], "Spark") {
		t.Errorf("asked %q, want %q", asked.Plan, explained)
	}
	l.expectSent()
	l.answerWith(func(engine.Confirmation) bool { return true })
	if l.run("UPDATE s.t SET id = 0"); len(l.sent()) != 1 {
		t.Errorf("sent %q", l.sent())
	}
}
