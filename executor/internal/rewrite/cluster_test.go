package rewrite

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// bounds is the least and greatest of a file's values, with NULL lowest.
type bounds struct{ low, high table.Value }

func (f *fixture) bounds(files []table.NewFile, pick func(row) table.Value) []bounds {
	all := make([]bounds, len(files))
	for i, file := range files {
		var values []table.Value
		for _, cells := range f.read(file) {
			values = append(values, pick(cells))
		}
		all[i] = bounds{slices.MinFunc(values, table.Compare), slices.MaxFunc(values, table.Compare)}
	}
	return all
}

func (b bounds) overlaps(other bounds) bool {
	return table.Compare(b.low, other.high) <= 0 && table.Compare(other.low, b.high) <= 0
}

func column(index int) func(row) table.Value { return func(r row) table.Value { return r[index] } }

// wantDisjoint checks that some column tells any two files apart.
func (f *fixture) wantDisjoint(columns ...[]bounds) {
	f.Helper()
	for i := range columns[0] {
		for j := range i {
			if !slices.ContainsFunc(columns, func(all []bounds) bool { return !all[i].overlaps(all[j]) }) {
				f.Errorf("files %d and %d overlap", j, i)
			}
		}
	}
}

// aimAt sets the target so that the inputs' rows make about that many files.
func (f *fixture) aimAt(files float64, inputs []*table.File) {
	f.TargetSize = int64(float64(f.rewrite(plan.RewriteGroup{Files: inputs}).Files[0].Size) / files)
	f.options.MinSize = f.TargetSize / 2
}

func TestOneColumnGivesSortedFilesThatDoNotOverlap(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(100_000)
	inputs := f.add(rows, 10_000)
	f.aimAt(4.5, inputs)
	files := f.rewrite(zOrder(inputs, table.Path{"x"})).Files
	slices.SortFunc(rows, func(a, b row) int { return table.Compare(a[1], b[1]) })
	if len(files) != 5 || slices.CompareFunc(f.read(files...), rows, compareRows) != 0 {
		t.Errorf("got %d files; want 5 that hold the rows in order", len(files))
	}
	if run := files[0].Ordering.Run; run == "" || files[len(files)-1].Ordering.Run != run {
		t.Errorf("the files do not share a run: %v", files[0].Ordering)
	}
}

func TestFilterOnEitherColumnSkipsMostFiles(t *testing.T) {
	// The small limit makes more row groups than one pass deals out.
	for _, memory := range []int64{256 << 20, 12 << 10} {
		f, rows := newFixture(t, points), randomPoints(12_000)
		inputs := f.add(rows, 3000)
		f.aimAt(13, inputs)
		f.Memory = memory
		files := f.rewrite(zOrder(inputs, table.Path{"x"}, table.Path{"y"})).Files
		f.wantRows(files, rows)
		x, y := f.bounds(files, column(1)), f.bounds(files, column(2))
		f.wantDisjoint(x, y)
		for index, all := range map[int][]bounds{1: x, 2: y} {
			for _, probe := range rows[:20] {
				point := bounds{probe[index], probe[index]}
				if missed := len(slices.DeleteFunc(slices.Clone(all), point.overlaps)); missed < len(files)/2 {
					t.Errorf("in %d bytes: a filter on %s skips %d of %d files", memory, points[index].Name, missed, len(files))
				}
			}
		}
	}
}

func TestCellsKeepTheOrderOfArrivalWhereThatIsSmaller(t *testing.T) {
	schema := table.Schema{points[0], points[1]}
	f, rows := newFixture(t, schema), randomPoints(20_000)
	for i := range rows {
		rows[i] = row{rows[i][0], table.IntValue(rows[i][1].Int() % 4)}
	}
	inputs := f.add(rows, 5000)
	f.Memory = 1 << 20
	files := f.rewrite(zOrder(inputs, table.Path{"x"}, table.Path{"id"})).Files
	f.wantRows(files, rows)
	written, groups := f.read(files[0]), f.rowGroups(files[0])
	if len(groups) < 2 || !slices.IsSortedFunc(written[:groups[0].Rows], compareRows) {
		t.Errorf("the first of %d row groups is not in order of id", len(groups))
	}
}

func TestCorrelatedAndSkewedColumnsGiveEvenFiles(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(30_000)
	for i := range rows {
		rows[i][0] = table.IntValue(rows[i][1].Int() >> (i % 60))
		rows[i][1] = rows[i][0]
	}
	inputs := f.add(rows, 3000)
	f.aimAt(6.5, inputs)
	files := f.rewrite(zOrder(inputs, table.Path{"id"}, table.Path{"x"})).Files
	f.wantDisjoint(f.bounds(files, column(0)))
	for _, file := range files {
		if share := float64(file.Rows) * float64(len(files)) / float64(len(rows)); share < 0.8 || share > 1.2 {
			t.Errorf("a file has %.2f of an even share of the rows", share)
		}
	}
}

