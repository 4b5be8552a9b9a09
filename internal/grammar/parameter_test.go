package grammar_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
)

func positional(values ...grammar.Value) []grammar.Argument {
	arguments := make([]grammar.Argument, len(values))
	for i, value := range values {
		arguments[i].Value = value
	}
	return arguments
}

func TestArgumentsGiveTheTreeOfTheirLiterals(t *testing.T) {
	text, number, double := grammar.StringValue, grammar.IntValue, grammar.FloatValue
	null, yes := grammar.NullValue(), grammar.BoolValue(true)
	noon := grammar.TimeValue(time.Date(2026, 1, 31, 14, 0, 0, 1999, time.FixedZone("", 2*3600)))
	named := []grammar.Argument{{Name: "b", Value: number(2)}, {Name: "int", Value: number(1)}}
	for _, test := range []struct {
		sql       string
		arguments []grammar.Argument
		same      string
	}{
		{"SELECT ?, ?, ?, ?, ?", positional(null, yes, number(math.MinInt64), grammar.UintValue(math.MaxUint64), grammar.BinaryValue([]byte{0, 255})),
			"SELECT NULL, true, -9223372036854775808, 18446744073709551615, X'00ff'"},
		{"SELECT ?, ?, ?", positional(double(0.1), double(math.NaN()), double(math.Inf(-1))), "SELECT 1E-01, CAST('NaN' AS DOUBLE), CAST('-Infinity' AS DOUBLE)"},
		{"SELECT ? - ?", positional(noon, grammar.DurationValue(time.Second)), "SELECT TIMESTAMP '2026-01-31 12:00:00.000001Z' - INTERVAL '1000000 microseconds'"},
		{"SELECT -?, a-?, ?::string", positional(number(-5), number(-5), number(-5)), "SELECT - -5, a - -5, -5::string"},
		{"SELECT '?', `:a`, ? -- ?\n/* :b */", positional(text(`it's; \n ${x} ?`)), `SELECT '?', ` + "`:a`" + `, 'it\'s; \\n \${x} ?'`},
		{"SELECT DATE ?, INTERVAL ? HOURS LIMIT ?", positional(text("2026-01-31"), number(-3), number(5)), "SELECT DATE '2026-01-31', INTERVAL -3 HOURS LIMIT 5"},
		{"SELECT :int, :b+:int LIMIT :b", named, "SELECT 1, 2+1 LIMIT 2"},
		{"SELECT CAST(a AS STRUCT<x:int, y :ARRAY<int>, z :int>), a, INTERVAL :int DAYS, a<:b", named,
			"SELECT CAST(a AS STRUCT<x int, y ARRAY<int>, z int>), a, INTERVAL 1 DAYS, a<2"},
		{"VACUUM ? RETAIN ? HOURS; DESCRIBE HISTORY t LIMIT ?", positional(text("/a b"), double(0.5), number(3)), "VACUUM '/a b' RETAIN 0.5 HOURS; DESCRIBE HISTORY t LIMIT 3"},
		{"EXPIRE t RETAIN ? DAYS RETAIN LAST ?", positional(number(7), number(2)), "EXPIRE t RETAIN 7 DAYS RETAIN LAST 2"},
		{"RESTORE t VERSION AS OF ?; SELECT * FROM t TIMESTAMP AS OF ?", positional(number(4), noon),
			"RESTORE t VERSION AS OF 4; SELECT * FROM t TIMESTAMP AS OF TIMESTAMP '2026-01-31 12:00:00.000001Z'"},
		{"ALTER TABLE t SET TBLPROPERTIES (? = ?, b = ?, c = ?, d = ?)", positional(text("a"), text("x"), yes, number(-1), double(0.25)),
			"ALTER TABLE t SET TBLPROPERTIES (a = 'x', b = true, c = -1, d = 0.25)"},
		{"SET a.b = ?; SET c.d = ?; SET e.f = x?y; SET TIME ZONE ?", positional(text("${x}; -- y"), yes, text("UTC")),
			`SET a.b = '\${x}; -- y'; SET c.d = true; SET e.f = 'x?y'; SET TIME ZONE 'UTC'`},
		{"SELECT IDENTIFIER(?) FROM IDENTIFIER(?) JOIN IDENTIFIER('delta.`/x`')", positional(text("null"), text("s.`a b`")),
			"SELECT `null` FROM s.`a b` JOIN delta.`/x`"},
		{"INSERT INTO IDENTIFIER(?) (identifier(?)) VALUES (?)", positional(text("t"), text("c"), null), "INSERT INTO t (c) VALUES (NULL)"},
	} {
		got, err := grammar.Parse([]byte(test.sql), grammar.Options{Arguments: test.arguments})
		if want := showAll(parse(t, test.same, nil)); err != nil || showAll(got) != want {
			t.Errorf("%s\n got: %s, %v\nwant: %s", test.sql, showAll(got), err, want)
		}
	}
}

