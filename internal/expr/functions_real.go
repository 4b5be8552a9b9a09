package expr

import (
	"math"
)

func realFunctions() []definition {
	of := func(compute func(float64) float64) builder {
		return typed(doubleType, unary(floats, floats, total(compute)), doubleType)
	}
	logarithm := func(compute func(float64) float64) builder {
		return typed(doubleType, unary(floats, floats, func(x float64) (float64, error) {
			if x <= 0 {
				return 0, errNull
			}
			return compute(x), nil
		}), doubleType)
	}
	fixed := func(x float64) builder {
		return func(site, []Expr) (Expr, error) { return Literal(floats.box(x), doubleType), nil }
	}
	return []definition{
		{"pow(base, exponent)", "Raises the base to a power.", typed(doubleType, binary(floats, floats, floats, power), doubleType)},
		{"exp(number)", "Raises e to a power.", of(exponential)},
		{"ln(number)", "Returns the natural logarithm, or NULL unless the number is positive.", logarithm(naturalLog)},
		{"log([base, ]number)", "Returns the logarithm, by default the natural one.", byCount(1, logarithm(naturalLog), typed(doubleType, binary(floats, floats, floats, logToBase), doubleType))},
		{"log10(number)", "Returns the logarithm to base 10.", logarithm(log10)},
		{"log2(number)", "Returns the logarithm to base 2.", logarithm(func(x float64) float64 { return naturalLog(x) / math.Ln2 })},
		{"rint(number)", "Rounds to a whole double, halves to the even one.", of(math.RoundToEven)},
		{"sign(number)", "Returns -1.0, 0.0 or 1.0.", of(signum)},
		{"degrees(radians)", "Converts an angle to degrees.", of(func(x float64) float64 { return x * (180 / math.Pi) })},
		{"radians(degrees)", "Converts an angle to radians.", of(func(x float64) float64 { return x * (math.Pi / 180) })},
		{"pi()", "Returns π.", fixed(math.Pi)},
		{"e()", "Returns Euler's number.", fixed(math.E)},
	}
}

func signum(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func logToBase(base, x float64) (float64, error) {
	if base <= 0 || x <= 0 {
		return 0, errNull
	}
	return naturalLog(x) / naturalLog(base), nil
}
