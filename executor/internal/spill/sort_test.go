package spill

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var orderableTypes = []table.Type{
	table.Of(table.Void), table.Of(table.Boolean), table.Of(table.Byte), table.Of(table.Short), table.Of(table.Integer),
	table.Of(table.Long), table.Of(table.Float), table.Of(table.Double), table.DecimalOf(38, 2), table.Of(table.String),
	table.Of(table.Binary), table.Of(table.Date), table.Of(table.Timestamp), table.Of(table.DayTimeInterval),
	table.ArrayOf(table.Of(table.String)), table.ArrayOf(table.ArrayOf(table.Of(table.Integer))),
	table.StructOf(table.Column("a", table.Of(table.String)), table.Column("b", table.Of(table.Double))),
}

func oneOf[T float64 | string | int64](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}

// randomValue draws from few values, so that ties and edges are common.
func randomValue(random *rand.Rand, valueType table.Type) table.Value {
	if valueType.Kind == table.Void || random.IntN(8) == 0 {
		return table.Null
	}
	switch valueType.Kind {
	case table.Boolean:
		return table.BoolValue(random.IntN(2) == 0)
	case table.Float, table.Double:
		return table.FloatValue(oneOf(random, math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1.5, -1.5, -2))
	case table.Decimal:
		return table.DecimalValue(decimal128.New(oneOf[int64](random, -1, 0, 1), uint64(oneOf[int64](random, -1, 0, 1))))
	case table.Long, table.Timestamp:
		return table.IntValue(oneOf(random, math.MinInt64, math.MaxInt64, random.Int64N(600)-300))
	case table.String, table.Binary:
		var text []byte
		for range random.IntN(4) {
			text = append(text, oneOf(random, "\x00", "\x01", "a", "é", "a long shared prefix")...)
		}
		return table.StringValue(string(text))
	case table.Struct:
		return table.NestedValue(randomValue(random, valueType.Fields[0].Type), randomValue(random, valueType.Fields[1].Type))
	case table.Array:
		items := make([]table.Value, random.IntN(3))
		for i := range items {
			items[i] = randomValue(random, valueType.Fields[0].Type)
		}
		return table.NestedValue(items...)
	default:
		return table.IntValue(random.Int64N(256) - 128)
	}
}

// inSlices streams rows as slices of one batch.
func inSlices(schema table.Schema, rows [][]table.Value, size int) table.Rows {
	whole := table.NewBatch(schema, rows...)
	return table.Rows{Schema: schema, Batches: func(yield func(arrow.RecordBatch, error) bool) {
		for start := 0; start <= len(rows); start += size {
			if !yield(whole.NewSlice(int64(start), int64(min(start+size, len(rows)))), nil) {
				return
			}
		}
	}}
}

func compareBy(keys []Key) func(a, b []table.Value) int {
	return func(a, b []table.Value) int {
		for _, key := range keys {
			x, y := a[key.Column], b[key.Column]
			order, reversed := table.Compare(x, y), key.Descending
			if x.IsNull() || y.IsNull() {
				reversed = key.NullsLast
			}
			if reversed {
				order = -order
			}
			if order != 0 {
				return order
			}
		}
		return 0
	}
}

func equalRows(a, b [][]table.Value) bool {
	return slices.EqualFunc(a, b, func(x, y []table.Value) bool { return slices.EqualFunc(x, y, table.Value.Equal) })
}

func TestSortAgreesWithAStableSortOfValues(t *testing.T) {
	directory := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		schema, keys := table.Schema{table.Column("position", table.Of(table.Long))}, []Key{}
		for i, keyType := range rapid.SliceOfN(rapid.SampledFrom(orderableTypes), 1, 3).Draw(t, "types") {
			schema = append(schema, table.Column("key", keyType))
			keys = append(keys, Key{i + 1, rapid.Bool().Draw(t, "descending"), rapid.Bool().Draw(t, "nulls last")})
		}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := make([][]table.Value, rapid.SampledFrom([]int{0, 1, 50, 400}).Draw(t, "rows"))
		for i := range rows {
			rows[i] = []table.Value{table.IntValue(int64(i))}
			for _, field := range schema[1:] {
				rows[i] = append(rows[i], randomValue(random, field.Type))
			}
		}
		budget := Budget{Memory: rapid.SampledFrom([]int64{1, 16 << 10, 1 << 30}).Draw(t, "memory"), Directory: directory}
		input := inSlices(schema, rows, rapid.SampledFrom([]int{7, 100}).Draw(t, "batch"))
		got, err := table.Collect(Sort(context.Background(), input, keys, budget))
		slices.SortStableFunc(rows, compareBy(keys))
		if err != nil || !equalRows(got, rows) {
			t.Fatalf("got %v, %v; want %v", got, err, rows)
		}
	})
}

func countdown(count int) table.Rows {
	rows := make([][]table.Value, count)
	for i := range rows {
		rows[i] = []table.Value{table.IntValue(int64(count - i))}
	}
	return inSlices(table.Schema{table.Column("n", table.Of(table.Long))}, rows, 100)
}

func TestSortLeavesNoFileWhenAbandoned(t *testing.T) {
	directory := t.TempDir()
	for _, err := range Sort(t.Context(), countdown(1000), []Key{{}}, Budget{Memory: 4096, Directory: directory}) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if entries, err := os.ReadDir(directory); err != nil || len(entries) > 0 {
		t.Errorf("left %v, %v", entries, err)
	}
}

func TestSortNeedsItsDirectoryOnlyPastTheBudget(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	for memory, want := range map[int64]string{1 << 20: "", 4096: "SPILL_FAILED"} {
		_, err := table.Collect(Sort(t.Context(), countdown(1000), []Key{{}}, Budget{Memory: memory, Directory: missing}))
		if fault.ClassOf(err) != want {
			t.Errorf("in %d bytes: got %v, want class %q", memory, err, want)
		}
	}
}

func TestSortStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := table.Collect(Sort(ctx, countdown(10), []Key{{}}, Budget{Memory: 1 << 20})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBucketsReturnTheirRowsInOrder(t *testing.T) {
	const count = 7
	for _, memory := range []int64{1, 8 << 10, 1 << 20} {
		input := countdown(1000)
		file := NewFile(t.TempDir(), input.Schema.Arrow())
		defer file.Close()
		buckets, want := NewBuckets(file, memory), make([][][]table.Value, count+1)
		for rows, err := range input.Batches {
			if err != nil {
				t.Fatal(err)
			}
			numbers := make([]int32, rows.NumRows())
			for row := range numbers {
				value := table.ValueAt(rows.Column(0), row)
				numbers[row] = int32(value.Int() % count)
				want[numbers[row]] = append(want[numbers[row]], []table.Value{value})
			}
			if err := buckets.Add(t.Context(), rows, numbers); err != nil {
				t.Fatal(err)
			}
		}
		if err := buckets.Seal(t.Context()); err != nil {
			t.Fatal(err)
		}
		for number, rows := range want {
			got, err := table.Collect(buckets.Read(t.Context(), number))
			if err != nil || !equalRows(got, rows) || buckets.Rows(number) != int64(len(rows)) {
				t.Errorf("bucket %d in %d bytes: got %d rows, %v; want %d", number, memory, len(got), err, len(rows))
			}
		}
	}
}
