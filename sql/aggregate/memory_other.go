//go:build !linux

package aggregate

func allocate[T uint32 | uint64](n int) []T { return make([]T, n) }
