package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/storage"
)

const learningSQL = "TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true')"

// healthRows returns "subject | status | value" and the fix of each row of a check.
func (l *lake) healthRows(name, check string) (rows, fixes []string) {
	l.t.Helper()
	for _, row := range l.run("DESCRIBE HEALTH " + name).rows {
		if row[0] == check {
			rows, fixes = append(rows, strings.Join(row[1:4], " | ")), append(fixes, row[5])
		}
	}
	return rows, fixes
}

func (l *lake) expectHealth(name, check string, want ...string) {
	l.t.Helper()
	if got, _ := l.healthRows(name, check); !slices.Equal(got, want) {
		l.t.Errorf("%s of %s (-want +got):\n%s", check, name, cmp.Diff(want, got))
	}
}

// scatteredInserts adds files of 50 rows: the first column rises, and the second spans 0 to 49 in each.
func scatteredInserts(name string, from, to int) (script string) {
	for file := from; file < to; file++ {
		script += fmt.Sprintf("INSERT INTO %s SELECT id, id * 7 %% 50 FROM range(%d, %d);", name, 50*file, 50*file+50)
	}
	return script
}

func TestEachHealthFixClearsItsFinding(t *testing.T) {
	const name, columns = "`<odd`` name>`", " (id BIGINT, `values` BIGINT) "
	create, fill := "CREATE TABLE "+name+columns, ";"+scatteredInserts(name, 0, 6)
	filters := strings.Repeat("SELECT * FROM "+name+" WHERE `values` = 3;", 3)
	for _, test := range []struct{ check, script, want, fix string }{
		{"small_files", create + fill, "NULL | advice | 6.0", "OPTIMIZE " + name},
		{"small_files", create + fill + "OPTIMIZE " + name + " ZORDER BY (`values`)" + fill, "NULL | advice | 6.0", "ZORDER BY (`values`)"},
		{"deleted_rows", create + "TBLPROPERTIES (delta.enableDeletionVectors = true)" + fill + "DELETE FROM " + name + " WHERE id % 4 = 0", "NULL | warning | 0.25", "PURGE"},
		{"checkpoint", create + "TBLPROPERTIES (delta.checkpointInterval = 500);" + scatteredInserts(name, 0, 21), "NULL | advice | 22.0", "CHECKPOINT"},
		{"retention", create + "TBLPROPERTIES (delta.deletedFileRetentionDuration = '60 days')", "NULL | warning | 30.0", "'delta.logRetentionDuration' = 'interval 60 days'"},
		{"retention", create + "TBLPROPERTIES (delta.logRetentionDuration = '90 days')", "NULL | advice | 7.0", "'delta.deletedFileRetentionDuration' = 'interval 90 days'"},
		{"partitions", create + "PARTITIONED BY (`values`);" + scatteredInserts(name, 0, 1), "`values` | warning | 50.0", "REPLACE TABLE"},
		{"clustering", create + "CLUSTER BY (id)" + fill, "id | advice | 1.0", "OPTIMIZE " + name},
		{"clustering", create + "CLUSTER BY (id)" + fill + "OPTIMIZE " + name + "; ALTER TABLE " + name + " CLUSTER BY (`values`)", "values | advice | 1.0", "FULL"},
		{"zorder", create + learningSQL + fill + filters, "values | advice | 1.0", "ZORDER BY (`values`)"},
		{"zorder", create + "CLUSTER BY (id) " + learningSQL + fill + filters, "values | advice | 1.0", "CLUSTER BY (`values`)"},
	} {
		t.Run(test.check, func(t *testing.T) {
			l := newLake(t)
			l.run(test.script)
			l.expectFixClears(name, test.check, test.want, test.fix)
		})
	}
}

func (l *lake) expectFixClears(name, check, want, inFix string) {
	l.t.Helper()
	rows, fixes := l.healthRows(name, check)
	if !slices.Equal(rows, []string{want}) || !strings.Contains(fixes[0], inFix) {
		l.t.Fatalf("got %q with the fix %q, want %q with %q", rows, fixes, want, inFix)
	}
	before := l.run("SELECT * FROM " + name + " ORDER BY ALL").lines()
	l.run(fixes[0])
	l.expect("SELECT * FROM "+name+" ORDER BY ALL", before...)
	if rows, fixes = l.healthRows(name, check); len(rows) > 0 && (!strings.Contains(rows[0], "| ok |") || fixes[0] != "NULL") {
		l.t.Errorf("after the fix: %q, %q", rows, fixes)
	}
}

