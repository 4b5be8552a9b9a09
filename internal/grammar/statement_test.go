package grammar_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar"
)

const selectStar = "Query{Body:Select{Items:[SelectItem{Expr:Star{}}] From:"

var statementCases = [][2]string{
	{"optimize orders", "Optimize{Table:orders}"},
	{
		"OPTIMIZE s.t WHERE day >= '2026-01-01' ZORDER BY (id, a.b) VORDER DRY RUN",
		`Optimize{Table:s.t Where:(day >= "2026-01-01") ZOrderBy:[id, a.b] VOrder DryRun}`,
	},
	{"OPTIMIZE '/p' ZORDER BY date, version VORDER", "Optimize{Table:'/p' ZOrderBy:[date, version] VOrder}"},
	{"VACUUM DELTA.`./orders` RETAIN 0 HOURS", "Vacuum{Table:delta.`./orders` Retain:0s}"},
	{"VACUUM t DRY RUN RETAIN 1.5 DAYS LITE", "Vacuum{Table:t Lite Retain:36h0m0s DryRun}"},
	{"VACUUM t FULL RETAIN -010 hour", "Vacuum{Table:t Full Retain:-10h0m0s}"},
	{"VACUUM t RETAIN .4 HOURS", "Vacuum{Table:t Retain:24m0s}"},
	{"VACUUM t RETAIN 2. HOURS", "Vacuum{Table:t Retain:2h0m0s}"},
	{"VACUUM 2024_sales.`a``b`", "Vacuum{Table:`2024_sales`.`a``b`}"},
	{"OPTIMIZE t FULL", "Optimize{Table:t Full}"},
	{"REORG TABLE t WHERE p = 1 APPLY (PURGE) DRY RUN", "Reorg{Table:t Where:(p = 1) DryRun}"},
	{"CHECKPOINT t", "Checkpoint{Table:t}"},
	{"ANALYZE TABLE t COMPUTE DELTA STATISTICS", "Analyze{Table:t}"},
	{"RESTORE TABLE t TO VERSION AS OF 3 DRY RUN", "Restore{Table:t To:AsOf{Version:3} DryRun}"},
	{"RESTORE t TIMESTAMP AS OF '2030-01-01'", `Restore{Table:t To:AsOf{Timestamp:"2030-01-01"}}`},
	{"FSCK REPAIR TABLE t VERIFY ALL FILES DRY RUN", "Repair{Table:t VerifyFiles DryRun}"},
	{"ALTER TABLE t CLUSTER BY (a, s.b)", "ClusterBy{Table:t Columns:[a, s.b]}"},
	{"ALTER TABLE t CLUSTER BY NONE", "ClusterBy{Table:t}"},
	{"ALTER TABLE t RENAME COLUMN s.a TO b", "RenameColumn{Table:t Column:s.a To:b}"},
	{"ALTER TABLE t DROP COLUMNS IF EXISTS (a, b)", "DropColumns{Table:t IfExists Columns:[a, b]}"},
	{"CREATE DATABASE IF NOT EXISTS main.s", "CreateSchema{Name:main.s IfNotExists}"},
	{"DROP SCHEMA IF EXISTS s CASCADE", "DropSchema{Name:s IfExists Cascade}"},
	{"DROP SCHEMA s RESTRICT", "DropSchema{Name:s}"},
	{"DROP TABLE IF EXISTS t PURGE", "DropTable{Table:t IfExists Purge}"},
	{"DROP TABLE purge", "DropTable{Table:purge}"},
	{"CREATE TABLE t LOCATION '/p'", "CreateTable{Table:t Location:/p}"},
	{
		"CREATE TABLE IF NOT EXISTS t (comment CHAR(2) COMMENT 'c' NOT NULL) TBLPROPERTIES (a.b 1) COMMENT 'x' PARTITIONED BY (comment, d DATE) USING DELTA",
		"CreateTable{Table:t IfNotExists Columns:[ColumnDefinition{Field:Field{Name:comment Type:string Comment:c MaxLength:2 Padded}}, " +
			"ColumnDefinition{Field:Field{Name:d Type:date Nullable}}] Using:delta PartitionedBy:[PartitionTerm{Column:[comment]}, PartitionTerm{Column:[d]}] " +
			"Comment:x Properties:[Property{Key:a.b Value:1}]}",
	},
	{"CREATE TABLE t USING delta AS (SELECT * FROM u)", "CreateTable{Table:t Using:delta As:" + selectStar + "TableRef{Table:u}}}}"},
	{"CREATE TABLE t SELECT * FROM u", "CreateTable{Table:t As:" + selectStar + "TableRef{Table:u}}}}"},
	{
		"ALTER TABLE t SET TBLPROPERTIES ('a' 'x' 'y', b = TRUE, `c d` = -1)",
		"SetProperties{Table:t Properties:[Property{Key:a Value:xy}, Property{Key:b Value:true}, Property{Key:c d Value:-1}]}",
	},
	{"ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('a', b.c)", "UnsetProperties{Table:t IfExists Keys:[a, b.c]}"},
	{"USE s", "Use{Name:s}"},
	{"USE catalog", "Use{Name:catalog}"},
	{"USE SCHEMA a.b", "Use{Name:a.b}"},
	{"USE CATALOG c; SET CATALOG d", "Use{Name:c Catalog}; Use{Name:d Catalog}"},
	{"SHOW DATABASES IN c LIKE 'a*'", "ShowSchemas{Catalog:c Pattern:a*}"},
	{"SHOW TABLES; SHOW TABLES FROM s 'a'", "ShowTables{}; ShowTables{Schema:s Pattern:a}"},
	{"SHOW TBLPROPERTIES t ('k')", "ShowProperties{Table:t Key:k}"},
	{"DESC history; DESC detail.t", "DescribeTable{Table:history}; DescribeTable{Table:detail.t}"},
	{"DESCRIBE TABLE EXTENDED t", "DescribeTable{Table:t Extended}"},
	{"DESCRIBE HISTORY history LIMIT 010", "DescribeHistory{Table:history Limit:10}"},
	{"DESCRIBE DETAIL '/p'", "DescribeDetail{Table:'/p'}"},
	{"SET; SET -v; SET a.b; RESET; RESET a.b", "Set{}; Set{All}; Set{Key:a.b}; Reset{}; Reset{Key:a.b}"},
	{"SET a.b-c.2x = s3://b/p?x=1  2 -- note", "Set{Key:a.b-c.2x Value:s3://b/p?x=1  2}"},
	{"SET `a b`='x;y'; SET k=-1; SET k=", "Set{Key:a b Value:x;y}; Set{Key:k Value:-1}; Set{Key:k Value:}"},
	{"SET k = 'a', 'b'", "Set{Key:k Value:'a', 'b'}"},
	{"SET TIME ZONE 'Europe/Paris'", "Set{Key:spark.sql.session.timeZone Value:Europe/Paris}"},
	{"EXPLAIN VACUUM t; EXPLAIN SET k", "Explain{Statement:Vacuum{Table:t}}; Explain{Statement:Set{Key:k}}"},
	{"INSERT INTO t VALUES (1, 'a'), (2, NULL)", `Insert{Table:t Query:Query{Body:Values{Rows:[[1, "a"], [2, null]]}}}`},
	{"INSERT INTO t (values, b) VALUES 1, (2) + 3", "Insert{Table:t Columns:[values, b] Query:Query{Body:Values{Rows:[[1], [(2 + 3)]]}}}"},
	{"INSERT INTO t (SELECT * FROM u)", "Insert{Table:t Query:" + selectStar + "TableRef{Table:u}}}}"},
	{
		"INSERT OVERWRITE TABLE t PARTITION (a = 1, b) BY NAME TABLE u",
		"Insert{Table:t Overwrite Partition:[PartitionValue{Column:a Value:1}, PartitionValue{Column:b}] ByName Query:" + selectStar + "TableRef{Table:u}}}}",
	},
	{
		"SELECT DISTINCT t.*, a b, c AS from, d left FROM t WHERE x GROUP BY 1, b HAVING y ORDER BY a, b DESC, c NULLS LAST, d DESC NULLS FIRST LIMIT 5 OFFSET 2",
		"Query{Body:Select{Distinct Items:[SelectItem{Expr:Star{Qualifier:[t]}}, SelectItem{Expr:a Alias:b}, SelectItem{Expr:c Alias:from}, " +
			"SelectItem{Expr:d Alias:left}] From:TableRef{Table:t} Where:x GroupBy:[1, b] Having:y} OrderBy:[SortItem{Expr:a NullsFirst}, " +
			"SortItem{Expr:b Descending}, SortItem{Expr:c}, SortItem{Expr:d Descending NullsFirst}] Limit:5 Offset:2}",
	},
	{"SELECT * FROM t GROUP BY ALL LIMIT ALL", selectStar + "TableRef{Table:t} GroupByAll}}"},
	{"SELECT * FROM RANGE(1, 5) r(n)", selectStar + "TableFunction{Name:range Args:[1, 5] Alias:Alias{Name:r Columns:[n]}}}}"},
	{"SELECT * FROM VALUES (1) AS v(a)", selectStar + "Subquery{Query:Query{Body:Values{Rows:[[1]]}} Alias:Alias{Name:v Columns:[a]}}}}"},
	{"(SELECT * FROM t LIMIT 2) LIMIT 1", selectStar + "Subquery{Query:" + selectStar + "TableRef{Table:t}} Limit:2}}} Limit:1}"},
	{"SELECT * FROM t version", selectStar + "TableRef{Table:t Alias:Alias{Name:version}}}}"},
	{"SELECT * FROM t AS timestamp", selectStar + "TableRef{Table:t Alias:Alias{Name:timestamp}}}}"},
}

