package stats

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/table"
)

var (
	long      = table.Of(table.Long)
	double    = table.Of(table.Double)
	text      = table.Of(table.String)
	timestamp = table.Of(table.Timestamp)
	all       = Policy{Leading: -1, PrefixLength: 32}
	c         = table.Path{"c"}
)

const noon = 1580472000_000000 // 2020-01-31 12:00:00 UTC

func decimal(digits string) table.Value {
	var n decimal128.Num
	for _, digit := range digits {
		n = n.Mul(decimal128.FromI64(10)).Add(decimal128.FromI64(int64(digit - '0')))
	}
	return table.DecimalValue(n)
}

func one(columnType table.Type) table.Schema { return table.Schema{table.Column("c", columnType)} }

func TestRows(t *testing.T) {
	for text, want := range map[string]int64{
		`{"numRecords":12}`: 12, `{ "minValues": {"numRecords": 1}, "numRecords" : 9007199254740993 }`: 9007199254740993,
		``: table.Unknown, `{}`: table.Unknown, `{"numRecords":null}`: table.Unknown, `{"numRecords":-2}`: table.Unknown,
		`{"numRecords":12`: table.Unknown, `{"minValues":{"numRecords":1}}`: table.Unknown,
	} {
		if got := Rows(text); got != want {
			t.Errorf("Rows(%s) = %d, want %d", text, got, want)
		}
	}
}

func TestBoundsThatOthersWrote(t *testing.T) {
	nines := strings.Repeat("9", 38)
	for name, test := range map[string]struct {
		columnType table.Type
		low, high  string
		min, max   table.Value
	}{
		"long keeps every digit":          {long, "9007199254740993", "9223372036854775807", table.IntValue(9007199254740993), table.IntValue(math.MaxInt64)},
		"timestamp maximum is widened":    {timestamp, `"2020-01-31T12:00:00.456Z"`, `"2020-01-31T04:00:00.456-08:00"`, table.IntValue(noon + 456_000), table.IntValue(noon + 457_000)},
		"old offset has lost its seconds": {timestamp, `"1970-01-01T01:00:00.000+01:00"`, `null`, table.IntValue(-60_000_000), table.Null},
		"date widened to timestamp":       {table.Of(table.TimestampNTZ), `"1970-01-02"`, `"1970-01-02"`, table.IntValue(table.MicrosPerDay), table.IntValue(table.MicrosPerDay + 1000)},
		"decimal with an exponent":        {table.DecimalOf(20, 16), "0E-16", "1.5E-15", decimal("0"), decimal("15")},
		"decimal at its limit":            {table.DecimalOf(38, 1), "0", nines[1:] + ".9", decimal("0"), decimal(nines)},
		"decimal rounds outward":          {table.DecimalOf(5, 1), "1.29", "1.31", decimal("12"), decimal("14")},
		"decimal by way of a double":      {table.DecimalOf(38, 0), "1e20", "1e20", decimal("99999999999999900000"), decimal("100000000000000100000")},
		"decimal out of range":            {table.DecimalOf(3, 0), "1", "1e50", decimal("1"), table.Null},
		"floats as strings":               {double, `"-Infinity"`, `"NaN"`, table.FloatValue(math.Inf(-1)), table.FloatValue(math.NaN())},
		"NaN is no minimum":               {double, `"NaN"`, `2`, table.Null, table.FloatValue(2)},
		"float is read as a float":        {table.Of(table.Float), "1.1", "1.1", table.FloatValue(float64(float32(1.1))), table.FloatValue(float64(float32(1.1)))},
		"escaped string":                  {text, `"a\"b"`, `"\ud83d\ude00"`, table.StringValue(`a"b`), table.StringValue("😀")},
		"wrong JSON type":                 {text, "1", "{}", table.Null, table.Null},
		"bounds the wrong way round":      {long, "2", "1", table.Null, table.Null},
		"binary has no agreed spelling":   {table.Of(table.Binary), `"a"`, `"b"`, table.Null, table.Null},
	} {
		got := Parse(`{"minValues":{"c":`+test.low+`},"maxValues":{"c":`+test.high+`}}`, Context{Schema: one(test.columnType)}).Column(c)
		if !got.Min.Equal(test.min) || !got.Max.Equal(test.max) {
			t.Errorf("%s: got %v to %v, want %v to %v", name, got.Min, got.Max, test.min, test.max)
		}
	}
}

func TestMaximumCutByOldSparkStillCoversEmoji(t *testing.T) {
	got := Parse(`{"maxValues":{"c":"abc\ufffd"}}`, Context{Schema: one(text)}).Column(c)
	if got.Max.Str() < "abc😀" || got.Max.Str() > "abd" {
		t.Errorf("got %q", got.Max.Str())
	}
}

