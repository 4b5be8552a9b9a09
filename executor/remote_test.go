package executor

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/executor/internal/spark/sparktest"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

const remoteTables = `
	CREATE SCHEMA s;
	CREATE TABLE s.t (id INT, p STRING) PARTITIONED BY (p);
	INSERT INTO s.t VALUES (1, 'a'), (2, 'b'); INSERT INTO s.t VALUES (3, 'a'), (4, 'b')`

var (
	probeQuery = regexp.MustCompile("^SELECT 1 FROM `text`.`file:(.*)` LIMIT 0$")
	checkQuery = regexp.MustCompile(`^DESCRIBE|LIMIT 0$`)
)

// remoteLake is a lake whose cluster is another lakesql session, which runs what it is sent.
type remoteLake struct {
	*lake
	server *sparktest.Server
}

// newRemoteLake has instead, unless it is nil, answer what starts with the prefix.
func newRemoteLake(t *testing.T, prefix string, instead sparktest.Answer) remoteLake {
	t.Setenv("LAKESQL_REMOTE_TOKEN", "")
	l := newLake(t)
	l.run(remoteTables)
	stand := l.reopen(Config{}, nil)
	var server *sparktest.Server
	server = sparktest.Start(t, func(ctx context.Context, sql string) (batches []arrow.RecordBatch, _ error) {
		if instead != nil && strings.HasPrefix(sql, prefix) {
			return instead(ctx, sql)
		}
		if match := probeQuery.FindStringSubmatch(sql); match != nil {
			_, err := os.Stat(match[1])
			return nil, err
		}
		statements, err := grammar.Parse([]byte(sql), grammar.Options{})
		err = errors.Join(err, stand.session.set(settings.TimeZone.Key, server.Seen().Settings[settings.TimeZone.Key]))
		var result table.Rows
		if err == nil {
			result, err = stand.session.execute(ctx, statements[0])
		}
		if err != nil {
			return nil, sparktest.Failure("Exception", fault.ClassOf(err), err.Error())
		}
		for batch, err := range result.Batches {
			if err != nil {
				return nil, err
			}
			batches = append(batches, batch)
		}
		return batches, nil
	})
	l.run("SET lakesql.remote = " + server.Address)
	return remoteLake{l, server}
}

// sent lists the statements that reached the server, its checks aside.
func (l remoteLake) sent() []string {
	statements := slices.DeleteFunc(l.server.Seen().Statements, checkQuery.MatchString)
	for i := range statements {
		statements[i] = strings.ReplaceAll(statements[i], l.dir, "")
	}
	return statements
}

func (l remoteLake) expectSent(want ...string) {
	l.t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(l.sent(), "\n")); diff != "" {
		l.t.Errorf("sent (-want +got):\n%s", diff)
	}
}

func (l remoteLake) expectExplained(sql, want string) {
	l.t.Helper()
	if got := strings.ReplaceAll(strings.Join(l.run("EXPLAIN "+sql).lines(), "\n"), l.dir, ""); !strings.Contains(got, want) {
		l.t.Errorf("EXPLAIN %s lacks %s:\n%s", sql, want, got)
	}
}

