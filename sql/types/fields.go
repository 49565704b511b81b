package types

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// FieldPadding is how many bytes past its end the data of Fields must be readable.
const FieldPadding = 40

// Fields is one column of delimited text.
type Fields struct {
	// Data has FieldPadding bytes of spare capacity, so that a word can be loaded anywhere in it.
	Data []byte
	// Field i lies between Before[i*Stride] and After[i*Stride], and includes neither.
	Before, After []int32
	Stride, Len   int

	numbers []pointed
	// ids is what the strings of uuids borrow.
	ids [][uuidBytes]byte
}

// Recycle declares that nothing borrows from earlier fields any more.
func (f *Fields) Recycle() { f.ids = f.ids[:0] }

func (f *Fields) newIDs() [][uuidBytes]byte {
	const mostKept = 1 << 16
	if len(f.ids)+f.Len > cap(f.ids) {
		f.ids = make([][uuidBytes]byte, 0, max(f.Len, min(2*cap(f.ids), mostKept)))
	}
	f.ids = f.ids[:len(f.ids)+f.Len]
	return f.ids[len(f.ids)-f.Len:]
}

func (f *Fields) at(i int) (start, length int) {
	start = int(f.Before[i*f.Stride]) + 1
	return start, int(f.After[i*f.Stride]) - start
}

// Text returns field i, which borrows the data.
func (f *Fields) Text(i int) string {
	start, length := f.at(i)
	return Borrow(f.Data[start : start+length])
}

// A fieldWalk steps through Fields with no bounds checks, which would cost a
// third of the time. Its few words stay in registers.
type fieldWalk struct{ data, before, after unsafe.Pointer }

// walk returns a walk over at least one field, and its step in bytes.
func (f *Fields) walk() (fieldWalk, int) {
	last := (f.Len - 1) * f.Stride
	_, _, _ = f.Before[last], f.After[last], f.Data[:len(f.Data)+FieldPadding]
	return fieldWalk{unsafe.Pointer(unsafe.SliceData(f.Data)), unsafe.Pointer(&f.Before[0]), unsafe.Pointer(&f.After[0])}, f.Stride * 4
}

// from returns the walk that starts at an offset.
func (w fieldWalk) from(offset int) fieldWalk {
	return fieldWalk{w.data, unsafe.Add(w.before, offset), unsafe.Add(w.after, offset)}
}

// window returns the bytes from the start of the field at offset on, and how many of them are the field's.
func (w fieldWalk) window(offset int) (*window, uint) {
	start := int(*(*int32)(unsafe.Add(w.before, offset))) + 1
	return (*window)(unsafe.Add(w.data, start)), uint(int(*(*int32)(unsafe.Add(w.after, offset))) - start)
}

// AppendEqual appends the positions of the fields, of which there are some, that equal text.
func (f *Fields) AppendEqual(rows []int32, text string) []int32 {
	walk, step := f.walk()
	first := len(rows)
	rows = Resized(rows, first+f.Len)
	// Find those of the right length with no branch, since NULLs come at random.
	end := first
	for i := range f.Len {
		_, n := walk.window(i * step)
		rows[end] = int32(i)
		end += int(BoolInt(n == uint(len(text))))
	}
	equal := slices.DeleteFunc(rows[first:end], func(row int32) bool { return text != "" && f.Text(int(row)) != text })
	return rows[:first+len(equal)]
}

// SetCommon makes v the values of the fields that have their type's usual
// spelling, a word at a time. It appends the positions of the others, for
// SetText. Text is taken as it is, and must already be valid.
func (v *Vector) SetCommon(fields *Fields, f *Format, others []int32) []int32 {
	v.Resize(fields.Len)
	switch t := v.Type; {
	case fields.Len == 0:
	case t.Is(Int2), t.Is(Int4), t.Is(Int8):
		return v.setCommonInts(fields, others)
	case t.Is(Float8), t.Is(Float4):
		return v.setCommonFloats(fields, others)
	case t.Is(Numeric):
		return v.setCommonDecimals(fields, others)
	case t.Is(Bool):
		return v.setCommonBools(fields, others)
	case t.Is(UUID):
		return v.setCommonUUIDs(fields, others)
	case t.Is(Date), t.Is(Time), t.Is(Timestamp), t.Is(Timestamptz):
		return v.setCommonTimes(fields, f.orDefault(), others)
	case t.Is(Text), t.Is(Varchar):
		return v.setCommonStrings(fields, others)
	}
	for i := range fields.Len {
		others = append(others, int32(i))
	}
	return others
}

func (v *Vector) setCommonStrings(fields *Fields, others []int32) []int32 {
	out, longest := v.Strings, ^uint(0)
	if v.Type.Mod != 0 {
		longest = uint(v.Type.Length())
	}
	walk, step := fields.walk()
	for i := range out {
		w, n := walk.window(i * step)
		if out[i] = unsafe.String(&w[0], n); n > longest {
			others = append(others, int32(i))
		}
	}
	return others
}

