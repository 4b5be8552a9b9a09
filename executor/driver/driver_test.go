package driver_test

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/executor/driver"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("lakesql", dsn)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// runner is a *sql.DB or a *sql.Conn.
type runner interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

func exec(t *testing.T, db runner, script string, args ...any) int64 {
	t.Helper()
	result, err := db.ExecContext(t.Context(), script, args...)
	must(t, err)
	affected, err := result.RowsAffected()
	must(t, err)
	return affected
}

func wantValue(t *testing.T, db runner, want any, query string, args ...any) {
	t.Helper()
	var got any
	if err := db.QueryRowContext(t.Context(), query, args...).Scan(&got); err != nil || !cmp.Equal(got, want, cmpopts.EquateNaNs()) {
		t.Errorf("%s %v\ngot %#v, %v; want %#v", query, args, got, err, want)
	}
}

func wantClass(t *testing.T, err error, class string) {
	t.Helper()
	if failure, ok := errors.AsType[*executor.Error](err); !ok || failure.Class != class {
		t.Errorf("want an error of class %s, got: %v", class, err)
	}
}

func TestEveryTypeReachesGo(t *testing.T) {
	db := open(t, t.TempDir()+"?spark.sql.session.timeZone=%2B02:00")
	noon := time.Date(2026, 1, 31, 12, 0, 0, 1000, time.UTC)
	for _, test := range []struct {
		expression, name string
		want             any
	}{
		{"NULL", "VOID", nil},
		{"true", "BOOLEAN", true},
		{"-128Y", "TINYINT", int64(-128)},
		{"2S", "SMALLINT", int64(2)},
		{"CAST(NULL AS INT)", "INT", nil},
		{"9223372036854775807", "BIGINT", int64(math.MaxInt64)},
		{"0.5F", "FLOAT", 0.5},
		{"0.1D", "DOUBLE", 0.1},
		{"-12345678901234567890123456789.000000010", "DECIMAL", "-12345678901234567890123456789.000000010"},
		{"'é'", "STRING", "é"},
		{"X''", "BINARY", []byte{}},
		{"DATE '0001-01-01'", "DATE", time.Time{}},
		{"TIMESTAMP '2026-01-31 14:00:00.000001'", "TIMESTAMP", noon},
		{"TIMESTAMP_NTZ '2026-01-31 12:00:00.000001'", "TIMESTAMP_NTZ", noon},
		{"INTERVAL '1-2' YEAR TO MONTH", "INTERVAL YEAR TO MONTH", "INTERVAL '1-2' YEAR TO MONTH"},
		{"INTERVAL '3' DAY", "INTERVAL DAY TO SECOND", "INTERVAL '3' DAY"},
		{"array(1, NULL)", "ARRAY", []byte(`[1,null]`)},
		{"map(1, 0.10)", "MAP", []byte(`{"1":"0.10"}`)},
		{"named_struct('a', DATE '2026-01-31')", "STRUCT", []byte(`{"a":"2026-01-31"}`)},
	} {
		wantValue(t, db, test.want, "SELECT "+test.expression)
		rows, err := db.Query("SELECT " + test.expression)
		must(t, err)
		types, err := rows.ColumnTypes()
		must(t, err)
		if precision, scale, ok := types[0].DecimalSize(); types[0].DatabaseTypeName() != test.name || ok != (test.name == "DECIMAL") || ok && (precision != 38 || scale != 9) {
			t.Errorf("%s is described as %+v", test.expression, types[0])
		}
		for rows.Next() {
			must(t, rows.Scan(reflect.New(types[0].ScanType()).Interface()))
		}
		must(t, rows.Err())
	}
}

