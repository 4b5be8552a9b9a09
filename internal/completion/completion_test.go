package completion

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/lineedit"
	"github.com/lakesql/lakesql/internal/table"
)

// lake is a warehouse with a second catalog.
type lake struct {
	// stall, unless nil, holds up Tables until it is closed.
	stall chan struct{}
}

func (lake) Catalogs(context.Context) ([]string, error) { return []string{"lake", "main"}, nil }

func (lake) Schemas(_ context.Context, parent []string) ([]string, error) {
	return map[string][]string{"": {"sales"}, "main": {"sales"}, "lake": {"db"}}[strings.Join(parent, ".")], nil
}

func (l lake) Tables(_ context.Context, schema []string) ([]string, error) {
	if l.stall != nil {
		<-l.stall
	}
	return map[string][]string{
		"": {"Returns", "odd name", "orders"}, "sales": {"items"}, "main.sales": {"items"}, "lake.db": {"trips"},
	}[strings.Join(schema, ".")], nil
}

func (lake) Table(_ context.Context, name ast.TableName) (engine.TableNames, error) {
	columns := func(names ...string) (schema table.Schema) {
		for _, name := range names {
			schema = append(schema, table.Column(name, table.Of(table.Long)))
		}
		return schema
	}
	switch strings.Join(name.Parts, ".") + name.Path {
	case "orders", "/data/orders":
		address := table.Column("address", table.Type{Kind: table.Struct, Fields: columns("city", "zip")})
		return engine.TableNames{Format: "delta", Columns: append(columns("customerId", "region"), address), Properties: []string{"team"}}, nil
	case "sales.items":
		return engine.TableNames{Format: "iceberg", Columns: columns("sku", "from", "unit price")}, nil
	case "broken":
		panic("no columns")
	}
	return engine.TableNames{}, errors.New("no such table")
}

func (lake) Tags(_ context.Context, name ast.TableName) ([]string, error) {
	return map[string][]string{"orders": {"it's", "year_end"}}[name.String()], nil
}

func (lake) PropertyValues(key string) []string {
	return map[string][]string{"delta.appendOnly": {"true", "false"}}[key]
}

// describe gives the one text that Tab makes, or else the candidates with commas between.
func describe(before string, found lineedit.Completion) string {
	if len(found.Candidates) == 1 {
		return before[:found.Start] + found.Candidates[0].Text + found.Candidates[0].Suffix
	}
	var texts []string
	for _, candidate := range found.Candidates {
		texts = append(texts, candidate.Text)
	}
	return strings.Join(texts, ",")
}

