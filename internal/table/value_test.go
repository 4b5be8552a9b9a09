package table

import (
	"math"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
)

// Each text is what Spark 4 gives for CAST(value AS STRING).
var spelledValues = []struct {
	valueType Type
	value     Value
	text      string
}{
	{Of(Boolean), BoolValue(true), "true"},
	{Of(Byte), IntValue(-128), "-128"},
	{Of(Double), FloatValue(100), "100.0"},
	{Of(Double), FloatValue(1e7), "1.0E7"},
	{Of(Double), FloatValue(-0.00012345), "-1.2345E-4"},
	{Of(Double), FloatValue(math.SmallestNonzeroFloat64), "4.9E-324"},
	{Of(Float), FloatValue(float64(float32(0.1))), "0.1"},
	{DecimalOf(5, 3), DecimalValue(decimal128.FromI64(-5)), "-0.005"},
	{Of(Date), IntValue(-719162), "0001-01-01"},
	{Of(Timestamp), IntValue(-1), "1969-12-31 23:59:59.999999"},
	{Of(TimestampNTZ), IntValue(1_500_000), "1970-01-01 00:00:01.5"},
	{Of(YearMonthInterval), IntValue(-14), "INTERVAL '-1-2' YEAR TO MONTH"},
	{Of(DayTimeInterval), IntValue(MicrosPerDay + 500_000), "INTERVAL '1 00:00:00.5' DAY TO SECOND"},
	{ArrayOf(Of(Long)), NestedValue(IntValue(1), Null), "[1, null]"},
	{MapOf(Of(String), Of(String)), StringMapValue(map[string]string{"b": "2", "a": "1"}), "{a -> 1, b -> 2}"},
	{StructOf(Column("a", Of(String)), Column("b", Of(Void))), NestedValue(StringValue("x"), Null), "{x, null}"},
}

func TestValuesSurviveArraysAndAreSpelledAsInSpark(t *testing.T) {
	for _, want := range spelledValues {
		column := NewArray(want.valueType, Null, want.value, Null, want.value)
		if got := ValueAt(column, 3).Text(want.valueType, time.UTC); got != want.text || !ValueAt(column, 2).IsNull() {
			t.Errorf("%s: got %q, want %q", want.valueType, got, want.text)
		}
	}
}

func TestFloatsOrderAsInSpark(t *testing.T) {
	ascending := []Value{Null, FloatValue(math.Inf(-1)), FloatValue(0), FloatValue(math.Inf(1)), FloatValue(math.NaN())}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Compare(a, b); (got < 0) != (i < j) || (got == 0) != (i == j) {
				t.Errorf("Compare of values %d and %d is %d", i, j, got)
			}
		}
	}
	if !FloatValue(0).Equal(FloatValue(math.Copysign(0, -1))) {
		t.Error("-0 differs from 0")
	}
}
