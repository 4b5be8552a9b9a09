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
		{"cbrt(number)", "Returns the cube root.", of(math.Cbrt)},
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

// naturalLog scales a subnormal number first, which math.Log misreads on some processors.
func naturalLog(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
}

// log10 splits off the power of two as Java does, which makes powers of ten exact.
func log10(x float64) float64 {
	const log2High, log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = fraction*2, exponent-1
	}
	twos := float64(exponent)
	return float64(twos*log2Low) + float64(math.Log10E*math.Log(fraction)) + float64(twos*log2High)
}

// exponential uses Java's approximation, as math.Exp differs between processors.
// The conversions keep products from being fused with sums.
func exponential(x float64) float64 {
	const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10
	switch size := math.Abs(x); {
	case size < 0x1p-28:
		return 1 + x
	case size > 746 || math.IsNaN(x):
		return math.Exp(x)
	}
	twos := math.Round(x * math.Log2E)
	high, low := x-float64(twos*ln2High), float64(twos*ln2Low)
	rest, series := high-low, 0.0
	for _, term := range [...]float64{4.13813679705723846039e-08, -1.65339022054652515390e-06, 6.61375632143793436117e-05, -2.77777777770155933842e-03, 1.66666666666666019037e-01} {
		series = float64((series + term) * float64(rest*rest))
	}
	c := rest - series
	return math.Ldexp(1-((low-rest*c/(2-c))-high), int(twos))
}

// wide is a number held as the sum of two doubles, for about 31 digits.
type wide struct{ high, low float64 }

func (a wide) plus(b wide) wide {
	sum := a.high + b.high
	part := sum - a.high
	rest := (a.high - (sum - part)) + (b.high - part) + a.low + b.low
	return wide{sum + rest, rest - ((sum + rest) - sum)}
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return wide{high: product}.plus(wide{high: math.FMA(a.high, b.high, -product) + a.high*b.low + a.low*b.high})
}

var wideLn2 = wide{math.Ln2, 2.3190468138462996e-17}

// exp returns e^a as a fraction and a power of two.
func (a wide) exp() (wide, int) {
	twos := math.Round(a.high * math.Log2E)
	rest, sum := a.plus(wideLn2.times(wide{high: -twos})), wide{high: 1}
	for n := 20.0; n > 0; n-- {
		sum = sum.times(rest).times(wide{1 / n, math.FMA(-1/n, n, 1) / n}).plus(wide{high: 1})
	}
	return sum, int(twos)
}

// power rounds once, where math.Pow can be wrong in several digits.
func power(base, exponent float64) (float64, error) {
	size, rough := math.Abs(base), math.Pow(base, exponent)
	switch {
	case size == 1 && !finite(exponent):
		return math.NaN(), nil
	case exponent == 2 || exponent == 0.5 && base > 0 || size == 1 || !finite(base) || base == 0 || !finite(rough) || rough == 0:
		return rough, nil
	}
	// One step of Newton's method doubles the digits of the logarithm.
	guess := naturalLog(size)
	inverse, twos := wide{high: -guess}.exp()
	log := inverse.times(wide{high: math.Ldexp(size, twos)}).plus(wide{high: -1}).plus(wide{high: guess})
	fraction, twos := log.times(wide{high: exponent}).exp()
	return math.Copysign(math.Ldexp(fraction.high, twos), rough), nil
}
