package types

import (
	"encoding/binary"
	"math"
	"slices"
)

// A stored batch is a uvarint count of rows, and then each column as
//
//	0 if no value is NULL, or else 1 and a byte for each row, 1 for NULL
//	Ints, Floats     a little-endian word for each row: 4 bytes for the kinds of isNarrow, else 8
//	Strings          a 4-byte length for each row, and then all their bytes
//	Decimals, Spans  each value as Vector.Encode writes it, and no mask before them
//
// The types of the columns are not part of it. batch_packing.go adds a shorter form of numbers.

// isNarrow reports whether all values of t fit in an int32.
func isNarrow(t Type) bool { return t.Is(Bool) || t.Is(Int2) || t.Is(Int4) || t.Is(Date) }

// Encode appends b in the stored form.
func (b *Batch) Encode(dst []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(b.Len))
	for _, column := range b.Columns {
		dst = column.encodeColumn(dst, b.Len)
	}
	return dst
}

// extend lengthens dst by n bytes, and returns those too.
func extend(dst []byte, n int) (whole, added []byte) {
	whole = slices.Grow(dst, n)[:len(dst)+n]
	return whole, whole[len(dst):]
}

func (v *Vector) encodeColumn(dst []byte, n int) []byte {
	class := v.Type.Class()
	if class == Decimals || class == Spans {
		for i := range n {
			dst = v.Encode(dst, i)
		}
		return dst
	}
	dst = v.encodeNulls(dst, n, 0)
	var words []byte
	switch {
	case class == Strings:
		return v.encodeStrings(dst, n)
	case class == Floats:
		dst, words = extend(dst, 8*n)
		for i, x := range v.Floats[:n] {
			binary.LittleEndian.PutUint64(words[8*i:], math.Float64bits(x))
		}
	case isNarrow(v.Type):
		dst, words = extend(dst, 4*n)
		for i, x := range v.Ints[:n] {
			binary.LittleEndian.PutUint32(words[4*i:], uint32(x))
		}
	default:
		dst, words = extend(dst, 8*n)
		for i, x := range v.Ints[:n] {
			binary.LittleEndian.PutUint64(words[8*i:], uint64(x))
		}
	}
	return dst
}

// encodeNulls appends a column's first byte, with more flags, and its mask.
func (v *Vector) encodeNulls(dst []byte, n int, flags byte) []byte {
	dst = append(dst, flags|byte(BoolInt(v.MayHaveNulls())))
	for _, null := range v.Nulls[:min(n, len(v.Nulls))] {
		dst = append(dst, byte(BoolInt(null)))
	}
	return dst
}

func (v *Vector) encodeStrings(dst []byte, n int) []byte {
	lengths := len(dst)
	dst, _ = extend(dst, 4*n)
	for i, s := range v.Strings[:n] {
		if v.IsNull(i) {
			s = ""
		}
		binary.LittleEndian.PutUint32(dst[lengths+4*i:], uint32(len(s)))
		dst = append(dst, s...)
	}
	return dst
}

// Decode makes b, which has columns of the right types, a copy of the one stored batch in src.
func (b *Batch) Decode(src []byte) error {
	b.Reset()
	r := reader{rest: src}
	n := r.uvarint()
	if n > math.MaxInt32 || n > uint64(len(src)) && len(b.Columns) > 0 {
		return errCorrupt
	}
	for _, column := range b.Columns {
		r.column(column, int(n))
	}
	if r.err != nil || len(r.rest) > 0 {
		b.Reset()
		return errCorrupt
	}
	b.Len = int(n)
	return nil
}

func (r *reader) column(v *Vector, n int) {
	class := v.Type.Class()
	if class == Decimals || class == Spans {
		for range n {
			r.value(v)
		}
		return
	}
	v.Resize(n)
	flags := r.uvarint()
	if flags&hasNullsBit != 0 {
		for _, null := range r.take(uint64(n)) {
			v.Nulls = append(v.Nulls, null != 0)
		}
	}
	if flags&packedBit != 0 {
		r.packed(v, n, flags)
		return
	}
	width := 8
	if class == Strings || isNarrow(v.Type) {
		width = 4
	}
	switch words := r.take(uint64(width * n)); {
	case r.err != nil:
	case class == Strings:
		r.strings(v.Strings, words)
	case class == Floats:
		for i := range v.Floats {
			v.Floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(words[8*i:]))
		}
	case width == 4:
		for i := range v.Ints {
			v.Ints[i] = int64(int32(binary.LittleEndian.Uint32(words[4*i:])))
		}
	default:
		for i := range v.Ints {
			v.Ints[i] = int64(binary.LittleEndian.Uint64(words[8*i:]))
		}
	}
}

// strings fills dst with parts of one allocation.
func (r *reader) strings(dst []string, lengths []byte) {
	var total uint64
	for i := range dst {
		total += uint64(binary.LittleEndian.Uint32(lengths[4*i:]))
	}
	all := r.string(total)
	if r.err != nil {
		return
	}
	for i := range dst {
		length := binary.LittleEndian.Uint32(lengths[4*i:])
		dst[i], all = all[:length], all[length:]
	}
}
