package executor_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/executor"
)

// open starts a session, on a new warehouse unless the config has one.
func open(t *testing.T, config executor.Config) *executor.Session {
	t.Helper()
	if config.Warehouse == "" {
		config.Warehouse = t.TempDir()
	}
	session, err := executor.NewSession(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func exec(t *testing.T, session *executor.Session, script string, args ...any) int64 {
	t.Helper()
	affected, err := session.Exec(t.Context(), script, args...)
	if err != nil {
		t.Fatalf("%s\nfailed: %v", script, err)
	}
	return affected
}

func query(t *testing.T, session *executor.Session, text string, args ...any) *executor.Result {
	t.Helper()
	result, err := session.Query(t.Context(), text, args...)
	if err != nil {
		t.Fatalf("%s\nfailed: %v", text, err)
	}
	return result
}

func firstColumn(result *executor.Result) (cells []string, _ error) {
	for batch, err := range result.Batches() {
		if err != nil {
			return cells, err
		}
		for row := range int(batch.NumRows()) {
			cells = append(cells, batch.Column(0).ValueStr(row))
		}
	}
	return cells, nil
}

func wantCells(t *testing.T, result *executor.Result, want ...string) {
	t.Helper()
	if got, err := firstColumn(result); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func wantFailure(t *testing.T, err error, kind executor.Kind, class string) *executor.Error {
	t.Helper()
	failure, ok := errors.AsType[*executor.Error](err)
	if !ok || failure.Kind != kind || failure.Class != class {
		t.Fatalf("want a %s error of class %s, got %#v", kind, class, err)
	}
	return failure
}

func TestAScriptIsCheckedWholeAndStopsAtItsFirstError(t *testing.T) {
	session := open(t, executor.Config{})
	exec(t, session, "CREATE TABLE t (n INT)")
	err := session.RunScript(t.Context(), executor.Script{Name: "job.sql", Text: "INSERT INTO t VALUES (1);\n  SELEC 1"}, nil)
	if failure := wantFailure(t, err, executor.Usage, "PARSE_SYNTAX_ERROR"); !strings.HasPrefix(failure.Error(), "job.sql:2:3: [PARSE_SYNTAX_ERROR] ") {
		t.Error(failure)
	}
	_, err = session.Query(t.Context(), "INSERT INTO t VALUES (2); SELECT 1")
	_ = wantFailure(t, err, executor.Usage, "PARSE_SYNTAX_ERROR")

	const failing = "INSERT INTO t VALUES (3); SELECT 1 DIV (n - n) FROM t; INSERT INTO t VALUES (4)"
	affected, err := session.Exec(t.Context(), failing)
	if _ = wantFailure(t, err, executor.Failed, "DIVIDE_BY_ZERO"); affected != 1 {
		t.Errorf("%d rows were affected before the error, want 1", affected)
	}
	err = session.RunScript(t.Context(), executor.Script{Text: failing}, func(result *executor.Result) error {
		_, _ = firstColumn(result) // a careless reader must not let the script go on
		return nil
	})
	_ = wantFailure(t, err, executor.Failed, "DIVIDE_BY_ZERO")
	enough := errors.New("enough")
	if err := session.RunScript(t.Context(), executor.Script{Text: failing}, func(*executor.Result) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("got %v, want the caller's own error", err)
	}
	wantCells(t, query(t, session, "SELECT n FROM t"), "3", "3", "3")
}

func TestAResultIsReadOnceAndHoldsTheSessionOnlyMeanwhile(t *testing.T) {
	session := open(t, executor.Config{})
	result := query(t, session, "SELECT 1")
	wantCells(t, query(t, session, "SELECT 2"), "2")
	for range result.Batches() {
		_, err := session.Exec(t.Context(), "SELECT 3")
		_ = wantFailure(t, err, executor.Usage, "SESSION_BUSY")
		break
	}
	_, err := firstColumn(result)
	_ = wantFailure(t, err, executor.Usage, "RESULT_ALREADY_READ")
	if result = query(t, session, "RESET"); result.Schema().NumFields() != 0 {
		t.Errorf("RESET has the schema %v", result.Schema())
	}
	wantCells(t, result)
}

func TestTheEndOfAContextInterrupts(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	armed := false
	session := open(t, executor.Config{Progress: func(executor.Progress) {
		if armed {
			cancel()
		}
	}})
	exec(t, session, "CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3), (4)")
	unread, err := session.Query(ctx, "SELECT n FROM t")
	if err != nil {
		t.Fatal(err)
	}
	armed = true
	_, running := session.Exec(ctx, "UPDATE t SET n = 0 WHERE n % 2 = 0")
	_, reading := firstColumn(unread)
	late, release := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer release()
	_, starting := session.Exec(late, "DELETE FROM t")
	for err, cause := range map[error]error{running: context.Canceled, reading: context.Canceled, starting: context.DeadlineExceeded} {
		if _ = wantFailure(t, err, executor.Interrupted, "INTERRUPTED"); !errors.Is(err, cause) {
			t.Errorf("%v is not %v", err, cause)
		}
	}
	if errors.Is(starting, context.Canceled) {
		t.Error("a deadline passes for a cancellation")
	}
	wantCells(t, query(t, session, "SELECT sum(n) FROM t"), "10")
}

func TestPlanningIsInterruptedToo(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	reason := errors.New("shutting down")
	session := open(t, executor.Config{Progress: func(progress executor.Progress) {
		if progress.Task == "Listing files" {
			cancel(reason)
		}
	}})
	exec(t, session, "CREATE TABLE t AS SELECT 1 AS n")
	_, err := session.Exec(ctx, "VACUUM t DRY RUN")
	if _ = wantFailure(t, err, executor.Interrupted, "INTERRUPTED"); !errors.Is(err, reason) {
		t.Errorf("%v is not %v", err, reason)
	}
}

func TestErrorsAndNoticesShowNoSecret(t *testing.T) {
	var said []string
	session := open(t, executor.Config{Notify: func(notice executor.Notice) { said = append(said, notice.String()) }})
	for _, script := range []executor.Script{
		{Text: "SELECT * FROM ${token}", Vars: map[string]string{"token": "hunter2"}},
		{Text: "SELECT * FROM parquet.`/no/${token}/x`", Vars: map[string]string{"token": "hunter2"}},
		{Text: "CREATE CATALOG c OPTIONS (password = 'x' swordfish)"},
		{Text: "SET spark.executor.${token} = 1; SELECT CAST(? AS INT)", Vars: map[string]string{"token": "hunter2"}, Args: []any{"s3://me:letmein@host"}},
	} {
		err := session.RunScript(t.Context(), script, nil)
		if err == nil {
			t.Fatalf("%s succeeded", script.Text)
		}
		for ; err != nil; err = errors.Unwrap(err) {
			said = append(said, fmt.Sprintf("%+v", err))
		}
	}
	all := strings.Join(said, "\n")
	if !strings.Contains(all, "notice: ") || slices.ContainsFunc([]string{"hunter2", "swordfish", "letmein"}, func(s string) bool { return strings.Contains(all, s) }) {
		t.Errorf("want a notice, and no secret:\n%s", all)
	}
}

func TestAPartlyFailedMaintainGivesItsRowsWithItsError(t *testing.T) {
	warehouse := t.TempDir()
	session := open(t, executor.Config{Warehouse: warehouse})
	exec(t, session, "CREATE TABLE broken (n INT)")
	if err := os.WriteFile(filepath.Join(warehouse, "broken/_delta_log/00000000000000000001.json"), []byte("{"), 0o666); err != nil {
		t.Fatal(err)
	}
	result, err := session.Query(t.Context(), "MAINTAIN")
	if err == nil || result == nil {
		t.Fatalf("got %v and %v, want both", result, err)
	}
	wantCells(t, result, "main.default.broken")
}

func TestArgumentsReachMaintenanceAndTheLog(t *testing.T) {
	warehouse := t.TempDir()
	session := open(t, executor.Config{Warehouse: warehouse})
	exec(t, session, `CREATE TABLE t (n INT, s STRING) TBLPROPERTIES (owner_team = ?);
		ALTER TABLE t ADD CONSTRAINT c CHECK (n-? > 0 AND s <> ?);
		INSERT INTO t VALUES (-1, 'a'), (2, 'b'); DELETE FROM t WHERE n = ?`, "${x}", -2, "it's", 2)
	for _, row := range [][]any{{-2, "a"}, {1, "it's"}} {
		if _, err := open(t, executor.Config{Warehouse: warehouse}).Exec(t.Context(), "INSERT INTO t VALUES (?, ?)", row...); err == nil || !strings.Contains(err.Error(), "CONSTRAINT") {
			t.Errorf("%v does not break the constraint: %v", row, err)
		}
	}
	for version, want := range map[int]string{0: `"owner_team":"${x}"`, 3: `(n = 2)`} {
		if log, err := os.ReadFile(filepath.Join(warehouse, fmt.Sprintf("t/_delta_log/%020d.json", version))); !strings.Contains(string(log), want) {
			t.Errorf("version %d lacks %s: %s %v", version, want, log, err)
		}
	}
	wantCells(t, query(t, session, "SELECT IDENTIFIER(:c) FROM :path VERSION AS OF :n ORDER BY 1 LIMIT :n",
		sql.Named("c", "s"), sql.Named("path", filepath.Join(warehouse, "t")), sql.Named("n", 2)), "a", "b")
	wantCells(t, query(t, session, "SELECT s FROM t TIMESTAMP AS OF ?", time.Now()), "a")
	_, err := session.Exec(t.Context(), "VACUUM IDENTIFIER(?) RETAIN ? HOURS", "t", time.Minute.Hours())
	_ = wantFailure(t, err, executor.Refused, "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT")

	exec(t, session, "CREATE TABLE i (n INT) USING iceberg; INSERT INTO i VALUES (1)")
	preview := open(t, executor.Config{Warehouse: warehouse, ReadOnly: true})
	exec(t, preview, "CALL system.expire_snapshots(?, older_than => now() - ?, dry_run => ?)", "i", 30*24*time.Hour, true)
	if affected := exec(t, open(t, executor.Config{Warehouse: warehouse, DryRun: true}), "DELETE FROM t"); affected != 0 {
		t.Errorf("a dry run affected %d rows", affected)
	}
}

func TestReleasingABatchHarmsNothing(t *testing.T) {
	for batch, err := range query(t, open(t, executor.Config{}), "SELECT 'kept'").Batches() {
		if err != nil {
			t.Fatal(err)
		}
		column := batch.Column(0)
		if batch.Release(); batch.NumCols() != 1 || column.ValueStr(0) != "kept" {
			t.Errorf("got %v", batch)
		}
	}
}
