package types

import (
	"encoding/binary"
	"strconv"
)

// PackArray returns an array value: a uvarint count, and the elements in their stored form.
func PackArray(elements *Vector) string { return PackRange(elements, 0, elements.Len()) }

// PackRange returns the array of the elements from first up to end.
func PackRange(elements *Vector, first, end int) string {
	packed := binary.AppendUvarint(make([]byte, 0, 64), uint64(end-first))
	for i := first; i < end; i++ {
		packed = elements.Encode(packed, i)
	}
	return string(packed)
}

// UnpackArray replaces the values of into, which has the type of the elements, with those of an array.
func UnpackArray(packed string, into *Vector) {
	into.Reset()
	into.AppendElements(packed)
}

// AppendElements appends the elements of an array.
func (v *Vector) AppendElements(packed string) {
	r := stringReader(packed)
	for n := r.uvarint(); n > 0 && r.err == nil; n-- {
		r.value(v)
	}
}

// ArrayLen returns the number of elements of an array.
func ArrayLen(packed string) int {
	r := stringReader(packed)
	return int(r.uvarint())
}

// PackRecord returns the record made of one row of fields. With no names, they
// are f1, f2 and so on. It is a uvarint count, and for each field its name, type and stored value.
func PackRecord(names []string, fields []*Vector, row int) string {
	packed := binary.AppendUvarint(make([]byte, 0, 128), uint64(len(fields)))
	for i, field := range fields {
		name := ""
		if names != nil {
			name = names[i]
		}
		packed = append(binary.AppendUvarint(packed, uint64(len(name))), name...)
		packed = binary.AppendUvarint(packed, uint64(field.Type.Kind)<<1|uint64(BoolInt(field.Type.Array)))
		packed = field.Encode(packed, row)
	}
	return string(packed)
}

// UnpackRecord returns the names of a record's fields, and a vector of one value for each.
func UnpackRecord(packed string) (names []string, fields []*Vector) {
	r := stringReader(packed)
	for n := r.uvarint(); n > 0 && r.err == nil; n-- {
		name := r.string(r.uvarint())
		if name == "" {
			name = "f" + strconv.Itoa(len(fields)+1)
		}
		t := r.uvarint()
		field := NewVector(Type{Kind: Kind(t >> 1), Array: t&1 != 0})
		r.value(field)
		names, fields = append(names, name), append(fields, field)
	}
	return names, fields
}
