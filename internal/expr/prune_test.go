package expr_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

var schema = table.Schema{
	table.Column("i", table.Of(table.Integer)),
	table.Column("f", table.Of(table.Double)),
	table.Column("m", table.DecimalOf(5, 1)),
	table.Column("s", table.Of(table.String)),
	table.Column("d", table.Of(table.Date)),
	table.Column("ts", table.Of(table.Timestamp)),
	table.Column("b", table.Of(table.Boolean)),
	table.Column("st", table.StructOf(table.Column("x", table.Of(table.Long)))),
}

func pool[T any](box func(T) table.Value, items ...T) []table.Value {
	values := []table.Value{table.Null}
	for _, item := range items {
		values = append(values, box(item))
	}
	return values
}

// clocksGoBack is when Berlin's 03:00 becomes 02:00 on 2026-10-25.
var clocksGoBack = time.Date(2026, 10, 25, 1, 0, 0, 0, time.UTC).UnixMicro()

// cells holds the values that each column of the schema takes.
var cells = [][]table.Value{
	pool(table.IntValue, -1, 0, 1, 2, 300),
	pool(table.FloatValue, math.NaN(), math.Inf(-1), math.Copysign(0, -1), 0, 1, 1.5, math.Inf(1)),
	pool(func(n int64) table.Value { return table.DecimalValue(decimal128.FromI64(n)) }, -15, 0, 10, 15),
	pool(table.StringValue, "", "a", "ab", "a%", "b", "10", "2"),
	pool(table.IntValue, -1, 20750, 20751, 20900),
	pool(table.IntValue, -1, clocksGoBack-1, clocksGoBack, clocksGoBack-3_000_000_000),
	pool(table.BoolValue, false, true),
	pool(func(v table.Value) table.Value { return table.NestedValue(v) }, pool(table.IntValue, 0, 2)...),
}

// families holds operands that can be compared with each other.
var families = [][]string{
	{
		"i", "f", "m", "st.x", "0", "1", "1.5", "2L", "NULL", "cast('NaN' AS double)", "cast(m AS int)", "cast(f AS float)",
		"try_cast(i AS tinyint)", "try_cast(s AS int)", "i % 2", "-f", "coalesce(i, 1)", "year(d) - 2025", "if(b, m, i)",
	},
	{"s", "'a'", "'ab'", "''", "'0.0'", "cast(i AS string)", "cast(f AS string)", "NULL"},
	{"d", "ts", "DATE '2026-10-25'", "date(ts)", "cast(ts AS timestamp_ntz)", "TIMESTAMP_NTZ '2026-10-25 02:30:00'", "d + 1"},
	{"year(d)", "year(ts)", "2026", "1969"},
	{"b", "true", "(i > 0)", "(f IS NULL)", "(f < 1 OR b)", "(i IN (1, NULL))", "NULL"},
}

func drawPredicate(t *rapid.T, depth int) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "pick") }
	family := rapid.SampledFrom(families).Draw(t, "family")
	switch rapid.IntRange(0, 4+2*min(depth, 1)).Draw(t, "form") {
	case 0, 1:
		return fmt.Sprintf("%s %s %s", pick(family...), pick("=", "!=", "<", "<=", ">", ">=", "<=>"), pick(family...))
	case 2:
		return fmt.Sprintf("%s IN (%s, %s)", pick(family...), pick(family...), pick(family...))
	case 3:
		return pick(append(slices.Clip(family), "st")...) + " IS NULL"
	case 4:
		return "s LIKE " + pick("'a%'", "'a'", "'%'", "'a_'", "'%b'", `'a\\%'`, "'1%0'", "NULL", "s")
	case 5:
		return "NOT (" + drawPredicate(t, depth-1) + ")"
	default:
		return fmt.Sprintf("(%s) %s (%s)", drawPredicate(t, depth-1), pick("AND", "OR"), drawPredicate(t, depth-1))
	}
}

func drawRows(t *rapid.T, most int) [][]table.Value {
	rows := make([][]table.Value, rapid.IntRange(1, most).Draw(t, "rows"))
	for r := range rows {
		for _, options := range cells {
			rows[r] = append(rows[r], rapid.SampledFrom(options).Draw(t, "cell"))
		}
	}
	return rows
}

type fileStats map[string]table.ColumnStats

func (s fileStats) Column(path table.Path) table.ColumnStats {
	if stats, ok := s[path.String()]; ok {
		return stats
	}
	return table.NoStats
}

