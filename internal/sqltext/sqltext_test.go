package sqltext

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

var sameTree = cmp.Options{cmpopts.IgnoreTypes(fault.Position{}), cmpopts.EquateEmpty()}

func parse(t *testing.T, sql string) ast.Statement {
	t.Helper()
	statements, err := grammar.Parse([]byte(sql), grammar.Options{})
	if err != nil || len(statements) != 1 {
		t.Fatalf("%s\ngave %d statements and %v", sql, len(statements), err)
	}
	return statements[0]
}

func TestStatementsParseBackToTheSameTree(t *testing.T) {
	for _, sql := range []string{
		"SELECT DISTINCT a, t.*, * EXCEPT (b, c.d), count(*) n FROM s.t WHERE a > 1 GROUP BY a, 2 HAVING n > 1 ORDER BY a DESC, b NULLS LAST, c DESC NULLS FIRST LIMIT 3 OFFSET 1",
		"SELECT a FROM delta.`/x``y` VERSION AS OF 3 x (a), 'p' TIMESTAMP AS OF '2030-01-01', csv.`./f` WITH (header = false) GROUP BY ALL",
		"WITH a (x) AS (SELECT 1), b AS (WITH c AS (TABLE a) TABLE c) SELECT * FROM b NATURAL LEFT JOIN range(3) r FULL JOIN (u SEMI JOIN v USING (k)) ON true ANTI JOIN w",
		"(SELECT 1 UNION ALL SELECT 2) INTERSECT SELECT 3 INTERSECT ALL (SELECT 4 LIMIT 1) EXCEPT VALUES (5) ORDER BY 1",
		"(SELECT 1 ORDER BY 1) UNION SELECT * FROM VALUES (1, 'a'), (2, 'b') v (x, y)",
		"SELECT struct(struct(1, 2)) IN (TABLE t)",
		"SELECT sum(DISTINCT a) FILTER (WHERE b), lag(a) IGNORE NULLS OVER w, sum(a) OVER (), max(a) OVER (ROWS 1 PRECEDING) FROM t " +
			"WINDOW w AS (PARTITION BY a, b ORDER BY c RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND UNBOUNDED FOLLOWING)",
		"SELECT (a, b) NOT IN (SELECT 1, 2), a IN (TABLE t), NOT EXISTS (SELECT 1), (SELECT 1) + 1, a LIKE ANY ('a', 'b'), a ILIKE 'x' ESCAPE '\\\\'",
		"SELECT extract(YEAR FROM d), timestampadd(DAY, 1, d), trim(LEADING 'x' FROM s), position('a' IN s), substring(s FROM (a IN (1))), current_date, 1 << 2",
		"SELECT INTERVAL '1 2' DAY TO HOUR, INTERVAL -1 DAY 2 HOURS, DATE '2030-01-01', TIMESTAMP_NTZ '2030-01-01', X'0', -1.5e3, 2BD, - - 1, a::struct<`a b`: array<map<string, decimal(3, 1)>>, c: int NOT NULL>",
		"INSERT OVERWRITE t PARTITION (a = 1, b) (c, d) WITH x AS (SELECT 1) SELECT * FROM x",
		"INSERT INTO t BY NAME (SELECT 1 LIMIT 1) UNION SELECT 2",
		"INSERT INTO t REPLACE WHERE a = b VALUES (1)",
		"DELETE FROM t x WHERE x.a IS NOT NULL",
		"UPDATE t SET a.b = DEFAULT, c = c + 1",
		"MERGE INTO t USING (SELECT 1 k) s ON t.k = s.k WHEN MATCHED AND a THEN DELETE WHEN MATCHED AND b THEN UPDATE SET a = 1 WHEN MATCHED THEN UPDATE SET * " +
			"WHEN NOT MATCHED AND c THEN INSERT (a, b) VALUES (1, 2) WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE",
		"SELECT explode(m) AS (k, v) FROM t LATERAL VIEW OUTER posexplode(a) e AS p, x LATERAL VIEW explode(b) f GROUP BY GROUPING SETS (())",
		"MERGE WITH SCHEMA EVOLUTION INTO t USING s ON true WHEN NOT MATCHED THEN INSERT *",
		"OPTIMIZE t FULL WHERE a = 1 ZORDER BY (b, c.d)",
		"REORG TABLE t WHERE a = 1 APPLY (PURGE)",
		"SELECT " + strings.Repeat("a = 1 OR ", 210) + "b" + strings.Repeat(" UNION SELECT 1", 210),
	} {
		want := parse(t, sql)
		printed, err := Statement(want, Options{})
		if err != nil {
			t.Fatalf("%s\n%v", sql, err)
		}
		if diff := cmp.Diff(want, parse(t, printed), sameTree); diff != "" {
			t.Errorf("%s\nprinted as\n%s\n%s", sql, printed, diff)
		}
	}
}

