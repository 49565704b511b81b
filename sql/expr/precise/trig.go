package precise

import "math"

// halfPi is π/2 in three parts, so that subtracting many turns keeps the digits.
var halfPi = [...]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33}

// reducible reports whether x is neither zero nor too large for halfPi.
func reducible(x float64) bool { return x != 0 && math.Abs(x) < 1<<40 }

func sincos(x float64) (sin, cos pair) {
	quarters, r := math.Round(x/halfPi[0]), single(x)
	for _, part := range halfPi {
		r = r.sub(single(part).mul(single(quarters)))
	}
	square := r.mul(r).neg()
	sin, cos = r.mul(series(square, 1, 23, 2)), series(square, 0, 22, 2)
	for range int64(quarters) & 3 {
		sin, cos = cos, sin.neg()
	}
	return sin, cos
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !reducible(x) {
		return math.Sin(x)
	}
	sin, _ := sincos(x)
	return sin.high
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !reducible(x) {
		return math.Cos(x)
	}
	_, cos := sincos(x)
	return cos.high
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !reducible(x) {
		return math.Tan(x)
	}
	sin, cos := sincos(x)
	return sin.div(cos).high
}

// angle corrects Go's angle of the point (x, y) by one step of Newton's method.
func angle(y, x pair) float64 {
	guess := math.Atan2(y.high, x.high)
	if !reducible(guess) {
		return guess
	}
	sin, cos := sincos(guess)
	step := y.mul(cos).sub(x.mul(sin)).high / (x.high*cos.high + y.high*sin.high)
	if math.IsNaN(step) {
		return guess
	}
	return guess + step
}

// otherSide returns the square root of 1 - x².
func otherSide(x float64) pair {
	square := sum(1, -x).mul(sum(1, x))
	root := single(math.Sqrt(square.high))
	if root.high == 0 {
		return root
	}
	return sum(root.high, square.sub(root.mul(root)).high/(2*root.high))
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return angle(single(y), single(x)) }

// Atan returns the arc tangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin returns the arc sine of x.
func Asin(x float64) float64 { return angle(single(x), otherSide(x)) }

// Acos returns the arc cosine of x.
func Acos(x float64) float64 { return angle(otherSide(x), single(x)) }