// missedTime is what readTimestamps leaves for a field that is not a plain ISO
// timestamp with no offset, or for every field if the processor has no kernel for it.
const missedTime = math.MinInt64

func missAll(out []int64) int {
	for i := range out {
		out[i] = missedTime
	}
	return len(out)
}

func (v *Vector) setCommonTimes(fields *Fields, f *Format, others []int32) []int32 {
	out, k, clock := v.Ints, v.Type.Kind, WallClock{Zone: f.Zone}
	walk, step := fields.walk()
	if k == Date || k == Time {
		missAll(out)
	} else if readTimestamps(out, walk, step) == 0 && v.Type == Timestamp.Type() {
		return others
	}
	precision := v.Type.TimePrecision()
	for i, x := range out {
		if x == missedTime {
			w, n := walk.window(i * step)
			var ok bool
			if x, ok = w.commonDateTime(n, k, &clock); !ok {
				others = append(others, int32(i))
			}
		} else if k == Timestamptz {
			x = clock.UTC(x)
		}
		if out[i] = x; precision < maxTimePrecision {
			out[i] = roundMicros(x, precision)
		}
	}
	return others
}

// setCommonBools compares words rather than branch on the value, which is as good as random.
func (v *Vector) setCommonBools(fields *Fields, others []int32) []int32 {
	walk, step := fields.walk()
	for i := range v.Ints {
		w, n := walk.window(i * step)
		word := w.word(0) & (1<<(8*n&63) - 1)
		truth := BoolInt(word == 't') | BoolInt(word == '1') | BoolInt(word == 't'|'r'<<8|'u'<<16|'e'<<24)
		falsity := BoolInt(word == 'f') | BoolInt(word == '0') | BoolInt(word == 'f'|'a'<<8|'l'<<16|'s'<<24|'e'<<32)
		if v.Ints[i] = truth; truth|falsity == 0 || n > uint(len("false")) {
			others = append(others, int32(i))
		}
	}
	return others
}

func (v *Vector) setCommonUUIDs(fields *Fields, others []int32) []int32 {
	ids := fields.newIDs()
	walk, step := fields.walk()
	for i := 0; i < len(ids); i++ {
		if i += readUUIDs(ids[i:], walk.from(i*step), step); i == len(ids) {
			break
		}
		if w, n := walk.window(i * step); !w.uuid(&ids[i], n) && !decodeUUID(&ids[i], fields.Text(i)) {
			others = append(others, int32(i))
		}
	}
	out := v.Strings[:len(ids)]
	for i := range ids {
		out[i] = Borrow(ids[i][:])
	}
	return others
}

// uuid reads the spelling that has groups of 8, 4, 4, 4 and 12 digits.
func (w *window) uuid(id *[uuidBytes]byte, n uint) bool {
	if n != 36 || w[8] != '-' || w[13] != '-' || w[18] != '-' || w[23] != '-' {
		return false
	}
	var flaws uint64
	for i, word := range [...]uint64{w.word(0), w.word(9)&math.MaxUint32 | w.word(14)<<32, w.word(19)&math.MaxUint32 | w.word(24)<<32, w.word(28)} {
		value, flaw := eightHexDigits(word)
		binary.LittleEndian.PutUint32(id[4*i:], value)
		flaws |= flaw
	}
	return flaws == 0
}

// SetCommonBinary is SetCommon for the binary format, and leaves the others to
// SetBinary. It takes the finite values of fixed width, and text, which it checks.
func (v *Vector) SetCommonBinary(fields *Fields, others []int32) []int32 {
	v.Resize(fields.Len)
	if fields.Len == 0 {
		return others
	}
	t := v.Type
	walk, step := fields.walk()
	size, plain := uint(t.Size()), t.Mod == 0
	switch least, greatest := finiteRange(t.Kind); {
	case t.Class() == Ints && plain:
		for i := range v.Ints {
			w, n := walk.window(i * step)
			x := int64(bits.ReverseBytes64(w.word(0))) >> ((64 - 8*size) & 63)
			if v.Ints[i] = x; n != size || x < least || x > greatest {
				others = append(others, int32(i))
			}
		}
	case t.Class() == Floats:
		for i := range v.Floats {
			w, n := walk.window(i * step)
			if v.Floats[i] = floatFromBinary(w[:size]); n != size {
				others = append(others, int32(i))
			}
		}
	default:
		text := plain && (t.Is(Text) || t.Is(Varchar))
		for i := range fields.Len {
			if w, n := walk.window(i * step); text && int(n) >= 0 && w.isPlainASCII(n) {
				v.Strings[i] = unsafe.String(&w[0], n)
			} else {
				others = append(others, int32(i))
			}
		}
	}
	return others
}

// isPlainASCII is the function of that name for the n bytes that start at w, which may be more than w's.
func (w *window) isPlainASCII(n uint) bool {
	if n >= 8 {
		return isPlainASCII(unsafe.String(&w[0], n))
	}
	word := w.word(0)
	return (word|(word-eachByte))&highBits&(1<<(8*n)-1) == 0
}
