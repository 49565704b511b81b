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

func positionsOf(out []int32, marks []uint64, base int32) (count int) {
	if cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT && len(marks) > 0 {
		return positionsBMI(out[:len(marks)*blockBytes], marks, base)
	}
	return positionsPortable(out, marks, base)
}

//go:noescape
func positionsBMI(out []int32, marks []uint64, base int32) (count int)