// drawStats describes the rows truthfully, leaving things out at random.
func drawStats(t *rapid.T, rows [][]table.Value) fileStats {
	omit := func() bool { return rapid.IntRange(0, 7).Draw(t, "omit") == 7 }
	described := fileStats{}
	for c, field := range schema {
		stats, name := table.ColumnStats{Rows: int64(len(rows)), NaNCovered: rapid.Bool().Draw(t, "covered")}, field.Name
		var present []table.Value
		for _, row := range rows {
			cell := row[c]
			if len(cell.Items()) > 0 {
				cell = cell.Items()[0]
			}
			if cell.IsNull() {
				stats.Nulls++
			} else if stats.NaNCovered || !field.Type.Kind.Floating() || !math.IsNaN(cell.Float()) {
				present = append(present, cell)
			}
		}
		if len(present) > 0 && !omit() {
			stats.Min = slices.MinFunc(present, table.Compare)
		}
		if len(present) > 0 && !omit() {
			stats.Max = slices.MaxFunc(present, table.Compare)
		}
		if omit() {
			stats.Nulls = table.Unknown
		}
		if omit() {
			stats.Rows = table.Unknown
		}
		if field.Type.Kind == table.Struct {
			name += ".x"
		}
		described[name] = stats
	}
	return described
}

func predicate(t rapid.TB, text, zoneName string) expr.Expr {
	t.Helper()
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := grammar.ParseExpression(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	bound, err := bind.Predicate(bind.Env{Zone: zone}, parsed, schema)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return bound
}

func TestPruningNeverExcludesAMatchingRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, 3)
		stats, zone := drawStats(t, rows), rapid.SampledFrom([]string{"UTC", "Europe/Berlin"}).Draw(t, "zone")
		for range 20 {
			text := drawPredicate(t, 2)
			for _, text := range []string{text, "NOT (" + text + ")", "(" + text + ") IS NULL"} {
				bound := predicate(t, text, zone)
				if expr.NewPruner(bound, schema).MayMatch(stats) {
					continue
				}
				for _, row := range rows {
					if matches, err := expr.EvalRow(bound, row); err != nil || matches.Bool() {
						t.Fatalf("%s excludes a row that gives %v, %v", text, matches.Bool(), err)
					}
				}
			}
		}
	})
}

func TestSlicedBatchesAgreeWithSingleRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t, 24)
		skipped := rapid.IntRange(0, len(rows)).Draw(t, "skipped")
		batch := table.NewBatch(schema, rows...).NewSlice(int64(skipped), int64(len(rows)))
		for range 10 {
			text := drawPredicate(t, 2)
			bound := predicate(t, text, "UTC")
			column, err := expr.Eval(bound, batch)
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			matches, err := expr.Matches(bound, batch)
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			for r, row := range rows[skipped:] {
				want, err := expr.EvalRow(bound, row)
				if err != nil || !want.Equal(table.ValueAt(column, r)) || want.Bool() != matches.Value(r) {
					t.Fatalf("%s differs in row %d: %v", text, r, err)
				}
			}
		}
	})
}

func TestPruningSkipsWhatStatisticsRuleOut(t *testing.T) {
	between := func(low, high table.Value) table.ColumnStats { return table.ColumnStats{Min: low, Max: high, Rows: 9} }
	stats := fileStats{
		"i":    between(table.IntValue(10), table.IntValue(20)),
		"f":    between(table.FloatValue(1), table.FloatValue(2)),
		"s":    between(table.StringValue("ca"), table.StringValue("cz")),
		"d":    between(table.IntValue(20454), table.IntValue(20454)), // 2026-01-01
		"st.x": between(table.IntValue(1), table.IntValue(2)),
		"b":    {Nulls: 9, Rows: 9},
	}
	for text, want := range map[string]bool{
		"i = 20": true, "i > 20": false, "i > 20.5": false, "21L <= i": false, "NOT i >= 10": false, "i IS NULL": false,
		"i IN (9, 21)": false, "i IN (9, 15)": true, "i NOT IN (1, NULL)": false, "i < 5 OR st.x = 3": false,
		"f < 1": false, "f > 2": true, "f = 3": false, "m = 1": true, "m = 1 AND i = 1": false, "b": false, "b IS NOT NULL": false,
		"s LIKE 'd%'": false, "s LIKE 'cb%'": true, "s NOT LIKE 'c%'": false, "s LIKE '%d'": true,
		"d >= '2026-01-02'": false, "d > TIMESTAMP '2026-01-01'": false, "year(d) = 2025": false, "month(d) = 2": false,
	} {
		if got := expr.NewPruner(predicate(t, text, "UTC"), schema).MayMatch(stats); got != want {
			t.Errorf("%s may match: %v, want %v", text, got, want)
		}
	}
}

func TestPredicatesOnPartitionColumnsAreExact(t *testing.T) {
	partitionColumns, partition := []int{3, 0}, []table.Value{table.StringValue("eu"), table.IntValue(3)}
	restated, ok := expr.OverPartition(predicate(t, "i % 2 = 1 AND upper(s) = 'EU'", "UTC"), partitionColumns)
	if !ok {
		t.Fatal("the predicate reads only partition columns")
	}
	if matches, err := expr.EvalRow(restated, partition); err != nil || !matches.Bool() {
		t.Errorf("the partition does not match: %v", err)
	}
	for _, text := range []string{"i = 1 OR f = 1", "rand() < i"} {
		if _, ok := expr.OverPartition(predicate(t, text, "UTC"), partitionColumns); ok {
			t.Errorf("%s was taken to depend on the partition alone", text)
		}
	}
}