// check takes inputs with | for the cursor, and results with … for an unchanged beginning.
func check(t *testing.T, cases map[string]string) {
	t.Helper()
	c := New(lake{})
	c.patience *= 100
	for input, want := range cases {
		before, after, _ := strings.Cut(input, "|")
		got := describe(before, c.SQL(before+after, len(before)))
		if ending, elided := strings.CutPrefix(want, "…"); got != want && (!elided || !strings.HasSuffix(got, ending) || !strings.HasPrefix(got, before[:3])) {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestKeywordsAreThoseThatCanComeNext(t *testing.T) {
	check(t, map[string]string{
		"opti|":                          "optimize ",
		"Opti|":                          "OPTIMIZE ",
		"SELECT 1; vacu|":                "SELECT 1; vacuum ",
		"EXPLAIN VAC|":                   "EXPLAIN VACUUM ",
		"gra|":                           "",
		"VACUUM orders |":                "DRY,FULL,LITE,RETAIN",
		"vacuum orders retain 7 h|":      "hour,hours",
		"vacuum orders dry |":            "vacuum orders dry run ",
		"VACUUM ${t} RE|":                "… RETAIN ",
		"OPTIMIZE orders\n-- why\nZ|":    "…\nZORDER ",
		"desc h|":                        "health,history",
		"CREATE OR |":                    "CREATE OR REPLACE ",
		"SHOW T|":                        "TABLES,TAGS,TBLPROPERTIES",
		"SELECT * FROM orders W|":        "WHERE,WINDOW",
		"SELECT * FROM orders V|":        "… VERSION ",
		"SELECT 1 ORDER BY 1 DESC lim|":  "… limit ",
		"SELECT CAST(1 AS BIG|":          "… BIGINT ",
		"ALTER TABLE orders DROP CO|":    "COLUMN,COLUMNS,CONSTRAINT",
		"CREATE TABLE t (a INT) USING |": "delta,iceberg",
		"SELECT ROW_N|":                  "SELECT ROW_NUMBER(",
		"SELECT regexp_e|":               "regexp_extract,regexp_extract_all",
		"SELEC 1 fr|":                    "",
		"SELECT 1 -- fr|":                "",
		"SELECT 1 /* fr|":                "",
		"SELECT 'fr|":                    "",
		"SELECT 'a;b' fr|":               "… from ",
	})
}

func TestTablesSchemasAndCatalogs(t *testing.T) {
	check(t, map[string]string{
		"VACUUM |":                             "Returns,`odd name`,orders,sales.,lake.,main.",
		"optimize RET|":                        "optimize Returns ",
		"VACUUM od|":                           "VACUUM `odd name` ",
		"VACUUM `odd n|":                       "VACUUM `odd name` ",
		"VACUUM `or|":                          "VACUUM `orders` ",
		"DESCRIBE HISTORY sales.|":             "DESCRIBE HISTORY sales.items ",
		"SELECT * FROM orders, `sales`.i|":     "… `sales`.items ",
		"SELECT * FROM lake.|":                 "… lake.db.",
		"MERGE INTO orders USING lake.db.t|":   "… lake.db.trips ",
		"WITH recent AS (SELECT 1) TABLE rec|": "… recent ",
		"VACUUM del|":                          "VACUUM delta.`",
		"USE sa|":                              "USE sales",
		"SHOW TABLES IN lake.|":                "… lake.db",
		"DROP SCHEMA IF EXISTS s|":             "… sales",
		"SHOW SCHEMAS IN |":                    "lake,main",
		"DROP CATALOG l|":                      "… lake",
	})
}

func TestColumns(t *testing.T) {
	check(t, map[string]string{
		"SELECT * FROM orders WHERE |":                               "customerId,region,address",
		"SELECT * FROM orders WHERE reg|":                            "… region",
		"SELECT sk| FROM sales.items":                                "SELECT sku",
		"SELECT sk|\nFROM sales.items; SELECT * FROM orders":         "SELECT sku",
		"SELECT cust|; SELECT * FROM orders":                         "",
		"SELECT i.| FROM orders o JOIN sales.items AS i":             "sku,`from`,`unit price`",
		"SELECT `un|` FROM sales.items":                              "SELECT `unit price`",
		"SELECT o.r| FROM sales.items, orders VERSION AS OF 1 o":     "SELECT o.region",
		"SELECT orders.address.| FROM orders":                        "city,zip",
		"SELECT address.c| FROM delta.`/data/orders`":                "SELECT address.city",
		"SELECT count(*) AS total FROM orders ORDER BY tot|":         "… total",
		"OPTIMIZE orders\nZORDER BY (region, CUSTOM|":                "…, customerId",
		"OPTIMIZE '/data/orders' WHERE cust|":                        "… customerId",
		"UPDATE orders SET r|":                                       "… region",
		"INSERT INTO TABLE orders (r|":                               "…(region",
		"MERGE INTO orders t USING sales.items s ON t.region = s.s|": "… s.sku",
		"ALTER TABLE orders RENAME COLUMN r|":                        "… region",
		"ALTER TABLE orders ADD COLUMN r|":                           "",
		"CREATE TABLE t (id INT, day DATE) PARTITIONED BY (d|":       "…(day",
		"SELECT * FROM broken WHERE cust|":                           "",
		"SELECT * FROM missing WHERE cust|":                          "",
	})
}

func TestPropertiesSettingsProceduresAndTags(t *testing.T) {
	check(t, map[string]string{
		"ALTER TABLE orders SET TBLPROPERTIES (delta.app|":                "…('delta.appendOnly' = ",
		"ALTER TABLE orders SET TBLPROPERTIES ('a' = 'b', \"delta.logR|":  `…, "delta.logRetentionDuration" = `,
		"ALTER TABLE orders SET TBLPROPERTIES ('delta.appendOnly' = 't|":  "… = 'true'",
		"ALTER TABLE orders SET TBLPROPERTIES (delta.appendOnly = |":      "'true,'false",
		"ALTER TABLE orders SET TBLPROPERTIES ('gc|":                      "",
		"ALTER TABLE sales.items SET TBLPROPERTIES ('gc|":                 "…('gc.enabled' = ",
		"CREATE TABLE t (a INT) USING iceberg TBLPROPERTIES ('delta|":     "",
		"CREATE TABLE IF NOT EXISTS t (a INT) TBLPROPERTIES ('delta.app|": "…('delta.appendOnly' = ",
		"ALTER TABLE orders UNSET TBLPROPERTIES IF EXISTS (|":             "…('team'",
		"SHOW TBLPROPERTIES orders (|":                                    "…('team'",
		"set SPARK.sql.session|":                                          "set spark.sql.session.timeZone",
		"RESET lakesql.catalog.|":                                         "RESET lakesql.catalog.name",
		"SET spark.sql.sources.partitionOverwriteMode = |":                "static,dynamic",
		"SET lakesql.storage.showTraffic=t|":                              "…=true",
		"SET TI|":                                                         "SET TIME ",
		"SET TIME |":                                                      "SET TIME ZONE ",
		"CALL system.exp|":                                                "CALL system.expire_snapshots(",
		"CALL lake.system.rollback_to_s|":                                 "CALL lake.system.rollback_to_snapshot(",
		"CALL la|":                                                        "CALL lake.system.",
		"CALL system.expire_snapshots('t', ol|":                           "…, older_than => ",
		"CALL system.register_table(table => 't', |":                      "metadata_file,dry_run",
		"CALL system.expire_snapshots(dry_run => t|":                      "…=> true",
		"CALL system.expire_snapshots(table => 'sales.i|":                 "…=> 'sales.items'",
		"CALL lake.system.expire_snapshots('db.|":                         "…('db.trips'",
		"SELECT * FROM orders VERSION AS OF 'y|":                          "… 'year_end'",
		"RESTORE orders TO VERSION AS OF i|":                              `… 'it\'s'`,
		"ALTER TABLE orders DROP TAG y|":                                  "… year_end",
	})
}

func TestPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, directory := range []string{"data/orders/_delta_log", "data/raw", "data/.hidden"} {
		if err := os.MkdirAll(directory, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join("data", "o'clock.csv"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	check(t, map[string]string{
		"VACUUM delta.`da|":                "VACUUM delta.`data/",
		"VACUUM delta.`data/|":             "`data/orders,`data/raw/",
		"VACUUM delta.`./data/o|":          "VACUUM delta.`./data/orders`",
		"VACUUM 'data/o|' DRY RUN":         "VACUUM 'data/orders'",
		"CREATE TABLE t LOCATION 'data/r|": "… 'data/raw/",
		"COPY INTO t FROM 'data/o\\'|":     `… 'data/o\'clock.csv'`,
		"SELECT 'da|":                      "",
		"VACUUM 's3://da|":                 "",
	})
}

func TestSlowStoreOnlyDelaysNames(t *testing.T) {
	stall := make(chan struct{})
	c := New(lake{stall})
	c.patience = 0
	const text = "DESCRIBE h"
	if found := c.SQL(text, len(text)); describe(text, found) != "health,history" || found.Note == "" {
		t.Errorf("got %+v", found)
	}
	close(stall)
	<-c.lookups.last
	c.patience = New(nil).patience
	if found := c.SQL("VACUUM or", len("VACUUM or")); len(found.Candidates) != 1 || found.Note != "" {
		t.Errorf("once the store has answered, got %+v", found)
	}
	<-c.Finish()
}

func TestEveryCursorPositionIsSafe(t *testing.T) {
	c := New(lake{})
	for _, text := range []string{"x.`a``b`.'c\\'' r'd /*", "SET a.=;(,)=", "CALL s.x.(=>'", "SHOW TBLPROPERTIES ( = é", "%%configure {", "CALL expire_snapshots('`a.'"} {
		for cursor := range text + " " {
			if found := c.SQL(text, cursor); found.Start > cursor {
				t.Errorf("%q at %d: starts at %d", text, cursor, found.Start)
			}
		}
	}
}
