package grammar_test

import (
	"strings"
	"testing"
)

func TestErrorsSayWhatWasExpected(t *testing.T) {
	for _, c := range [][]string{
		{"VACUM t", "1:1: [PARSE_SYNTAX_ERROR] unexpected 'VACUM'; expected a statement", "did you mean VACUUM?"},
		{"VACUUM t RETIAN 7 DAYS", "1:10", "expected DRY, FULL, LITE, RETAIN or the end of the statement", "did you mean RETAIN?"},
		{"VACUUM t RETAIN 7", "1:18", "unexpected end of the statement; expected DAY, DAYS, HOUR or HOURS"},
		{"VACUUM t RETAIN HOURS", "expected a number"},
		{"VACUUM t\nDRYRUN", "2:1", "DRY"},
		{"VACUUM t VACUUM u", "1:10"},
		{"VACUUM /data/t", "a path needs quotes"},
		{"VACUUM my-table", "hyphen"},
		{"OPTIMIZE t ZORDR BY a", "did you mean ZORDER?"},
		{"OPTIMIZE t WHERE ZORDER BY a", "1:18", "expected an expression"},
		{"OPTIMIZE t ZORDER BY (a, )", "expected a name", "remove the comma"},
		{"SELECT a FORM t", "did you mean FROM instead of FORM?"},
		{"SELECT * FORM t", "did you mean FROM instead of FORM?"},
		{"SELECT a, FROM t", "1:11", "remove the comma"},
		{"SELECT a 5", "an operator", "FROM"},
		{"SELECT (1", "expected an operator, ')' or ','"},
		{"SELECT * FROM t VERSION AS 5", "1:28", "expected OF"},
		{"SELECT * FROM t WHER a = 1", "did you mean WHERE instead of WHER?"},
		{"SELECT * FROM t\nVACUUM u", "put a semicolon before it"},
		{"SELECT INTERVAL 1 WEEKK", "did you mean WEEK?"},
		{"DESCRIBE HISTROY t", "did you mean HISTORY instead of HISTROY?"},
		{"CREATE TABEL t", "1:8", "did you mean TABLE?"},
		{"SHOW", "TABLES", "SCHEMAS"},
		{"SHOW TABLE", "did you mean TABLES?"},
		{"OPTIMIZE t ORDER BY a", "did you mean ZORDER?"},
		{"VACUUM TABLE t", "directly after VACUUM"},
		{"SELECT a FROM t GROUP a", "expected BY"},
		{"SELECT * FROM t AS OF 5", "VERSION AS OF or TIMESTAMP AS OF"},
		{"EXPLAIN", "1:8", "expected a statement"},
		{"CREATE TABLE t (a)", "expected a type"},
		{"CREATE TABLE t (a STIRNG)", "UNSUPPORTED_DATATYPE", "did you mean STRING?"},
		{"CREATE TABLE t (a VARCHAR)", "DATATYPE_MISSING_SIZE"},
		{"CREATE TABLE t (a DECIMAL(39, 0))", "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION"},
		{"CREATE TABLE t USING a USING b", "1:24: [DUPLICATE_CLAUSES] USING"},
		{"ALTER TABLE t SET TBLPROPERTIES (a = 1, 'a' = 2)", "DUPLICATE_KEY"},
		{"ALTER TABLE t SET TBLPROPERTIES (a = b)", "expected a string, a number, FALSE or TRUE"},
		{"VACUUM t LITE FULL", "DUPLICATE_CLAUSES"},
		{"VACUUM t RETAIN 1 HOURS RETAIN 2 HOURS", "DUPLICATE_CLAUSES"},
		{"VACUUM t RETAIN 9999999 HOURS", "292 years"},
		{"VACUUM t RETAIN 1e999999999 HOURS", "a plain number"},
		{"VACUUM ``", "cannot be empty"},
		{"VACUUM ''", "cannot be empty"},
		{"SELECT * FROM t@v1 VERSION AS OF 2", "MULTIPLE_FORMATS"},
		{"SELECT * FROM t@20261399000000000", "DELTA_TIMESTAMP_INVALID"},
		{"SELECT * FROM t@12", "@v12"},
		{"SELECT X'zz'", "INVALID_TYPED_LITERAL"},
		{"SELECT ‘a’", "1:8", "‘ (U+2018) is a curly quote"},
		{"SELECT 'a’", "1:10", "curly quote"},
		{"SET k = “false”", "curly quote"},
		{`VACUUM 'C:\t\'`, "1:8", "never closed", "backslash"},
		{"SELECT 1 /* a /* b */", "UNCLOSED_BRACKETED_COMMENT"},
		{"SET k = false\nVACUUM t", "2:1", "semicolon"},
		{"SET k = a--b", "put the value in quotes"},
		{"SET k v", "INVALID_SET_SYNTAX"},
		{"RESET a = 1", "INVALID_RESET_COMMAND_FORMAT"},
		{"SELECT 1;\n%python\nprint('", "2:1: [UNSUPPORTED_CELL] a %python cell"},
		{"-- MAGIC %scala\n-- MAGIC x", "a %scala cell"},
		{"%%configure\n{\"conf\": {\"a\" 1}}", "2:15: [INVALID_CONFIGURE_CELL]"},
		{`%%configure {"conf": {`, "never closed"},
		{`%%configure {"defaultLakehouse": {"name": "x"}}`, "defaultLakehouse"},
		{"SELECT 'caf\xe9'", "1:12: [INVALID_SCRIPT_ENCODING]"},
	} {
		wantError(t, c[0], nil, c[1:]...)
	}
}

