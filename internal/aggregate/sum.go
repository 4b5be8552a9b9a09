package aggregate

import (
	"math/big"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// The digits that Spark adds to a decimal argument's type.
const (
	sumDigits     = 10
	averageDigits = 4
)

func resolveSum(name string, args []table.Type) (Overload, error) {
	long, double := table.Of(table.Long), table.Of(table.Double)
	switch arg := args[0]; {
	case arg.Kind.Integral():
		return summing(long, long, addIntegers[int64], integerSum), nil
	case arg.Kind == table.DayTimeInterval:
		return summing(arg, arg, addIntegers[int64], integerSum), nil
	case arg.Kind == table.YearMonthInterval:
		return summing(arg, arg, addIntegers[int32], integerSum), nil
	case arg.Kind == table.Decimal:
		result := table.DecimalOf(min(arg.Precision+sumDigits, table.MaxPrecision), arg.Scale)
		return summing(arg, result, addDecimals, func(t total[decimal128.Num]) (table.Value, error) {
			if !t.sum.FitsInPrecision(result.Precision) {
				return table.Null, outOfRange(name, result.String())
			}
			return table.DecimalValue(t.sum), nil
		}), nil
	case castsToDouble(arg):
		return summing(double, double, addFloats, func(t total[float64]) (table.Value, error) { return table.FloatValue(t.sum), nil }), nil
	default:
		return Overload{}, notANumber(name, arg)
	}
}

func resolveAverage(name string, args []table.Type) (Overload, error) {
	switch arg := args[0]; {
	case arg.Kind == table.DayTimeInterval:
		return summing(arg, arg, addIntegers[int64], integerAverage), nil
	case arg.Kind == table.YearMonthInterval:
		return summing(arg, arg, addIntegers[int32], integerAverage), nil
	case arg.Kind == table.Decimal:
		result := table.DecimalOf(min(arg.Precision+averageDigits, table.MaxPrecision), min(arg.Scale+averageDigits, table.MaxPrecision))
		shift := decimal128.GetScaleMultiplier(int(result.Scale - arg.Scale)).BigInt()
		bound := decimal128.GetScaleMultiplier(int(result.Precision)).BigInt()
		return summing(arg, result, addDecimals, func(t total[decimal128.Num]) (table.Value, error) {
			mean := divideHalfUp(new(big.Int).Mul(t.sum.BigInt(), shift), t.count)
			if mean.CmpAbs(bound) >= 0 {
				return table.Null, outOfRange(name, result.String())
			}
			return table.DecimalValue(decimal128.FromBigInt(mean)), nil
		}), nil
	case castsToDouble(arg):
		double := table.Of(table.Double)
		return summing(double, double, addFloats, func(t total[float64]) (table.Value, error) {
			return table.FloatValue(t.sum / float64(t.count)), nil
		}), nil
	default:
		return Overload{}, notANumber(name, arg)
	}
}

func castsToDouble(arg table.Type) bool {
	return arg.Kind.Numeric() || arg.Kind == table.String || arg.Kind == table.Void
}

func notANumber(name string, arg table.Type) error {
	return fault.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s takes a number or an interval, not %s", name, arg).
		WithNext("CAST the argument to a number")
}

func outOfRange(name, room string) error {
	return fault.New("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "the %s does not fit in %s", name, room).
		WithNext("CAST the argument to DOUBLE for an approximate answer")
}

type addend interface {
	int32 | int64 | float64 | decimal128.Num
}

// total is the state of one group's sum or average.
type total[T addend] struct {
	sum   T
	count int64
}

type (
	addFunc[T addend] func(totals []total[T], groups []int32, values []T) error
	// finishFunc gives the result for a total of at least one value.
	finishFunc[T addend] func(total[T]) (table.Value, error)
)

type summer[T addend] struct {
	totals []total[T]
	add    addFunc[T]
	finish finishFunc[T]
}

func summing[T addend](arg, result table.Type, add addFunc[T], finish finishFunc[T]) Overload {
	return Overload{
		Args: []table.Type{arg}, Result: result, AnyOrder: !arg.Kind.Floating(),
		New: func() Accumulator { return &summer[T]{add: add, finish: finish} },
	}
}

func (s *summer[T]) Grow(groups int) { s.totals = grown(s.totals, groups) }
func (s *summer[T]) Size() int64     { return int64(cap(s.totals)) * int64(unsafe.Sizeof(total[T]{})) }

func (s *summer[T]) Add(groups []int32, args []arrow.Array) error {
	return s.add(s.totals, groups, batch.Values[T](args[0]))
}

func (s *summer[T]) Result(group int) (table.Value, error) {
	if s.totals[group].count == 0 {
		return table.Null, nil
	}
	return s.finish(s.totals[group])
}

func addIntegers[T int32 | int64](totals []total[T], groups []int32, values []T) error {
	for row, group := range groups {
		if group < 0 {
			continue
		}
		t, value := &totals[group], values[row]
		sum := t.sum + value
		if (sum^t.sum)&(sum^value) < 0 {
			return fault.New("ARITHMETIC_OVERFLOW", "a sum overflows its type").
				WithNext("CAST the argument to DECIMAL(38, 0) or DOUBLE")
		}
		t.sum, t.count = sum, t.count+1
	}
	return nil
}

func addFloats(totals []total[float64], groups []int32, values []float64) error {
	for row, group := range groups {
		if group >= 0 {
			totals[group].sum += values[row]
			totals[group].count++
		}
	}
	return nil
}

func addDecimals(totals []total[decimal128.Num], groups []int32, values []decimal128.Num) error {
	for row, group := range groups {
		if group < 0 {
			continue
		}
		t, value := &totals[group], values[row]
		sum := t.sum.Add(value)
		if (sum.HighBits()^t.sum.HighBits())&(sum.HighBits()^value.HighBits()) < 0 {
			return outOfRange("sum", "38 digits")
		}
		t.sum, t.count = sum, t.count+1
	}
	return nil
}

func integerSum[T int32 | int64](t total[T]) (table.Value, error) {
	return table.IntValue(int64(t.sum)), nil
}

func integerAverage[T int32 | int64](t total[T]) (table.Value, error) {
	return table.IntValue(divideHalfUp(big.NewInt(int64(t.sum)), t.count).Int64()), nil
}

// divideHalfUp rounds halves away from zero.
func divideHalfUp(dividend *big.Int, count int64) *big.Int {
	rounded := new(big.Int).Add(dividend, big.NewInt(int64(dividend.Sign())*(count/2)))
	return rounded.Quo(rounded, big.NewInt(count))
}