func TestRemoteStatementsAnswerAsLocalOnes(t *testing.T) {
	here, there := newLake(t), newRemoteLake(t, "", nil)
	here.run(remoteTables)
	script := []string{
		"ALTER TABLE s.t CREATE TAG first; INSERT INTO s.t VALUES (5, 'it''s $\\{x}')",
		"SET TIME ZONE '+05:30'; SELECT main.s.t.id, s.t.*, array(timestamp '2030-01-01'), count(*) OVER () FROM s.t ORDER BY 1",
		"WITH t AS (SELECT * FROM s.t VERSION AS OF 'first') SELECT sum(t.id) FROM t",
		"OPTIMIZE s.t WHERE p = 'a'",
		"UPDATE s.t SET t.id = id + 10 WHERE p = 'b'",
		"DELETE FROM s.t WHERE id = 1",
		"MERGE INTO s.t USING (VALUES (3), (9)) n (id) ON t.id = n.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, p) VALUES (n.id, 'c')",
		"INSERT INTO s.t REPLACE WHERE p = 'c' VALUES (7, 'c'), (8, 'c')",
		"SELECT * FROM s.t ORDER BY id",
	}
	for _, sql := range script {
		if want, got := here.run(sql), there.run(sql); !slices.Equal(got.columns, want.columns) || !slices.Equal(got.lines(), want.lines()) {
			t.Errorf("%s\ngave %v %q\nwant %v %q", sql, got.columns, got.lines(), want.columns, want.lines())
		}
	}
	seen := there.server.Seen()
	if len(there.sent()) != len(script) || seen.Released != seen.Opened {
		t.Errorf("%d of %d sessions were released, after %q", seen.Released, seen.Opened, there.sent())
	}
	if sql := there.sent()[2]; !strings.Contains(sql, "`delta`.`file:/s.db/t` VERSION AS OF 2 AS `t`") {
		t.Errorf("the tag was sent as %s", sql)
	}
	for key, want := range map[string]string{"spark.sql.session.timeZone": "+05:30:00", "spark.sql.ansi.enabled": "true", "spark.sql.variable.substitute": "false"} {
		if seen.Settings[key] != want {
			t.Errorf("%s = %q, want %s", key, seen.Settings[key], want)
		}
	}
	if left := slices.DeleteFunc(there.files("."), func(name string) bool { return !strings.Contains(name, "probe") }); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestRemoteIsNotContactedForPreviewsDeletionsOrSmallWork(t *testing.T) {
	l := newRemoteLake(t, "", nil)
	l.run("CREATE TABLE i USING iceberg AS SELECT 1 AS id; SET lakesql.remote.minBytes = 1MB; INSERT INTO i VALUES (2)")
	l.expectExplained("OPTIMIZE s.t", "Run here: it reads ")
	l.run("DELETE FROM s.t WHERE id = 9; SELECT * FROM s.t; RESET lakesql.remote.minBytes")
	l.expectExplained("OPTIMIZE s.t ZORDER BY id", "Run on Spark at "+l.server.Address+"\n  - as: OPTIMIZE `delta`.`file:/s.db/t` ZORDER BY (`id`)")
	l.expectExplained("OPTIMIZE i", "CALL `lakesql_1`.`system`.`rewrite_data_files`(`table` => '`lakesql_1`.`i`', `options` => map(")
	l.expectExplained("VACUUM s.t", "Run here: this kind of statement never goes")
	for _, sql := range []string{"OPTIMIZE s.t DRY RUN", "CALL rewrite_data_files('i', options => map('rewrite-all', 'true'), dry_run => 1 = 1)"} {
		l.run(sql)
		l.expectNotice("a real run would go to Spark")
	}
	l.run("VACUUM s.t; VACUUM i; CALL expire_snapshots('i'); SELECT * FROM i.snapshots; MAINTAIN TABLE s.t DRY RUN")
	l.reopen(Config{DryRun: true, Settings: map[string]string{"lakesql.remote": l.server.Address}}, nil).
		run("SELECT * FROM s.t; INSERT INTO s.t VALUES (9, 'z'); DELETE FROM s.t; UPDATE i SET id = 1; OPTIMIZE s.t; OPTIMIZE i; MAINTAIN TABLE s.t")
	if seen := l.server.Seen(); seen.Opened != 0 {
		t.Errorf("the server was sent %q", seen.Statements)
	}
}

func TestRemoteRefusesWhatSparkLacks(t *testing.T) {
	l := newRemoteLake(t, "", nil)
	l.write("new.csv", "id,p\n9,z\n")
	for _, sql := range []string{
		"OPTIMIZE s.t VORDER", "OPTIMIZE s.t WHERE id > 0", "SELECT * FROM s.t QUALIFY rank() OVER (ORDER BY id) = 1",
		"INSERT INTO s.t SELECT * FROM csv.`" + l.path("new.csv") + "`",
	} {
		l.fails(sql, "REMOTE_UNSUPPORTED")
	}
	l.fails("SELECT s.t.id FROM s.t, range(1) t (n)", "AMBIGUOUS_REFERENCE")
	l.fails("SET TIME ZONE LOCAL; SELECT * FROM s.t", "REMOTE_UNSUPPORTED")
	l.expectSent()
}

func TestRemoteWritesOnlyWhereItSeesTheSameTable(t *testing.T) {
	missing := func(context.Context, string) ([]arrow.RecordBatch, error) {
		return nil, sparktest.Failure("AnalysisException", "PATH_NOT_FOUND", "not there")
	}
	another := func(context.Context, string) (batches []arrow.RecordBatch, _ error) {
		for batch := range table.RowsOf(table.Schema{table.Column("id", table.Of(table.String))}, []table.Value{table.StringValue("other")}).Batches {
			batches = append(batches, batch)
		}
		return batches, nil
	}
	for prefix, answer := range map[string]sparktest.Answer{"SELECT 1 FROM `text`": missing, "DESCRIBE DETAIL": another, "SELECT 1 FROM `delta`": missing} {
		l := newRemoteLake(t, prefix, answer)
		before := l.files(".")
		if err := l.fails("DELETE FROM s.t", "REMOTE_TABLE_MISMATCH"); err.Kind != fault.Refused || !slices.Equal(l.files("."), before) {
			t.Errorf("%s: %v, leaving %q", prefix, &err, l.files("."))
		}
		l.expectSent()
	}
}

func TestRemoteUnreachableChangesNothing(t *testing.T) {
	l := newRemoteLake(t, "", nil)
	l.server.Stop()
	before := l.files(".")
	l.fails("SELECT * FROM s.t", "REMOTE_UNREACHABLE")
	if err := l.fails("OPTIMIZE s.t", "REMOTE_UNREACHABLE"); !strings.Contains(err.State, "s.t is unchanged") || !slices.Equal(l.files("."), before) {
		t.Errorf("%v, leaving %q", &err, l.files("."))
	}
}

func TestRemoteLostMidWriteIsAnUnknownOutcome(t *testing.T) {
	stops := make(chan func(), 1)
	l := newRemoteLake(t, "DELETE", func(context.Context, string) ([]arrow.RecordBatch, error) {
		(<-stops)()
		return nil, nil
	})
	stops <- l.server.Stop
	l.session.patience = time.Millisecond
	if err := l.fails("DELETE FROM s.t", table.OutcomeUnknown); !strings.Contains(err.State, "the outcome is unknown") {
		t.Error(&err)
	}
	l.expectSent("DELETE FROM `delta`.`file:/s.db/t` AS `t`")
}

func TestRemoteJobIsInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	l := newRemoteLake(t, "OPTIMIZE", func(job context.Context, _ string) ([]arrow.RecordBatch, error) {
		interrupt()
		<-job.Done()
		return nil, job.Err()
	})
	_, err := l.try(ctx, "OPTIMIZE s.t")
	if got := fault.From(err); got.Class != "INTERRUPTED" || !strings.HasPrefix(got.State, "nothing was committed") {
		t.Error(err)
	}
}

