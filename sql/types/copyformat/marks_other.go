//go:build !amd64

package copyformat

func classify(blocks []block, data []byte, wanted [4]byte) (plain bool) {
	return classifyPortable(blocks, data, wanted)
}

func positionsOf(out []int32, marks []uint64, base int32) (count int) {
	return positionsPortable(out, marks, base)
}
