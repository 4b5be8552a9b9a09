package datafile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/table"
)

var flatKinds = []table.Kind{
	table.Boolean, table.Byte, table.Short, table.Integer, table.Long, table.Float, table.Double, table.Decimal,
	table.String, table.Binary, table.Date, table.Timestamp, table.TimestampNTZ,
}

func drawType(t *rapid.T, depth int) table.Type {
	switch shape := rapid.IntRange(0, 7).Draw(t, "shape"); {
	case depth > 0 && shape == 5:
		return table.StructOf(drawSchema(t, depth-1)...)
	case depth > 0 && shape == 6:
		list := table.ArrayOf(drawType(t, depth-1))
		list.Fields[0].Nullable = rapid.Bool().Draw(t, "nullable")
		return list
	case depth > 0 && shape == 7:
		return table.MapOf(drawType(t, 0), drawType(t, depth-1))
	}
	kind := rapid.SampledFrom(flatKinds).Draw(t, "kind")
	if kind == table.Decimal {
		precision := rapid.Int32Range(1, table.MaxPrecision).Draw(t, "precision")
		return table.DecimalOf(precision, rapid.Int32Range(0, precision).Draw(t, "scale"))
	}
	return table.Of(kind)
}

func drawSchema(t *rapid.T, depth int) table.Schema {
	schema := make(table.Schema, rapid.IntRange(1, 3).Draw(t, "fields"))
	for i := range schema {
		schema[i] = table.Field{Name: fmt.Sprint("f", i), Type: drawType(t, depth), Nullable: rapid.Bool().Draw(t, "nullable")}
	}
	return schema
}

// source makes values whose variety and share of NULLs steer the choice of encoding.
type source struct {
	*rand.Rand
	nulls float64
	// number returns the next value's seed.
	number func() int64
}

func newSource(seed uint64, nulls float64, variety string) *source {
	s := &source{Rand: rand.New(rand.NewPCG(seed, 1)), nulls: nulls}
	var calls int64
	s.number = func() int64 {
		switch calls++; {
		case variety == "few", variety == "few then any" && calls < 25_000:
			return s.Int64N(7) - 3
		case variety == "runs":
			return calls / 50
		case variety == "rising", variety == "rising then any" && calls < 25_000:
			return calls*3 + s.Int64N(3)
		default:
			return int64(s.Uint64())
		}
	}
	return s
}

var varieties = []string{"few", "runs", "rising", "any", "few then any", "rising then any"}

func drawRows(t *rapid.T, schema table.Schema) [][]table.Value {
	s := newSource(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]float64{0, 0.2, 0.99, 1}).Draw(t, "nulls"),
		rapid.SampledFrom(varieties).Draw(t, "variety"))
	return s.rows(schema, rapid.SampledFrom([]int{1, 2, 9, 70, 70, 300, 1500, 1500, 27_000}).Draw(t, "rows"))
}

func (s *source) rows(schema table.Schema, count int) [][]table.Value {
	rows := make([][]table.Value, count)
	for i := range rows {
		rows[i] = s.fields(schema)
	}
	return rows
}

func (s *source) fields(schema table.Schema) []table.Value {
	values := make([]table.Value, len(schema))
	for i, field := range schema {
		if !field.Nullable || s.Float64() >= s.nulls {
			values[i] = s.value(field.Type)
		}
	}
	return values
}

func (s *source) value(valueType table.Type) table.Value {
	switch valueType.Kind {
	case table.Struct:
		return table.NestedValue(s.fields(valueType.Fields)...)
	case table.Array, table.Map:
		items := make([]table.Value, s.IntN(3))
		for i := range items {
			parts := s.fields(valueType.Fields)
			if items[i] = parts[0]; valueType.Kind == table.Map {
				items[i] = table.NestedValue(parts...)
			}
		}
		return table.NestedValue(items...)
	default:
		return flatValue(valueType, s.number())
	}
}

func flatValue(valueType table.Type, n int64) table.Value {
	switch valueType.Kind {
	case table.Boolean:
		return table.BoolValue(n&1 == 1)
	case table.Byte:
		return table.IntValue(int64(int8(n)))
	case table.Short:
		return table.IntValue(int64(int16(n)))
	case table.Integer, table.Date:
		return table.IntValue(int64(int32(n)))
	case table.Float, table.Double:
		if n%1000 == 3 {
			return table.FloatValue(math.NaN())
		}
		return table.FloatValue(float64(float32(n) / 4))
	case table.Decimal:
		_, rest := decimal128.FromI64(n).Mul(decimal128.FromI64(n | 1).Abs()).Div(decimal128.GetScaleMultiplier(int(valueType.Precision)))
		return table.DecimalValue(rest)
	case table.String, table.Binary:
		return table.StringValue(strings.Repeat(fmt.Sprint(n), int(n&3)))
	default:
		return table.IntValue(n)
	}
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func sameRows(t tester, got table.Batches, want [][]table.Value) {
	t.Helper()
	rows, err := table.Collect(got)
	check(t, err)
	if len(rows) != len(want) {
		t.Fatalf("got %d rows, want %d", len(rows), len(want))
	}
	for i := range rows {
		if !slices.EqualFunc(rows[i], want[i], table.Value.Equal) {
			t.Fatalf("row %d is %v, want %v", i, rows[i], want[i])
		}
	}
}

func fileOf(t tester, rows table.Rows, compression Compression) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, WriteAll(&out, rows, compression))
	return out.Bytes()
}

func opened(t tester, data []byte) *Reader {
	t.Helper()
	reader, err := OpenBytes("/t/part-0.parquet", data)
	check(t, err)
	return reader
}