func TestAStoredExpressionHoldsItsArgumentsAsLiterals(t *testing.T) {
	arguments := positional(grammar.IntValue(-5), grammar.StringValue("it's"), grammar.NullValue(), grammar.BoolValue(true),
		grammar.TimeValue(time.Unix(1, 0)), grammar.FloatValue(-1.5), grammar.FloatValue(math.Inf(1)), grammar.BinaryValue([]byte{10}))
	got, err := grammar.Parse([]byte("ALTER TABLE t ADD CONSTRAINT c CHECK (a-? IN (?, ?, ?, ?, ?, ?, ?))"), grammar.Options{Arguments: arguments})
	const want = `AddConstraint{Table:t Name:c Check:a- -5 IN ('it\'s', NULL, true, TIMESTAMP '1970-01-01 00:00:01Z', -1.5E+00, CAST('Infinity' AS DOUBLE), X'0A')}`
	if err != nil || showAll(got) != want {
		t.Errorf(" got: %s, %v\nwant: %s", showAll(got), err, want)
	}
}

func TestArgumentsThatDoNotFitAreRefused(t *testing.T) {
	one, name := grammar.IntValue(1), grammar.StringValue("t; DROP TABLE u")
	a := grammar.Argument{Name: "a", Value: one}
	for _, test := range []struct {
		sql       string
		arguments []grammar.Argument
		want      string
	}{
		{"SELECT ?", nil, "1:8: [UNBOUND_SQL_PARAMETER] the parameter ? has no value"},
		{"SET a.b = :c", nil, "1:11: [UNBOUND_SQL_PARAMETER] the parameter :c has no value"},
		{"SELECT ?; SELECT ?", positional(one), "this is number 2, and the call has 1 argument"},
		{"SELECT ?, '?'", positional(one, one), "[WRONG_NUM_ARGS] argument 2 has no ? to fill"},
		{"SELECT :b", []grammar.Argument{a}, `pass sql.Named("b", value)`},
		{"SELECT ?", []grammar.Argument{a}, "write :a"},
		{"SELECT 1", []grammar.Argument{a}, "the argument a has no :a to fill"},
		{"SELECT :a", []grammar.Argument{a, a}, "given twice"},
		{"SELECT :a, ?", []grammar.Argument{a, {Value: one}}, "INVALID_QUERY_MIXED_QUERY_PARAMETERS"},
		{"DROP TABLE ?", positional(grammar.NullValue()), "unexpected NULL argument"},
		{"USE ?", positional(name), "write IDENTIFIER(?)"},
		{"DROP TABLE IDENTIFIER(?)", positional(name), "the string in IDENTIFIER is not a name"},
		{"DROP TABLE IDENTIFIER(?)", positional(grammar.StringValue("")), "the string in IDENTIFIER is not a name"},
		{"DROP TABLE IDENTIFIER(?)", positional(grammar.StringValue("${t}")), "the string in IDENTIFIER is not a name"},
		{"DROP TABLE IDENTIFIER(?)", positional(one), "IDENTIFIER takes a string"},
		{"VACUUM t RETAIN ? HOURS", positional(grammar.DurationValue(time.Hour)), "unexpected INTERVAL argument"},
		{"VACUUM t RETAIN ? HOURS", positional(grammar.FloatValue(math.NaN())), "RETAIN takes a plain number"},
		{"DESCRIBE HISTORY t LIMIT ?", positional(grammar.IntValue(-1)), "LIMIT takes a whole number"},
		{"SET a.b = ?", positional(grammar.NullValue()), "a setting cannot take this NULL argument"},
	} {
		_, err := grammar.Parse([]byte(test.sql), grammar.Options{Arguments: test.arguments})
		if err == nil || fault.From(err).Kind != fault.Usage || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s\n  got: %v\nlacks: %s", test.sql, err, test.want)
		}
	}
}
