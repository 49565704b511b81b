package expr

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A binding is what the patterns of one call stand for.
type binding struct{ element, compatible types.Type }

// bindPatterns derives a binding from arguments, and reports whether they agree.
func bindPatterns(slots []Slot, given []types.Type) (b binding, ok bool) {
	var compatible []types.Type
	for i, t := range given {
		pattern := slots[i].Pattern
		if pattern == Concrete || pattern == Any || isUnknown(t) {
			continue
		}
		if pattern == AnyArray || pattern == AnyCompatibleArray {
			if t, ok = ElementOf(t); !ok {
				return b, false
			}
		}
		switch t = t.Plain(); {
		case pattern == AnyCompatible || pattern == AnyCompatibleArray:
			compatible = append(compatible, t)
		case pattern == AnyNonArray && t.Array, !isUnknown(b.element) && b.element != t:
			return b, false
		default:
			b.element = t
		}
	}
	var err error
	b.compatible, err = CommonType("", compatible)
	for _, t := range compatible {
		if err != nil || !CanCoerce(t, b.compatible, Implicit) {
			return b, false
		}
	}
	return b, true
}

// typeOf returns the type that slot stands for.
func (b binding) typeOf(slot Slot) (types.Type, error) {
	switch slot.Pattern {
	case Concrete, Any:
		return slot.Type, nil
	case AnyCompatible:
		return b.compatible, nil
	case AnyCompatibleArray:
		return ArrayOf(b.compatible)
	}
	switch {
	case isUnknown(b.element):
		return b.element, sql.Errorf(sql.DatatypeMismatch, "could not determine polymorphic type because input has type unknown")
	case slot.Pattern == AnyArray:
		return ArrayOf(b.element)
	}
	return b.element, nil
}

// ElementOf returns the type of t's elements, if it is an array.
func ElementOf(t types.Type) (types.Type, bool) { return t.Element(), t.IsList() }

// ArrayOf returns the type of an array of t.
func ArrayOf(t types.Type) (types.Type, error) {
	if t.Array || !t.Kind.HasArrays() {
		return t, sql.Errorf(sql.UndefinedObject, "could not find array type for data type %s", t)
	}
	t.Array = true
	return t, nil
}

var errMultidimensional = sql.Unsupported("a multidimensional array")

// stringCategory is the type category that an untyped literal leans towards.
const stringCategory = 'S'

func isPreferred(t types.Type) bool {
	switch t.Kind {
	case types.Bool, types.Float8, types.OID, types.Text, types.Timestamptz, types.Interval:
		return !t.Array
	}
	return false
}

func (s *Slot) category() byte  { return s.Type.Category() }
func (s *Slot) preferred() bool { return isPreferred(s.Type) }

func isUnknown(t types.Type) bool { return t.Kind == types.Unknown }
func isInteger(k types.Kind) bool { return k >= types.Int2 && k <= types.Int8 }
func isFloat(k types.Kind) bool   { return k == types.Float4 || k == types.Float8 }
func isNumber(k types.Kind) bool  { return k >= types.Int2 && k <= types.Numeric }
func isOID(k types.Kind) bool     { return k == types.OID || k >= types.RegClass && k <= types.RegRole }
