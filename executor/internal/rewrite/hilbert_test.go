package rewrite

import (
	"cmp"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

// grid returns, for each column, the ranks of every point of a cube.
func grid(columns, bitsEach int) [][]uint32 {
	ranks := make([][]uint32, columns)
	for point := range uint32(1) << (columns * bitsEach) {
		for column := range ranks {
			ranks[column] = append(ranks[column], point>>(column*bitsEach)&(1<<bitsEach-1))
		}
	}
	return ranks
}

func distance(ranks [][]uint32, a, b int32) (steps uint32) {
	for _, column := range ranks {
		steps += max(column[a], column[b]) - min(column[a], column[b])
	}
	return steps
}

func everyRow(ranks [][]uint32) []int32 {
	rows := make([]int32, len(ranks[0]))
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

func TestHilbertCurveStepsOnlyToNeighbours(t *testing.T) {
	for columns, bitsEach := range map[int]int{1: 6, 2: 6, 3: 4, 4: 3, 5: 2, 8: 2} {
		ranks := grid(columns, bitsEach)
		places, rows := newCurve(columns, bitsEach, true).places(ranks), everyRow(ranks)
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(places[a], places[b]) })
		for i, row := range rows {
			if places[row] != int64(i) || i > 0 && distance(ranks, rows[i-1], row) != 1 {
				t.Fatalf("with %d columns, step %d reaches place %d, or is no step to a neighbour", columns, i, places[row])
			}
		}
	}
}

func TestCellsFollowTheCurve(t *testing.T) {
	for _, hilbert := range []bool{true, false} {
		for columns := 1; columns <= 4; columns++ {
			ranks, curve := grid(columns, 3), newCurve(columns, 3, hilbert)
			builder := cellBuilder{ranks: ranks, perFile: 4, perRowGroup: 1, newOutput: func(int) *output { return &output{} }}
			numbers := newCellRouter(builder.build(everyRow(ranks), curve.first, nil), 3*columns).route(ranks)
			if !slices.EqualFunc(numbers, curve.places(ranks), func(number int32, place int64) bool { return int64(number) == place }) {
				t.Errorf("with %d columns and hilbert = %t, the cells are not in the curve's order", columns, hilbert)
			}
		}
	}
}

func TestLiquidClusteringWritesRowsAlongTheHilbertCurve(t *testing.T) {
	const side = 32
	f := newFixture(t, table.Schema{table.Column("x", long), table.Column("y", long)})
	var rows []row
	for i := range int64(side * side) {
		rows = append(rows, row{table.IntValue(i % side), table.IntValue(i / side)})
	}
	group := zOrder(f.add(rows, 256), table.Path{"x"}, table.Path{"y"})
	group.Ordering.Provider = table.Liquid
	files := f.rewrite(group).Files
	f.wantRows(files, rows)
	written := f.read(files...)
	for i := 1; i < len(written); i++ {
		if dx, dy := written[i][0].Int()-written[i-1][0].Int(), written[i][1].Int()-written[i-1][1].Int(); dx*dx+dy*dy != 1 {
			t.Fatalf("row %d jumps by (%d, %d)", i, dx, dy)
		}
	}
}

func TestHilbertFilesAreSkippedByEachColumn(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(24_000)
	inputs := f.add(rows, 6000)
	f.aimAt(26, inputs)
	group := zOrder(inputs, table.Path{"id"}, table.Path{"x"}, table.Path{"y"})
	group.Ordering.Provider = table.Liquid
	files := f.rewrite(group).Files
	f.wantRows(files, rows)
	all := [][]bounds{f.bounds(files, column(0)), f.bounds(files, column(1)), f.bounds(files, column(2))}
	f.wantDisjoint(all...)
	for index := range all {
		for i := 0; i < len(rows); i += 997 {
			point := bounds{rows[i][index], rows[i][index]}
			if missed := len(slices.DeleteFunc(slices.Clone(all[index]), point.overlaps)); missed < len(files)*2/5 {
				t.Errorf("a filter on %s skips %d of %d files", points[index].Name, missed, len(files))
			}
		}
	}
}
