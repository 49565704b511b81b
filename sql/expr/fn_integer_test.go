package expr

import (
	"math"
	"slices"
	"testing"
)

func TestDivisionByOneDivisorIsExact(t *testing.T) {
	for _, divisor := range []int64{1, 2, 3, 7, 1000, 1 << 16, math.MaxInt32, math.MaxUint32, math.MaxUint32 + 1, -5} {
		for _, last := range []int64{0, -1, math.MaxUint32 + 1, math.MaxInt64} {
			a := []int64{0, 1, divisor&math.MaxUint32 - 1, divisor & math.MaxUint32, 999_999_999, math.MaxInt32, math.MaxUint32 - 1, math.MaxUint32, last}
			out := make([]int64, len(a))
			if !bigint.divideAll(a, slices.Repeat([]int64{divisor}, len(a)), out) {
				t.Fatalf("dividing by %d fails", divisor)
			}
			for i, x := range a {
				if out[i] != x/divisor {
					t.Errorf("%d / %d = %d", x, divisor, out[i])
				}
			}
		}
	}
}
