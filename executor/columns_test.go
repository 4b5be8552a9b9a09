package executor

import (
	"os"
	"strings"
	"testing"
)

const withColumnMapping = " TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"

func TestAddedColumnsAreNullInOldRows(t *testing.T) {
	for _, properties := range []string{"", withColumnMapping, " TBLPROPERTIES ('delta.columnMapping.mode' = 'id')"} {
		l := newLake(t)
		l.run("CREATE TABLE t (id INT, a ARRAY<STRUCT<x: INT>>, m MAP<STRING, STRUCT<v: INT>>)" + properties)
		l.run("INSERT INTO t VALUES (1, array(named_struct('x', 2)), map('k', named_struct('v', 3)))")
		l.run("ALTER TABLE t ADD COLUMNS (z STRING FIRST, A.element.y INT FIRST, m.value.w INT, at TIMESTAMP_NTZ AFTER ID)")
		l.expectNotice("timestampNtz")
		l.expect("SELECT * FROM t", "NULL | 1 | NULL | [{null, 2}] | {k -> {3, null}}")
		l.expectInFile("t/_delta_log/00000000000000000002.json", `"readerFeatures"`, `"operation":"ADD COLUMNS"`,
			`{"column":{"name":"a.element.y","type":"integer","nullable":true,"metadata":{}},"position":"FIRST"}`)
	}
}

func TestRenamedColumnsKeepTheirDataAndDroppedOnesLoseIt(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT, s STRUCT<a: INT, b: INT>, p INT) PARTITIONED BY (p) TBLPROPERTIES ('delta.dataSkippingStatsColumns' = 'id,s.a');
		INSERT INTO t VALUES (1, named_struct('a', 2, 'b', 3), 4)`)
	l.fails("ALTER TABLE t DROP COLUMN id", "DELTA_UNSUPPORTED_DROP_COLUMN")
	_, enable, _ := strings.Cut(l.fails("ALTER TABLE t RENAME COLUMN id TO n", "DELTA_UNSUPPORTED_RENAME_COLUMN").Next, "run ")
	l.run(enable)
	l.run("ALTER TABLE t RENAME COLUMN s TO `s 2`; ALTER TABLE t RENAME COLUMN p TO q; ALTER TABLE t DROP COLUMNS (id, `s 2`.b)")
	l.run("ALTER TABLE t ADD COLUMNS (id INT, `s 2`.b INT); INSERT INTO t VALUES (named_struct('a', 5, 'b', 6), 4, 7); OPTIMIZE t")
	l.expect("SELECT * FROM t WHERE q = 4 ORDER BY id", "{2, null} | 4 | NULL", "{5, 6} | 4 | 7")
	l.expect("SELECT id, s.b, p FROM t VERSION AS OF 1", "1 | 3 | 4")
	l.expect("SHOW TBLPROPERTIES t ('delta.dataSkippingStatsColumns')", "delta.dataSkippingStatsColumns | `s 2`.a")
	l.expect("SHOW TBLPROPERTIES t ('delta.columnMapping.maxColumnId')", "delta.columnMapping.maxColumnId | 7")
}

func TestImpossibleColumnChangesCommitNothing(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT, s STRUCT<o: INT>, m MAP<STRUCT<a: INT, b: INT>, INT>, v STRUCT<c: VARCHAR(2)>, p INT) PARTITIONED BY (p)" + withColumnMapping)
	for change, class := range map[string]string{
		"ADD COLUMN z INT NOT NULL":   "DELTA_OPERATION_NOT_ALLOWED",
		"ADD COLUMNS (z INT, ID INT)": "FIELD_ALREADY_EXISTS",
		"ADD COLUMN id.z INT":         "INVALID_FIELD_NAME",
		"ADD COLUMN m.z INT":          "INVALID_FIELD_NAME",
		"ADD COLUMN z INT AFTER y":    "FIELD_NOT_FOUND",
		"ADD COLUMN v.z INT":          "DELTA_UNSUPPORTED_DATA_TYPES",
		"RENAME COLUMN id TO S":       "FIELD_ALREADY_EXISTS",
		"RENAME COLUMN s.z TO y":      "UNRESOLVED_COLUMN.WITH_SUGGESTION",
		"DROP COLUMN p":               "DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN",
		"DROP COLUMN s.o":             "DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA",
		"DROP COLUMN m.key.a":         "DELTA_UNSUPPORTED_DROP_COLUMN",
		"DROP COLUMNS (id, s, m, v)":  "DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION",
	} {
		l.fails("ALTER TABLE t "+change, class)
	}
	l.run("ALTER TABLE t DROP COLUMN IF EXISTS z")
	l.reopen(Config{DryRun: true}, nil).expect("ALTER TABLE t DROP COLUMN id", "Alter table t at version 0", "  - drop column id", "  - no data file is changed")
	if history := l.run("DESCRIBE HISTORY t"); len(history.rows) != 1 {
		t.Errorf("committed %v", history.column("operation"))
	}
}

func TestColumnsThatTheTableDependsOnStay(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (k INT, id INT, s STRUCT<a: INT, b: INT>, n INT, g INT COMMENT 'G', abs INT)" + withColumnMapping)
	text, err := os.ReadFile(l.path(firstCommitOfT))
	l.must(err)
	l.write(firstCommitOfT, strings.NewReplacer(
		`\"comment\":\"G\"`, `\"delta.generationExpression\":\"n + 1\"`,
		`"configuration":{`, "\"configuration\":{\"delta.constraints.c\":\"abs(`ID`) > S . a AND 'k' != ''\",",
	).Replace(string(text)))
	for _, change := range []string{"DROP COLUMN id", "RENAME COLUMN s TO r", "DROP COLUMN s.a"} {
		l.fails("ALTER TABLE t "+change, "DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE")
	}
	l.fails("ALTER TABLE t RENAME COLUMN n TO m", "DELTA_GENERATED_COLUMNS_DEPENDENT_COLUMN_CHANGE")
	l.run("ALTER TABLE t DROP COLUMNS (k, s.b, n, g, abs)")
}