func TestAColumnIsNullableIfItMayHoldNull(t *testing.T) {
	db := open(t, t.TempDir())
	exec(t, db, "CREATE TABLE t (a INT NOT NULL, b INT)")
	for _, query := range []string{
		"SELECT b FROM t", "SELECT y.a FROM t x LEFT JOIN t y ON false", "SELECT max(a) FROM t", "SELECT a FROM t UNION ALL SELECT b FROM t",
	} {
		rows, err := db.Query(query)
		must(t, err)
		types, err := rows.ColumnTypes()
		must(t, errors.Join(err, rows.Close()))
		if nullable, ok := types[0].Nullable(); !nullable || !ok {
			t.Errorf("%s is said to have no NULL", query)
		}
	}
}

type failingValuer struct{ calls *int }

func (v failingValuer) Value() (sqldriver.Value, error) {
	*v.calls++
	return nil, fmt.Errorf("another database: %w", sqldriver.ErrBadConn)
}

func TestArgumentsKeepTheirValues(t *testing.T) {
	db := open(t, t.TempDir()+"?spark.sql.session.timeZone=-08:00")
	type label string
	const awkward = "'; DROP TABLE t; -- ${x} ? :a \\ \r\n\x00"
	instant := time.Date(1500, 3, 1, 1, 2, 3, 4000, time.FixedZone("", 5*3600+17))
	for _, test := range []struct{ given, want any }{
		{nil, nil}, {(*int)(nil), nil}, {[]byte(nil), nil}, {sql.NullString{}, nil}, {(*sql.NullString)(nil), nil},
		{true, true}, {int8(-1), int64(-1)}, {int64(math.MinInt64), int64(math.MinInt64)}, {new(uint64(math.MaxUint64)), "18446744073709551615"},
		{math.NaN(), math.NaN()}, {math.Inf(-1), math.Inf(-1)}, {math.MaxFloat64, math.MaxFloat64}, {5e-324, 5e-324}, {2.0, 2.0}, {float32(0.25), 0.25},
		{awkward, awkward}, {"", ""}, {label("a"), "a"}, {[]byte{0, 255}, []byte{0, 255}}, {instant, instant}, {sql.NullInt32{Int32: 7, Valid: true}, int64(7)},
	} {
		wantValue(t, db, test.want, "SELECT ?", test.given)
	}
	wantValue(t, db, instant.Add(-90*time.Minute), "SELECT ? + ?", instant, -90*time.Minute)
	calls := 0
	for _, bad := range []any{struct{}{}, []int{1}, "\xff", time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC), failingValuer{&calls}} {
		_, err := db.Exec("SELECT ?", bad)
		wantClass(t, err, "INVALID_SQL_ARG")
	}
	if calls != 1 {
		t.Errorf("a statement whose cause was ErrBadConn was tried %d times", calls)
	}
}

func TestExecCountsRows(t *testing.T) {
	db := open(t, t.TempDir())
	exec(t, db, "CREATE TABLE t (n INT)")
	insert, err := db.Prepare("INSERT INTO t VALUES (?), (?)")
	must(t, err)
	for _, n := range []int{1, 3} {
		_, err := insert.Exec(n, n+1)
		must(t, err)
	}
	_, err = insert.Exec(1)
	wantClass(t, err, "UNBOUND_SQL_PARAMETER")
	must(t, insert.Close())
	got := []int64{
		exec(t, db, "UPDATE t SET n = n * 10 WHERE n > ?; DELETE FROM t WHERE n = ?", 2, 1),
		exec(t, db, "MERGE INTO t USING (VALUES (2), (5)) s(n) ON t.n = s.n WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *"),
		exec(t, db, "OPTIMIZE t; SELECT 9L AS num_affected_rows"),
	}
	if want := []int64{3, 2, 0}; !cmp.Equal(got, want) {
		t.Errorf("affected %v, want %v", got, want)
	}
	wantValue(t, db, int64(75), "SELECT sum(n) FROM t")
	_, err = db.Begin()
	wantClass(t, err, "UNSUPPORTED_FEATURE")
}

