package copyformat

import "golang.org/x/sys/cpu"

func classify(blocks []block, data []byte, wanted [4]byte) (plain bool) {
	if cpu.X86.HasAVX2 && len(blocks) > 0 {
		return classifyAVX2(blocks, data[:len(blocks)*blockBytes], wanted)
	}
	return classifyPortable(blocks, data, wanted)
}

//go:noescape
func classifyAVX2(blocks []block, data []byte, wanted [4]byte) (plain bool)