func TestBoundsOfAWidenedFloatEncloseBothReadings(t *testing.T) {
	for digits, exact := range map[string]float64{"1.1": 1.1, "0.7": 0.7} {
		got := Parse(`{"minValues":{"c":`+digits+`},"maxValues":{"c":`+digits+`}}`, Context{Schema: one(double), Widened: true}).Column(c)
		if narrow := float64(float32(exact)); got.Min.Float() != min(exact, narrow) || got.Max.Float() != max(exact, narrow) {
			t.Errorf("%s: got %v to %v", digits, got.Min.Float(), got.Max.Float())
		}
	}
}

func TestNaNIsRuledOutOnlyOnTheWritersWord(t *testing.T) {
	for _, promised := range []bool{false, true} {
		if got := Parse(`{"maxValues":{"c":1}}`, Context{Schema: one(double), NaNCovered: promised}).Column(c); got.NaNCovered != promised {
			t.Errorf("promised %t, got %t", promised, got.NaNCovered)
		}
	}
}

func TestWhatIsMissingIsUnknown(t *testing.T) {
	for _, text := range []string{"", `{"minValues":{"a":1},"maxValues":{"a":2},"nullCount":{"a":0}}`, `{"minValues":{"c":1`, `{"minValues":[1],"nullCount":3}`} {
		if got := Parse(text, Context{Schema: one(long)}).Column(c); !got.Min.IsNull() || !got.Max.IsNull() || got.Nulls != table.Unknown || got.Rows != table.Unknown {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestNullCountsWithDeletedRowsCountOnlyAtTheExtremes(t *testing.T) {
	for _, test := range []struct {
		rest    string
		deletes bool
		want    int64
	}{
		{`{"c":3}`, false, 3}, {`{"c":3}`, true, table.Unknown}, {`{"c":3},"tightBounds":false`, false, table.Unknown},
		{`{"c":0}`, true, 0}, {`{"c":5}`, true, 5}, {`{"c":6}`, false, table.Unknown},
	} {
		if got := Parse(`{"numRecords":5,"nullCount":`+test.rest+`}`, Context{Schema: one(long), HasDeletes: test.deletes}).Column(c); got.Nulls != test.want {
			t.Errorf("%+v: got %d", test, got.Nulls)
		}
	}
}

func TestBoundsWritten(t *testing.T) {
	a32 := strings.Repeat("a", 32)
	for name, test := range map[string]struct {
		columnType table.Type
		min, max   table.Value
		low, high  string
	}{
		"timestamp rounds outward":  {timestamp, table.IntValue(noon + 456_789), table.IntValue(noon + 456_789), `"2020-01-31T12:00:00.456Z"`, `"2020-01-31T12:00:00.457Z"`},
		"before the epoch":          {table.Of(table.TimestampNTZ), table.IntValue(-1), table.IntValue(-1), `"1969-12-31T23:59:59.999"`, `"1970-01-01T00:00:00.000"`},
		"end of year 9999":          {timestamp, table.IntValue(noon), table.IntValue(253402300799_999999), `"2020-01-31T12:00:00.000Z"`, ``},
		"date":                      {table.Of(table.Date), table.IntValue(-719162), table.IntValue(18292), `"0001-01-01"`, `"2020-01-31"`},
		"NaN":                       {double, table.FloatValue(1), table.FloatValue(math.NaN()), `1.0`, ``},
		"infinity":                  {double, table.FloatValue(math.Inf(-1)), table.FloatValue(1e300), ``, `1.0E300`},
		"decimal":                   {table.DecimalOf(38, 2), decimal("1"), decimal(strings.Repeat("9", 38)), `0.01`, strings.Repeat("9", 36) + ".99"},
		"string that just fits":     {text, table.StringValue(""), table.StringValue(a32), `""`, `"` + a32 + `"`},
		"long string":               {text, table.StringValue(a32 + "b"), table.StringValue(a32 + "z"), `"` + a32 + `"`, `"` + a32 + "\x7f\""},
		"cut before an accent":      {text, table.Null, table.StringValue(a32 + "é"), ``, `"` + a32 + "\U0010FFFF\""},
		"cut before the last rune":  {text, table.Null, table.StringValue(a32 + "\U0010FFFFa"), ``, `"` + a32 + "\U0010FFFF\x7f\""},
		"nothing but the last rune": {text, table.Null, table.StringValue(strings.Repeat("\U0010FFFF", 65)), ``, ``},
		"not UTF-8":                 {text, table.StringValue("a\xff"), table.StringValue("b\xff"), `"a"`, ``},
		"boolean":                   {table.Of(table.Boolean), table.BoolValue(false), table.BoolValue(true), ``, ``},
	} {
		leaf := table.LeafStats{Path: c, ColumnStats: table.ColumnStats{Min: test.min, Max: test.max, NaNCovered: true}}
		encoded := NewIndex(one(test.columnType), all).Encode(table.NewFile{Rows: 2, Columns: []table.LeafStats{leaf}})
		var got struct{ MinValues, MaxValues struct{ C json.RawMessage } }
		if err := json.Unmarshal([]byte(encoded), &got); err != nil || string(got.MinValues.C) != test.low || string(got.MaxValues.C) != test.high {
			t.Errorf("%s: got %s, %v; want %s to %s", name, encoded, err, test.low, test.high)
		}
	}
}

func TestMaximumThatMayIgnoreNaNIsLeftOut(t *testing.T) {
	leaf := table.LeafStats{Path: c, ColumnStats: table.ColumnStats{Min: table.FloatValue(1), Max: table.FloatValue(2), Nulls: table.Unknown}}
	got := NewIndex(one(double), all).Encode(table.NewFile{Rows: 3, Columns: []table.LeafStats{leaf}})
	if want := `{"numRecords":3,"minValues":{"c":1.0},"maxValues":{},"nullCount":{}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIndexedLeavesGoByPhysicalName(t *testing.T) {
	columns := table.Schema{
		table.Column("list", table.ArrayOf(long)),
		{Name: "s", StoredName: "col.1*", Type: table.StructOf(table.Column("x", long), table.Column("y", long))},
		table.Column("z", long),
	}
	file := table.NewFile{Rows: 4}
	for _, path := range []table.Path{{"list"}, {"s", "x"}, {"s", "y"}, {"z"}} {
		file.Columns = append(file.Columns, table.LeafStats{Path: path, ColumnStats: table.ColumnStats{Min: table.IntValue(7), Nulls: 1}})
	}
	for want, policy := range map[string]Policy{
		`{"numRecords":4,"minValues":{"col.1*":{"x":7}},"maxValues":{},"nullCount":{"list":1,"col.1*":{"x":1}}}`:    {Leading: 2},
		`{"numRecords":4,"minValues":{"col.1*":{"x":7,"y":7}},"maxValues":{},"nullCount":{"col.1*":{"x":1,"y":1}}}`: {Leading: 1, Named: []table.Path{{"S"}}},
	} {
		index := NewIndex(columns, policy)
		if got := index.Encode(file); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if !index.HasBounds(table.Path{"s", "x"}) || index.HasBounds(table.Path{"z"}) || index.HasBounds(table.Path{"list"}) {
			t.Errorf("%+v: wrong columns have bounds", policy)
		}
		if got := Parse(want, Context{Schema: columns}).Column(table.Path{"s", "x"}); got.Min.Int() != 7 || got.Nulls != 1 || got.Rows != 4 {
			t.Errorf("%s: read %+v", want, got)
		}
	}
}

func FuzzBoundsAreNeverInverted(f *testing.F) {
	for _, bound := range []string{`1`, `0E-16`, `"NaN"`, `"2020-01-31T12:00:00.123-08:00"`, `"\ud83d"`, `{"c":[`} {
		f.Add(`{"numRecords":2,"minValues":{"c":` + bound + `},"maxValues":{"c":` + bound + `},"nullCount":{"c":1}}`)
	}
	f.Fuzz(func(t *testing.T, encoded string) {
		for _, columnType := range []table.Type{long, double, text, timestamp, table.Of(table.Date), table.DecimalOf(38, 10)} {
			got := Parse(encoded, Context{Schema: one(columnType), Widened: true}).Column(c)
			if !got.Max.IsNull() && table.Compare(got.Min, got.Max) > 0 || min(got.Nulls, got.Rows, Rows(encoded)) < table.Unknown {
				t.Errorf("%s: got %+v", columnType, got)
			}
		}
	})
}

func FuzzWrittenStringBoundsEncloseTheValue(f *testing.F) {
	for _, seed := range []string{"", "plain text", "é\U0010FFFF\U0010FFFFz", "ab\xc3", "ab\x7fc", "\"\\\x00\u2028", "a\ufffdb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		leaf := table.LeafStats{Path: c, ColumnStats: table.ColumnStats{Min: table.StringValue(value), Max: table.StringValue(value)}}
		encoded := NewIndex(one(text), Policy{Leading: 1, PrefixLength: 2}).Encode(table.NewFile{Rows: 1, Columns: []table.LeafStats{leaf}})
		got := Parse(encoded, Context{Schema: one(text)}).Column(c)
		if !json.Valid([]byte(encoded)) || got.Min.IsNull() || got.Min.Str() > value || !got.Max.IsNull() && got.Max.Str() < value {
			t.Errorf("%q is not within %s", value, encoded)
		}
	})
}
