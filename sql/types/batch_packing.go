package types

import (
	"encoding/binary"
	"math"
	"sync"
)

// In a packed batch, a column of Ints or Floats may have, in place of its words,
//
//	a base (8 bytes), and for each row its distance above that in 1, 2 or 4 bytes
//
// Floats are packed as the integers that they are when multiplied by a power of
// ten. The column's first byte says so: beside the bit for NULLs it has a bit for
// packing, two for the width and three for the power.
const (
	hasNullsBit = 1
	packedBit   = 2
	widthShift  = 2
	powerShift  = 4

	// minPackedRows is where packing starts to pay.
	minPackedRows = 64
	maxPower      = 6
)

// packedWidths lacks 0, so that the size of a stored batch bounds its rows.
var packedWidths = [...]int{1, 2, 4}

type packer struct{ scaled []int64 }

var packers = sync.Pool{New: func() any { return new(packer) }}

// Pack is Encode in less room, at a little more work. Decode reads both.
func (b *Batch) Pack(dst []byte) []byte {
	if b.Len < minPackedRows {
		return b.Encode(dst)
	}
	p := packers.Get().(*packer)
	defer packers.Put(p)
	dst = binary.AppendUvarint(dst, uint64(b.Len))
	for _, column := range b.Columns {
		dst = p.appendColumn(dst, column, b.Len)
	}
	return dst
}

func (p *packer) appendColumn(dst []byte, v *Vector, n int) []byte {
	var values []int64
	power := 0
	switch v.Type.Class() {
	case Ints:
		values = v.Ints[:n]
	case Floats:
		values, power = p.scale(v.Floats[:n])
	}
	base, width := spread(values)
	if width < 0 || isNarrow(v.Type) && packedWidths[width] == 4 {
		return v.encodeColumn(dst, n)
	}
	dst = v.encodeNulls(dst, n, byte(packedBit|width<<widthShift|power<<powerShift))
	dst, words := extend(binary.LittleEndian.AppendUint64(dst, uint64(base)), packedWidths[width]*n)
	narrow(words, values, base, packedWidths[width])
	return dst
}

func narrow(words []byte, values []int64, base int64, width int) {
	switch width {
	case 1:
		for i, x := range values {
			words[i] = byte(x - base)
		}
	case 2:
		for i, x := range values {
			binary.LittleEndian.PutUint16(words[2*i:2*i+2:2*i+2], uint16(x-base))
		}
	case 4:
		for i, x := range values {
			binary.LittleEndian.PutUint32(words[4*i:4*i+4:4*i+4], uint32(x-base))
		}
	}
}

// spread returns a base and the first of packedWidths that holds the distances from
// it, or -1. It puts the first value midway, which is far quicker than to find the least.
func spread(values []int64) (base int64, width int) {
	if len(values) == 0 {
		return 0, -1
	}
	var bits int64
	first := values[0]
	for _, x := range values {
		bits |= (x - first) ^ (x-first)>>63
	}
	for width, bytes := range packedWidths {
		if half := int64(1) << (8*bytes - 1); bits < half {
			return first - half, width
		}
	}
	return 0, -1
}

// scale returns integers that give exactly these floats when divided by a power of ten, or nil.
func (p *packer) scale(values []float64) (scaled []int64, power int) {
	p.scaled = Resized(p.scaled, len(values))
	for ; power <= maxPower; power++ {
		if scaleBy(p.scaled, values, floatPowersOfTen[power]) {
			return p.scaled, power
		}
	}
	return nil, 0
}

// rounder is so large that a sum with it has a whole number in its last bits.
const rounder = 3 << 51

func scaleBy(scaled []int64, values []float64, factor float64) bool {
	for i, x := range values {
		whole := int64(math.Float64bits(x*factor+rounder) - math.Float64bits(rounder))
		if scaled[i] = whole; math.Float64bits(float64(whole)/factor) != math.Float64bits(x) {
			return false
		}
	}
	return true
}

// packed reads the values of a column whose first byte is flags.
func (r *reader) packed(v *Vector, n int, flags uint64) {
	width, power := 1<<(flags>>widthShift&3), flags>>powerShift
	data := r.take(uint64(8 + width*n))
	if r.err != nil || width > 4 || power > maxPower || v.Type.Class() == Strings {
		r.err = errCorrupt
		return
	}
	base, words := int64(binary.LittleEndian.Uint64(data)), data[8:]
	if v.Type.Class() == Ints {
		unpack(v.Ints, base, words, width)
		return
	}
	unpack(v.Floats, base, words, width)
	factor := floatPowersOfTen[power]
	for i, x := range v.Floats {
		v.Floats[i] = x / factor
	}
}

func unpack[T int64 | float64](values []T, base int64, words []byte, width int) {
	switch width {
	case 1:
		for i := range values {
			values[i] = T(base + int64(words[i]))
		}
	case 2:
		for i := range values {
			values[i] = T(base + int64(binary.LittleEndian.Uint16(words[2*i:2*i+2:2*i+2])))
		}
	default:
		for i := range values {
			values[i] = T(base + int64(binary.LittleEndian.Uint32(words[4*i:4*i+4:4*i+4])))
		}
	}
}
