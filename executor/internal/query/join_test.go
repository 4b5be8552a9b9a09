package query

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// nestedLoop is the definition of a join, for rows of the given width.
func nestedLoop(kind plan.JoinKind, left, right [][]table.Value, width int, partners func(l, r []table.Value) bool) (rows [][]table.Value) {
	nulls, matched := make([]table.Value, width), make([]bool, len(right))
	pairs := slices.Contains([]plan.JoinKind{plan.InnerJoin, plan.LeftJoin, plan.RightJoin, plan.FullJoin}, kind)
	for _, l := range left {
		found := false
		for i, r := range right {
			if !partners(l, r) {
				continue
			}
			if pairs || kind == plan.FirstJoin && !found {
				rows = append(rows, slices.Concat(l, r))
			}
			found, matched[i] = true, true
		}
		switch {
		case kind == plan.MarkJoin:
			rows = append(rows, slices.Concat(l, []table.Value{table.BoolValue(found)}))
		case kind == plan.SemiJoin && found, kind == plan.AntiJoin && !found:
			rows = append(rows, l)
		case !found && (kind == plan.LeftJoin || kind == plan.FullJoin || kind == plan.FirstJoin):
			rows = append(rows, slices.Concat(l, nulls))
		}
	}
	for i, r := range right {
		if !matched[i] && (kind == plan.RightJoin || kind == plan.FullJoin) {
			rows = append(rows, slices.Concat(nulls, r))
		}
	}
	return rows
}

func TestHashJoinAgreesWithANestedLoop(t *testing.T) {
	kinds := []plan.JoinKind{plan.InnerJoin, plan.LeftJoin, plan.RightJoin, plan.FullJoin, plan.SemiJoin, plan.AntiJoin, plan.MarkJoin, plan.FirstJoin}
	rapid.Check(t, func(t *rapid.T) {
		keys, batches := drawBatches(t)
		// A last column tells the rows apart, and serves the further condition.
		long, id := table.Of(table.Long), len(keys)
		schema := append(slices.Clone(keys), table.Column("id", long))
		var sides [2][][]table.Value
		inputs := [2]*plan.Union{{Columns: schema}, {Columns: schema}}
		for b, rows := range batches {
			for r, row := range rows {
				rows[r] = append(row, table.IntValue(int64(r*len(batches)+b)))
			}
			cut := rapid.IntRange(0, len(rows)).Draw(t, "cut")
			for s, part := range [][][]table.Value{rows[:cut], rows[cut:]} {
				s = (s + b) % 2
				if len(part) > 0 {
					sides[s], inputs[s].Parts = append(sides[s], part...), append(inputs[s].Parts, &plan.Values{Columns: schema, Rows: part})
				}
			}
		}
		join := &plan.Join{Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Left: inputs[0], Right: inputs[1]}
		join.HoldLeft = join.Kind != plan.MarkJoin && join.Kind != plan.FirstJoin && rapid.Bool().Draw(t, "hold left")
		for c := range rapid.IntRange(0, len(keys)).Draw(t, "keys") {
			column := expr.Column(c, keys[c].Type)
			join.Keys = append(join.Keys, plan.JoinKey{Left: column, Right: column, NullSafe: rapid.Bool().Draw(t, "null safe")})
		}
		var err error
		if rapid.Bool().Draw(t, "further condition") {
			if join.On.Expr, err = expr.Binary(expr.Env{}, fault.Position{}, ast.Less, expr.Column(id, long), expr.Column(len(schema)+id, long)); err != nil {
				t.Fatal(err)
			}
		}
		want := nestedLoop(join.Kind, sides[0], sides[1], len(schema), func(l, r []table.Value) bool {
			for c, key := range join.Keys {
				if !l[c].Equal(r[c]) || l[c].IsNull() && !key.NullSafe {
					return false
				}
			}
			return join.On.Expr == nil || l[id].Int() < r[id].Int()
		})
		got, err := table.Collect(Run(t.Context(), Config{Memory: 1 << 30}, &plan.Query{Root: join}))
		if err != nil || len(got) != len(want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
		for _, row := range want {
			if !slices.ContainsFunc(got, func(other []table.Value) bool { return sameRow(row, other) }) {
				t.Fatalf("%v is not among %v", row, got)
			}
		}
	})
}
