package expr

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// longDigits is the most digits that always fit an int64.
const longDigits = 18

// small returns a decimal's unscaled number, if that fits an int64.
func small(n decimal128.Num) (int64, bool) {
	low := int64(n.LowBits())
	return low, n.HighBits() == low>>63
}

func bigPower(digits int32) *big.Int {
	if digits <= table.MaxPrecision {
		return decimal128.GetScaleMultiplier(int(digits)).BigInt()
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
}

// shifted returns n with zeros appended.
func shifted(n decimal128.Num, zeros int32) *big.Int {
	return new(big.Int).Mul(n.BigInt(), bigPower(zeros))
}

// widened is shifted for a result that is known to fit. Unlike Arrow's
// IncreaseScaleBy, it allocates nothing.
func widened(n decimal128.Num, zeros int32) decimal128.Num {
	return n.Mul(decimal128.GetScaleMultiplier(int(zeros)))
}

// divideHalfUp divides, rounding halves away from zero.
func divideHalfUp(a, b *big.Int) *big.Int {
	quotient, rest := new(big.Int).QuoRem(a, b, new(big.Int))
	if rest.Lsh(rest, 1).CmpAbs(b) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(a.Sign()*b.Sign())))
	}
	return quotient
}

// fitBig rounds the number n × 10^-scale to a decimal type.
func fitBig(n *big.Int, scale int32, to table.Type) (decimal128.Num, error) {
	var fitted *big.Int
	if scale > to.Scale {
		fitted = divideHalfUp(n, bigPower(scale-to.Scale))
	} else {
		fitted = new(big.Int).Mul(n, bigPower(to.Scale-scale))
	}
	if fitted.CmpAbs(bigPower(to.Precision)) >= 0 {
		exact := new(big.Rat).SetFrac(new(big.Int).Mul(n, bigPower(max(-scale, 0))), bigPower(max(scale, 0)))
		return decimal128.Num{}, errOutOfRange(exact.FloatString(int(max(scale, 0))), to)
	}
	return decimal128.FromBigInt(fitted), nil
}

func errOutOfRange(number string, to table.Type) error {
	return fault.New("NUMERIC_VALUE_OUT_OF_RANGE", "%s does not fit %s", number, to).
		WithNext("use a type with more digits before the point")
}

// fit is fitBig without big numbers in the common cases.
func fit(n decimal128.Num, scale int32, to table.Type) (decimal128.Num, error) {
	if zeros := to.Scale - scale; zeros >= 0 && zeros < to.Precision && n.FitsInPrecision(to.Precision-zeros) {
		return widened(n, zeros), nil
	}
	return fitBig(n.BigInt(), scale, to)
}

// numeral is a number as written: digits × 10^-scale.
type numeral struct {
	digits *big.Int
	scale  int32
}

func (n numeral) precision() int32 { return int32(len(strings.TrimPrefix(n.digits.String(), "-"))) }

func parseNumeral(text string) (numeral, bool) {
	// Past this, any number is zero or too large for every decimal type.
	const widestExponent = 10_000
	mantissa, exponent := text, int64(0)
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(text[at+1:], 10, 32); err != nil {
			return numeral{}, false
		}
		mantissa, exponent = text[:at], max(min(exponent, widestExponent), -widestExponent)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, ok := new(big.Int).SetString(whole+fraction, 10)
	return numeral{digits, int32(len(fraction)) - int32(exponent)}, ok && allDigits(fraction)
}

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// shortestNumeral returns the shortest decimal that reads back as a finite float.
func shortestNumeral(f float64) numeral {
	n, _ := parseNumeral(strconv.FormatFloat(f, 'e', -1, 64))
	return n
}

func decimalToFloat(n decimal128.Num, scale int32, bits int) float64 {
	// Both operands are exact in a double, so the division rounds only once.
	if unscaled, ok := small(n); ok && bits == 64 && scale <= longDigits && unscaled > -1<<53 && unscaled < 1<<53 {
		return float64(unscaled) / float64(decimal128.GetScaleMultiplier(int(scale)).LowBits())
	}
	f, _ := strconv.ParseFloat(n.BigInt().String()+"e-"+strconv.Itoa(int(scale)), bits)
	return f
}

// adjusted caps a result's digits as Spark does: the fraction gives way first,
// down to six digits.
func adjusted(precision, scale int32) table.Type {
	if precision > table.MaxPrecision {
		precision, scale = table.MaxPrecision, max(table.MaxPrecision-(precision-scale), min(scale, 6))
	}
	return table.DecimalOf(precision, scale)
}

// decimalOperation returns the result type and kernel of an arithmetic operator.
func decimalOperation(op string, a, b table.Type) (table.Type, kernel) {
	scale, wholeA, wholeB := max(a.Scale, b.Scale), a.Precision-a.Scale, b.Precision-b.Scale
	switch op {
	case "+", "-":
		result := adjusted(max(wholeA, wholeB)+scale+1, scale)
		return result, binary(decimals, decimals, decimals, func(x, y decimal128.Num) (decimal128.Num, error) {
			if op == "-" {
				y = y.Negate()
			}
			if bothSmall(x, y) && scale <= longDigits {
				return fit(widened(x, scale-a.Scale).Add(widened(y, scale-b.Scale)), scale, result)
			}
			return fitBig(new(big.Int).Add(shifted(x, scale-a.Scale), shifted(y, scale-b.Scale)), scale, result)
		})
	case "*":
		result := adjusted(a.Precision+b.Precision+1, a.Scale+b.Scale)
		return result, binary(decimals, decimals, decimals, func(x, y decimal128.Num) (decimal128.Num, error) {
			if bothSmall(x, y) {
				return fit(x.Mul(y), a.Scale+b.Scale, result)
			}
			return fitBig(new(big.Int).Mul(x.BigInt(), y.BigInt()), a.Scale+b.Scale, result)
		})
	case "/":
		fraction := max(6, a.Scale+b.Precision+1)
		result := adjusted(wholeA+b.Scale+fraction, fraction)
		return result, decimalDivision(op, b.Scale+result.Scale, a.Scale, decimals, func(x, y *big.Int) (decimal128.Num, error) {
			return fitBig(divideHalfUp(x, y), result.Scale, result)
		})
	case "div":
		return longType, decimalDivision(op, scale-a.Scale, scale-b.Scale, ints, func(x, y *big.Int) (int64, error) {
			if !x.Quo(x, y).IsInt64() {
				return 0, errOverflow(table.Long)
			}
			return x.Int64(), nil
		})
	default:
		result := adjusted(min(wholeA, wholeB)+scale, scale)
		return result, decimalDivision(op, scale-a.Scale, scale-b.Scale, decimals, func(x, y *big.Int) (decimal128.Num, error) {
			if x.Rem(x, y).Sign() < 0 && op == "pmod" {
				x.Rem(x.Add(x, y), y)
			}
			return fitBig(x, scale, result)
		})
	}
}

// decimalDivision appends zeros to the operands, and refuses a zero divisor.
func decimalDivision[R any](op string, zerosX, zerosY int32, out codec[R], divide func(x, y *big.Int) (R, error)) kernel {
	return binary(decimals, decimals, out, func(x, y decimal128.Num) (none R, err error) {
		if y.Sign() == 0 {
			return none, errZeroDivisor(op)
		}
		return divide(shifted(x, zerosX), shifted(y, zerosY))
	})
}

func bothSmall(x, y decimal128.Num) bool {
	_, smallX := small(x)
	_, smallY := small(y)
	return smallX && smallY
}