func TestHabitsFromOtherEnginesGetTheirCounterpart(t *testing.T) {
	for script, next := range map[string]string{
		"FROM t SELECT a":         "a query starts with SELECT",
		"UNDROP TABLE t":          "register the table again",
		"undo":                    "RESTORE table TO VERSION AS OF n",
		"ROLLBACK":                "RESTORE table TO VERSION AS OF n",
		"SHOW HISTORY t":          "write DESCRIBE HISTORY table",
		"SHOW STORAGE t":          "DESCRIBE STORAGE table",
		"DESC VERSIONS t":         "write SHOW VERSIONS table",
		"DESCRIBE s.t a":          "takes no column's name",
		"VACUUM FULL t":           "comes after the table's name",
		"SELECT TOP 3 a":          "LIMIT n",
		"OPTIMIZE t Z-ORDER BY a": "ZORDER as one word",
		"ALTER TABLE t ALTER COLUMN a SET DATA TYPE BIGINT": "write TYPE without SET DATA",
		"ALTER TABLE t ADD COLUMN IF NOT EXISTS a INT":      "ADD COLUMN has no IF NOT EXISTS",
		"SELECT * FROM (DESCRIBE HISTORY t)":                "cannot be part of a query",
		"DELETE FROM t DRY RUN":                             "put EXPLAIN before it",
		"DELETE FROM t WHERE a = 1 DRY RUN":                 "put EXPLAIN before it",
		"DROP TABLE t PURGE DRY RUN":                        "put EXPLAIN before it",
		"RESTORE t TO 3":                                    "TIMESTAMP or VERSION",
		"RESTORE t TO VERSION 3":                            "expected AS",
		// With no better guess, the statement's own help is the next step.
		"VACUUM t RETAIN 7 DRY RUN": "HELP VACUUM gives the syntax",
		"DESCRIBE DETAIL t a":       "HELP DESCRIBE gives the syntax",
		"SHOW STORAGE IN 5":         "HELP SHOW STORAGE gives the syntax",
		"frobnicate t":              "HELP lists the statements",
	} {
		wantError(t, script, nil, next)
	}
	parse(t, "ALTER TABLE t ADD COLUMN if INT", nil)
}

func TestSparkFeaturesThatAreLackingAreNamed(t *testing.T) {
	for script, name := range map[string]string{
		"create or replace view v":                           "CREATE OR REPLACE",
		"VACUUM t\nGRANT ALL":                                "GRANT statements",
		"VACUUM t USING INVENTORY u":                         "USING INVENTORY",
		"ALTER TABLE t RENAME TO u":                          "RENAME TO",
		"ALTER TABLE t DROP FEATURE x":                       "DROP FEATURE",
		"ALTER TABLE t SET LOCATION 'x'":                     "SET LOCATION",
		"ALTER TABLE t ADD COLUMN a INT DEFAULT 1":           "DEFAULT",
		"CREATE TABLE t (a INT, CONSTRAINT c CHECK (a > 1))": "CONSTRAINT",
		"CREATE TABLE t (a DATE) PARTITIONED BY (weeks(a))":  "partition transform",
		"SELECT a FROM t PIVOT (sum(b) FOR c IN (1))":        "PIVOT",
		"ALTER TABLE t WRITE ORDERED BY a":                   "WRITE ORDERED BY",
		"ALTER TABLE t ADD PARTITION FIELD a":                "PARTITION FIELD",
		"ALTER TABLE t REPLACE PARTITION FIELD a WITH b":     "REPLACE PARTITION FIELD",
		"ALTER TABLE t SET IDENTIFIER FIELDS a":              "IDENTIFIER FIELDS",
		"COPY INTO t FROM (SELECT * FROM 'x')":               "a query in COPY INTO",
		"SELECT transform(a, x -> x)":                        "lambda",
		"EXPLAIN EXTENDED SELECT 1":                          "EXPLAIN EXTENDED",
		"WITH RECURSIVE u AS (SELECT 1) SELECT * FROM u":     "WITH RECURSIVE",
		"SELECT * FROM a, LATERAL (SELECT 1)":                "LATERAL",
	} {
		wantError(t, script, nil, "[UNSUPPORTED_FEATURE]", name)
	}
}

func TestLimits(t *testing.T) {
	nest := func(depth int, open, middle, shut string) string {
		return strings.Repeat(open, depth) + middle + strings.Repeat(shut, depth)
	}
	for _, c := range [][4]string{
		{"SELECT ", "(", "1", ")"}, {"SELECT ", "f(", "1", ")"}, {"SELECT ", "NOT ", "a", ""}, {"SELECT ", "a[", "1", "]"},
		{"SELECT ", "CASE WHEN a THEN ", "1", " END"}, {"SELECT a::", "ARRAY<", "INT", ">"},
		{"", "(", "SELECT 1", ")"}, {"", "SELECT * FROM (", "SELECT 1", ")"},
	} {
		parse(t, c[0]+nest(199, c[1], c[2], c[3]), nil)
		wantError(t, c[0]+nest(5000, c[1], c[2], c[3]), nil, "STATEMENT_TOO_COMPLEX", "200 levels")
	}
	parse(t, "SELECT 1"+strings.Repeat("+1", 10_000), nil)
	wantError(t, "SELECT 1"+strings.Repeat("+1", 10_001), nil, "STATEMENT_TOO_COMPLEX")
	wantError(t, "SELECT '"+strings.Repeat("x", 16<<20)+"'", nil, "STATEMENT_TOO_LARGE", "16 MiB")
	wantError(t, "VALUES "+strings.Repeat("1,", 1_000_000)+"1", nil, "STATEMENT_TOO_LARGE")
	wantError(t, "VALUES "+strings.Repeat("(1, 'a'),", 20_000)+")", nil, "1:180008", "expected an expression")
}
