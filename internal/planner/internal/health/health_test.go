package health

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/table"
)

var column = table.Path{"c"}

// source gives every column the same statistics.
type source struct {
	column  table.ColumnStats
	decoded *int
}

func (s source) Stats() table.Stats {
	if s.decoded != nil {
		*s.decoded++
	}
	return s
}
func (s source) Column(table.Path) table.ColumnStats              { return s.column }
func (source) Deleted(context.Context) (*roaring64.Bitmap, error) { return nil, nil }

func filesOf(contents [][]int64, value func(int64) table.Value) []*table.File {
	files := make([]*table.File, len(contents))
	for i, rows := range contents {
		stats := table.ColumnStats{Min: value(slices.Min(rows)), Max: value(slices.Max(rows)), Rows: int64(len(rows))}
		files[i] = &table.File{Rows: stats.Rows, Source: source{column: stats}}
	}
	return files
}

// openedByRows filters for the value of every row in turn.
func openedByRows(contents [][]int64) float64 {
	all, opened := slices.Concat(contents...), 0
	for _, rows := range contents {
		low, high := slices.Min(rows), slices.Max(rows)
		for _, value := range all {
			if low <= value && value <= high {
				opened++
			}
		}
	}
	return float64(opened) / float64(len(all)*len(contents))
}

func TestSkippingIsNearToFilteringForEveryRow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	layouts := map[string]func(file, files int64) int64{
		"random":   func(_, _ int64) int64 { return random.Int64N(1e6) },
		"sorted":   func(file, _ int64) int64 { return file*100 + random.Int64N(100) },
		"late":     func(file, files int64) int64 { return file*100 + random.Int64N(files*20) },
		"grid":     func(file, _ int64) int64 { return file%4*1000 + random.Int64N(1000) },
		"flag":     func(_, _ int64) int64 { return random.Int64N(2) },
		"one each": func(file, _ int64) int64 { return file % 5 },
	}
	kinds := map[table.Kind]func(int64) table.Value{
		table.Long:    table.IntValue,
		table.Double:  func(n int64) table.Value { return table.FloatValue(float64(n) / 7) },
		table.Decimal: func(n int64) table.Value { return table.DecimalValue(decimal128.FromI64(n - 500)) },
		table.String:  func(n int64) table.Value { return table.StringValue(fmt.Sprintf("customer-%08d", n)) },
	}
	for _, name := range slices.Sorted(maps.Keys(layouts)) { // in order, since they share the generator
		draw := layouts[name]
		for _, count := range []int64{1, 40, sampleSize + 500} {
			contents := make([][]int64, count)
			for file := range count {
				for range max(12, 4000/count) {
					contents[file] = append(contents[file], draw(file, count))
				}
			}
			want, slack := openedByRows(contents), 0.04
			if count > sampleSize {
				slack = 0.12 // a dozen rows lie less evenly between their own bounds
			}
			for kind, value := range kinds {
				if got := NewSample(filesOf(contents, value)).Skipping(column, kind).Share; math.Abs(got-want) > slack*math.Sqrt(want) {
					t.Errorf("%s, %d files of %s: share %.4f, want about %.4f", name, count, table.Of(kind), got, want)
				}
			}
		}
	}
}

func TestSkippingOfFilesWithoutValuesOrBounds(t *testing.T) {
	files := append(filesOf([][]int64{{1, 5}, {6, 9}}, table.IntValue),
		&table.File{Source: source{column: table.NoStats}}, &table.File{Source: source{column: table.ColumnStats{Nulls: 3, Rows: 3}}})
	if got, want := NewSample(files).Skipping(column, table.Long), (Skipping{Files: 2, Share: 0.5, Unbounded: 0.25}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSkippingAsksBuckets(t *testing.T) {
	var files []*table.File
	for bucket := range int64(8) {
		holds := func(value table.Value) bool { return value.Int()%8 == bucket }
		files = append(files, &table.File{Source: source{column: table.ColumnStats{Min: table.IntValue(0), Max: table.IntValue(999), Rows: 9, MayHold: holds}}})
	}
	if got := NewSample(files).Skipping(column, table.Long).Files; got != 1 {
		t.Errorf("opens %v files, want 1", got)
	}
}

func TestSkippingDecodesOnlyASample(t *testing.T) {
	decoded, files := 0, make([]*table.File, 50_000)
	for i := range files {
		value := table.IntValue(int64(i))
		files[i] = &table.File{Source: source{table.ColumnStats{Min: value, Max: value, Rows: 1}, &decoded}}
	}
	if got := NewSample(files).Skipping(column, table.Long).Files; got != 1 || decoded != sampleSize {
		t.Errorf("opens %v files, and decoded %d", got, decoded)
	}
}

func TestBetweenStaysWithinExtremeBounds(t *testing.T) {
	for kind, bounds := range map[table.Kind][2]table.Value{
		table.Long:   {table.IntValue(math.MinInt64), table.IntValue(math.MaxInt64)},
		table.Double: {table.FloatValue(math.Inf(-1)), table.FloatValue(math.Inf(1))},
		table.String: {table.StringValue(""), table.StringValue("\xff\xff\xff\xff\xff\xff\xff\xff\xff")},
	} {
		if got := between(bounds[0], bounds[1], kind, 0.875); table.Compare(got, bounds[0]) < 0 || table.Compare(got, bounds[1]) > 0 {
			t.Errorf("%s: %v", table.Of(kind), got)
		}
	}
}

func TestConstantAndDisjointAgreeWithTheRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		contents := rapid.SliceOfN(rapid.SliceOfN(rapid.Int64Range(0, 12), 1, 2), 1, 4).Draw(t, "contents")
		all, disjoint := slices.Concat(contents...), true
		for value := range int64(13) {
			holders := slices.DeleteFunc(slices.Clone(contents), func(rows []int64) bool { return value < slices.Min(rows) || value > slices.Max(rows) })
			disjoint = disjoint && len(holders) < 2
		}
		files := filesOf(contents, table.IntValue)
		if Constant(files, column) != (slices.Min(all) == slices.Max(all)) || Disjoint(files, column) != disjoint {
			t.Errorf("constant %v, disjoint %v", Constant(files, column), Disjoint(files, column))
		}
	})
}

func TestHistogramHoldsEachFileOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var files []*table.File
		for _, bits := range rapid.SliceOf(rapid.IntRange(0, 33)).Draw(t, "bits") {
			files = append(files, &table.File{Size: 1<<bits - rapid.Int64Range(0, 1).Draw(t, "less")})
		}
		var counted int64
		for _, bucket := range Histogram(files) {
			inside := slices.DeleteFunc(slices.Clone(files), func(f *table.File) bool { return f.Size < bucket.From || bucket.To > 0 && f.Size >= bucket.To })
			if counted += bucket.Files; bucket.Files != int64(len(inside)) || bucket.Bytes != table.TotalSize(inside) {
				t.Errorf("%+v holds %d files", bucket, len(inside))
			}
		}
		if counted != int64(len(files)) {
			t.Errorf("counted %d of %d", counted, len(files))
		}
	})
}

func TestCompactableLeavesLoneAndOrderedFiles(t *testing.T) {
	ordered := &table.File{Size: 1, Ordering: table.Ordering{ZOrderBy: []table.Path{column}}}
	partitions := [][]*table.File{{{Size: 40}, {Size: 40}, {Size: 40}, {Size: 50}}, {{Size: 1}, ordered}, {{Size: 2}, {Size: 3}}}
	if got, want := Compactable(partitions, 50, 100), (Compaction{Files: 5, Bytes: 125, Into: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDeletedKeepsEstimatesApart(t *testing.T) {
	files := []*table.File{{Rows: 10, DeletedRows: 4}, {Rows: 10}, {Rows: 9, DeletedRows: 1, DeletesUncounted: true}, {Rows: table.Unknown, DeletedRows: 2}, {Rows: table.Unknown}}
	if got, want := Deleted(files), (Deletions{Deleted: 4, Stored: 20, Files: 1, Uncounted: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCoarsenDropsTheKeyAndKeepsTheDay(t *testing.T) {
	var partitions [][]*table.File
	for order := range int64(600) {
		partitions = append(partitions, []*table.File{{Size: 900, Rows: 1, Partition: []table.Value{table.IntValue(order % 3), table.IntValue(order)}}})
	}
	if measured := Partitions(partitions); !measured.ByKey() {
		t.Errorf("%+v is not by a key", measured)
	}
	if got := Coarsen(partitions, 1<<30); !slices.Equal(got, []bool{true, false}) {
		t.Errorf("keeps %v", got)
	}
}

func TestAdvise(t *testing.T) {
	poor, good := Skipping{Files: 9, Share: 0.9}, Skipping{Files: 1, Share: 0.1}
	use := func(name string, filters int64, skipping Skipping) Use {
		return Use{table.Path{name}, filters, skipping}
	}
	for name, test := range map[string]struct {
		uses    []Use
		current []table.Path
		want    []string
	}{
		"too few filters":      {uses: []Use{use("a", 2, poor)}},
		"served well":          {uses: []Use{use("a", 50, good)}},
		"constant":             {uses: []Use{use("a", 50, Skipping{Files: 10, Share: 1, Constant: true})}},
		"already in order":     {uses: []Use{use("a", 50, poor), use("b", 60, poor)}, current: []table.Path{{"a"}, {"b"}}},
		"keeps what is served": {uses: []Use{use("a", 20, poor), use("b", 50, good)}, want: []string{"b", "a"}},
		"leaves out the rare":  {uses: []Use{use("a", 50, poor), use("b", 5, poor)}, want: []string{"a"}},
		"three at most":        {uses: []Use{use("a", 6, poor), use("b", 7, poor), use("c", 8, poor), use("d", 9, poor)}, want: []string{"d", "c", "b"}},
	} {
		var got []string
		for _, chosen := range Advise(test.uses, test.current, nil) {
			got = append(got, chosen.Path[0])
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
