package datafile

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// converter turns values as a file stores them into values as Arrow holds them,
// or the reverse. It does not change its input, but may return it.
type converter func(parquet.Values) (parquet.Values, error)

const (
	// epochJulianDay is the day number that INT96 gives 1970-01-01.
	epochJulianDay = 2_440_588
)

var errOutOfRange = parquet.Unsupportedf("a value is out of its type's range")

func unchanged(values parquet.Values) (parquet.Values, error) { return values, nil }

func (first converter) then(second converter) converter {
	return func(values parquet.Values) (parquet.Values, error) {
		values, err := first(values)
		if err != nil {
			return values, err
		}
		return second(values)
	}
}

// converter returns how a leaf is read as a type, or nil if it cannot be.
func (c calendar) converter(leaf *parquet.Node, wanted table.Type) converter {
	stored, ok := storedLeafType(leaf)
	switch from, to := stored.Kind, wanted.Kind; {
	case !ok:
		return nil
	case from.Integral():
		return integerConverter(leaf, stored, wanted)
	case from == table.Decimal && to == table.Decimal:
		return decimalConverter(leaf, stored, wanted)
	case from == table.Date && to == table.Date:
		return c.dates()
	case from == table.Date && to == table.TimestampNTZ:
		return c.dates().then(cast[int32, int64]).then(multiplyBy(table.MicrosPerDay))
	case isTimestamp(from) && isTimestamp(to):
		return microsConverter(leaf).then(c.timestamps(leaf))
	case from == table.Float && to == table.Double:
		return cast[float32, float64]
	case isBytes(from) && isBytes(to):
		return delimit
	case from == to:
		return unchanged
	default:
		return nil
	}
}

func isTimestamp(kind table.Kind) bool { return kind == table.Timestamp || kind == table.TimestampNTZ }

func isBytes(kind table.Kind) bool { return kind == table.String || kind == table.Binary }

func integerConverter(leaf *parquet.Node, stored, wanted table.Type) converter {
	wide := leaf.Type.V == parquet.Int64
	toLong := longConverter(leaf)
	switch to := wanted.Kind; {
	case to == table.Long, to == table.DayTimeInterval && wide:
		return toLong
	case to == table.Decimal:
		return decimalConverter(leaf, table.DecimalOf(0, 0), wanted).then(withinPrecision(wanted.Precision))
	case wide:
		return nil
	case to == table.Double:
		return toLong.then(cast[int64, float64])
	case to == table.Integer && stored.Kind == table.Long:
		return toLong.then(narrow[int32])
	case to == table.Integer, to == table.YearMonthInterval:
		return unchanged
	case to == table.Short:
		return toLong.then(narrow[int16])
	case to == table.Byte:
		return toLong.then(narrow[int8])
	default:
		return nil
	}
}

func longConverter(leaf *parquet.Node) converter {
	switch {
	case leaf.Type.V == parquet.Int64:
		return unchanged
	case leaf.Annotation.Unsigned:
		return cast[uint32, int64]
	default:
		return cast[int32, int64]
	}
}

// mapNumbers returns new values, of the width of To.
func mapNumbers[From, To parquet.Number](values parquet.Values, change func(From) (To, bool)) (parquet.Values, error) {
	result := make([]To, values.Len())
	for i, number := range parquet.View[From](values) {
		var ok bool
		if result[i], ok = change(number); !ok {
			return values, fmt.Errorf("%w: %v", errOutOfRange, number)
		}
	}
	return parquet.ValuesOf(result), nil
}

func cast[From, To parquet.Number](values parquet.Values) (parquet.Values, error) {
	result := make([]To, values.Len())
	for i, number := range parquet.View[From](values) {
		result[i] = To(number)
	}
	return parquet.ValuesOf(result), nil
}

func narrow[To int8 | int16 | int32](values parquet.Values) (parquet.Values, error) {
	return mapNumbers(values, func(n int64) (To, bool) { return To(n), int64(To(n)) == n })
}

func multiplyBy(factor int64) converter {
	lowest, highest := math.MinInt64/factor, math.MaxInt64/factor
	return func(values parquet.Values) (parquet.Values, error) {
		return mapNumbers(values, func(n int64) (int64, bool) { return n * factor, n >= lowest && n <= highest })
	}
}

func floorDivide(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}

func microsConverter(leaf *parquet.Node) converter {
	switch {
	case leaf.Type.V == parquet.Int96:
		return int96ToMicros
	case leaf.Annotation.Unit == parquet.Millis:
		return multiplyBy(1000)
	case leaf.Annotation.Unit == parquet.Nanos:
		return nanosToMicros
	default:
		return unchanged
	}
}

func nanosToMicros(values parquet.Values) (parquet.Values, error) {
	return mapNumbers(values, func(nanos int64) (int64, bool) {
		micros, _ := floorDivide(nanos, 1000)
		return micros, true
	})
}

