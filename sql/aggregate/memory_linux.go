package aggregate

import (
	"syscall"
	"unsafe"
)

const hugePageBytes = 2 << 20

// allocate returns n zeroes. A large array asks for huge pages, because random
// access to one otherwise spends more time on addresses than on data.
func allocate[T int32 | uint32 | uint64](n int) []T {
	array := make([]T, n)
	start := unsafe.Pointer(unsafe.SliceData(array))
	memory := unsafe.Slice((*byte)(start), n*int(unsafe.Sizeof(T(0))))
	if skip := int(-uintptr(start) % hugePageBytes); len(memory)-skip >= hugePageBytes {
		_ = syscall.Madvise(memory[skip:][:(len(memory)-skip)/hugePageBytes*hugePageBytes], syscall.MADV_HUGEPAGE) // It is only advice.
	}
	return array
}
