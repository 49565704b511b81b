package copyformat

import (
	"math/bits"
	"unicode/utf8"

	"github.com/weirdb/weir/sql/types"
)

// blockBytes is how many bytes one word of marks covers.
const blockBytes = 64

// A block has a bit for each of 64 bytes, in the word for the kind of byte it is.
type block struct {
	delimiters, quotes uint64
	// lineEnds has the last byte of a line's end, and otherBreaks the other one of CR and LF.
	lineEnds, otherBreaks uint64
}

// classifyPortable fills blocks from data, which has blockBytes bytes for each.
// wanted is in the order of a block's words. It reports whether all of data is ASCII without NUL.
func classifyPortable(blocks []block, data []byte, wanted [4]byte) (plain bool) {
	// A byte's entry has a bit in each of 4 bytes for the kinds, and in a fifth if it is not plain.
	var kinds [256]uint64
	for c := range kinds {
		kinds[c] = uint64(types.BoolInt(c == 0 || c >= utf8.RuneSelf)) << 32
	}
	for i, c := range wanted {
		kinds[c] |= 1 << (8 * i)
	}
	var all uint64
	for i := range blocks {
		var b block
		for shift := 0; shift < blockBytes; shift += 8 {
			s := (*[8]byte)(data[i*blockBytes+shift:])
			x := kinds[s[0]] | kinds[s[1]]<<1 | kinds[s[2]]<<2 | kinds[s[3]]<<3 | kinds[s[4]]<<4 | kinds[s[5]]<<5 | kinds[s[6]]<<6 | kinds[s[7]]<<7
			b.delimiters |= x & 0xff << shift
			b.quotes |= x >> 8 & 0xff << shift
			b.lineEnds |= x >> 16 & 0xff << shift
			b.otherBreaks |= x >> 24 & 0xff << shift
			all |= x
		}
		blocks[i] = b
	}
	return all>>32 == 0
}

// positionsPortable writes out the position of each mark, and returns their count.
// out has room for a mark at every bit: it is filled eight at a time, whether
// or not there are so many, because a branch for each would be mispredicted.
func positionsPortable(out []int32, marks []uint64, base int32) (count int) {
	for _, word := range marks {
		next := count + bits.OnesCount64(word)
		for ; count < next; count += 8 {
			eight := (*[8]int32)(out[count:])
			eight[0], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[1], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[2], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[3], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[4], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[5], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[6], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			eight[7], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
		}
		count, base = next, base+blockBytes
	}
	return count
}
