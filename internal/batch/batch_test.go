package batch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func drawType(t *rapid.T, depth int) table.Type {
	last := table.Variant
	if depth == 0 {
		last = table.DayTimeInterval
	}
	switch kind := table.Kind(rapid.IntRange(0, int(last)).Draw(t, "kind")); kind {
	case table.Decimal:
		return table.DecimalOf(30, 2)
	case table.Struct:
		return table.StructOf(table.Column("a", drawType(t, depth-1)), table.Column("b", drawType(t, depth-1)))
	case table.Array:
		return table.ArrayOf(drawType(t, depth-1))
	case table.Map:
		return table.MapOf(table.Of(table.String), drawType(t, depth-1))
	default:
		return table.Of(kind)
	}
}

func drawValue(t *rapid.T, of table.Type) table.Value {
	n := rapid.Int64Range(-1, 4).Draw(t, "value")
	var items []table.Value
	switch kind := of.Kind; {
	case n < 0 || kind == table.Void:
		return table.Null
	case kind == table.Boolean:
		return table.BoolValue(n%2 == 0)
	case kind.Floating():
		return table.FloatValue(float64(n))
	case kind == table.Decimal:
		return table.DecimalValue(decimal128.New(n, uint64(n)))
	case kind == table.String || kind == table.Binary:
		return table.StringValue("abcd"[n:])
	case kind == table.Array:
		for range n {
			items = append(items, drawValue(t, of.Fields[0].Type))
		}
	case kind == table.Map:
		for i := range n {
			items = append(items, table.NestedValue(table.StringValue("abcd"[i:]), drawValue(t, of.Fields[1].Type)))
		}
	case kind.Nested():
		items = drawRow(t, of.Fields)
	default:
		return table.IntValue(n)
	}
	return table.NestedValue(items...)
}

func drawRow(t *rapid.T, schema table.Schema) []table.Value {
	row := make([]table.Value, len(schema))
	for c, field := range schema {
		row[c] = drawValue(t, field.Type)
	}
	return row
}

func drawSchema(t *rapid.T) table.Schema {
	schema := make(table.Schema, rapid.IntRange(0, 3).Draw(t, "columns"))
	for c := range schema {
		schema[c] = table.Column("c", drawType(t, 2))
	}
	return schema
}

// drawSlice returns a slice of a batch, and its rows.
func drawSlice(t *rapid.T, schema table.Schema) (arrow.RecordBatch, [][]table.Value) {
	rows := make([][]table.Value, rapid.IntRange(0, 20).Draw(t, "rows"))
	for r := range rows {
		rows[r] = drawRow(t, schema)
	}
	from := rapid.IntRange(0, len(rows)).Draw(t, "from")
	to := rapid.IntRange(from, len(rows)).Draw(t, "to")
	return table.NewBatch(schema, rows...).NewSlice(int64(from), int64(to)), rows[from:to]
}

func expectRows(t *rapid.T, got arrow.RecordBatch, err error, want [][]table.Value) {
	t.Helper()
	rows, err := table.Collect(func(yield func(arrow.RecordBatch, error) bool) { yield(got, err) })
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(rows, want, func(a, b []table.Value) bool { return slices.EqualFunc(a, b, table.Value.Equal) }) {
		t.Fatalf("got %v, want %v", rows, want)
	}
}

func TestGatherAndConcatKeepEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := drawSchema(t)
		var batches []arrow.RecordBatch
		var all, picked [][]table.Value
		var refs []batch.Ref
		for b := range rapid.Int32Range(0, 3).Draw(t, "batches") {
			part, rows := drawSlice(t, schema)
			batches, all = append(batches, part), append(all, rows...)
			for _, row := range rapid.SliceOf(rapid.Int32Range(-1, int32(len(rows)-1))).Draw(t, "picks") {
				refs = append(refs, batch.Ref{Batch: b, Row: row})
				if row < 0 {
					picked = append(picked, make([]table.Value, len(schema)))
				} else {
					picked = append(picked, rows[row])
				}
			}
		}
		slices.Reverse(refs)
		slices.Reverse(picked)
		got, err := batch.NewGatherer(schema.Arrow(), batches).Gather(refs)
		expectRows(t, got, err, picked)
		got, err = batch.Concat(schema.Arrow(), batches)
		expectRows(t, got, err, all)
	})
}

func TestFilterDropsFalseAndNull(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part, rows := drawSlice(t, drawSchema(t))
		flags := []table.Value{table.BoolValue(true)}
		var want [][]table.Value
		for _, row := range rows {
			flag := drawValue(t, table.Of(table.Boolean))
			if flags = append(flags, flag); flag.Bool() {
				want = append(want, row)
			}
		}
		mask := array.NewSlice(table.NewArray(table.Of(table.Boolean), flags...), 1, int64(len(flags)))
		got, err := batch.Filter(part, mask.(*array.Boolean))
		expectRows(t, got, err, want)
	})
}

func TestSizeCountsOnlyASlicesOwnRows(t *testing.T) {
	schema := table.Schema{table.Column("n", table.Of(table.Long)), table.Column("tags", table.ArrayOf(table.Of(table.String)))}
	rows := table.NewBatch(schema,
		[]table.Value{table.IntValue(1), table.StringsValue([]string{strings.Repeat("x", 1000)})},
		[]table.Value{table.IntValue(2), table.StringsValue([]string{"ab", "c"})})
	// Three validity bytes, a number, two list offsets, three string offsets and the text.
	if got, want := batch.Size(rows.NewSlice(1, 2)), int64(3+8+2*4+3*4+3); got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}

func TestTakeRefusesAColumnPastArrowsLimit(t *testing.T) {
	column := table.NewArray(table.Of(table.String), table.StringValue(strings.Repeat("x", 1<<20)))
	if _, err := batch.TakeArray(column, make([]int32, 2048)); fault.ClassOf(err) != "BATCH_TOO_LARGE" {
		t.Errorf("got %v", err)
	}
}
