package precise

import "math"

var ln2 = pair{math.Ln2, 2.3190468138462996e-17}

// maxExponent is beyond where e^x overflows or vanishes.
const maxExponent = 800

// exp returns e^x as (1+m) * 2^n, which keeps a tiny m exact.
func exp(x pair) (m pair, n int) {
	const halvings = 4
	twos := math.Round(x.high / math.Ln2)
	r := x.sub(ln2.mul(single(twos))).mul(single(1.0 / (1 << halvings)))
	m = r.mul(series(r, 1, 11, 1))
	for range halvings {
		m = m.mul(m.add(single(2)))
	}
	return m, int(twos)
}

func roundedExp(x pair) float64 {
	m, n := exp(x)
	return math.Ldexp(m.add(single(1)).high, n)
}

// log corrects Go's logarithm by one step of Newton's method.
func log(x float64) pair {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = 2*fraction, twos-1
	}
	guess := math.Log(fraction)
	m, n := exp(single(-guess))
	residue := m.mul(single(fraction)).add(single(fraction)).scale(n).sub(single(1))
	if n == 0 {
		residue = m.mul(single(fraction)).add(single(fraction - 1))
	}
	return residue.add(single(guess)).add(ln2.mul(single(float64(twos))))
}

// ordinary reports whether x is positive and finite.
func ordinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Exp returns e^x.
func Exp(x float64) float64 {
	if math.Abs(x) < maxExponent {
		return roundedExp(single(x))
	}
	return math.Exp(x)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if ordinary(x) {
		return log(x).high
	}
	return math.Log(x)
}

// Log10 returns the decimal logarithm of x. It is not always the nearest float: it
// rounds at the steps where C libraries do, to agree with them.
func Log10(x float64) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	// The high part has few enough bits to be multiplied by an exponent exactly.
	const log2High = 0x1.34413509f6p-2
	const log2Low = math.Ln2/math.Ln10 - log2High
	fraction, twos := math.Frexp(x)
	if twos > 0 {
		fraction, twos = 2*fraction, twos-1
	}
	return float64(float64(twos)*log2Low) + float64(math.Log10E*log(fraction).high) + float64(twos)*log2High
}

// Pow returns x^y.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	if y == 2 {
		return x * x
	}
	if !ordinary(math.Abs(x)) || !ordinary(math.Abs(y)) || math.IsNaN(rough) || math.Abs(y*math.Log(math.Abs(x))) > maxExponent {
		return rough
	}
	return math.Copysign(roundedExp(log(math.Abs(x)).mul(single(y))), rough)
}

// hyperbolic returns sinh x and cosh x, for x of moderate size.
func hyperbolic(x float64) (sinh, cosh pair) {
	m, n := exp(single(x))
	grown := m.add(single(1)).scale(n)
	shrunk := single(1).div(grown)
	return grown.sub(shrunk).scale(-1), grown.add(shrunk).scale(-1)
}

func moderate(x float64) bool { return math.Abs(x) > 1e-8 && math.Abs(x) < 700 }

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	if !moderate(x) {
		return math.Sinh(x)
	}
	sinh, _ := hyperbolic(x)
	return sinh.high
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	if !moderate(x) {
		return math.Cosh(x)
	}
	_, cosh := hyperbolic(x)
	return cosh.high
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if !moderate(x) {
		return math.Tanh(x)
	}
	sinh, cosh := hyperbolic(x)
	return sinh.div(cosh).high
}
