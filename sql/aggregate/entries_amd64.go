package aggregate

import "unsafe"

// findEntries is findEntriesPortable, and has the processor fetch each entry meanwhile.
// A prefetch does not hold up the instructions after it, so twice as many cache misses overlap as with reads.
//
//go:noescape
func findEntries(dst, directory []entry, groups []int32, stride int)

// prefetch has the processor fetch some elements of an array. An index beyond it does no harm.
//
//go:noescape
func prefetch(first unsafe.Pointer, indexes []int32, size uintptr)

// prefetchEach does the same for some addresses, which may be nil.
//
//go:noescape
func prefetchEach(addresses []unsafe.Pointer)
