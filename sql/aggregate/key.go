package aggregate

import (
	"encoding/binary"
	"math"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A keyForm says how one key column is packed into words, so that keys are
// equal exactly when their words are. The forms are stored.
type keyForm uint8

const (
	// smallInt is one word. Every type of class Ints but bigint has a value to spare for NULL.
	smallInt keyForm = iota
	// bigInt is the value, and then 1 for NULL.
	bigInt
	// float is one word: the bits, with one zero and one NaN.
	float
	// text is two words: up to 15 bytes and their count, or a dictionary id and longText.
	text
	// normalised is the value's order-preserving key, packed as text.
	normalised
	// uuid is the 16 bytes, unless those would look like longText or nullText. Then it is a long text.
	uuid
)

const (
	nullInt      = 1<<63 + 1
	nullFloat    = math.MaxUint64
	inlineBytes  = 15
	lengthShift  = 56
	longText     = 0xff << lengthShift
	nullText     = 0xfe << lengthShift
	canonicalNaN = 0x7ff8000000000000
)

type keyColumn struct {
	form   keyForm
	offset int
}

// keyShape places the key columns in the first words of an entry.
type keyShape struct {
	columns []keyColumn
	width   int
}

func newKeyShape(keyTypes []types.Type) keyShape {
	var shape keyShape
	for _, t := range keyTypes {
		form, width := text, 2
		switch {
		case t.Is(types.Int8):
			form = bigInt
		case t.Class() == types.Ints:
			form, width = smallInt, 1
		case t.Class() == types.Floats:
			form, width = float, 1
		case t.Is(types.UUID):
			form = uuid
		case t.HasSpellings():
			form = normalised
		}
		shape.columns = append(shape.columns, keyColumn{form, shape.width})
		shape.width += width
	}
	return shape
}

func (s *keyShape) isOneText() bool { return len(s.columns) == 1 && s.columns[0].form == text }

// pack writes the keys of n rows into p.keys. Long strings enter the
// dictionary if add is set, and otherwise an unknown one matches nothing.
func (x *Index) pack(p *probe, keys []*types.Vector, n int, add bool) {
	width := x.shape.width
	p.keys = types.Resized(p.keys, n*width)
	for c, column := range x.shape.columns {
		v, out := keys[c], p.keys[column.offset:]
		switch column.form {
		case smallInt:
			for i, value := range v.Ints[:n] {
				out[i*width] = uint64(value)
			}
			if v.Type.Is(types.Int8) {
				avoidNullInt(out, n, width)
			}
		case bigInt:
			for i, value := range v.Ints[:n] {
				out[i*width], out[i*width+1] = uint64(value), 0
			}
		case float:
			for i, value := range v.Floats[:n] {
				out[i*width] = canonicalBits(positiveZero(value))
			}
		case text:
			x.packTexts(&p.long, v, n, out, add)
		case uuid:
			for i, value := range v.Strings[:n] {
				out[i*width], out[i*width+1] = x.packUUID(value, add && !v.IsNull(i))
			}
		case normalised:
			for i := range n {
				p.bytes = v.Key(p.bytes[:0], i)
				out[i*width], out[i*width+1] = x.packText(types.Borrow(p.bytes), add)
			}
		}
		if v.MayHaveNulls() {
			packNulls(column.form, v.Nulls[:n], out, width)
		}
	}
}

// avoidNullInt keeps a bigint that probes a narrower column from matching its NULL.
func avoidNullInt(out []uint64, n, width int) {
	for i := range n {
		if out[i*width] == nullInt {
			out[i*width]++
		}
	}
}

func packNulls(form keyForm, nulls []bool, out []uint64, width int) {
	for i, null := range nulls {
		if !null {
			continue
		}
		switch at := i * width; form {
		case smallInt:
			out[at] = nullInt
		case bigInt:
			out[at], out[at+1] = 0, 1
		case float:
			out[at] = nullFloat
		case text, normalised, uuid:
			out[at], out[at+1] = 0, nullText
		}
	}
}

func canonicalBits(value float64) uint64 {
	if math.IsNaN(value) {
		return canonicalNaN
	}
	return math.Float64bits(value)
}

// packTexts is packText for a column, and looks up its long strings together.
func (x *Index) packTexts(long *longTexts, v *types.Vector, n int, out []uint64, add bool) {
	width, rows := x.shape.width, long.rows[:0]
	for i, value := range v.Strings[:n] {
		switch {
		case v.IsNull(i):
		case len(value) > inlineBytes:
			rows = append(rows, int32(i))
		default:
			out[i*width], out[i*width+1] = x.packText(value, add)
		}
	}
	long.rows = rows
	x.long.lookupAll(long, v.Strings, add)
	for i, row := range rows {
		out[int(row)*width], out[int(row)*width+1] = uint64(long.ids[i]), longText
	}
}

// packText reads short strings with overlapping loads, which is cheaper than a copy.
func (x *Index) packText(value string, add bool) (low, high uint64) {
	data, n := types.Bytes(value), uint(len(value))
	switch {
	case n > inlineBytes:
		return uint64(x.long.lookup(value, add)), longText
	case n >= 8:
		low, high = binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[n-8:])>>(8*(16-n))
	case n >= 4:
		low = uint64(binary.LittleEndian.Uint32(data)) | uint64(binary.LittleEndian.Uint32(data[n-4:]))<<(8*(n-4))
	case n > 0:
		low = uint64(data[0]) | uint64(data[n/2])<<(8*(n/2)) | uint64(data[n-1])<<(8*(n-1))
	}
	return low, high | uint64(n)<<lengthShift
}

