package expr

import (
	"math"
	"slices"
)

// Spark computes with Java's StrictMath, which prescribes each step and so each
// last digit. Go's math package rounds in other ways, which vary by processor.

const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10

// times rounds a product, so that the compiler does not fuse it with a sum.
func times(a, b float64) float64 { return float64(a * b) }

// polynomial returns terms[0] + x*terms[1] + x²*terms[2] and so on.
func polynomial(x float64, terms ...float64) (sum float64) {
	for _, term := range slices.Backward(terms) {
		sum = term + times(x, sum)
	}
	return sum
}

// upperHalf clears the lower 32 bits, which makes products exact.
func upperHalf(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

// decompose returns x as a fraction from 1 up to 2, its first 20 bits after the point, and a power of two.
func decompose(x float64) (fraction float64, leading uint64, twos float64) {
	half, exponent := math.Frexp(x)
	return 2 * half, math.Float64bits(half) >> 32 & 0xfffff, float64(exponent - 1)
}

// naturalLog takes a number that is positive or NaN.
func naturalLog(x float64) float64 {
	if !finite(x) {
		return x
	}
	fraction, leading, twos := decompose(x)
	if leading >= 0x6a09c { // about √2
		fraction, twos = fraction/2, twos+1
	}
	f, high, low := fraction-1, times(twos, ln2High), times(twos, ln2Low)
	if (leading+2)&0xfffff < 3 {
		return high - ((times(f*f, 0.5-times(1.0/3, f)) - low) - f)
	}
	s := f / (2 + f)
	z := s * s
	series := times(z, polynomial(z*z, 6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01)) +
		times(z*z, polynomial(z*z, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01))
	if leading >= 0x6147a && leading <= 0x6b851 {
		halfSquare := times(0.5*f, f)
		return high - ((halfSquare - (times(s, halfSquare+series) + low)) - f)
	}
	return high - ((times(s, f-series) - low) - f)
}

func log10(x float64) float64 {
	const log2High, log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	fraction, _, twos := decompose(x)
	if twos < 0 {
		fraction, twos = fraction/2, twos+1
	}
	return times(twos, log2Low) + times(math.Log10E, naturalLog(fraction)) + times(twos, log2High)
}

// expCorrection returns the c for which e^x = 1 + x + xc/(2-c), for a small x.
func expCorrection(x float64) float64 {
	return x - times(x*x, polynomial(x*x, 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08))
}

func exponential(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-28:
		return 1 + x
	case size > 746 || math.IsNaN(x):
		return math.Exp(x)
	}
	twos := math.Round(x * math.Log2E)
	high, low := x-times(twos, ln2High), times(twos, ln2Low)
	c := expCorrection(high - low)
	return math.Ldexp(1-((low-(high-low)*c/(2-c))-high), int(twos))
}

func power(base, exponent float64) (float64, error) {
	size := math.Abs(base)
	switch {
	case size == 1 && !finite(exponent):
		return math.NaN(), nil
	case exponent == 2:
		return base * base, nil
	case exponent == -1:
		return 1 / base, nil
	case exponent == 1 || exponent == 0.5 || size == 1 || base == 0 || !finite(base) || !finite(exponent),
		base < 0 && exponent != math.Trunc(exponent), math.Abs(exponent*math.Log2(size)) > 1100:
		return math.Pow(base, exponent), nil
	}
	high, low := splitLog2(size)
	if math.Abs(exponent) > 0x1p31 {
		high, low = splitLog2NearOne(size - 1)
	}
	upper := upperHalf(exponent)
	result := splitExp2(times(upper, high), times(exponent-upper, high)+times(exponent, low))
	if base < 0 && math.Mod(exponent, 2) != 0 {
		return -result, nil
	}
	return result, nil
}

// splitLog2 returns the logarithm to base 2 as a sum of two doubles.
func splitLog2(x float64) (high, low float64) {
	const scale, scaleHigh, scaleLow = 9.61796693925975554329e-01, 9.61796700954437255859e-01, -7.02846165095275826516e-09 // 2/(3 ln 2)
	fraction, leading, twos := decompose(x)
	centre, centreHigh, centreLow, carry := 1.0, 0.0, 0.0, uint64(0)
	if leading >= 0xbb67a { // √3
		fraction, twos = fraction/2, twos+1
	} else if leading > 0x3988e { // √1.5
		centre, centreHigh, centreLow, carry = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08, 1<<18
	}
	distance, inverse := fraction-centre, 1/(fraction+centre)
	s := times(distance, inverse)
	sHigh, sumHigh := upperHalf(s), math.Float64frombits(((math.Float64bits(fraction)>>33|0x20000000)+0x80000+carry)<<32)
	sLow := times(inverse, (distance-times(sHigh, sumHigh))-times(sHigh, fraction-(sumHigh-centre)))
	series := times((s*s)*(s*s), polynomial(s*s, 5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01,
		2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01)) + times(sLow, sHigh+s)
	square := times(sHigh, sHigh)
	factor := upperHalf(3 + square + series)
	u, v := times(sHigh, factor), times(sLow, factor)+times(series-((factor-3)-square), s)
	product := upperHalf(u + v)
	high, low = times(scaleHigh, product), times(scaleLow, product)+times(v-(product-u), scale)+centreLow
	sum := upperHalf(high + low + centreHigh + twos)
	return sum, low - (((sum - twos) - centreHigh) - high)
}

// splitLog2NearOne is splitLog2 of 1 + t, for a tiny t.
func splitLog2NearOne(t float64) (high, low float64) {
	u := times(1.44269502162933349609, t)
	v := times(t, 1.92596299112661746887e-08) - times(times(t*t, polynomial(-t, 0.5, 1.0/3, 0.25)), math.Log2E)
	high = upperHalf(u + v)
	return high, v - (high - u)
}

// splitExp2 raises 2 to the power high + low.
func splitExp2(high, low float64) float64 {
	twos := math.Round(high + low)
	high -= twos
	upper := upperHalf(high + low)
	u, v := times(upper, 6.93147182464599609375e-01), times(low-(upper-high), math.Ln2)+times(upper, -1.90465429995776804525e-09)
	z := u + v
	lost, c := v-(z-u), expCorrection(z)
	return math.Ldexp(1-((z*c/(c-2)-(lost+times(z, lost)))-z), int(twos))
}
