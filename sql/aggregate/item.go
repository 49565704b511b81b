package aggregate

import (
	"encoding/binary"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/weirdb/weir/sql/types"
)

// An item is a value in the form in which it is counted. A number or a string of
// up to seven bytes is its word alone. A longer string has a hash as its word.
type item struct {
	word uint64
	text string
}

func textItem(text string, seed uint64) item {
	if len(text) >= wordBytes {
		return item{xxh3.HashStringSeed(text, seed) | longText, text}
	}
	word := uint64(len(text)) << lengthShift
	for i := range len(text) {
		word |= uint64(text[i]) << (8 * i)
	}
	return item{word: word}
}

// An itemizer turns the values of a vector into items.
type itemizer struct {
	values *types.Vector
	seed   uint64
	// reversible makes items that appendItem can read. Equal values that are
	// spelled differently then give different ones.
	reversible bool
	buffer     []byte
}

// item returns value i, which is not NULL. Its text is valid until the next call.
func (z *itemizer) item(i int) item {
	if i < len(z.values.Ints) {
		return item{word: uint64(z.values.Ints[i])}
	}
	return z.otherItem(i)
}

func (z *itemizer) otherItem(i int) item {
	v := z.values
	switch {
	case len(v.Floats) > 0:
		return item{word: canonicalBits(positiveZero(v.Floats[i]))}
	case !v.Type.HasSpellings():
		return textItem(v.Strings[i], z.seed)
	case z.reversible:
		z.buffer = v.Encode(z.buffer[:0], i)
	default:
		z.buffer = v.Key(z.buffer[:0], i)
	}
	return textItem(types.Borrow(z.buffer), z.seed)
}

// appendItem appends the value that a reversible item stands for.
func appendItem(out *types.Vector, value item) (err error) {
	if class := out.Type.Class(); class == types.Ints {
		out.AppendInt(int64(value.word))
		return nil
	} else if class == types.Floats {
		out.AppendFloat(math.Float64frombits(value.word))
		return nil
	}
	if value.text == "" {
		value.text = string(binary.LittleEndian.AppendUint64(nil, value.word)[:value.word>>lengthShift%wordBytes])
	}
	if out.Type.HasSpellings() {
		_, err = out.AppendEncoded(types.Bytes(value.text))
	} else {
		out.AppendString(value.text)
	}
	return err
}