func TestHealthFindsMissingStatistics(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, v BIGINT);" + scatteredInserts("t", 0, 2))
	const commit = "t/_delta_log/00000000000000000001.json"
	logged, err := os.ReadFile(l.path(commit))
	l.must(err)
	l.write(commit, regexp.MustCompile(`"stats":"(\\.|[^"\\])*"`).ReplaceAllString(string(logged), `"stats":null`))
	l.expectHealth("t", "point_filter", "id | ok | 1.0", "v | ok | 1.0")
	name := "delta.`" + l.path("t") + "`"
	l.expectFixClears(name, "missing_statistics", "NULL | advice | 1.0", "ANALYZE TABLE "+name)
	l.expectHealth("t", "point_filter", "id | ok | 0.5", "v | ok | 1.0")
}

func TestRepartitioningKeepsProperties(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (order_id BIGINT, day INT, v ARRAY<INT>) PARTITIONED BY (day, order_id) COMMENT 'it\'s\n\u001b $\{x}' LOCATION '` + l.path("far/t") + `'
		TBLPROPERTIES ('a b' = '\\', delta.columnMapping.mode = 'name', delta.enableRowTracking = true, delta.logRetentionDuration = '20 days');
		INSERT INTO t SELECT id, id % 2, NULL FROM range(24)`)
	kept := func() []string {
		detail := l.run("DESCRIBE DETAIL t")
		properties := slices.DeleteFunc(l.run("SHOW TBLPROPERTIES t").lines(), func(line string) bool { return strings.Contains(line, "maxColumnId") })
		return slices.Concat(detail.column("description"), detail.column("location"), properties)
	}
	before := kept()
	l.expectFixClears("t", "partitions", "order_id | warning | 24.0", "PARTITIONED BY (day)")
	if diff := cmp.Diff(before, kept()); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func TestHealthOffersNoRepartitioningThatLosesADeclaration(t *testing.T) {
	for _, test := range []struct{ column, format, then, lost string }{
		{"INT NOT NULL", "delta", "", "NOT NULL of v"},
		{"INT NOT NULL", "iceberg", "", "NOT NULL of v"},
		{"VARCHAR(3) COMMENT 'c'", "delta", "", "the comment and the length of v"},
		{"INT", "delta", "; ALTER TABLE t ADD CONSTRAINT positive CHECK (v > 0)", "CHECK constraint positive"},
		{"INT, a ARRAY<STRUCT<x: INT COMMENT 'c'>>", "iceberg", "", "the comment of a"},
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (id BIGINT, v " + test.column + ") USING " + test.format + " PARTITIONED BY (id); INSERT INTO t (id, v) SELECT id, 1 FROM range(20)" + test.then)
		l.expectRepartitioningLoses(test.lost)
	}
	l := ruledLake(t, fieldV(`"integer"`, `"CURRENT_DEFAULT":"1"`), "")
	const commit = "t/_delta_log/00000000000000000000.json"
	logged, err := os.ReadFile(l.path(commit))
	l.must(err)
	l.write(commit, strings.Replace(string(logged), `"partitionColumns":[]`, `"partitionColumns":["n"]`, 1))
	l.run("INSERT INTO t (n) SELECT CAST(id AS INT) FROM range(20)")
	l.expectRepartitioningLoses("the default of v")
}

func (l *lake) expectRepartitioningLoses(lost string) {
	l.t.Helper()
	_, fixes := l.healthRows("t", "partitions")
	if text := strings.Join(l.run("DESCRIBE HEALTH t").lines(), "\n"); fixes[0] != "NULL" || !strings.Contains(text, "would drop "+lost+";") {
		l.t.Errorf("want the loss of %s:\n%s", lost, text)
	}
}

func TestHealthTellsWhatHoldsAnIcebergTablesPast(t *testing.T) {
	for properties, want := range map[string]string{
		"": "| 5.0 | past versions are kept for 5 days |",
		"'history.expire.min-snapshots-to-keep' = 10":                  "for 5 days, and the last 10 however old they are |",
		"'history.expire.max-snapshot-age-ms' = '9223372036854775807'": "kept for ever |",
		"'gc.enabled' = false":                                         "for 5 days; but gc.enabled forbids VACUUM",
	} {
		l, _ := icebergWith(t, properties)
		if text := strings.Join(l.run("DESCRIBE HEALTH t").lines(), "\n"); !strings.Contains(text, want) {
			t.Errorf("with %s:\n%s", properties, text)
		}
	}
}

func TestHealthOffersNoFixThatWouldBeRefused(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, v BIGINT) PARTITIONED BY (v) TBLPROPERTIES (delta.appendOnly = true);" + scatteredInserts("t", 0, 1))
	if rows, fixes := l.healthRows("t", "partitions"); rows[0] != "v | warning | 50.0" || fixes[0] != "NULL" {
		t.Errorf("got %q, %q", rows, fixes)
	}
}

func TestFiltersAreCountedWithoutTheirValues(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (a INT, b STRING, s STRUCT<x: INT>, d INT, k INT, unused INT) ` + learningSQL + `;
		INSERT INTO t VALUES (1, 'x', named_struct('x', 1), 1, 1, 1), (2, 'y', named_struct('x', 2), 2, 2, 2)`)
	tableFiles := l.files("t")
	l.run(`SELECT count(*) FROM t WHERE a = 1 OR a BETWEEN 5 AND 6;
		SELECT * FROM (SELECT b AS c, a FROM t) WHERE c IN ('hunter2', 'z') AND a > 0;
		SELECT * FROM t x JOIN t y ON x.unused = y.unused WHERE x.s.x < 2 AND y.b LIKE 'x%';
		SELECT * FROM t WHERE unused % 2 = 0 AND unused = a AND b LIKE '%x';
		SELECT * FROM t VERSION AS OF 1 WHERE unused = 1;
		EXPLAIN SELECT * FROM t WHERE unused = 1`)
	if diff := cmp.Diff(tableFiles, l.files("t")); diff != "" {
		t.Errorf("reading wrote under the table:\n%s", diff)
	}
	l.run(`DELETE FROM t WHERE d = 2; UPDATE t SET unused = 5 WHERE d = 1; CREATE TABLE u AS SELECT * FROM t WHERE a = 1;
		MERGE INTO t USING (SELECT 1 AS k) n ON t.k = n.k WHEN MATCHED THEN UPDATE SET unused = 6`)
	l.expectHealth("t", "filter_use", "a | ok | 3.0", "b | ok | 2.0", "s.x | ok | 1.0", "d | ok | 2.0", "k | ok | 1.0")
	for _, name := range l.files("_lakesql/usage") {
		if content, err := os.ReadFile(l.path(name)); err != nil || strings.Contains(string(content), "hunter2") {
			t.Errorf("%s holds %s, %v", name, content, err)
		}
	}
	l.clock.advance(31 * day)
	l.expectHealth("t", "filter_use")
}