func hostileText(t *rapid.T) string {
	pieces := []string{"'", `"`, "`", `\`, "${x}", "$", "{", ";", "--", "/*", "*/", "\n", "\r", "\x00", "0", `\u0041`, "%", "_", ".", " ", "é", "😀", "select", "*", ")"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "text"), "")
}

func randomExpr(t *rapid.T, depth int) ast.Expr {
	inner := func() ast.Expr { return randomExpr(t, depth-1) }
	operator := func(operators ...ast.Operator) ast.Operator { return rapid.SampledFrom(operators).Draw(t, "operator") }
	makers := []func() ast.Expr{
		func() ast.Expr {
			return &ast.ColumnRef{Name: ast.Name{Parts: []string{hostileText(t), hostileText(t)}}}
		},
		func() ast.Expr { return &ast.Literal{Kind: ast.StringLiteral, Text: hostileText(t)} },
		func() ast.Expr { return &ast.Literal{Kind: ast.BinaryLiteral, Text: hostileText(t) + "\xff"} },
		func() ast.Expr {
			return &ast.Literal{Kind: ast.NumberLiteral, Text: rapid.SampledFrom([]string{"1", "-1", "2.", "3e1"}).Draw(t, "number")}
		},
		func() ast.Expr { return &ast.Interval{Text: hostileText(t)} },
	}
	if depth > 0 {
		makers = []func() ast.Expr{
			inner,
			func() ast.Expr {
				return &ast.Binary{Left: inner(), Right: inner(), Op: operator(ast.Or, ast.And, ast.Equal, ast.NullSafeEqual, ast.Less, ast.Plus, ast.Minus,
					ast.Concat, ast.Times, ast.Divide, ast.IntegerDivide, ast.BitAnd, ast.BitOr, ast.BitXor, ast.Like, ast.RLike)}
			},
			func() ast.Expr {
				return &ast.Unary{Operand: inner(), Op: operator(ast.Not, ast.Minus, ast.Plus, ast.BitNot, ast.IsNull, ast.IsFalse)}
			},
			func() ast.Expr { return &ast.Between{Operand: inner(), Low: inner(), High: inner()} },
			func() ast.Expr { return &ast.In{Operand: inner(), List: []ast.Expr{inner()}} },
			func() ast.Expr {
				return &ast.Case{Operand: inner(), Whens: []ast.When{{Condition: inner(), Result: inner()}}, Else: inner()}
			},
			func() ast.Expr {
				return &ast.Cast{Operand: inner(), To: table.StructOf(table.Column(hostileText(t), table.Of(table.Date)))}
			},
			func() ast.Expr { return &ast.Call{Name: "position", Args: []ast.Expr{inner(), inner()}} },
			func() ast.Expr { return &ast.Index{Operand: inner(), Index: inner()} },
			func() ast.Expr { return &ast.FieldAccess{Operand: inner(), Field: hostileText(t)} },
		}
	}
	return makers[rapid.IntRange(0, len(makers)-1).Draw(t, "kind")]()
}

func TestHostileExpressionsParseBackToTheSameTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := randomExpr(t, 3)
		printed, err := Expression(want, Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := grammar.ParseExpression(printed)
		if diff := cmp.Diff(want, got, sameTree); err != nil || diff != "" {
			t.Fatalf("%s\n%v\n%s", printed, err, diff)
		}
	})
}

func TestStringsHoldNoVariableAndOnlyUTF8(t *testing.T) {
	for text, want := range map[string]string{"${env:HOME}": `'$\{env:HOME}'`, "\x001": `'\u00001'`, "\xff'": "CAST(X'ff27' AS string)"} {
		if got := String(text); got != want {
			t.Errorf("String(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestALoneStructStaysOneColumnForSpark(t *testing.T) {
	if got, err := Statement(parse(t, "VALUES (struct(1, 2))"), Options{}); got != "VALUES struct(struct(1, 2))" || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestOnlyTablesAreReplaced(t *testing.T) {
	options := Options{Relation: func(ast.Relation) (ast.Relation, error) {
		return &ast.TableRef{Table: ast.TableName{Parts: []string{"x"}}}, nil
	}}
	got, err := Statement(parse(t, "SELECT * FROM (WITH t AS (TABLE t) SELECT * FROM T, s.t), t"), options)
	want := "SELECT * FROM (WITH `t` AS (SELECT * FROM `x`) SELECT * FROM `T` INNER JOIN `x`) INNER JOIN `x`"
	if got != want || err != nil {
		t.Errorf("got %s and %v\nwant %s", got, err, want)
	}
}

func TestWhatSparkLacksIsAnError(t *testing.T) {
	for _, sql := range []string{"OPTIMIZE t VORDER", "OPTIMIZE t DRY RUN", "REORG TABLE t APPLY (PURGE) DRY RUN", "VACUUM t", "SELECT 1 QUALIFY a"} {
		if printed, err := Statement(parse(t, sql), Options{}); fault.ClassOf(err) != "REMOTE_UNSUPPORTED" {
			t.Errorf("%s gave %q and %v", sql, printed, err)
		}
	}
}
