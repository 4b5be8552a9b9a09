package query

import (
	"math"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// samples holds, for each type, values that are easily mistaken for each other.
var samples = []struct {
	columnType table.Type
	values     []table.Value
}{
	{table.Of(table.Void), nil},
	{table.Of(table.Boolean), []table.Value{table.BoolValue(false), table.BoolValue(true)}},
	{table.Of(table.Byte), []table.Value{table.IntValue(-1), table.IntValue(0), table.IntValue(127)}},
	{table.Of(table.Long), []table.Value{table.IntValue(0), table.IntValue(1 << 32), table.IntValue(math.MinInt64)}},
	{table.Of(table.Float), []table.Value{table.FloatValue(0), table.FloatValue(math.Copysign(0, -1)), table.FloatValue(math.NaN()), table.FloatValue(-math.NaN())}},
	{table.DecimalOf(18, 0), []table.Value{table.DecimalValue(decimal128.FromI64(-1)), table.DecimalValue(decimal128.FromI64(1))}},
	{table.DecimalOf(38, 0), []table.Value{table.DecimalValue(decimal128.New(0, 1)), table.DecimalValue(decimal128.New(1, 1))}},
	{table.Of(table.String), []table.Value{table.StringValue(""), table.StringValue("\x00"), table.StringValue("a")}},
	{table.ArrayOf(table.Of(table.String)), []table.Value{
		table.NestedValue(), table.NestedValue(table.Null), table.StringsValue([]string{"a", "b"}), table.StringsValue([]string{"ab", ""}),
	}},
}

// drawBatches returns a few batches' worth of rows with many repeats.
func drawBatches(t *rapid.T) (table.Schema, [][][]table.Value) {
	var schema table.Schema
	var choices [][]table.Value
	for _, sample := range rapid.SliceOfN(rapid.SampledFrom(samples), 1, 3).Draw(t, "columns") {
		schema = append(schema, table.Column("c", sample.columnType))
		choices = append(choices, append(slices.Clone(sample.values), table.Null))
	}
	row := rapid.Custom(func(t *rapid.T) (row []table.Value) {
		for _, values := range choices {
			row = append(row, rapid.SampledFrom(values).Draw(t, "value"))
		}
		return row
	})
	return schema, rapid.SliceOfN(rapid.SliceOfN(row, 1, 20), 1, 4).Draw(t, "batches")
}

func sameRow(a, b []table.Value) bool { return slices.EqualFunc(a, b, table.Value.Equal) }

func TestKeyIndexNumbersEqualRowsAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema, batches := drawBatches(t)
		var types []table.Type
		for _, field := range schema {
			types = append(types, field.Type)
		}
		index := newKeyIndex(types)
		var distinct [][]table.Value
		for _, rows := range batches {
			var wantIDs, wantFirsts []int32
			for r, row := range rows {
				id := slices.IndexFunc(distinct, func(other []table.Value) bool { return sameRow(row, other) })
				if id < 0 {
					id, distinct, wantFirsts = len(distinct), append(distinct, row), append(wantFirsts, int32(r))
				}
				wantIDs = append(wantIDs, int32(id))
			}
			if ids, firsts := index.assign(table.NewBatch(schema, rows...).Columns()); !slices.Equal(ids, wantIDs) || !slices.Equal(firsts, wantFirsts) {
				t.Fatalf("got %v and %v, want %v and %v", ids, firsts, wantIDs, wantFirsts)
			}
		}
	})
}

func TestMapsWithTheSameEntriesAreOneKey(t *testing.T) {
	text := table.Of(table.String)
	entries := table.StringMapValue(map[string]string{"a": "1", "b": "2"}).Items()
	maps := table.NewArray(table.MapOf(text, text),
		table.NestedValue(entries[0], entries[1]), table.NestedValue(entries[1], entries[0]), table.NestedValue(entries[0]))
	if ids, _ := newKeyIndex([]table.Type{table.MapOf(text, text)}).assign([]arrow.Array{maps}); !slices.Equal(ids, []int32{0, 0, 1}) {
		t.Errorf("got %v", ids)
	}
}

func TestSortUnderALimitGivesTheFirstRowsOfTheWholeSort(t *testing.T) {
	r := &runner{Config: Config{Memory: 64 << 20, SpillDirectory: t.TempDir()}}
	rapid.Check(t, func(t *rapid.T) {
		schema, batches := drawBatches(t)
		var keys []plan.SortKey
		for c := range schema {
			keys = append(keys, plan.SortKey{Column: c, Descending: rapid.Bool().Draw(t, "descending"), NullsFirst: rapid.Bool().Draw(t, "nulls first")})
		}
		// A last column tells equal rows apart.
		schema = append(schema, table.Column("position", table.Of(table.Long)))
		position := int64(0)
		for _, rows := range batches {
			for i := range rows {
				rows[i], position = append(rows[i], table.IntValue(position)), position+1
			}
		}
		count := rapid.Int64Range(1, 30).Draw(t, "limit")
		first := func(needed int64) [][]table.Value {
			input := func(yield func(arrow.RecordBatch, error) bool) {
				for _, rows := range batches {
					yield(table.NewBatch(schema, rows...), nil)
				}
			}
			operator := &plan.Sort{Input: &plan.Values{Columns: schema}, Keys: keys, Needed: needed}
			rows, err := table.Collect(limit(r.sort(t.Context(), operator, input), 0, count))
			if err != nil {
				t.Fatal(err)
			}
			return rows
		}
		if got, want := first(count), first(plan.NoLimit); !slices.EqualFunc(got, want, sameRow) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRangeLengthSpansAllBigints(t *testing.T) {
	for numbers, want := range map[plan.Range]uint64{
		{Start: 0, End: 10, Step: 3}:                                    4,
		{Start: 0, End: 10, Step: -1}:                                   0,
		{Start: math.MinInt64, End: math.MaxInt64, Step: 1}:             math.MaxUint64,
		{Start: math.MaxInt64, End: math.MinInt64, Step: math.MinInt64}: 2,
	} {
		if got := numbers.Len(); got != want {
			t.Errorf("%+v: got %d, want %d", numbers, got, want)
		}
	}
}
