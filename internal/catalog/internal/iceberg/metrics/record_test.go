package metrics

import (
	"math"
	"testing"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/table"
)

func TestBoundsEncloseTheirValue(t *testing.T) {
	const none = "none"
	text, float := table.StringValue, table.FloatValue
	for _, c := range []struct {
		kind         table.Kind
		value        table.Value
		lower, upper string
	}{
		{table.String, text("ab"), "ab", "ab"},
		{table.String, text(""), "", ""},
		{table.String, text("éàü"), "éà", "éá"},
		{table.String, text("a\ud7ffz"), "a\ud7ff", "a\ue000"},
		{table.String, text("a\U0010FFFFz"), "a\U0010FFFF", "b"},
		{table.String, text("\U0010FFFF\U0010FFFFz"), "\U0010FFFF\U0010FFFF", none},
		{table.String, text("\xff"), none, none},
		{table.Binary, text("\x01\xff\x00"), "\x01\xff", "\x02"},
		{table.Binary, text("\xff\xff\x00"), "\xff\xff", none},
		{table.Float, float(0), "\x00\x00\x00\x80", "\x00\x00\x00\x00"},
		{table.Double, float(math.NaN()), none, none},
		{table.Date, table.IntValue(-1), "\xff\xff\xff\xff", "\xff\xff\xff\xff"},
		{table.Long, table.Null, none, none},
	} {
		for upper, want := range map[bool]string{false: c.lower, true: c.upper} {
			got, ok := Mode{counts: true, length: 2}.bound(table.Column("c", table.Of(c.kind)), c.value, upper)
			if !ok {
				got = []byte(none)
			}
			if string(got) != want {
				t.Errorf("%v, upper %t: got %q, want %q", c.value, upper, got, want)
			}
		}
	}
}

func TestOnlyTheFirstColumnsHaveMetricsUnlessAsked(t *testing.T) {
	long := iceberg.Int64Type{}
	schema := iceberg.NewSchema(0, iceberg.NestedField{ID: 1, Name: "a", Type: long}, iceberg.NestedField{ID: 2, Name: "s", Type: &iceberg.StructType{
		FieldList: []iceberg.NestedField{{ID: 3, Name: "b", Type: long}, {ID: 4, Name: "c", Type: long}},
	}})
	modes := Of(schema, iceberg.Properties{MaxInferredKey: "1", ColumnKeyPrefix + "s.c": "full"})
	if !modes.Bounded(1) || modes.Bounded(3) || !modes.Bounded(4) {
		t.Errorf("got %v", modes)
	}
}
