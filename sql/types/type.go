package types

// A Kind is a scalar SQL type. The numbers are stored, so new kinds go last.
type Kind uint8

// The kinds, with the form that a value takes in a Vector.
const (
	Unknown      Kind = iota // a literal or parameter that has no type yet; as Text
	Bool                     // Ints: 0 or 1
	Int2                     // Ints
	Int4                     // Ints
	Int8                     // Ints
	Float4                   // Floats, already rounded to 32 bits
	Float8                   // Floats
	Numeric                  // Decimals
	Text                     // Strings: valid UTF-8 with no NUL
	Varchar                  // as Text
	Char                     // as Text, padded; trailing spaces do not count in comparisons
	Bytea                    // Strings: the bytes
	UUID                     // Strings: 16 bytes
	JSON                     // Strings: the text as given
	JSONB                    // Strings: the text that PostgreSQL prints
	Date                     // Ints: days since 2000-01-01; the int32 extremes are the infinities
	Time                     // Ints: microseconds since midnight
	Timestamp                // Ints: microseconds since 2000-01-01; the int64 extremes are the infinities
	Timestamptz              // as Timestamp, in UTC
	Interval                 // Spans
	Record                   // Strings: the fields with their types
	Void                     // Strings: empty
	OID                      // Ints
	Name                     // as Text
	InternalChar             // Strings: at most one byte; PostgreSQL's "char"
	RegClass                 // as OID
	RegType                  // as OID
	RegProc                  // as OID
	RegNamespace             // as OID
	RegRole                  // as OID
	XID                      // as OID
	Int2Vector               // as an array of Int2 that counts from 0
	OIDVector                // as an array of OID that counts from 0
	NodeTree                 // as Text: an expression's SQL
	ACLItem                  // as Text
)

// A Type is a kind, or a one-dimensional array of it, with its modifier.
type Type struct {
	Kind  Kind
	Array bool
	// Mod is PostgreSQL's type modifier plus one, so that zero means none.
	Mod int32
}

// Type returns the scalar type of this kind, with no modifier.
func (k Kind) Type() Type { return Type{Kind: k} }

// ArrayType returns the array type of this kind, with no modifier.
func (k Kind) ArrayType() Type { return Type{Kind: k, Array: true} }

// Is reports whether t is a scalar of kind k.
func (t Type) Is(k Kind) bool { return t.Kind == k && !t.Array }

// Plain returns t without its modifier.
func (t Type) Plain() Type { return Type{Kind: t.Kind, Array: t.Array} }

// A Class names the slice of a Vector that holds a type's values. Kernels are
// written once for each class rather than once for each type.
type Class uint8

// The classes.
const (
	Strings Class = iota
	Ints
	Floats
	Decimals
	Spans
)

var classes = [256]Class{
	Bool: Ints, Int2: Ints, Int4: Ints, Int8: Ints, Float4: Floats, Float8: Floats, Numeric: Decimals,
	Date: Ints, Time: Ints, Timestamp: Ints, Timestamptz: Ints, Interval: Spans,
	OID: Ints, RegClass: Ints, RegType: Ints, RegProc: Ints, RegNamespace: Ints, RegRole: Ints, XID: Ints,
}

// Class returns where t's values are held. An array is packed into one string.
func (t Type) Class() Class {
	if t.Array {
		return Strings
	}
	return classes[t.Kind]
}

// HasSpellings reports whether equal values of t can print differently, as
// 1.5 and 1.50 do. Such values are matched by their Key, not by their bits.
func (t Type) HasSpellings() bool {
	switch t.Kind {
	case Float4, Float8, Numeric, Char, JSONB, Interval, Record, Int2Vector, OIDVector:
		return true
	default:
		return t.Array
	}
}
