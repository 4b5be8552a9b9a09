package partition

import (
	"math"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func column(kind table.Kind) table.Field {
	if kind == table.Decimal {
		return table.Column("p", table.DecimalOf(6, 2))
	}
	return table.Column("p", table.Of(kind))
}

func decimal(unscaled int64) table.Value { return table.DecimalValue(decimal128.FromI64(unscaled)) }

const noon = 1580472000_000000 // 2020-01-31 12:00:00 UTC

var spellings = []struct {
	kind  table.Kind
	value table.Value
	// texts starts with the one that is written.
	texts []string
}{
	{table.Boolean, table.BoolValue(true), []string{"true", "True"}},
	{table.Byte, table.IntValue(-128), []string{"-128"}},
	{table.Long, table.IntValue(math.MaxInt64), []string{"9223372036854775807"}},
	{table.Integer, table.Null, []string{"", "__HIVE_DEFAULT_PARTITION__"}},
	{table.Float, table.FloatValue(float64(float32(1.1))), []string{"1.1"}},
	{table.Double, table.FloatValue(1e10), []string{"1.0E10", "10000000000"}},
	{table.Double, table.FloatValue(math.NaN()), []string{"NaN"}},
	{table.Double, table.FloatValue(math.Inf(-1)), []string{"-Infinity", "-inf"}},
	{table.Decimal, decimal(-150), []string{"-1.50", "-1.5", "-15E-1", "-1.495"}},
	{table.Decimal, decimal(0), []string{"0.00", "0E-16"}},
	{table.String, table.StringValue(" a/b "), []string{" a/b "}},
	{table.String, table.Null, []string{""}},
	{table.Binary, table.StringValue("\x01\x02"), []string{"\x01\x02"}},
	{table.Date, table.IntValue(18292), []string{"2020-01-31", "2020-1-31"}},
	{table.Date, table.IntValue(-719162), []string{"0001-01-01"}},
	{table.Date, table.IntValue(2932897), []string{"+10000-01-01"}},
	{table.Timestamp, table.IntValue(noon + 123456), []string{"2020-01-31T12:00:00.123456Z", "2020-01-31 12:00:00.123456", "2020-01-31T04:00:00.123456-08:00"}},
	{table.Timestamp, table.IntValue(-1), []string{"1969-12-31T23:59:59.999999Z"}},
	{table.TimestampNTZ, table.IntValue(noon), []string{"2020-01-31 12:00:00", "2020-01-31 12:00:00.000000"}},
	{table.TimestampNTZ, table.IntValue(18292 * table.MicrosPerDay), []string{"2020-01-31 00:00:00", "2020-01-31"}},
}

func TestEverySpellingReadsAndOneIsWritten(t *testing.T) {
	for _, c := range spellings {
		if got, err := Format(column(c.kind), c.value); got != c.texts[0] || err != nil {
			t.Errorf("Format(%s) = %q, %v; want %q", c.kind, got, err, c.texts[0])
		}
		for _, text := range c.texts {
			if got, err := Parse(column(c.kind), text); !got.Equal(c.value) || err != nil {
				t.Errorf("Parse(%s, %q) = %v, %v; want %v", c.kind, text, got, err, c.value)
			}
		}
	}
}

func TestBadValuesAreErrorsNotNulls(t *testing.T) {
	for kind, texts := range map[table.Kind][]string{
		table.Boolean: {"maybe"}, table.Byte: {"128", "1.5"}, table.Double: {"one"}, table.Decimal: {"10000", "1/2", "1e9999"},
		table.Date: {"2021-02-29", "2020-01-31 12:00:00", "9999999-01-01"}, table.Timestamp: {"2020-01-31 24:00:00", "2020-01-31 12:00:60", "300000-01-01"},
	} {
		for _, text := range texts {
			if _, err := Parse(column(kind), text); fault.ClassOf(err) != "DELTA_FAILED_CAST_PARTITION_VALUE" {
				t.Errorf("Parse(%s, %q): %v", kind, text, err)
			}
		}
	}
}

func TestValuesThatTheLogWouldChangeAreRefused(t *testing.T) {
	if _, err := Format(column(table.Binary), table.StringValue("\xff")); fault.ClassOf(err) != "INVALID_PARTITION_VALUE" {
		t.Errorf("bytes that are not UTF-8: %v", err)
	}
	required := table.Field{Name: "p", Type: table.Of(table.String)}
	if _, err := Format(required, table.StringValue("")); fault.ClassOf(err) != "DELTA_NOT_NULL_CONSTRAINT_VIOLATED" {
		t.Errorf("an empty string in a NOT NULL column: %v", err)
	}
}

func TestDirectoriesAreEscapedAsInHive(t *testing.T) {
	text := table.Of(table.String)
	columns := table.Schema{table.Column("t", table.Of(table.Timestamp)), table.Column("a=b", text), table.Column("n", text), table.Column("up", text)}
	got := Directory(columns, []table.Value{table.IntValue(noon), table.StringValue("bar+%21 é}\n"), table.Null, table.StringValue("../..")})
	if want := "t=2020-01-31 12%3A00%3A00/a%3Db=bar+%2521 é}%0A/n=__HIVE_DEFAULT_PARTITION__/up=..%2F.."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzWhatParsesSurvivesBeingWritten(f *testing.F) {
	for _, c := range spellings {
		for _, text := range c.texts {
			f.Add(uint8(c.kind), text)
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		field := column(table.Kind(kind) % (table.TimestampNTZ + 1))
		value, err := Parse(field, text)
		if err != nil {
			return
		}
		written, err := Format(field, value)
		if fault.ClassOf(err) == "INVALID_PARTITION_VALUE" {
			return
		}
		if again, err := Parse(field, written); err != nil || !again.Equal(value) {
			t.Errorf("%q was written as %q, which reads as %v, %v", text, written, again, err)
		}
	})
}
