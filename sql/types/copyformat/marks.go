package copyformat

import "math/bits"

// blockBytes is how many bytes one word of marks covers.
const blockBytes = 64

// markPortable sets a bit of marks for each byte of data that is one of wanted.
// data has blockBytes bytes for each word.
func markPortable(marks []uint64, data []byte, wanted [4]byte) {
	var isWanted [256]uint8
	for _, c := range wanted {
		isWanted[c] = 1
	}
	for i := range marks {
		var word uint64
		for bit, c := range (*[blockBytes]byte)(data[i*blockBytes:]) {
			word |= uint64(isWanted[c]) << (bit & 63)
		}
		marks[i] = word
	}
}

// positionsOf writes out the position of each mark, and returns their count.
// out has room for them and a block more: it is filled eight at a time, whether
// or not there are so many, because a branch for each would be mispredicted.
func positionsOf(out []int32, marks []uint64, base int32) (count int) {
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