func TestEqualKeysStillRollOverAtTheTarget(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(20_000)
	for i := range rows {
		rows[i][1] = table.Null
	}
	inputs := f.add(rows, 5000)
	f.aimAt(4, inputs)
	f.Memory = 256 << 10
	files := f.rewrite(zOrder(inputs, table.Path{"x"})).Files
	f.wantRows(files, rows)
	for _, file := range files {
		if file.Size > f.TargetSize*3/2 {
			t.Errorf("a file has %d bytes, for a target of %d", file.Size, f.TargetSize)
		}
	}
}

func TestClusteringByAFieldOfANullableStruct(t *testing.T) {
	f, rows := newFixture(t, table.Schema{points[0], table.Column("s", table.StructOf(points[1:]...))}), randomPoints(10_000)
	for i, point := range rows {
		rows[i] = row{point[0], table.NestedValue(point[1:]...)}
		if i%10 == 0 {
			rows[i][1] = table.Null
		}
	}
	inputs := f.add(rows, 2500)
	f.aimAt(3.5, inputs)
	files := f.rewrite(zOrder(inputs, table.Path{"s", "y"})).Files
	f.wantRows(files, rows)
	f.wantDisjoint(f.bounds(files, func(r row) table.Value {
		if r[1].IsNull() {
			return table.Null
		}
		return r[1].Items()[1]
	}))
	if len(files) < 3 {
		t.Errorf("got %d files", len(files))
	}
}

func TestAnyRewriteKeepsTheRows(t *testing.T) {
	schema := append(slices.Clip(points), table.Column("tags", table.MapOf(text, table.ArrayOf(long))))
	f, rows := newFixture(t, schema), randomPoints(1500)
	for i := range rows {
		entry := table.NestedValue(rows[i][2], table.NestedValue(rows[i][:i%3]...))
		rows[i] = row{rows[i][0], table.IntValue(int64(i % 3)), rows[i][2], table.NestedValue(entry)}
		if i%7 == 0 {
			rows[i][2], rows[i][3] = table.Null, table.Null
		}
	}
	inputs := f.add(rows, 100)
	rapid.Check(t, func(t *rapid.T) {
		count, config := rapid.IntRange(1, len(inputs)).Draw(t, "files"), f.Config
		config.Memory = rapid.SampledFrom([]int64{32 << 10, 1 << 30}).Draw(t, "memory")
		config.TargetSize = rapid.SampledFrom([]int64{16 << 10, 1 << 30}).Draw(t, "target")
		// With little memory, spare threads read ahead and share a row group's columns; with one, none do.
		config.Threads = rapid.IntRange(1, 4).Draw(t, "threads")
		paths := rapid.SliceOfNDistinct(rapid.SampledFrom([]table.Path{{"id"}, {"x"}, {"y"}}), 0, 3, table.Path.String).Draw(t, "columns")
		group := zOrder(inputs[:count], paths...)
		group.Cluster = len(paths) > 0 && rapid.IntRange(0, 3).Draw(t, "cluster") < 3
		group.Ordering.VOrder = rapid.IntRange(0, 3).Draw(t, "vorder") == 3
		outcome, err := Groups(f.Context(), config, f.options, []plan.RewriteGroup{group})
		if err != nil || !sameRows(f.read(Sum(outcome...).Files...), rows[:100*count]) {
			t.Fatalf("the rows changed: %v", err)
		}
	})
}

func TestRanksAgreeWithAPlainSearchOfTheBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		pieces := []string{"", "\x00", "a", "b", "eight by", strings.Repeat("long", 20)}
		prefix, values := rapid.SampledFrom(pieces).Draw(t, "prefix"), make([]table.Value, 200)
		for i := range values {
			if random.IntN(10) > 0 {
				values[i] = table.StringValue(prefix + pieces[random.IntN(6)] + pieces[random.IntN(6)] + pieces[random.IntN(6)])
			}
		}
		encode, keys := spill.Ascending(table.NewArray(text, values...)), make([][]byte, len(values))
		for i := range keys {
			keys[i] = encode(nil, i)
			keys[i] = keys[i][:min(len(keys[i]), maxRankedKey)]
		}
		ranker := newRanker(keys[:rapid.IntRange(1, 100).Draw(t, "sampled")], 5)
		if !slices.IsSorted(ranker.ranks) {
			t.Fatalf("ranks fall: %v", ranker.ranks)
		}
		borders := rapid.SliceOfN(rapid.Uint32Range(0, 32), 0, 4).Draw(t, "borders")
		coarse, all := ranker.coarsen(borders), ranker.rankAll(encode, len(keys))
		for i, key := range keys {
			for _, border := range borders {
				if coarse.rank(key) < border != (ranker.rank(key) < border) {
					t.Fatalf("a coarse ranker moves %q across the border %d", key, border)
				}
			}
			index, _ := slices.BinarySearchFunc(ranker.bounds, key, bytes.Compare)
			if got := all[i]; got != ranker.ranks[index] {
				t.Fatalf("%q has rank %d, want %d", key, got, ranker.ranks[index])
			}
		}
	})
}

func TestCurveInterleavesBits(t *testing.T) {
	got := newCurve(2, 3, false).places([][]uint32{{0, 0, 1, 0b111, 0b101}, {0, 1, 0, 0, 0b011}})
	if want := []int64{0, 0b01, 0b10, 0b101010, 0b100111}; !slices.Equal(got, want) {
		t.Errorf("got %b, want %b", got, want)
	}
}
