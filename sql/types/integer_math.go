package types

import (
	"math"
	"math/bits"
)

// AddInt64 returns x + y, and whether that did not overflow.
func AddInt64(x, y int64) (int64, bool) {
	sum := x + y
	return sum, (x^sum)&(y^sum) >= 0
}

// SubInt64 returns x - y, and whether that did not overflow.
func SubInt64(x, y int64) (int64, bool) {
	difference := x - y
	return difference, (x^y)&(x^difference) >= 0
}

// MulInt64 returns x × y, and whether that did not overflow.
func MulInt64(x, y int64) (int64, bool) {
	high, low := bits.Mul64(uint64(x), uint64(y))
	signedHigh := int64(high) - x>>63&y - y>>63&x
	return int64(low), signedHigh == int64(low)>>63
}

// FloorDiv divides by a positive y and rounds down, so the remainder is never negative.
func FloorDiv(x, y int64) (quotient, remainder int64) {
	quotient, remainder = x/y, x%y
	if remainder < 0 {
		return quotient - 1, remainder + y
	}
	return quotient, remainder
}

func fitsInt32(x int64) bool { return x == int64(int32(x)) }

// IntRange returns the least and greatest value of Int2, Int4 or Int8.
func (k Kind) IntRange() (least, greatest int64) {
	greatest = math.MaxInt64 >> (64 - 8*descriptions[k].size)
	return -greatest - 1, greatest
}
