//go:build !amd64

package aggregate

import "unsafe"

func findEntries(dst, directory []entry, groups []int32, stride int) {
	findEntriesPortable(dst, directory, groups, stride)
}

func prefetch(unsafe.Pointer, []int32, uintptr) {}

func prefetchEach([]unsafe.Pointer) {}
