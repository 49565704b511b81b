package types

import "slices"

// A Vector is one column of a batch. Only the slice that its type's Class
// names is in use.
//
// The value under a NULL is arbitrary: a kernel may compute with it, but must
// not fail on it or decode it.
//
// Strings are immutable and may be kept, with one exception: those of a batch
// on its way into a relation may borrow the client's buffer, so whatever stores
// rows or aggregate states copies the bytes that it keeps.
type Vector struct {
	Type Type
	// Nulls is empty when no value is NULL, and otherwise as long as the values.
	Nulls    []bool
	Ints     []int64
	Floats   []float64
	Strings  []string
	Decimals []Decimal
	Spans    []Span
}

// NewVector returns an empty vector of type t.
func NewVector(t Type) *Vector { return &Vector{Type: t} }

// Len returns the number of values.
func (v *Vector) Len() int {
	return len(v.Ints) + len(v.Floats) + len(v.Strings) + len(v.Decimals) + len(v.Spans)
}

// IsNull reports whether value i is NULL.
func (v *Vector) IsNull(i int) bool { return len(v.Nulls) > 0 && v.Nulls[i] }

// MayHaveNulls reports whether Nulls has to be consulted.
func (v *Vector) MayHaveNulls() bool { return len(v.Nulls) > 0 }

// Reset empties v and keeps its buffers.
func (v *Vector) Reset() { v.Resize(0) }

// Resize gives v n values, none NULL, for the caller to set.
func (v *Vector) Resize(n int) {
	v.Nulls = v.Nulls[:0]
	v.setLen(n)
}

// Truncate keeps the first n values.
func (v *Vector) Truncate(n int) {
	v.Nulls = v.Nulls[:min(n, len(v.Nulls))]
	v.setLen(n)
}

func (v *Vector) setLen(n int) {
	switch v.Type.Class() {
	case Ints:
		v.Ints = Resized(v.Ints, n)
	case Floats:
		v.Floats = Resized(v.Floats, n)
	case Strings:
		v.Strings = Resized(v.Strings, n)
	case Decimals:
		v.Decimals = Resized(v.Decimals, n)
	case Spans:
		v.Spans = Resized(v.Spans, n)
	}
}

// Resized returns s with length n. Added elements hold whatever was there.
func Resized[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s, n-len(s))
	}
	return s[:n]
}

// SetNull makes value i NULL.
func (v *Vector) SetNull(i int) {
	v.padNulls()
	v.Nulls[i] = true
}

// padNulls extends the null mask over all values.
func (v *Vector) padNulls() {
	known := len(v.Nulls)
	v.Nulls = Resized(v.Nulls, v.Len())
	clear(v.Nulls[known:])
}

// AppendNull appends a NULL.
func (v *Vector) AppendNull() {
	n := v.Len()
	v.setLen(n + 1)
	v.SetNull(n)
}

func (v *Vector) appendedValue() {
	if len(v.Nulls) > 0 {
		v.Nulls = append(v.Nulls, false)
	}
}

// AppendInt appends a value of class Ints.
func (v *Vector) AppendInt(x int64) { v.Ints = append(v.Ints, x); v.appendedValue() }

// AppendBool appends a boolean.
func (v *Vector) AppendBool(x bool) { v.AppendInt(BoolInt(x)) }

// AppendFloat appends a value of class Floats.
func (v *Vector) AppendFloat(x float64) { v.Floats = append(v.Floats, x); v.appendedValue() }

// AppendString appends a value of class Strings.
func (v *Vector) AppendString(x string) { v.Strings = append(v.Strings, x); v.appendedValue() }

// AppendDecimal appends a numeric.
func (v *Vector) AppendDecimal(x Decimal) { v.Decimals = append(v.Decimals, x); v.appendedValue() }

// AppendSpan appends an interval.
func (v *Vector) AppendSpan(x Span) { v.Spans = append(v.Spans, x); v.appendedValue() }

// BoolInt returns a boolean as a vector holds it.
func BoolInt(x bool) int64 {
	if x {
		return 1
	}
	return 0
}

// Set copies value from of src, which has v's class, to position i.
func (v *Vector) Set(i int, src *Vector, from int) {
	if src.IsNull(from) {
		v.SetNull(i)
		return
	}
	if len(v.Nulls) > 0 {
		v.Nulls[i] = false
	}
	switch v.Type.Class() {
	case Ints:
		v.Ints[i] = src.Ints[from]
	case Floats:
		v.Floats[i] = src.Floats[from]
	case Strings:
		v.Strings[i] = src.Strings[from]
	case Decimals:
		v.Decimals[i] = src.Decimals[from]
	case Spans:
		v.Spans[i] = src.Spans[from]
	}
}

// AppendFrom appends value i of src.
func (v *Vector) AppendFrom(src *Vector, i int) { v.AppendRange(src, i, i+1) }

// AppendRange appends the values of src from first up to end.
func (v *Vector) AppendRange(src *Vector, first, end int) {
	if len(src.Nulls) > 0 {
		v.padNulls()
		v.Nulls = append(v.Nulls, src.Nulls[first:end]...)
	}
	switch v.Type.Class() {
	case Ints:
		v.Ints = append(v.Ints, src.Ints[first:end]...)
	case Floats:
		v.Floats = append(v.Floats, src.Floats[first:end]...)
	case Strings:
		v.Strings = append(v.Strings, src.Strings[first:end]...)
	case Decimals:
		v.Decimals = append(v.Decimals, src.Decimals[first:end]...)
	case Spans:
		v.Spans = append(v.Spans, src.Spans[first:end]...)
	}
	if len(v.Nulls) > 0 {
		v.padNulls()
	}
}

// AppendRows appends the values of src at the given positions.
func (v *Vector) AppendRows(src *Vector, rows []int32) {
	if len(src.Nulls) > 0 {
		v.padNulls()
		v.Nulls = appendRows(v.Nulls, src.Nulls, rows)
	}
	switch v.Type.Class() {
	case Ints:
		v.Ints = appendRows(v.Ints, src.Ints, rows)
	case Floats:
		v.Floats = appendRows(v.Floats, src.Floats, rows)
	case Strings:
		v.Strings = appendRows(v.Strings, src.Strings, rows)
	case Decimals:
		v.Decimals = appendRows(v.Decimals, src.Decimals, rows)
	case Spans:
		v.Spans = appendRows(v.Spans, src.Spans, rows)
	}
	if len(v.Nulls) > 0 {
		v.padNulls()
	}
}

func appendRows[T any](dst, src []T, rows []int32) []T {
	first := len(dst)
	dst = Resized(dst, first+len(rows))
	added := dst[first:][:len(rows)]
	for i, row := range rows {
		added[i] = src[row]
	}
	return dst
}

// Gather makes v the values of src, another vector, at the given positions.
func (v *Vector) Gather(src *Vector, rows []int32) {
	v.Reset()
	v.AppendRows(src, rows)
}

// Fill makes v n copies of value i of src, another vector.
func (v *Vector) Fill(src *Vector, i, n int) {
	v.Reset()
	if n > 0 {
		v.AppendFrom(src, i)
	}
	for have := 1; have < n; have *= 2 {
		v.AppendRange(v, 0, min(have, n-have))
	}
}

// Clone returns a copy that shares no buffer with v.
func (v *Vector) Clone() *Vector {
	clone := NewVector(v.Type)
	clone.AppendRange(v, 0, v.Len())
	return clone
}
