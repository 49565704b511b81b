package aggregate

// findEntries is findEntriesPortable, and has the processor fetch each entry meanwhile.
// A prefetch does not hold up the instructions after it, so twice as many cache misses overlap as with reads.
//
//go:noescape
func findEntries(dst, directory []entry, groups []int32, stride int)
