package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// tolerance is the relative difference that the order of adding floats can explain.
const tolerance = 1e-9

// agree fails unless two results have the same rows in the same order.
func agree(want, got []string) error {
	if len(got) != len(want) {
		return fmt.Errorf("results differ: %d rows, where weir's first run has %d", len(got), len(want))
	}
	for i, row := range got {
		if row != want[i] && !slices.EqualFunc(strings.Split(row, "\t"), strings.Split(want[i], "\t"), sameValue) {
			return fmt.Errorf("results differ: row %d is %q, where weir's first run has %q", i+1, row, want[i])
		}
	}
	return nil
}

// sameValue compares integers and text exactly, and other numbers within the tolerance.
func sameValue(a, b string) bool {
	if a == b || !strings.ContainsAny(a+b, ".e") {
		return a == b
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= tolerance*min(math.Abs(x), math.Abs(y))
}