func TestStatements(t *testing.T) {
	for _, c := range statementCases {
		wantTree(t, c[0], nil, c[1])
	}
}

func TestTimeTravel(t *testing.T) {
	for _, c := range [][2]string{
		{"t VERSION AS OF 10", "t AsOf:AsOf{Version:10}"},
		{"t FOR SYSTEM_VERSION AS OF '3' x", `t AsOf:AsOf{Version:"3"} Alias:Alias{Name:x}`},
		{"t timestamp as of '2026-05-26'", `t AsOf:AsOf{Timestamp:"2026-05-26"}`},
		{"t FOR SYSTEM_TIME AS OF now() - INTERVAL 1 DAY", "t AsOf:AsOf{Timestamp:(Call{Name:now} - Interval{Text:1 day})}"},
		{"s.t@V012", "s.t AsOf:AsOf{Version:12}"},
		{"t@20260526010203004", `t AsOf:AsOf{Timestamp:"2026-05-26 01:02:03.004"}`},
		{"delta.`/a@b/t@v0`", "delta.`/a@b/t` AsOf:AsOf{Version:0}"},
		{"'/t@20260526010203004'", `'/t' AsOf:AsOf{Timestamp:"2026-05-26 01:02:03.004"}`},
		{"delta.`/t`@v1", "delta.`/t` AsOf:AsOf{Version:1}"},
		{"delta.`/t@vault`", "delta.`/t@vault`"},
	} {
		wantTree(t, "SELECT * FROM "+c[0], nil, selectStar+"TableRef{Table:"+c[1]+"}}}")
	}
}