type stateless struct{ storage.Store }

func (s stateless) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	if strings.Contains(location, "/_lakesql/") {
		return errors.New("no space left")
	}
	return s.Store.PutIfAbsent(ctx, location, data)
}

func TestFiltersAreNotAlwaysCounted(t *testing.T) {
	const query = "SELECT id FROM t WHERE id = 1"
	l := newLake(t)
	l.run("CREATE TABLE t " + learningSQL + " AS SELECT id FROM range(3); CREATE TABLE plain AS SELECT id FROM range(3)")
	before := l.files(".")
	l.expect("SELECT id FROM plain WHERE id = 1", "1")
	l.reopen(Config{ReadOnly: true}, nil).expect(query, "1")
	l.reopen(Config{DryRun: true}, nil).expect("DELETE FROM t WHERE id = 1;"+query, "1")
	l.reopen(Config{}, func(store storage.Store) storage.Store { return stateless{store} }).expect(query, "1")
	inside := &lake{t: t, dir: l.path("t"), clock: l.clock}
	inside.reopen(Config{}, nil).expect("SELECT id FROM delta.`"+l.path("t")+"` WHERE id = 1", "1")
	if diff := cmp.Diff(before, l.files(".")); diff != "" {
		t.Errorf("files were written:\n%s", diff)
	}
}

func TestCountingFollowsInheritedSwitches(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE SCHEMA s; CREATE TABLE s.t AS SELECT id FROM range(3); ALTER SCHEMA s ENABLE PREDICTIVE OPTIMIZATION;
		SELECT * FROM s.t WHERE id = 1; ALTER TABLE s.t DISABLE PREDICTIVE OPTIMIZATION; SELECT * FROM s.t WHERE id = 1`)
	l.expectHealth("s.t", "filter_use", "id | ok | 1.0")
}

func TestZOrderWarnsOfColumnsThatCannotHelp(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, a BIGINT, b BIGINT, c BIGINT, d BIGINT, same INT, flag BOOLEAN) " + learningSQL)
	for file := range 3 {
		l.run(fmt.Sprintf("INSERT INTO t SELECT id, id %% 3, id %% 4, id %% 5, id %% 6, 1, id %% 2 = 0 FROM range(%d, %d)", 20*file, 20*file+20))
	}
	expect := func(columns, want string) {
		t.Helper()
		l.run("OPTIMIZE t ZORDER BY (" + columns + ") DRY RUN")
		warnings := slices.DeleteFunc(l.notices, func(notice string) bool { return !strings.Contains(notice, "ZORDER BY") })
		if len(warnings) != min(1, len(want)) || !strings.Contains(strings.Join(warnings, ""), want) {
			t.Errorf("%s: got %q, want %q", columns, warnings, want)
		}
	}
	expect("id, a, b, c", "")
	expect("id, a, b, c, d", "too many")
	expect("a, same", "same cannot help, since it has one value in the whole table")
	expect("id", "already hold separate ranges")
	expect("flag", "no bounds")
	l.run(strings.Repeat("SELECT * FROM t WHERE a = 1;", 20))
	expect("a, b", "b may not help")
}
