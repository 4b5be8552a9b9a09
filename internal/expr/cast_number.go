package expr

import (
	"math"
	"math/big"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/table"
)

func floatBits(kind table.Kind) int {
	if kind == table.Float {
		return 32
	}
	return 64
}

// roundTo gives a double the precision of the kind.
func roundTo(kind table.Kind, f float64) float64 {
	if kind == table.Float {
		return float64(float32(f))
	}
	return f
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// truncateFloat drops the fraction, if the rest fits a kind that holds ints.
func truncateFloat(f float64, kind table.Kind) (int64, bool) {
	least, greatest := intRange(kind)
	if f = math.Trunc(f); f == float64(greatest) {
		return greatest, true // 2^63, which is how a double spells the greatest bigint
	}
	return int64(f), f >= float64(least) && f < float64(greatest)
}

func (c caster) toNumber(from, to table.Type) *conversion {
	switch {
	case from.Kind == table.Boolean:
		number := c.fromInts(intType, to)
		return convert(bools, values, func(b bool) (table.Value, error) { return number.value(table.BoolValue(b)) })
	case from.Kind.Integral():
		return c.fromInts(from, to)
	case from.Kind.Floating():
		return c.fromFloats(from, to)
	case from.Kind == table.Decimal:
		return c.fromDecimals(from, to)
	case from.Kind == table.Timestamp:
		return c.countUnits(from, to, microsPerSecond, floorDiv)
	case isInterval(from.Kind) && !to.Kind.Floating():
		return c.countUnits(from, to, lastUnit(from), func(amount, unit int64) int64 { return amount / unit })
	default:
		return nil
	}
}

func (c caster) fromInts(from, to table.Type) *conversion {
	switch to.Kind {
	case table.Float:
		return convert(ints, floats, total(func(n int64) float64 { return float64(float32(n)) }))
	case table.Double:
		return convert(ints, floats, total(func(n int64) float64 { return float64(n) }))
	case table.Decimal:
		return convert(ints, decimals, func(n int64) (decimal128.Num, error) { return fit(decimal128.FromI64(n), 0, to) })
	}
	least, greatest := intRange(to.Kind)
	return convert(ints, ints, func(n int64) (int64, error) {
		if n < least || n > greatest {
			return 0, c.errOverflow(table.IntValue(n), from, to)
		}
		return n, nil
	})
}

func (c caster) fromFloats(from, to table.Type) *conversion {
	switch {
	case to.Kind.Floating():
		return convert(floats, floats, total(func(f float64) float64 { return roundTo(to.Kind, f) }))
	case to.Kind == table.Decimal:
		return convert(floats, decimals, func(f float64) (decimal128.Num, error) {
			if !finite(f) {
				return decimal128.Num{}, errNull
			}
			n := shortestNumeral(f)
			return fitBig(n.digits, n.scale, to)
		})
	}
	return convert(floats, ints, func(f float64) (int64, error) {
		n, ok := truncateFloat(f, to.Kind)
		if !ok {
			return 0, c.errOverflow(table.FloatValue(f), from, to)
		}
		return n, nil
	})
}

func (c caster) fromDecimals(from, to table.Type) *conversion {
	switch {
	case to.Kind.Floating():
		return convert(decimals, floats, total(func(n decimal128.Num) float64 { return decimalToFloat(n, from.Scale, floatBits(to.Kind)) }))
	case to.Kind == table.Decimal:
		return convert(decimals, decimals, func(n decimal128.Num) (decimal128.Num, error) { return fit(n, from.Scale, to) })
	}
	least, greatest := intRange(to.Kind)
	return convert(decimals, ints, func(n decimal128.Num) (int64, error) {
		whole, ok := small(n.ReduceScaleBy(from.Scale, false))
		if !ok || whole < least || whole > greatest {
			return 0, c.errOverflow(table.DecimalValue(n), from, to)
		}
		return whole, nil
	})
}

// countUnits converts a timestamp or interval to a number of units. Only
// seconds keep a fraction.
func (c caster) countUnits(from, to table.Type, unit int64, divide func(amount, unit int64) int64) *conversion {
	switch {
	case to.Kind.Floating():
		return convert(ints, floats, total(func(n int64) float64 { return roundTo(to.Kind, float64(n)/float64(unit)) }))
	case to.Kind == table.Decimal && unit == microsPerSecond:
		return convert(ints, decimals, func(n int64) (decimal128.Num, error) { return fit(decimal128.FromI64(n), 6, to) })
	}
	number := c.fromInts(longType, to)
	return convert(ints, values, func(n int64) (table.Value, error) {
		count, err := number.value(table.IntValue(divide(n, unit)))
		if err != nil && to.Kind.Integral() {
			err = c.errOverflow(table.IntValue(n), from, to)
		}
		return count, err
	})
}

func numberToBoolean(from table.Kind) *conversion {
	switch {
	case from.Floating():
		return convert(floats, bools, total(func(f float64) bool { return f != 0 }))
	case from == table.Decimal:
		return convert(decimals, bools, total(func(n decimal128.Num) bool { return n.Sign() != 0 }))
	default:
		return convert(ints, bools, total(func(n int64) bool { return n != 0 }))
	}
}

// unscaled returns an integer or decimal as a decimal's unscaled number.
func unscaled(v table.Value, kind table.Kind) *big.Int {
	if kind == table.Decimal {
		return v.Decimal().BigInt()
	}
	return big.NewInt(v.Int())
}

func (c caster) secondsToTimestamp(from table.Type) *conversion {
	return convert(values, ints, func(v table.Value) (int64, error) {
		if from.Kind.Floating() {
			if !finite(v.Float()) {
				return 0, c.errInvalid(v.Text(from, c.Zone), timestampType)
			}
			if micros, ok := truncateFloat(v.Float()*microsPerSecond, table.Long); ok {
				return micros, nil
			}
			return 0, c.errOverflow(v, from, timestampType)
		}
		micros := unscaled(v, from.Kind)
		switch {
		case micros.Quo(micros.Mul(micros, big.NewInt(microsPerSecond)), bigPower(from.Scale)).IsInt64():
			return micros.Int64(), nil
		case from.Kind.Integral():
			return saturate(float64(v.Int()) * microsPerSecond), nil
		default:
			return 0, c.errOverflow(v, from, timestampType)
		}
	})
}

func (c caster) toInterval(from, to table.Type) *conversion {
	unit := lastUnit(to)
	// Only seconds have a fraction.
	grain := unit
	if unit == microsPerSecond {
		grain = 1
	}
	switch {
	case from.Kind == to.Kind:
		return convert(ints, ints, total(func(amount int64) int64 { return amount - amount%grain }))
	case from.Kind.Integral() || from.Kind == table.Decimal:
		return convert(values, ints, func(v table.Value) (int64, error) {
			n := unscaled(v, from.Kind)
			n = divideHalfUp(n.Mul(n, big.NewInt(unit/grain)), bigPower(from.Scale))
			amount, err := fitInterval(n.Mul(n, big.NewInt(grain)), to.Kind)
			if err != nil {
				return 0, c.errOverflow(v, from, to)
			}
			return amount, nil
		})
	default:
		return nil
	}
}
