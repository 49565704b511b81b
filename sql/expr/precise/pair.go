package precise

import "math"

// A pair is the unevaluated sum of two floats, the second within the rounding
// error of the first. Explicit conversions keep the compiler from fusing
// operations whose rounding errors are being measured.
type pair struct{ high, low float64 }

func single(x float64) pair { return pair{high: x} }

func sum(a, b float64) pair {
	high := a + b
	part := high - a
	return pair{high, (a - (high - part)) + (b - part)}
}

func (a pair) neg() pair { return pair{-a.high, -a.low} }

func (a pair) add(b pair) pair {
	high, low := sum(a.high, b.high), sum(a.low, b.low)
	high = sum(high.high, high.low+low.high)
	return sum(high.high, high.low+low.low)
}

func (a pair) sub(b pair) pair { return a.add(b.neg()) }

func (a pair) mul(b pair) pair {
	high := float64(a.high * b.high)
	return sum(high, math.FMA(a.high, b.high, -high)+(a.high*b.low+a.low*b.high))
}

func (a pair) div(b pair) pair {
	first := a.high / b.high
	return sum(first, a.sub(b.mul(single(first))).high/b.high)
}

func (a pair) scale(exponent int) pair {
	return pair{math.Ldexp(a.high, exponent), math.Ldexp(a.low, exponent)}
}

// inverseFactorials holds 1/n! for the terms of the Taylor series.
var inverseFactorials = func() (table [24]pair) {
	table[0] = single(1)
	for n := 1; n < len(table); n++ {
		table[n] = table[n-1].div(single(float64(n)))
	}
	return table
}()

// series returns the sum of x^k / (first + k*step)! over k, up to the factorial of last.
func series(x pair, first, last, step int) pair {
	total := inverseFactorials[last]
	for n := last - step; n >= first; n -= step {
		total = total.mul(x).add(inverseFactorials[n])
	}
	return total
}
