package expr

import (
	"math"
	"math/big"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// timeArithmetic builds an operator that has a date, timestamp or interval on either side.
func (s site) timeArithmetic(left, right Expr) (Expr, error) {
	l, r := kindOf(left), kindOf(right)
	switch {
	case s.name == "+" || s.name == "-":
		return s.timeSum(left, right)
	case s.name == "*" && isInterval(r) && !isInterval(l):
		return s.scaleInterval(right, left)
	case (s.name == "*" || s.name == "/") && isInterval(l):
		return s.scaleInterval(left, right)
	case s.name == "div" && isInterval(l) && l == r:
		return s.apply(longType, binary(ints, ints, ints, intOperation("div", table.Long)), left, right)
	default:
		return nil, s.mismatch("BINARY_OP_DIFF_TYPES", "two numbers", left, right)
	}
}

func (s site) timeSum(left, right Expr) (Expr, error) {
	l, r := kindOf(left), kindOf(right)
	if s.name == "+" && !isDatetime(l) && (isDatetime(r) || r == table.String) {
		left, right, l, r = right, left, r, l
	}
	args := []Expr{left, right}
	common, related := CommonType(left.Type(), right.Type())
	switch {
	case related && isInterval(common.Kind):
		return typed(common, binary(ints, ints, ints, intOperation(s.name, common.Kind)), common)(s, args)
	case isInterval(r) && (isDatetime(l) || l == table.String && r == table.DayTimeInterval):
		return s.addInterval(left, right)
	case s.name == "-" && related && common.Kind == table.Date:
		return typed(daysType, binary(ints, ints, ints, func(a, b int64) (int64, error) { return midnightOf(a - b) }), dateType)(s, args)
	case s.name == "-" && related:
		return s.timestampDifference(args, common)
	case isDatetime(l) && r == table.Void:
		return s.addInterval(left, Literal(table.Null, microsType))
	case l == table.Date:
		return addDays(s.name)(s, args)
	default:
		return nil, s.mismatch("BINARY_OP_DIFF_TYPES", "a date or timestamp and an interval", args...)
	}
}

func addDays(op string) builder {
	return func(s site, args []Expr) (Expr, error) {
		if kind := kindOf(args[1]); kind > table.Integer && kind != table.String {
			return nil, s.unexpected("an int number of days", args[1])
		}
		return typed(dateType, binary(ints, ints, ints, intOperation(op, table.Date)), dateType, intType)(s, args)
	}
}

// timestampDifference subtracts wall clocks, as Spark does, and not instants.
func (s site) timestampDifference(args []Expr, common table.Type) (Expr, error) {
	for _, arg := range args {
		if kindOf(arg) == table.TimestampNTZ {
			common = arg.Type() // as an instant, a wall clock in a gap of daylight saving would move
		}
	}
	zone, subtract := s.zoneFor(common.Kind), intOperation("-", table.DayTimeInterval)
	return typed(microsType, binary(ints, ints, ints, func(a, b int64) (difference int64, err error) {
		if a, err = wallOf(a, zone); err != nil {
			return 0, err
		}
		if b, err = wallOf(b, zone); err != nil {
			return 0, err
		}
		return subtract(a, b)
	}), common)(s, args)
}

func (s site) addInterval(moment, interval Expr) (Expr, error) {
	if s.name == "-" {
		var err error
		if interval, err = buildSign(s, []Expr{interval}); err != nil {
			return nil, err
		}
	}
	result, months := moment.Type(), kindOf(interval) == table.YearMonthInterval
	if result.Kind == table.String || result.Kind == table.Date && !months && !interval.Type().Equal(daysType) {
		result = timestampType
	}
	zone, add := s.zoneFor(result.Kind), intOperation("+", table.Date)
	move := func(from, by int64) (int64, error) {
		switch {
		case result.Kind == table.Date && months:
			return addMonths(from, by)
		case result.Kind == table.Date:
			return add(from, by/table.MicrosPerDay)
		case months:
			return moveInstant(from, by, 0, zone)
		case zone.String() == "UTC":
			return addMicros(from, by)
		}
		moved, err := moveInstant(from, 0, by/table.MicrosPerDay, zone)
		if err != nil {
			return 0, err
		}
		return addMicros(moved, by%table.MicrosPerDay)
	}
	sum, err := typed(result, binary(ints, ints, ints, move), result, interval.Type())(s.named("+"), []Expr{moment, interval})
	if err != nil || kindOf(moment) != table.String {
		return sum, err
	}
	return Cast(s.Env, s.pos, sum, stringType)
}

// scaleInterval multiplies or divides an interval by a number, rounding halves up.
func (s site) scaleInterval(interval, factor Expr) (Expr, error) {
	factor, err := s.numeric(factor)
	if err != nil {
		return nil, err
	}
	result, args := table.Of(kindOf(interval)), []Expr{interval, factor}
	errZero := func() error { return fault.New("INTERVAL_DIVIDED_BY_ZERO", "an interval is divided by zero") }
	if kindOf(factor).Floating() {
		operation := floatOperation(s.name)
		return s.apply(result, binary(ints, floats, ints, func(amount int64, by float64) (int64, error) {
			scaled, err := operation(float64(amount), by)
			if err != nil {
				return 0, errZero()
			}
			rounded, ok := truncateFloat(math.Round(scaled), result.Kind)
			if !ok {
				return 0, errOverflow(result.Kind)
			}
			return rounded, nil
		}), args...)
	}
	exact := asDecimal(factor.Type())
	return typed(result, binary(ints, decimals, ints, func(amount int64, by decimal128.Num) (int64, error) {
		over, under := by.BigInt(), bigPower(exact.Scale)
		if s.name == "/" {
			over, under = under, over
		}
		if under.Sign() == 0 {
			return 0, errZero()
		}
		return fitInterval(divideHalfUp(over.Mul(over, big.NewInt(amount)), under), result.Kind)
	}), interval.Type(), exact)(s, args)
}
