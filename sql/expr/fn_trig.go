package expr

import (
	"math"

	"github.com/weirdb/weir/sql/expr/precise"
)

const radiansPerDegree = 0.0174532925199432957692

func init() {
	const largest = math.MaxFloat64
	infinity := math.Inf(1)
	for _, f := range []struct {
		name      string
		compute   func(float64) float64
		low, high float64
	}{
		{"sin", precise.Sin, -largest, largest},
		{"cos", precise.Cos, -largest, largest},
		{"tan", precise.Tan, -largest, largest},
		{"cot", func(x float64) float64 { return 1 / precise.Tan(x) }, -largest, largest},
		{"asin", precise.Asin, -1, 1},
		{"acos", precise.Acos, -1, 1},
		{"atan", precise.Atan, -infinity, infinity},
		{"sind", sinDegrees, -largest, largest},
		{"cosd", cosDegrees, -largest, largest},
		{"tand", func(x float64) float64 { return unsignedZero(sinDegrees(x) / unsignedZero(cosDegrees(x))) }, -largest, largest},
		{"cotd", cotDegrees, -largest, largest},
		{"asind", asinDegrees, -1, 1},
		{"acosd", acosDegrees, -1, 1},
		{"atand", func(x float64) float64 { return precise.Atan(x) / (math.Pi / 4) * 45 }, -infinity, infinity},
		{"sinh", precise.Sinh, -infinity, infinity},
		{"cosh", precise.Cosh, -infinity, infinity},
		{"tanh", precise.Tanh, -infinity, infinity},
		{"asinh", math.Asinh, -infinity, infinity},
		{"acosh", math.Acosh, 1, infinity},
		{"atanh", math.Atanh, -1, 1},
	} {
		mathematical.Define(f.name+"(float8) float8", Try1(func(x float64) (float64, error) {
			if x < f.low || x > f.high {
				return 0, errInputRange
			}
			return f.compute(x), nil
		}))
	}
	mathematical.Define("atan2(float8, float8) float8", Fn2(precise.Atan2))
	mathematical.Define("atan2d(float8, float8) float8", Fn2(func(y, x float64) float64 { return precise.Atan2(y, x) / (math.Pi / 4) * 45 }))
}

func unsignedZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

// The functions in degrees divide by their own value at 30 or 60 degrees, so that
// the well-known angles give exact results.

func radians(degrees float64) float64 { return degrees * radiansPerDegree }

var sin30, versine60 = precise.Sin(radians(30)), 1 - precise.Cos(radians(60))

func sinUpTo30(x float64) float64 { return precise.Sin(radians(x)) / sin30 / 2 }
func cosUpTo60(x float64) float64 { return 1 - (1-precise.Cos(radians(x)))/versine60/2 }

// firstQuadrant reduces an angle to 0..90 degrees, with the signs of its sine and cosine.
func firstQuadrant(x float64) (angle, sinSign, cosSign float64) {
	angle, sinSign, cosSign = math.Mod(x, 360), 1, 1
	if angle < 0 {
		angle, sinSign = -angle, -sinSign
	}
	if angle > 180 {
		angle, sinSign = 360-angle, -sinSign
	}
	if angle > 90 {
		angle, cosSign = 180-angle, -cosSign
	}
	return angle, sinSign, cosSign
}

func sinDegrees(x float64) float64 {
	angle, sign, _ := firstQuadrant(x)
	if angle <= 30 {
		return sign * sinUpTo30(angle)
	}
	return sign * cosUpTo60(90-angle)
}

func cosDegrees(x float64) float64 {
	angle, _, sign := firstQuadrant(x)
	if angle <= 60 {
		return sign * cosUpTo60(angle)
	}
	return sign * sinUpTo30(90-angle)
}

func cotDegrees(x float64) float64 { return unsignedZero(cosDegrees(x) / sinDegrees(x)) }

var asinHalf, acosHalf = precise.Asin(0.5), precise.Acos(0.5)

func asinDegrees(x float64) float64 {
	if math.Abs(x) <= 0.5 {
		return precise.Asin(x) / asinHalf * 30
	}
	return math.Copysign(90-acosDegrees(math.Abs(x)), x)
}

func acosDegrees(x float64) float64 {
	if x <= 0.5 {
		return 90 - asinDegrees(x)
	}
	return precise.Acos(x) / acosHalf * 60
}
