package aggregate_test

import (
	"math"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func resolve(t *testing.T, name string, arg table.Type) aggregate.Overload {
	t.Helper()
	function, _ := aggregate.Find(name)
	overload, err := function.Resolve([]table.Type{arg})
	if err != nil {
		t.Fatal(err)
	}
	return overload
}

func TestResultTypesAreSparks(t *testing.T) {
	for _, test := range []struct {
		arg      table.Type
		sum, avg string
	}{
		{table.Of(table.Byte), "bigint", "double"},
		{table.Of(table.Float), "double", "double"},
		{table.Of(table.String), "double", "double"},
		{table.Of(table.Void), "double", "double"},
		{table.DecimalOf(3, 2), "decimal(13,2)", "decimal(7,6)"},
		{table.DecimalOf(38, 2), "decimal(38,2)", "decimal(38,6)"},
		{table.DecimalOf(38, 36), "decimal(38,36)", "decimal(38,38)"},
		{table.Of(table.DayTimeInterval), "interval day to second", "interval day to second"},
	} {
		if sum, avg := resolve(t, "sum", test.arg).Result.String(), resolve(t, "avg", test.arg).Result.String(); sum != test.sum || avg != test.avg {
			t.Errorf("%s: got %s and %s, want %s and %s", test.arg, sum, avg, test.sum, test.avg)
		}
	}
}

func TestResultsAreExactOrAnError(t *testing.T) {
	wide, months := table.DecimalOf(38, 0), table.Of(table.YearMonthInterval)
	largest := table.DecimalValue(decimal128.GetMaxValue(38))
	number := table.IntValue
	for _, test := range []struct {
		name   string
		arg    table.Type
		values []table.Value
		want   table.Value
		class  string
	}{
		{name: "sum", arg: table.Of(table.Long), values: []table.Value{number(math.MinInt64), number(-1)}, class: "ARITHMETIC_OVERFLOW"},
		{name: "sum", arg: months, values: []table.Value{number(math.MaxInt32), number(1)}, class: "ARITHMETIC_OVERFLOW"},
		// Wrapped around in 128 bits, this sum would fit in 38 digits again.
		{name: "sum", arg: wide, values: []table.Value{largest, largest, largest}, class: "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION"},
		{name: "avg", arg: wide, values: []table.Value{largest}, class: "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION"},
		{name: "avg", arg: months, values: []table.Value{number(1), number(2)}, want: number(2)},
		{name: "avg", arg: months, values: []table.Value{number(-1), number(-2)}, want: number(-2)},
		{name: "avg", arg: months, values: []table.Value{number(1), number(1), number(2)}, want: number(1)},
		{name: "min", arg: wide, values: []table.Value{largest, table.DecimalValue(decimal128.FromI64(-1))}, want: table.DecimalValue(decimal128.FromI64(-1))},
		{name: "min", arg: table.Of(table.String), values: []table.Value{table.StringValue("é"), table.StringValue("z")}, want: table.StringValue("z")},
		{name: "max", arg: table.Of(table.Boolean), values: []table.Value{table.BoolValue(false), table.BoolValue(true)}, want: table.BoolValue(true)},
		{name: "max", arg: table.Of(table.Short), want: table.Null},
	} {
		state := resolve(t, test.name, test.arg).New()
		state.Grow(1)
		got, err := table.Null, state.Add(make([]int32, len(test.values)), []arrow.Array{table.NewArray(test.arg, test.values...)})
		if err == nil {
			got, err = state.Result(0)
		}
		if fault.ClassOf(err) != test.class || !got.Equal(test.want) {
			t.Errorf("%s of %v: got %v and %v, want %v and %q", test.name, test.values, got, err, test.want, test.class)
		}
	}
}
