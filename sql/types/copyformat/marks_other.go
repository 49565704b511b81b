//go:build !amd64

package copyformat

func classify(blocks []block, data []byte, wanted [4]byte) (plain bool) {
	return classifyPortable(blocks, data, wanted)
}
