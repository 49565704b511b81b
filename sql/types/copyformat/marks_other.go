//go:build !amd64

package copyformat

func mark(marks []uint64, data []byte, wanted [4]byte) { markPortable(marks, data, wanted) }