func int96ToMicros(values parquet.Values) (parquet.Values, error) {
	micros := make([]int64, values.Len())
	for i := range micros {
		day, nanos := parquet.SplitInt96(values.At(i))
		micros[i] = (day-epochJulianDay)*table.MicrosPerDay + nanos/1000
	}
	return parquet.ValuesOf(micros), nil
}

func microsToInt96(values parquet.Values) (parquet.Values, error) {
	result := parquet.NewValues(12, values.Len())
	for i, micros := range parquet.View[int64](values) {
		day, rest := floorDivide(micros, table.MicrosPerDay)
		binary.LittleEndian.PutUint64(result.At(i), uint64(rest*1000))
		binary.LittleEndian.PutUint32(result.At(i)[8:], uint32(day+epochJulianDay))
	}
	return result, nil
}

// delimit gives offsets to fixed-length byte arrays.
func delimit(values parquet.Values) (parquet.Values, error) {
	if values.Width == 0 {
		return values, nil
	}
	offsets := make([]int32, values.Len()+1)
	for i := range offsets {
		offsets[i] = int32(i * values.Width)
	}
	return parquet.Values{Data: values.Data, Offsets: offsets}, nil
}

func decimalsOf(values parquet.Values) []decimal128.Num {
	return arrow.GetData[decimal128.Num](values.Data)
}

func decimalConverter(leaf *parquet.Node, stored, wanted table.Type) converter {
	if wanted.Scale < stored.Scale || wanted.Precision-wanted.Scale < stored.Precision-stored.Scale {
		return nil
	}
	var convert converter = bytesToDecimals
	if leaf.Type.V < parquet.ByteArray {
		convert = longConverter(leaf).then(func(values parquet.Values) (parquet.Values, error) {
			result := parquet.NewValues(arrow.Decimal128SizeBytes, values.Len())
			decimals := decimalsOf(result)
			for i, n := range parquet.View[int64](values) {
				if decimals[i] = decimal128.FromI64(n); leaf.Annotation.Unsigned {
					decimals[i] = decimal128.FromU64(uint64(n))
				}
			}
			return result, nil
		})
	}
	added := wanted.Scale - stored.Scale
	if added == 0 {
		return convert
	}
	return convert.then(withinPrecision(wanted.Precision - added)).then(func(values parquet.Values) (parquet.Values, error) {
		result := parquet.NewValues(values.Width, values.Len())
		decimals := decimalsOf(result)
		for i, n := range decimalsOf(values) {
			decimals[i] = n.IncreaseScaleBy(added)
		}
		return result, nil
	})
}

func withinPrecision(digits int32) converter {
	limit := decimal128.GetScaleMultiplier(int(digits))
	negated := limit.Negate()
	return func(values parquet.Values) (parquet.Values, error) {
		for _, n := range decimalsOf(values) {
			if !n.Less(limit) || !n.Greater(negated) {
				return values, fmt.Errorf("%w: it has more than %d digits", errOutOfRange, digits)
			}
		}
		return values, nil
	}
}

// bytesToDecimals reads big-endian two's complement numbers of any length.
func bytesToDecimals(values parquet.Values) (parquet.Values, error) {
	result := parquet.NewValues(arrow.Decimal128SizeBytes, values.Len())
	decimals := decimalsOf(result)
	for i := range decimals {
		value := values.At(i)
		var high, low int64
		if len(value) > 0 && value[0] >= 0x80 {
			high, low = -1, -1
		}
		for _, b := range value {
			if high<<8>>8 != high {
				return values, errOutOfRange
			}
			high, low = high<<8|int64(uint64(low)>>56), low<<8|int64(b)
		}
		decimals[i] = decimal128.New(high, uint64(low))
	}
	return result, nil
}

// storer returns how Arrow's values of a type are stored in a leaf of a Layout.
func storer(field table.Field, leaf *parquet.Node) converter {
	switch held := field.Type; {
	case field.Form.Kind != table.UsualForm:
		return formStorer(field.Form, leaf)
	case held.Kind == table.Byte:
		return cast[int8, int32]
	case held.Kind == table.Short:
		return cast[int16, int32]
	case held.Kind == table.Decimal:
		return withinPrecision(held.Precision).then(func(values parquet.Values) (parquet.Values, error) {
			return storeDecimals(values, leaf), nil
		})
	case leaf.Type.V == parquet.Int96:
		return microsToInt96
	default:
		return unchanged
	}
}

func storeDecimals(values parquet.Values, leaf *parquet.Node) parquet.Values {
	result := parquet.NewValues(leaf.Width(), values.Len())
	for i, n := range decimalsOf(values) {
		if leaf.Type.V != parquet.FixedLenByteArray {
			copy(result.At(i), values.At(i)) // the low bytes come first in both
			continue
		}
		var whole [arrow.Decimal128SizeBytes]byte
		binary.BigEndian.PutUint64(whole[:], uint64(n.HighBits()))
		binary.BigEndian.PutUint64(whole[8:], n.LowBits())
		copy(result.At(i), whole[len(whole)-result.Width:])
	}
	return result
}
