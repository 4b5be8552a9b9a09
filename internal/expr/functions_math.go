package expr

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func mathFunctions() []definition {
	return []definition{
		{"abs(number)", "Returns the number without its sign.", buildSign},
		{"round(number[, digits])", "Rounds to that many digits after the point, halves away from zero.", withDefault(2, intLiteral(0), rounding(divideHalfUp))},
		{"bround(number[, digits])", "Rounds to that many digits after the point, halves to the even one.", withDefault(2, intLiteral(0), rounding(divideHalfEven))},
		{"floor(number[, digits])", "Rounds down to a whole number, or to that many digits.", byCount(1, toWhole(math.Floor, -1), toDigits(divideDown))},
		{"ceil(number[, digits])", "Rounds up to a whole number, or to that many digits.", byCount(1, toWhole(math.Ceil, 1), toDigits(divideUp))},
		{"negative(number)", "Returns the opposite, as - does.", renamed("-", buildSign)},
		{"positive(number)", "Returns the number, as + does.", renamed("+", buildSign)},
		{"mod(dividend, divisor)", "Returns the remainder, with the dividend's sign.", renamed("%", buildArithmetic)},
		{"pmod(dividend, divisor)", "Returns the remainder, made positive for a positive divisor.", buildArithmetic},
		{"shiftleft(integer, bits)", "Shifts the bits left, as << does.", buildShift},
		{"shiftright(integer, bits)", "Shifts the bits right and keeps the sign, as >> does.", buildShift},
		{"shiftrightunsigned(integer, bits)", "Shifts the bits right and fills with zeros, as >>> does.", buildShift},
		{"sqrt(number)", "Returns the square root.", typed(doubleType, unary(floats, floats, total(math.Sqrt)), doubleType)},
		{"isnan(number)", "Tells whether the number is NaN.", typed(booleanType, perRow(isNaN), doubleType)},
		{"rand([seed])", "Returns a random double from 0 up to 1.", buildRand},
	}
}

func intLiteral(n int64) Expr { return Literal(table.IntValue(n), intType) }

func isNaN(args []table.Value) (table.Value, error) {
	return table.BoolValue(math.IsNaN(args[0].Float())), nil
}

// constantArg returns the value of an argument that must be a constant.
func (s site) constantArg(arg Expr, t table.Type) (table.Value, error) {
	args, err := s.expect([]Expr{arg}, t)
	if err != nil {
		return table.Null, err
	}
	if !isConstant(arg) {
		return table.Null, s.mismatch("NON_FOLDABLE_INPUT", "a constant", arg)
	}
	return EvalRow(args[0], nil)
}

func rounding(divide division) builder {
	return func(s site, args []Expr) (Expr, error) { return buildRound(s, args, divide) }
}

func buildRound(s site, args []Expr, divide division) (Expr, error) {
	arg, err := s.numeric(args[0])
	if err != nil {
		return nil, err
	}
	given, err := s.constantArg(args[1], intType)
	if err != nil {
		return nil, err
	}
	t := arg.Type()
	// No number has digits further than this from the point.
	const farthest = 400
	digits := int32(max(min(given.Int(), farthest), -farthest))
	round := func(n numeral) numeral {
		if n.scale <= digits {
			return n
		}
		return numeral{divide(n.digits, bigPower(n.scale-digits)), digits}
	}
	var k kernel
	result := t
	switch {
	case t.Kind == table.Decimal:
		scale := max(min(t.Scale, digits), 0)
		result = table.DecimalOf(min(max(t.Precision-t.Scale+1+scale, 1-digits), table.MaxPrecision), scale)
		k = unary(decimals, decimals, func(n decimal128.Num) (decimal128.Num, error) {
			rounded := round(numeral{n.BigInt(), t.Scale})
			return fitBig(rounded.digits, rounded.scale, result)
		})
	case t.Kind.Floating():
		k = unary(floats, floats, total(func(f float64) float64 {
			if finite(f) {
				rounded := round(shortestNumeral(f))
				f, _ = strconv.ParseFloat(rounded.digits.String()+"e"+strconv.Itoa(int(-rounded.scale)), floatBits(t.Kind))
			}
			return f
		}))
	default:
		least, greatest := intRange(t.Kind)
		k = unary(ints, ints, func(n int64) (int64, error) {
			rounded := round(numeral{big.NewInt(n), 0})
			whole := rounded.digits.Mul(rounded.digits, bigPower(-rounded.scale))
			if !whole.IsInt64() || whole.Int64() < least || whole.Int64() > greatest {
				return 0, fault.New("ARITHMETIC_OVERFLOW", "%d rounds to %s, which does not fit %s", n, whole, t).WithNext("cast it to a wider type")
			}
			return whole.Int64(), nil
		})
	}
	return s.apply(result, k, arg, Literal(given, intType))
}

// toWhole builds floor, whose direction is -1, or ceil.
func toWhole(round func(float64) float64, direction int) builder {
	return func(s site, args []Expr) (Expr, error) {
		arg, err := s.numeric(args[0])
		if err != nil {
			return nil, err
		}
		switch t := arg.Type(); {
		case t.Kind.Integral():
			return Cast(s.Env, s.pos, arg, longType)
		case t.Kind.Floating():
			return s.apply(longType, unary(floats, ints, total(func(f float64) int64 { return saturate(round(f)) })), arg)
		case t.Scale == 0:
			return arg, nil
		default:
			one := decimal128.GetScaleMultiplier(int(t.Scale))
			return s.apply(table.DecimalOf(t.Precision-t.Scale+1, 0), unary(decimals, decimals, total(func(n decimal128.Num) decimal128.Num {
				whole, rest := n.Div(one)
				if rest.Sign() == direction {
					return whole.Add(decimal128.FromI64(int64(direction)))
				}
				return whole
			})), arg)
		}
	}
}

// saturate converts as Java does: NaN is 0, and what is too large is the limit.
func saturate(f float64) int64 {
	switch n, ok := truncateFloat(f, table.Long); {
	case ok:
		return n
	case f > 0:
		return math.MaxInt64
	case f < 0:
		return math.MinInt64
	default:
		return 0
	}
}

func buildShift(s site, args []Expr) (Expr, error) {
	t := intType
	if kindOf(args[0]) == table.Long {
		t = longType
	}
	width := int64(bitWidth(t.Kind))
	return typed(t, binary(ints, ints, ints, func(n, bits int64) (int64, error) {
		// As in Java, the distance wraps around at the width.
		switch bits &= width - 1; s.name {
		case "shiftleft":
			return n << bits, nil
		case "shiftright":
			return n >> bits, nil
		default:
			return int64(uint64(n<<(64-width)) >> (64 - width + bits)), nil
		}
	}), t, intType)(s, args)
}

func buildRand(s site, args []Expr) (Expr, error) {
	seed := rand.Uint64()
	if len(args) > 0 {
		given, err := s.constantArg(args[0], longType)
		if err != nil {
			return nil, err
		}
		seed = uint64(given.Int())
	}
	var lock sync.Mutex
	source := newXorShift(seed)
	node := s.node(doubleType, func(f frame) (arrow.Array, error) {
		lock.Lock()
		defer lock.Unlock()
		return fill(f, floats, f.present(), func(int) (float64, error) { return source.nextDouble(), nil })
	})
	node.volatile = true
	return node, nil
}