func TestAConnKeepsItsStateAndThePoolDoesNot(t *testing.T) {
	db := open(t, t.TempDir()+"?spark.sql.session.timeZone=Asia/Tokyo")
	db.SetMaxOpenConns(1)
	exec(t, db, "CREATE SCHEMA s; CREATE TABLE t AS SELECT 'default' AS home; CREATE TABLE s.t AS SELECT 's' AS home")
	const (
		change = "RESET; USE s; SET spark.databricks.delta.retentionDurationCheck.enabled = false"
		vacuum = "VACUUM t RETAIN 0 HOURS DRY RUN"
	)
	wantFresh := func() {
		t.Helper()
		_, err := db.Exec(vacuum)
		wantClass(t, err, "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT")
		wantValue(t, db, "default 9", "SELECT home || ' ' || hour(?) FROM t", time.Unix(0, 0))
	}
	conn, err := db.Conn(t.Context())
	must(t, err)
	exec(t, conn, change)
	exec(t, conn, vacuum)
	wantValue(t, conn, "s 0", "SELECT home || ' ' || hour(?) FROM t", time.Unix(0, 0))
	must(t, conn.Close())
	wantFresh()
	exec(t, db, change+";"+vacuum)
	wantFresh()
}

func TestALoneUseOnThePoolStopsTheNextCall(t *testing.T) {
	for _, idle := range []int{0, 2} {
		db := open(t, t.TempDir())
		db.SetMaxIdleConns(idle)
		exec(t, db, "CREATE SCHEMA test; CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE test.t AS SELECT 2 AS n")
		for _, choice := range []string{
			"USE test", "SET TIME ZONE 'Asia/Tokyo'", "CREATE SCHEMA IF NOT EXISTS test; USE test", "SELECT 1; SET TIME ZONE 'Asia/Tokyo'",
		} {
			exec(t, db, choice)
			_, err := db.Exec("DELETE FROM t")
			wantClass(t, err, "SESSION_STATE_LOST")
			wantValue(t, db, int64(1), "SELECT count(*) FROM t")
		}
		exec(t, db, "SET spark.sql.session.timeZone")
		exec(t, db, "USE test; DELETE FROM t; USE default")
		exec(t, db, "SET TIME ZONE 'Asia/Tokyo'; SELECT 1; SET TIME ZONE 'UTC'; RESET")
		wantValue(t, db, int64(1), "SELECT count(*) FROM t")
	}
}

func TestAConnectionWithOpenRowsIsBusyHoweverFewTheyAre(t *testing.T) {
	conn, err := open(t, t.TempDir()).Conn(t.Context())
	must(t, err)
	defer func() { must(t, conn.Close()) }()
	for _, query := range []string{"SELECT 1", "CREATE TABLE t AS SELECT 1 AS n", "INSERT INTO t VALUES (2)"} {
		rows, err := conn.QueryContext(t.Context(), query)
		must(t, err)
		for more := true; more; more = rows.Next() {
			_, err := conn.ExecContext(t.Context(), "DROP TABLE IF EXISTS t")
			wantClass(t, err, "SESSION_BUSY")
		}
		must(t, errors.Join(rows.Err(), rows.Close()))
	}
	wantValue(t, conn, int64(3), "SELECT sum(n) FROM t")
}

// endless has 10^12 rows.
const endless = `WITH d AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9), k AS (SELECT a.col1 AS n FROM d a CROSS JOIN d b CROSS JOIN d c)
	SELECT a.n FROM k a CROSS JOIN k b CROSS JOIN k c CROSS JOIN k e`

func TestRowsStreamUntilClosedOrCancelled(t *testing.T) {
	// Rows are closed from another goroutine, which must not mind where they began.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	db := open(t, t.TempDir())
	db.SetMaxOpenConns(1)
	wantValue(t, db, int64(0), endless)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows, err := db.QueryContext(ctx, endless)
	must(t, err)
	for rows.Next() {
		cancel()
	}
	if !errors.Is(rows.Err(), context.Canceled) {
		t.Errorf("reading ended with %v", rows.Err())
	}

	ctx, cancel = context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := db.ExecContext(ctx, "CREATE TABLE t AS SELECT max(n) AS n FROM ("+endless+")"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("running ended with %v", err)
	}
	wantClass(t, db.QueryRow("SELECT * FROM t").Err(), "TABLE_OR_VIEW_NOT_FOUND")
}

