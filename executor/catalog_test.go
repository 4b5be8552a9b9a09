package executor

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTablesAreFoundByLooking(t *testing.T) {
	l := newLake(t)
	for _, directory := range []string{"Orders", "sales.db/eu", "raw/events", "raw/deeper/unseen", "_staging/unseen"} {
		l.run("CREATE TABLE delta.`" + l.path(directory) + "` AS SELECT 1 AS id")
	}
	l.write("notes/todo.txt", "not a schema")
	l.expect("SHOW SCHEMAS", "default", "raw", "sales")
	l.expect("SHOW TABLES", "default | Orders | false")
	l.expect("SHOW TABLES IN raw", "raw | events | false")
	for _, name := range []string{"orders", "SALES.EU", "main.raw.events"} {
		l.expect("SELECT * FROM "+name, "1")
	}
	if l.exists("_lakesql") {
		t.Error("tables named by path left state in the warehouse")
	}
}

func TestNamesThatDifferOnlyInCaseMustBeSpelledExactly(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE delta.`" + l.path("Ab") + "` AS SELECT 1 AS id")
	if l.exists("aB") {
		l.expect("SELECT * FROM aB", "1") // this file system ignores case
		return
	}
	l.run("CREATE TABLE delta.`" + l.path("aB") + "` AS SELECT 2 AS id")
	l.expect("SELECT * FROM aB", "2")
	l.fails("SELECT * FROM ab", "AMBIGUOUS_REFERENCE")
}

func TestANameCannotLeaveTheWarehouse(t *testing.T) {
	l := newLake(t)
	for _, name := range []string{"`../t`", "`..`.t", "`a/b`", "_lakesql", "default.`.`"} {
		l.fails("CREATE TABLE "+name+" (id INT)", "INVALID_SCHEMA_OR_RELATION_NAME")
		l.fails("DROP TABLE "+name+" PURGE", "INVALID_SCHEMA_OR_RELATION_NAME")
	}
}

func TestPurgeDeletesOnlyWhatTheNameOwns(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t AS SELECT 1 AS id; CREATE TABLE delta.`" + l.path("t/inner") + "` AS SELECT 2 AS id")
	l.fails("DROP TABLE t PURGE", "UNSAFE_PURGE")
	l.must(os.Rename(l.path("t/inner"), l.path("other")))

	l.must(os.Symlink(l.path("other"), l.path("alias")))
	l.fails("DROP TABLE alias PURGE", "UNSAFE_PURGE")
	if !l.exists("OTHER") { // else the disk ignores case, and has no room for the link
		l.must(os.Symlink("other", l.path("OTHER")))
		l.fails("DROP TABLE OTHER PURGE", "UNSAFE_PURGE")
		l.must(os.Remove(l.path("OTHER")))
	}

	l.run("CREATE TABLE second_name LOCATION '" + l.path("t") + "'")
	l.fails("DROP TABLE t PURGE", "UNSAFE_PURGE")

	l.must(os.Symlink(l.path("other"), l.path("t/link")))
	l.run("DROP TABLE second_name PURGE; DROP TABLE t PURGE")
	if l.exists("t") {
		t.Error("the directory stayed")
	}
	l.expect("SELECT * FROM other", "2")
}

func TestAFailedCreateLeavesNothing(t *testing.T) {
	l := newLake(t)
	l.fails("CREATE TABLE t AS SELECT 1 / id AS x FROM range(3)", "DIVIDE_BY_ZERO")
	l.fails("CREATE TABLE r LOCATION '"+l.path("elsewhere")+"' AS SELECT 1 / id AS x FROM range(3)", "DIVIDE_BY_ZERO")
	if l.exists("t") || l.exists("elsewhere") {
		t.Errorf("left %q", l.files("."))
	}
	l.expect("SHOW TABLES")
}

func TestCreateRunsAgainOverItsOwnLeftovers(t *testing.T) {
	l := newLake(t)
	l.write("t/_lakesql/creating", "")
	l.write("t/part-0.parquet", "from a killed run")
	l.expect("CREATE TABLE t AS SELECT 1 AS id; SELECT * FROM t", "1")
	if l.exists("t/_lakesql") {
		t.Error("the marker stayed")
	}
}

func TestNewerOrDamagedStateIsRefused(t *testing.T) {
	l := newLake(t)
	l.write("_lakesql/catalog/00000000000000000001.json", `{"formatVersion":2}`)
	l.fails("SHOW TABLES", "UNSUPPORTED_STATE_VERSION")
	l.write("_lakesql/catalog/00000000000000000002.json", `{"formatVersion":1,"tab`)
	l.fails("SHOW TABLES", "CORRUPT_STATE")
}

func TestDryRunAndReadingWriteNothing(t *testing.T) {
	l := newOverwrittenTable(t)
	l.run("INSERT INTO t VALUES (3); CREATE SCHEMA s; CREATE TABLE r LOCATION '" + l.path("t") + "'; DROP TABLE r")
	before := l.files(".")
	l.reopen(Config{DryRun: true}, nil).run(`
		CREATE SCHEMA s2; DROP SCHEMA s; CREATE TABLE u AS SELECT * FROM t; INSERT OVERWRITE t VALUES (9);
		ALTER TABLE t SET TBLPROPERTIES (a = 'b'); OPTIMIZE t; OPTIMIZE t ZORDER BY id; VACUUM t; DROP TABLE t PURGE`)
	l.reopen(Config{ReadOnly: true}, nil).run(`
		SELECT * FROM t ORDER BY id; DESCRIBE HISTORY t; OPTIMIZE t DRY RUN; VACUUM t DRY RUN; EXPLAIN DROP TABLE t PURGE`)
	if diff := cmp.Diff(before, l.files(".")); diff != "" {
		t.Errorf("files changed:\n%s", diff)
	}
}

func TestListingAMissingWarehouseWarns(t *testing.T) {
	l := newLake(t)
	l.expect("SHOW TABLES")
	if len(l.notices) > 0 {
		t.Errorf("an empty warehouse drew notices: %q", l.notices)
	}
	l.must(os.Remove(l.dir))
	for _, show := range []string{"SHOW TABLES", "SHOW SCHEMAS"} {
		l.run(show)
		l.expectNotice("does not exist")
	}
}