func TestPathsAreToldFromNames(t *testing.T) {
	for name, want := range map[string]ast.TableName{
		"delta.t": {Parts: []string{"delta", "t"}}, "delta.`t`": {Format: "delta", Path: "t"}, "json.`t`": {Parts: []string{"json", "t"}},
		"parquet.`/t`": {Format: "parquet", Path: "/t"}, "delta.`/t@v1`": {Format: "delta", Path: "/t@v1"},
	} {
		got := parse(t, "VACUUM "+name, nil)[0].(*ast.Vacuum).Table
		if got.Node = (ast.Node{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %#v", name, got)
		}
	}
}

var expressionCases = [][2]string{
	{"a OR b AND NOT c = 1", "(a OR (b AND (NOT (c = 1))))"},
	{"a-1-2*-b", "((a - 1) - (2 * (- b)))"},
	{"a | b ^ c & d + e || f DIV 2 % ~g", "(a | (b ^ (c & ((d + e) || ((f DIV 2) % (~ g))))))"},
	{"a >> 1 > b << 2", "(Call{Name:shiftright Args:[a, 1]} > Call{Name:shiftleft Args:[b, 2]})"},
	{"a == b <> c <=> d", "(((a = b) != c) <=> d)"},
	{"a = b IS NOT NULL", "(NOT (IS NULL (a = b)))"},
	{"a IS DISTINCT FROM b AND c IS NOT DISTINCT FROM d", "((NOT (a <=> b)) AND (c <=> d))"},
	{"a NOT BETWEEN 1 AND 2 AND b IN (1, 2)", "((NOT Between{Operand:a Low:1 High:2}) AND In{Operand:b List:[1, 2]})"},
	{"a ilike 'x' ESCAPE '/' OR a REGEXP 'y'", `((a ILIKE/ "x") OR (a RLIKE "y"))`},
	{"a NOT LIKE ALL ('x', 'y')", `((NOT (a LIKE "x")) AND (NOT (a LIKE "y")))`},
	{"-9223372036854775808 + 1.5e-3D + .5BD + 1Y", "(((-9223372036854775808 + 1.5e-3D) + .5BD) + 1Y)"},
	{"date < DATE '2026-01-01' AND timestamp = TIMESTAMP_NTZ 'x'", `((date < date"2026-01-01") AND (timestamp = ntz"x"))`},
	{"from = end AND interval - 1 > limit", "((from = end) AND ((interval - 1) > limit))"},
	{"'NULL' || X'141' || `true`", `(("NULL" || x"\x01A") || true)`},
	{`'a' "b" 'it''s' r'\n'`, `"abit's\\n"`},
	{`'\t\'\%\_\q\u00e9\101\uD83D\uDE00\U0001F600\Z'`, `"\t'\\%\\_qéA😀😀\x1a"`},
	{"'${x}' /* a /* b */ */ /*+ hint */ -- c", `"${x}"`},
	{"INTERVAL '1' DAY -2 Hours", "Interval{Text:1 day -2 hours}"},
	{"INTERVAL '3 days'", "Interval{Text:3 days}"},
	{"INTERVAL -'1-2' YEAR TO MONTH", "Interval{Text:-1-2 From:year To:month}"},
	{"CASE a WHEN 1 THEN 2 ELSE 3 END", "Case{Operand:a Whens:[When{Condition:1 Result:2}] Else:3}"},
	{"-a.b[0].c::long", "(- Cast{Operand:FieldAccess{Operand:Index{Operand:a.b Index:0} Field:c} To:bigint})"},
	{"TRY_CAST(a AS MAP<varchar(3), ARRAY<STRUCT<x: dec, y NUMERIC(5,2)>>>)", "Cast{Operand:a To:map<string,array<struct<x:decimal(10,0),y:decimal(5,2)>>> Try}"},
	{"a::timestamp without time zone", "Cast{Operand:a To:timestamp_ntz}"},
	{"COUNT(*) + count(DISTINCT a) FILTER (WHERE b)", "(Call{Name:count Args:[Star{}]} + Call{Name:count Args:[a] Distinct Filter:b})"},
	{"(a, EXTRACT(YEAR FROM b))", `Call{Name:struct Args:[a, Call{Name:extract Args:["year", b]}]}`},
	{"substring(a FROM 1 FOR 2)", "Call{Name:substring Args:[a, 1, 2]}"},
	{"position(a IN b) + position(a, b, 2)", "(Call{Name:position Args:[a, b]} + Call{Name:position Args:[a, b, 2]})"},
	{"trim(LEADING 'x' FROM a) || trim(a)", `(Call{Name:ltrim Args:["x", a]} || Call{Name:trim Args:[a]})`},
	{"timestampadd(DAY, 1, a)", `Call{Name:timestampadd Args:["day", 1, a]}`},
	{"CURRENT_DATE - `current_date`", "(Call{Name:current_date} - current_date)"},
	{"größe\n%b", "(`größe` % b)"},
}

func TestExpressions(t *testing.T) {
	for _, c := range expressionCases {
		parsed, err := grammar.ParseExpression(c[0])
		if err != nil {
			t.Errorf("%s\nfailed: %v", c[0], err)
		} else if got := show(reflect.ValueOf(parsed)); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
	for _, text := range []string{"", "a b", "a; b", "a +", "${x}"} {
		if _, err := grammar.ParseExpression(text); err == nil {
			t.Errorf("%q parsed", text)
		}
	}
}

func TestKeywordsComeFromEveryRule(t *testing.T) {
	keywords := grammar.Keywords()
	for _, word := range []string{"ZORDER", "SYSTEM_TIME", "TBLPROPERTIES", "BETWEEN", "BIGINT", "EXPLAIN"} {
		if _, found := slices.BinarySearch(keywords, word); !found {
			t.Errorf("%s is missing from %v", word, keywords)
		}
	}
}