func TestRemoteResultOfAnotherTypeIsAnError(t *testing.T) {
	l := newRemoteLake(t, "SELECT `id`", func(context.Context, string) (batches []arrow.RecordBatch, _ error) {
		for batch := range table.RowsOf(insertResult[:1], []table.Value{table.IntValue(1)}).Batches {
			batches = append(batches, batch)
		}
		return batches, nil
	})
	l.fails("SELECT id FROM s.t", "REMOTE_BAD_RESULT")
}

func TestRemoteMaintainHandsOverThePartitionsThatItChose(t *testing.T) {
	l := newRemoteLake(t, "", nil)
	l.run("SET lakesql.remote.minBytes = 1MB; SET lakesql.maintain.quietPeriod = 1m; OPTIMIZE s.t")
	l.run(strings.Repeat("INSERT INTO s.t VALUES (1, 'it''s'), (1, NULL);", 30))
	l.clock.advance(day)
	reasons := func(sql string) string { return strings.Join(l.run(sql).lines(), "\n") }
	if got := reasons("MAINTAIN TABLE s.t DRY RUN"); strings.Contains(got, "Spark") || !strings.Contains(got, "compact") {
		t.Errorf("under minBytes: %s", got)
	}
	if got := reasons("SET lakesql.remote.minBytes = 1kb; SET lakesql.maintain.maxBytes = 1GB; MAINTAIN TABLE s.t DRY RUN"); !strings.Contains(got, "not on Spark") {
		t.Errorf("under a budget: %s", got)
	}
	if got := reasons("RESET lakesql.maintain.maxBytes; MAINTAIN TABLE s.t"); !strings.Contains(got, "on Spark at") || !strings.Contains(got, "has 2 files") {
		t.Errorf("over minBytes: %s", got)
	}
	l.expectSent("OPTIMIZE `delta`.`file:/s.db/t` WHERE (`p` = CAST('it\\'s' AS string)) OR (`p` IS NULL)")
}

func TestRemoteAddressHoldsNoSecret(t *testing.T) {
	l := newLake(t)
	for _, address := range []string{"sc://h/;token=hush", "sc://hush@h", "sc://h/;x-api-key=hush", "http://hush", "sc://h:0", "sc://h/;use_ssl=hush", "sc://h/;hush=1"} {
		if _, err := NewSession(Config{Warehouse: l.dir, Settings: map[string]string{"lakesql.remote": address}}); fault.ClassOf(err) != "INVALID_CONF_VALUE" || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gave %v", address, err)
		}
	}
}
