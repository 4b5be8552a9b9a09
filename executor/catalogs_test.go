package executor

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// newIcebergCatalog makes the catalog ice of a type, with the schema db, in the directory _ice.
func newIcebergCatalog(t *testing.T, kind string) *lake {
	l := newLake(t)
	t.Cleanup(l.session.Close)
	// A SQL catalog dates some changes by the system clock.
	l.clock.set(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	options := "type '" + kind + "', warehouse '" + l.path("_ice") + "'"
	if kind == "sql" {
		options += ", uri '" + l.path("catalog.db") + "'"
	}
	l.run("CREATE CATALOG ice USING iceberg OPTIONS (" + options + "); CREATE SCHEMA ice.db")
	return l
}

// expectListed checks each table of a scope: its predictive optimisation, or that it does not open.
func (l *lake) expectListed(scope ast.Scope, want ...string) {
	l.t.Helper()
	entries, err := l.session.catalog.List(l.t.Context(), scope)
	l.must(err)
	var got []string
	for _, entry := range entries {
		statements, err := grammar.Parse([]byte("DESCRIBE DETAIL "+entry.Name), grammar.Options{})
		l.must(err)
		name := entry.FullName
		if scope.Level == ast.TableLevel {
			name = scope.Table.Parts
		}
		if parsed := statements[0].(*ast.DescribeDetail).Table.Parts; !slices.Equal(parsed, name) {
			l.t.Errorf("%s parses as %q", entry.Name, parsed)
		}
		state := "unreadable"
		if source, err := l.session.catalog.Open(l.t.Context(), entry); err == nil {
			snapshot, err := source.Snapshot(l.t.Context(), table.Latest)
			l.must(err)
			state = entry.Predictive(snapshot.Properties).String()
		}
		got = append(got, entry.Name+": "+state)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		l.t.Errorf("listing (-want +got):\n%s", diff)
	}
}

// lockedStore counts listings, and denies access to whatever has "locked" in a parent's name.
type lockedStore struct {
	storage.Store
	listed atomic.Int64
}

func (s *lockedStore) Stat(ctx context.Context, location string) (storage.Entry, error) {
	if strings.Contains(storage.Parent(location), "locked") {
		return storage.Entry{}, fs.ErrPermission
	}
	return s.Store.Stat(ctx, location)
}

func (s *lockedStore) List(ctx context.Context, directory string) ([]storage.Entry, error) {
	entries, err := s.Store.List(ctx, directory)
	s.listed.Add(int64(len(entries)))
	return entries, err
}

func (l *lake) withLocks() (*lake, *lockedStore) {
	locked := &lockedStore{}
	return l.reopen(Config{}, func(store storage.Store) storage.Store {
		locked.Store = store
		return locked
	}), locked
}

func TestAScopeListsEveryTableWithWhatItInherits(t *testing.T) {
	l, _ := newLake(t).withLocks()
	l.run("CREATE SCHEMA s; CREATE TABLE a (id INT); CREATE TABLE s.`b c` (id INT); CREATE TABLE s.d (id INT) USING iceberg")
	l.run("CREATE TABLE s.gone (id INT) LOCATION '" + l.path("_gone") + "'")
	l.must(os.RemoveAll(l.path("_gone")))
	l.write("s.db/locked/_delta_log/x", "")
	l.run(`ALTER CATALOG main ENABLE PREDICTIVE OPTIMIZATION; ALTER SCHEMA s DISABLE PREDICTIVE OPTIMIZATION;
		ALTER TABLE s.d ENABLE PREDICTIVE OPTIMIZATION`)
	inSchema := []string{"main.s.`b c`: DISABLE (inherited from SCHEMA main.s)", "main.s.d: ENABLE", "main.s.gone: unreadable", "main.s.locked: unreadable"}
	all := append([]string{"main.default.a: ENABLE (inherited from CATALOG main)"}, inSchema...)
	l.expectListed(ast.Scope{}, all...)
	l.expectListed(ast.Scope{Name: ast.Name{Parts: []string{"main"}}}, all...)
	l.expectListed(ast.Scope{Name: ast.Name{Parts: []string{"s"}}}, inSchema...)

	l.run("ALTER TABLE s.d INHERIT PREDICTIVE OPTIMIZATION; ALTER SCHEMA s INHERIT PREDICTIVE OPTIMIZATION")
	l.expectListed(ast.Scope{Level: ast.TableLevel, Table: ast.TableName{Parts: []string{"s", "d"}}}, "s.d: ENABLE (inherited from CATALOG main)")
}

func TestListingDoesNotGrowFasterThanTheTables(t *testing.T) {
	l, store := newLake(t).withLocks()
	const tables = 100
	for i := range tables {
		l.write(fmt.Sprintf("T%d/_delta_log/x", i), "")
	}
	entries, err := l.session.catalog.List(t.Context(), ast.Scope{})
	if listed := store.listed.Load(); err != nil || len(entries) != tables || listed > 5*tables {
		t.Errorf("%d tables from %d directory entries: %v", len(entries), listed, err)
	}
}

func TestSettingATableAsItIsCommitsNothing(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT); ALTER TABLE t INHERIT PREDICTIVE OPTIMIZATION;
		ALTER TABLE t ENABLE PREDICTIVE OPTIMIZATION; ALTER TABLE t ENABLE PREDICTIVE OPTIMIZATION`)
	if got := l.run("DESCRIBE HISTORY t").column("version"); !slices.Equal(got, []string{"1", "0"}) {
		t.Errorf("versions: %q", got)
	}
}

func TestIcebergCatalogsNestSchemas(t *testing.T) {
	for _, kind := range []string{"hadoop", "sql"} {
		t.Run(kind, func(t *testing.T) {
			l := newIcebergCatalog(t, kind)
			l.fails("CREATE SCHEMA ice.db", "SCHEMA_ALREADY_EXISTS")
			l.fails("CREATE SCHEMA ice.no.eu", "SCHEMA_NOT_FOUND")
			l.fails("CREATE TABLE ice.no.t (id INT)", "SCHEMA_NOT_FOUND")
			l.run("CREATE SCHEMA ice.db.eu; CREATE TABLE ice.db.t AS SELECT 1 AS id; USE ice; CREATE TABLE db.eu.U AS SELECT 2 AS id")
			if !l.exists("_ice/db/t/metadata") || !l.exists("_ice/db/eu/U/metadata") {
				t.Errorf("laid out as %q", l.files("_ice"))
			}
			l.expect("SHOW SCHEMAS", "db")
			l.expect("SHOW SCHEMAS IN db", "db.eu")
			l.expect("SHOW TABLES IN ice.db", "db | t | false")
			l.expect("USE db.eu; SELECT * FROM U UNION ALL SELECT * FROM db.t ORDER BY id", "1", "2")
			l.fails("SELECT * FROM db.missing", "TABLE_OR_VIEW_NOT_FOUND")
			l.fails("CREATE TABLE db.t (id INT)", "TABLE_OR_VIEW_ALREADY_EXISTS")

			l.run("ALTER SCHEMA db ENABLE PREDICTIVE OPTIMIZATION")
			l.expectListed(ast.Scope{}, "ice.db.eu.U: ENABLE (inherited from SCHEMA ice.db)", "ice.db.t: ENABLE (inherited from SCHEMA ice.db)")

			l.fails("DROP SCHEMA db.eu CASCADE", "SCHEMA_NOT_EMPTY")
			l.run("DROP TABLE U PURGE; DROP TABLE db.t PURGE")
			l.fails("DROP SCHEMA db CASCADE", "SCHEMA_NOT_EMPTY")
			l.expect("DROP SCHEMA db.eu; DROP SCHEMA db; SHOW SCHEMAS")
			if left := l.files("_ice"); len(left) > 0 {
				t.Errorf("left %q", left)
			}
			l.run("CREATE SCHEMA db; CREATE TABLE db.t (id INT)")
			l.expectListed(ast.Scope{}, "ice.db.t: DISABLE (by default)")
		})
	}
}

func TestALinkToAParentSchemaIsListedOnce(t *testing.T) {
	l := newIcebergCatalog(t, "hadoop")
	l.run("CREATE TABLE ice.db.t (id INT); USE ice")
	l.must(os.Symlink(l.path("_ice"), l.path("_ice/db/loop")))
	l.expectListed(ast.Scope{}, "ice.db.t: DISABLE (by default)")
}

func TestPurgeRespectsGarbageCollectionBeingOff(t *testing.T) {
	for _, kind := range []string{"hadoop", "sql"} {
		l := newIcebergCatalog(t, kind)
		l.run("CREATE TABLE ice.db.t TBLPROPERTIES ('gc.enabled' = 'false') AS SELECT 1 AS id")
		l.fails("DROP TABLE ice.db.t PURGE", "UNSAFE_PURGE")
		l.expect("SELECT * FROM ice.db.t", "1")
	}
}

func TestAServicePurgesOnlyWhatTheTableRefersTo(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("CREATE TABLE ice.db.t AS SELECT 1 AS id; INSERT OVERWRITE ice.db.t VALUES (2)")
	l.write("_ice/db/t/data/of-another-table.parquet", "rows")
	l.run("DROP TABLE ice.db.t PURGE")
	l.expectNotice("1 file that the table does not refer to")
	if left := l.files("_ice"); !slices.Equal(left, []string{"_ice/db/t/data/of-another-table.parquet"}) {
		t.Errorf("left %q", left)
	}
}

func TestDroppingANameKeepsTheFilesFromANewTable(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("CREATE TABLE ice.db.t AS SELECT 1 AS id; DROP TABLE ice.db.t; DROP TABLE IF EXISTS ice.db.t")
	l.fails("CREATE TABLE IF NOT EXISTS ice.db.t (id INT)", "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION")
	l.fails("CREATE TABLE ice.db.t LOCATION '"+l.path("_ice/db/t")+"'", "ICEBERG_TABLE_READ_ONLY")
	l.expect("SELECT * FROM '"+l.path("_ice/db/t")+"'", "1")
	l.fails("INSERT INTO '"+l.path("_ice/db/t")+"' VALUES (2)", "ICEBERG_TABLE_READ_ONLY")

	metadata := slices.DeleteFunc(l.files("_ice"), func(name string) bool { return !strings.HasSuffix(name, ".json") })
	planned, err := l.session.catalog.PlanRegistration(t.Context(), ast.TableName{Parts: []string{"ice", "db", "back"}}, l.path(metadata[0]))
	l.must(err)
	if planned.SnapshotID.IsNull() || planned.Records.Int() != 1 || planned.DataFiles.Int() != 1 {
		t.Errorf("planned %+v", planned)
	}
	l.must(l.session.catalog.Register(t.Context(), planned.Site))
	l.expect("INSERT INTO ice.db.back VALUES (2); SELECT * FROM ice.db.back ORDER BY id", "1", "2")
}

func TestATableWithTwoNamesIsNotPurged(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("CREATE TABLE t USING iceberg AS SELECT 1 AS id; CREATE TABLE ice.db.twin LOCATION '" + l.path("t") + "'")
	l.expectNotice("only as ice.db.twin")
	l.fails("DROP TABLE t PURGE", "UNSAFE_PURGE")
	l.fails("DROP TABLE ice.db.twin PURGE", "UNSAFE_PURGE")
	l.expect("SELECT * FROM ice.db.twin", "1")
	l.run("DROP TABLE ice.db.twin; DROP TABLE t PURGE")
	if l.exists("t") {
		t.Error("the directory stayed")
	}
}

func TestATableThatLostItsMetadataCanBeDropped(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("CREATE TABLE ice.db.a (id INT); CREATE TABLE ice.db.b (id INT); USE ice")
	l.must(os.RemoveAll(l.path("_ice/db/a")))
	l.expectListed(ast.Scope{}, "ice.db.a: unreadable", "ice.db.b: DISABLE (by default)")
	l.expect("DROP TABLE db.a; SHOW TABLES IN db", "db | b | false")
}

// tiringStore fails every deletion after the first few.
type tiringStore struct {
	storage.Store
	left *atomic.Int64
}

func (s tiringStore) Delete(ctx context.Context, location string) error {
	if s.left.Add(-1) < 0 {
		return fs.ErrPermission
	}
	return s.Store.Delete(ctx, location)
}

func TestAnInterruptedIcebergPurgeFinishes(t *testing.T) {
	for allowed, done := int64(0), false; !done; allowed++ {
		l := newLake(t)
		l.run("CREATE TABLE t USING iceberg AS SELECT 1 AS id; INSERT INTO t VALUES (2)")
		var left atomic.Int64
		left.Store(allowed)
		tiring := l.reopen(Config{}, func(store storage.Store) storage.Store { return tiringStore{store, &left} })
		_, err := tiring.try(t.Context(), "DROP TABLE t PURGE")
		if done = err == nil; !done {
			l.run("DROP TABLE t PURGE")
		}
		if l.exists("t") {
			t.Fatalf("after %d deletions, left %q", allowed, l.files("t"))
		}
	}
}

func TestATableKeepsItsFormat(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("CREATE TABLE d AS SELECT 1 AS id; CREATE TABLE i USING iceberg AS SELECT 2 AS id")
	l.fails("SELECT * FROM iceberg.`"+l.path("d")+"`", "ICEBERG_MISSING_TABLE")
	l.fails("SELECT * FROM delta.`"+l.path("i")+"`", "DELTA_MISSING_DELTA_TABLE")
	l.fails("CREATE OR REPLACE TABLE d USING iceberg AS SELECT 3 AS id", "TABLE_FORMAT_MISMATCH")
	l.fails("CREATE TABLE r USING delta LOCATION '"+l.path("i")+"'", "TABLE_FORMAT_MISMATCH")
	l.fails("CREATE TABLE ice.db.r LOCATION '"+l.path("d")+"'", "TABLE_FORMAT_MISMATCH")
	l.fails("CREATE TABLE ice.db.r (id INT) USING delta", "UNSUPPORTED_TABLE_FORMAT")
	l.fails("CREATE TABLE delta.`"+l.path("i")+"` (id INT)", "TABLE_OR_VIEW_ALREADY_EXISTS")
	l.fails("CONVERT TO DELTA i", "DELTA_CONVERT_NON_PARQUET_TABLE")
	l.expect("CREATE TABLE r LOCATION '"+l.path("i")+"'; SELECT * FROM r", "2")
}

func TestADirectoryOfBothFormatsIsWrittenOnlyAsDelta(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE both USING iceberg AS SELECT 1 AS id; CREATE TABLE d (id INT)")
	l.must(os.Rename(l.path("d/_delta_log"), l.path("both/_delta_log")))
	l.expect("INSERT INTO both VALUES (2); SELECT * FROM both", "2")
	l.run("CREATE TABLE mirror USING iceberg LOCATION '" + l.path("both") + "'")
	for _, name := range []string{"iceberg.`" + l.path("both") + "`", "mirror"} {
		l.expect("SELECT * FROM "+name, "1")
		l.fails("INSERT INTO "+name+" VALUES (3)", "ICEBERG_TABLE_READ_ONLY")
		l.fails("VACUUM "+name, "ICEBERG_TABLE_READ_ONLY")
	}
	l.fails("DROP TABLE mirror; DROP TABLE both PURGE", "UNSAFE_PURGE")
}

func TestACatalogStoresAndShowsNoSecret(t *testing.T) {
	l := newLake(t)
	for _, options := range []string{
		"type 'rest', uri 'http://127.0.0.1', token 'hunter2'",
		"type 'rest', uri 'http://me:hunter2@127.0.0.1'",
		"type 'sql', uri 'postgresql://me:hunter2@127.0.0.1/db'",
		"type 'hadoop', warehouse 'w', credential 'hunter2'",
	} {
		failure := l.fails("EXPLAIN CREATE CATALOG c USING iceberg OPTIONS ("+options+")", "INVALID_CATALOG_OPTION")
		if text := failure.Error() + strings.Join(failure.Details(), ""); strings.Contains(text, "hunter2") {
			t.Errorf("shown: %s", text)
		}
	}
	l.reopen(Config{DryRun: true}, nil).run("CREATE CATALOG c USING iceberg OPTIONS (type 'sql', uri '" + l.path("c.db") + "')")
	l.fails("CREATE CATALOG c USING iceberg OPTIONS (type 'sql', uri '"+l.path("no/c.db")+"')", "CATALOG_FAILED")
	if written := l.files("."); len(written) > 0 {
		t.Errorf("wrote %q", written)
	}
}

func TestACatalogOutOfReachCanBeLeftAndDropped(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("USE ice.db")
	l.session.Close()
	l.must(os.Remove(l.path("catalog.db")))
	l.fails("SHOW TABLES", "CATALOG_FAILED")
	l.expect("USE main; DROP CATALOG ice; SHOW CATALOGS", "main")
}

func TestASchemaComesBeforeACatalogButADirectoryDoesNot(t *testing.T) {
	l := newLake(t)
	l.run("CREATE CATALOG ice USING iceberg OPTIONS (type 'hadoop', warehouse '" + l.path("ice") + "'); CREATE SCHEMA ice.db")
	l.expect("USE ice; SHOW SCHEMAS", "db")
	l.run("USE main; CREATE CATALOG s LOCATION '" + l.path("_other") + "'; CREATE TABLE s.t AS SELECT 'catalog' AS home")
	l.expect("SELECT * FROM s.default.t", "catalog")
	l.expect("CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 'schema' AS home; SELECT * FROM s.t", "schema")
}
