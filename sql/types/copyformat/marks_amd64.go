package copyformat

// mark is markPortable in SSE2, which every amd64 processor has.
//
//go:noescape
func mark(marks []uint64, data []byte, wanted [4]byte)
