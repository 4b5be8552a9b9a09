package expr_test

import (
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

func TestConjunctsAreRemappedOntoFewerColumns(t *testing.T) {
	conjuncts := expr.Conjuncts(predicate(t, "i > 0 AND (s = 'a' OR b) AND f < 1", "UTC"))
	if len(conjuncts) != 3 {
		t.Fatalf("got %d conjuncts, want 3", len(conjuncts))
	}
	rest := expr.And(conjuncts[1:]...)
	used := expr.Columns(rest)
	if !slices.Equal(used, []int{1, 3, 6}) {
		t.Fatalf("the columns are %v, want f, s and b", used)
	}
	narrow := expr.Remap(rest, func(old int) int { return slices.Index(used, old) })
	matches, err := expr.EvalRow(narrow, []table.Value{table.FloatValue(0), table.StringValue("a"), table.Null})
	if err != nil || !matches.Bool() {
		t.Errorf("the row does not match: %v", err)
	}
}

func BenchmarkMatches(b *testing.B) {
	rows := make([][]table.Value, 8192)
	for r := range rows {
		for _, options := range cells {
			rows[r] = append(rows[r], options[r%len(options)])
		}
	}
	batch := table.NewBatch(schema, rows...)
	for _, text := range []string{"d >= '2026-01-01'", "i * 2 + 1 > 3 AND f < 1", "m * 1.5 > 1", "s IN ('a', 'b')", "s LIKE 'a%'"} {
		bound := predicate(b, text, "UTC")
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				if _, err := expr.Matches(bound, batch); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(rows)), "ns/row")
		})
	}
}