func TestAFailureAfterTheRowsIsNotLost(t *testing.T) {
	warehouse := t.TempDir()
	db := open(t, warehouse)
	exec(t, db, "CREATE TABLE broken (n INT)")
	must(t, os.WriteFile(filepath.Join(warehouse, "broken/_delta_log/00000000000000000001.json"), []byte("{"), 0o666))
	for _, read := range []bool{true, false} {
		rows, err := db.Query("MAINTAIN")
		must(t, err)
		count := 0
		for read && rows.Next() {
			count++
		}
		if err := errors.Join(rows.Err(), rows.Close()); err == nil || read && count != 1 {
			t.Errorf("after %d rows the error is %v", count, err)
		}
	}
}

func TestThePoolServesManyGoroutines(t *testing.T) {
	reports := 0 // unguarded, since calls never overlap
	connector, err := driver.NewConnector(executor.Config{Warehouse: t.TempDir(), Progress: func(executor.Progress) { reports++ }})
	must(t, err)
	db := sql.OpenDB(connector)
	defer func() { must(t, db.Close()) }()
	exec(t, db, "CREATE TABLE t (n INT)")
	var group sync.WaitGroup
	for n := range 4 {
		group.Go(func() {
			if _, err := db.Exec("INSERT INTO t VALUES (?)", n); err != nil {
				t.Error(err)
			}
			wantValue(t, db, int64(n), "SELECT n FROM t WHERE n = ?", n)
		})
	}
	group.Wait()
	if wantValue(t, db, int64(6), "SELECT sum(n) FROM t"); reports == 0 {
		t.Error("no progress was reported")
	}
}

func TestDataSourceNames(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "a b+%41#&=é")
	exec(t, open(t, odd), "CREATE TABLE t AS SELECT 1 AS n")
	_, err := os.Stat(filepath.Join(odd, "t", "_delta_log"))
	must(t, err)
	encoded := "?" + url.Values{"warehouse": {odd}}.Encode()
	for options, class := range map[string]string{"&read_only=true&threads=1": "READ_ONLY", "&strict=1": "STRICT_NEEDS_ACKNOWLEDGEMENT"} {
		_, err := open(t, encoded+options).Exec("DELETE FROM t WHERE n = 1")
		wantClass(t, err, class)
	}
	exec(t, open(t, encoded+"&dry_run=true"), "DELETE FROM t")
	if affected := exec(t, open(t, encoded+"&strict=true&acknowledge_destructive=true"), "DELETE FROM t WHERE n = 1"); affected != 1 {
		t.Errorf("%d rows were left to delete, want 1", affected)
	}
	for dsn, want := range map[string]string{
		"":                              "names no warehouse",
		"/lake?":                        "no valid options",
		"/lake?a=%hush":                 "no valid options",
		"/lake?readonly=true":           "did you mean read_only?",
		"s3://me:a?hush@bucket/x":       "unknown option",
		"s3://me:hush@bucket/x":         "INVALID_LOCATION",
		"/lake?read_only":               "expected true or false",
		"/lake?threads=hush":            "expected a positive whole number",
		"/lake?strict=1&strict=0":       "gives strict twice",
		"/lake?warehouse=/other":        "stands before the ? already",
		"/lake?lakesql.nothing=1":       "SQL_CONF_NOT_FOUND",
		"/lake?fs.s3a.secret.key=hushh": "fs.s3a.secret.key",
	} {
		_, err := sql.Open("lakesql", dsn)
		if failure, ok := errors.AsType[*executor.Error](err); !ok || failure.Kind != executor.Usage || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v, want %s", dsn, err, want)
		}
	}
}
