package iceberg

import (
	"math"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/iceberg-go"
	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// specOver returns the one column c of a type, and a spec of one transform of it.
func specOver(t *testing.T, columnType, transformName string) (table.Schema, iceberg.PartitionSpec, *table.PartitionSpec) {
	t.Helper()
	columns, err := translate.Schema(foreignSchema(t, 0, foreignFields("1 c "+columnType)), nil)
	if err != nil {
		t.Fatal(err)
	}
	transform, err := iceberg.ParseTransform(transformName)
	if err != nil {
		t.Fatal(err)
	}
	theirs := iceberg.NewPartitionSpec(iceberg.PartitionField{SourceIDs: []int{1}, FieldID: 1000, Name: "p", Transform: transform})
	spec, err := translate.Spec(theirs, columns, nil)
	if err != nil {
		t.Fatal(err)
	}
	return columns, theirs, spec
}

// The hashes and the cases of truncation are those of the specification.
func TestPartitionTransforms(t *testing.T) {
	const everyBucket = "bucket[2147483647]"
	bucket := func(hash int32) int64 { return int64(hash & math.MaxInt32) }
	for _, c := range []struct {
		columnType, transform string
		value                 any
		want                  int64
	}{
		{"int", everyBucket, 34, bucket(2017239379)},
		{"long", everyBucket, 34, bucket(2017239379)},
		{"decimal(4,2)", everyBucket, "14.20", bucket(-500754589)},
		{"date", everyBucket, "2017-11-16", bucket(-653330422)},
		{"time", everyBucket, "22:31:08", bucket(-662762989)},
		{"timestamp", everyBucket, "2017-11-16T22:31:08.000001", bucket(-1207196810)},
		{"timestamptz", everyBucket, "2017-11-16T14:31:08-08:00", bucket(-2047944441)},
		{"timestamptz_ns", everyBucket, "2017-11-16T14:31:08.000001001-08:00", bucket(-1207196810)},
		{"string", everyBucket, "iceberg", bucket(1210000089)},
		{"uuid", everyBucket, "f79c3e09-677c-4bbd-a479-3f349cb785e7", bucket(1488055340)},
		{"fixed[4]", everyBucket, "00010203", bucket(-188683207)},
		{"int", "truncate[10]", -1, -10},
		{"timestamp", "hour", "1969-12-31T23:59:59.999999", -1},
		{"timestamp", "day", "1969-12-31T23:59:59.999999", -1},
		{"timestamp_ns", "day", "1969-12-31T23:59:59.999999999", -1},
		{"timestamptz", "month", "1969-12-31T23:59:59.999999Z", -1},
		{"date", "year", "2017-11-16", 47},
	} {
		columns, _, spec := specOver(t, c.columnType, c.transform)
		value, err := translate.Default(columns[0], c.value)
		if err != nil {
			t.Fatal(err)
		}
		derived, err := spec.Fields[0].Derive(columns, table.NewBatch(columns, []table.Value{value}, []table.Value{table.Null}))
		if err != nil || table.ValueAt(derived, 0).Int() != c.want || !derived.IsNull(1) {
			t.Errorf("%s of the %s %v and NULL is %v, %v; want %d", c.transform, c.columnType, c.value, derived, err, c.want)
		}
	}
}

func TestManifestStatsPrune(t *testing.T) {
	micros := func(text string) table.Value {
		instant, _ := time.Parse(time.DateTime, text)
		return table.TimeValue(instant)
	}
	number, text, nan := table.IntValue, table.StringValue, table.FloatValue(math.NaN())
	cents := func(n int64) table.Value { return table.DecimalValue(decimal128.FromI64(n)) }
	half, one := []byte{0, 0, 0, 0x3f}, []byte{0, 0, 0x80, 0x3f}
	for name, c := range map[string]struct {
		columnType, transform string
		partition             any
		lower, upper          []byte
		nans                  map[int]int64
		may, cannot           []table.Value
	}{
		"int promoted":      {"long", "void", nil, []byte{0xff, 0xff, 0xff, 0xff}, []byte{5, 0, 0, 0}, nil, []table.Value{number(-1), number(5)}, []table.Value{number(6)}},
		"date promoted":     {"timestamp", "void", nil, []byte{1, 0, 0, 0}, []byte{1, 0, 0, 0}, nil, []table.Value{micros("1970-01-02 00:00:00")}, []table.Value{number(1)}},
		"negative decimal":  {"decimal(9,2)", "void", nil, []byte{0xff, 0x00}, []byte{0x00, 0x80}, nil, []table.Value{cents(-256), cents(128)}, []table.Value{cents(-257), cents(129)}},
		"truncated strings": {"string", "void", nil, []byte("ab"), []byte("ac"), nil, []table.Value{text("abzzz")}, []table.Value{text("ad")}},
		"NaNs not counted":  {"double", "void", nil, half, one, nil, []table.Value{nan, table.FloatValue(0.5)}, []table.Value{table.FloatValue(2)}},
		"NaNs":              {"float", "void", nil, half, one, map[int]int64{1: 1}, []table.Value{nan}, []table.Value{table.FloatValue(0)}},
		"no NaNs":           {"float", "void", nil, half, one, map[int]int64{1: 0}, []table.Value{table.FloatValue(1)}, []table.Value{nan}},
		"a bound of NaN":    {"float", "void", nil, one, []byte{0, 0, 0xc0, 0x7f}, nil, []table.Value{table.FloatValue(0)}, nil},
		"bucket":            {"int", "bucket[16]", int32(2017239379 % 16), nil, nil, nil, []table.Value{number(34)}, []table.Value{number(1)}},
		"NULL bucket":       {"int", "bucket[16]", nil, nil, nil, nil, nil, []table.Value{number(34)}},
		"truncate":          {"int", "truncate[10]", int32(-10), nil, nil, nil, []table.Value{number(-10), number(-1)}, []table.Value{number(0)}},
		"prefix":            {"string", "truncate[2]", "ab", nil, nil, nil, []table.Value{text("abz")}, []table.Value{text("b")}},
		"month": {
			"timestamp", "month", int32(13), nil, nil, nil,
			[]table.Value{micros("1971-02-01 00:00:00"), micros("1971-02-28 23:59:59")},
			[]table.Value{micros("1971-01-31 23:59:59"), micros("1971-03-01 00:00:00")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			columns, theirs, spec := specOver(t, c.columnType, c.transform)
			builder, err := iceberg.NewDataFileBuilder(theirs, iceberg.EntryContentData, "/f", iceberg.ParquetFile, map[int]any{1000: c.partition}, nil, nil, 3, 1)
			if err != nil {
				t.Fatal(err)
			}
			file := builder.LowerBoundValues(map[int][]byte{1: c.lower}).UpperBoundValues(map[int][]byte{1: c.upper}).NaNValueCounts(c.nans).Build()
			partition, err := translate.Partition(spec, file)
			if err != nil {
				t.Fatal(err)
			}
			for i, value := range append(c.may, c.cannot...) {
				equal, err := expr.Binary(expr.Env{Zone: time.UTC}, fault.Position{}, ast.Equal, expr.Column(0, columns[0].Type), expr.Literal(value, columns[0].Type))
				if err != nil {
					t.Fatal(err)
				}
				if got := expr.NewPruner(equal, columns).MayMatch(translate.Stats(columns, file, spec, partition)); got != (i < len(c.may)) {
					t.Errorf("may the file hold %s? %v", value.Text(columns[0].Type, time.UTC), got)
				}
			}
		})
	}
}

func TestOrderingOutlivesARename(t *testing.T) {
	before := table.Schema{{Name: "a", ID: 1}, {Name: "s", ID: 2, Type: table.StructOf(table.Field{Name: "x", ID: 13})}}
	location := "/t/data/f" + translate.FileSuffix(table.Ordering{ZOrderBy: []table.Path{{"s", "x"}, {"a"}}, Run: "run", VOrder: true}, before)
	after := table.Schema{{Name: "b", ID: 1}, before[1]}
	got := translate.Ordering(location, after)
	if diff := cmp.Diff([]table.Path{{"s", "x"}, {"b"}}, got.ZOrderBy); diff != "" || !got.VOrder {
		t.Errorf("%s is ordered by %+v", location, got)
	}
	if again := "/t/data/f" + translate.FileSuffix(got, after); again != location {
		t.Errorf("a file rewritten from %s is %s, of another run", location, again)
	}
	if translate.Ordering(location, after[1:]).Clustered() {
		t.Error("an order by a dropped column still counts")
	}
}

func TestFormsRefuseWhatTheyCannotHold(t *testing.T) {
	for columnType, texts := range map[string][]string{
		"uuid": {"x"}, "fixed[2]": {"abc"}, "time": {"24:00:00", "01:02:03.0000001"},
		"timestamp_ns": {"2300-01-01 00:00:00", "2020-01-01 00:00:00.0000000001"}, "timestamptz_ns": {"2020-01-01 00:00:00"},
	} {
		columns, _, _ := specOver(t, columnType, "void")
		for _, text := range texts {
			if _, err := columns[0].Form.Store(table.StringValue(text)); fault.ClassOf(err) != "CAST_INVALID_INPUT" {
				t.Errorf("storing %q as %s: %v", text, columnType, err)
			}
		}
	}
}
