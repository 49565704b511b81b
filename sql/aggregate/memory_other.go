//go:build !linux

package aggregate

func allocate[T int32 | uint32 | uint64](n int) []T { return make([]T, n) }