func TestAClusteringColumnCanBeRenamedButNotDropped(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT, s STRUCT<a: INT, b: INT>, n INT) CLUSTER BY (id, s.a)" + withColumnMapping + "; ALTER TABLE t RENAME COLUMN id TO k")
	for _, column := range []string{"K", "s", "s.a"} {
		l.fails("ALTER TABLE t DROP COLUMN "+column, "DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN")
	}
	l.run("ALTER TABLE t DROP COLUMN s.b; ALTER TABLE t CLUSTER BY (n); ALTER TABLE t DROP COLUMNS (k, s)")
}

func TestAColumnThatAnInvariantReadsStays(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (low INT, high INT COMMENT 'G', other INT)" + withColumnMapping)
	invariant := `\"delta.invariants\":\"{\\\"expression\\\":{\\\"expression\\\":\\\"high > low\\\"}}\"`
	l.write(firstCommitOfT, strings.Replace(l.commitText("0"), `\"comment\":\"G\"`, invariant, 1))
	for _, change := range []string{"DROP COLUMN low", "RENAME COLUMN low TO least", "RENAME COLUMN high TO most"} {
		l.fails("ALTER TABLE t "+change, "DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE")
	}
	l.run("ALTER TABLE t DROP COLUMN other")
	l.fails("INSERT INTO t VALUES (2, 1)", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES")
}

func TestNewColumnsConformToTheTablesFeatures(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableIcebergCompatV2' = 'true', 'delta.enableChangeDataFeed' = 'true');
		ALTER TABLE t ADD COLUMN a ARRAY<INT>`)
	l.expectInFile("t/_delta_log/00000000000000000001.json", `.element":3`, `"delta.columnMapping.maxColumnId":"3"`)
	l.fails("ALTER TABLE t RENAME COLUMN id TO _change_type", "DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS")
}