func (x *Index) packUUID(value string, add bool) (low, high uint64) {
	if data := types.Bytes(value); len(data) == 2*wordBytes {
		if low, high = binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[wordBytes:]); high != longText && high != nullText {
			return low, high
		}
	}
	return uint64(x.long.lookup(value, add)), longText
}

// repackUUIDs gives a stored key its present form. Format 1 has every uuid as a long text.
func (x *Index) repackUUIDs(key []uint64) {
	for _, column := range x.shape.columns {
		if words := key[column.offset:]; column.form == uuid && words[1] == longText {
			words[0], words[1] = x.packUUID(types.Borrow(x.long.bytes(int32(words[0]))), false)
		}
	}
}

// appendText appends the bytes of the packed string at the start of words.
func (x *Index) appendText(dst []byte, form keyForm, words []uint64) []byte {
	if words[1] == longText {
		return append(dst, x.long.bytes(int32(words[0]))...)
	}
	end := len(dst) + int(words[1]>>lengthShift)
	if form == uuid {
		end = len(dst) + 2*wordBytes
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, words[0]), words[1])[:end]
}

// eachLongText calls visit with the word that holds each dictionary id in key.
func (s *keyShape) eachLongText(key []uint64, visit func(id *uint64)) {
	for _, column := range s.columns {
		if column.form >= text && key[column.offset+1] == longText {
			visit(&key[column.offset])
		}
	}
}

// unpack reads a key column that is not normalised into out.
func (x *Index) unpack(column keyColumn, entries []entry, out *types.Vector) {
	out.Resize(len(entries))
	if column.form >= text {
		x.unpackText(column, entries, out)
		return
	}
	for i, e := range entries {
		value := *e.word(column.offset)
		if column.form == float {
			out.Floats[i] = math.Float64frombits(value)
		} else {
			out.Ints[i] = int64(value)
		}
		if column.form == smallInt && value == nullInt || column.form == float && value == nullFloat ||
			column.form == bigInt && *e.word(column.offset + 1) != 0 {
			out.SetNull(i)
		}
	}
}

func (x *Index) unpackText(column keyColumn, entries []entry, out *types.Vector) {
	// The arena is only appended to, so the strings that view it never change.
	arena := make([]byte, 0, 8*len(entries)+inlineBytes+1)
	for i, e := range entries {
		words := e.words(column.offset + 2)[column.offset:]
		if words[1] == nullText {
			out.SetNull(i)
			continue
		}
		start := len(arena)
		arena = x.appendText(arena, column.form, words)
		out.Strings[i] = types.Borrow(arena[start:])
	}
}

// EachKey calls visit with the order-preserving key of each of some groups. It needs none of their states.
func (t *Table) EachKey(groups []int32, visit func(group int32, key []byte)) {
	entries := t.pages.entries(nil, groups)
	values := types.NewBatch(expr.TypesOf(t.layout.keys)...).Columns
	for c, column := range t.shape.columns {
		if column.form == normalised {
			values[c].AppendNull()
		} else {
			t.unpack(column, entries, values[c])
		}
	}
	var key []byte
	for i, e := range entries {
		key = key[:0]
		for c, column := range t.shape.columns {
			if column.form != normalised {
				key = values[c].Key(key, i)
			} else if words := e.words(column.offset + 2)[column.offset:]; words[1] == nullText {
				key = values[c].Key(key, 0)
			} else {
				key = t.appendText(key, normalised, words)
			}
		}
		visit(groups[i], key)
	}
}
