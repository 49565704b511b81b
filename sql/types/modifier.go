package types

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// The fields that an interval type can name. Their union is its first
// modifier, and its precision is the second.
const (
	FieldMonth  = 1 << 1
	FieldYear   = 1 << 2
	FieldDay    = 1 << 3
	FieldHour   = 1 << 10
	FieldMinute = 1 << 11
	FieldSecond = 1 << 12
	AllFields   = 0x7fff
)

const (
	lengthBias       = 4 + 1 // PostgreSQL adds 4 to lengths, and Type.Mod adds 1
	maxLength        = 10 << 20
	maxPrecision     = 1000 // of a declared numeric, and of the scale of a quotient
	maxTimePrecision = 6
	anyPrecision     = 0xffff // of an interval that names only its fields
)

var fieldNames = map[int32]string{
	AllFields: "", FieldYear: " year", FieldMonth: " month", FieldDay: " day",
	FieldHour: " hour", FieldMinute: " minute", FieldSecond: " second",
	FieldYear | FieldMonth:                           " year to month",
	FieldDay | FieldHour:                             " day to hour",
	FieldDay | FieldHour | FieldMinute:               " day to minute",
	FieldDay | FieldHour | FieldMinute | FieldSecond: " day to second",
	FieldHour | FieldMinute:                          " hour to minute",
	FieldHour | FieldMinute | FieldSecond:            " hour to second",
	FieldMinute | FieldSecond:                        " minute to second",
}

// missingTypes are PostgreSQL's types that weir refuses by name.
var missingTypes = strings.Fields(`bit varbit timetz money inet cidr macaddr macaddr8 xml jsonpath tsvector tsquery
	point line lseg box path polygon circle int4range int8range numrange tsrange tstzrange daterange
	int4multirange int8multirange nummultirange tsmultirange tstzmultirange datemultirange
	tid cid xid8 pg_lsn pg_snapshot txid_snapshot refcursor regprocedure regoper regoperator regconfig regdictionary regcollation`)

// Lookup returns the type that has the given name in pg_type, with the given
// modifiers, or the array type of that.
func Lookup(name string, mods []int32, array bool) (Type, error) {
	t, ok := byName[name]
	if !ok || array && !t.Kind.HasArrays() {
		for _, missing := range missingTypes {
			if name == missing {
				return Type{}, sql.Unsupported("type %s", name)
			}
		}
		if array {
			name += "[]"
		}
		return Type{}, sql.Errorf(sql.UndefinedObject, `type "%s" does not exist`, name)
	}
	t.Array = t.Array || array
	var err error
	if len(mods) > 0 {
		t.Mod, err = packModifier(t.Kind, mods)
	}
	return t, err
}

func packModifier(k Kind, mods []int32) (int32, error) {
	switch k {
	case Numeric:
		return numericModifier(mods)
	case Interval:
		return intervalModifier(mods)
	case Varchar, Char, Time, Timestamp, Timestamptz:
		if len(mods) > 1 {
			return 0, badModifier("invalid type modifier")
		}
		if k == Varchar || k == Char {
			return lengthModifier(k, mods[0])
		}
		if mods[0] < 0 {
			return 0, badModifier("%s(%d) precision must not be negative", strings.ToUpper(k.Type().InternalName()), mods[0])
		}
		return min(mods[0], maxTimePrecision) + 1, nil
	default:
		return 0, sql.Errorf(sql.SyntaxError, `type modifier is not allowed for type "%s"`, k.Type().InternalName())
	}
}

func badModifier(format string, args ...any) error {
	return sql.Errorf(sql.InvalidParameterValue, format, args...)
}

func lengthModifier(k Kind, length int32) (int32, error) {
	name := strings.TrimPrefix(k.Type().InternalName(), "bp")
	switch {
	case length < 1:
		return 0, badModifier("length for type %s must be at least 1", name)
	case length > maxLength:
		return 0, badModifier("length for type %s cannot exceed %d", name, maxLength)
	}
	return length + lengthBias, nil
}

func numericModifier(mods []int32) (int32, error) {
	precision, scale := mods[0], int32(0)
	if len(mods) > 1 {
		scale = mods[1]
	}
	switch {
	case len(mods) > 2:
		return 0, badModifier("invalid NUMERIC type modifier")
	case precision < 1 || precision > maxPrecision:
		return 0, badModifier("NUMERIC precision %d must be between 1 and %d", precision, maxPrecision)
	case scale < -maxPrecision || scale > maxPrecision:
		return 0, badModifier("NUMERIC scale %d must be between %d and %d", scale, -maxPrecision, maxPrecision)
	}
	return (precision<<16 | scale&0x7ff) + lengthBias, nil
}

func intervalModifier(mods []int32) (int32, error) {
	_, known := fieldNames[mods[0]]
	switch {
	case !known || len(mods) > 2:
		return 0, badModifier("invalid INTERVAL type modifier")
	case len(mods) == 1 && mods[0] == AllFields:
		return 0, nil
	case len(mods) == 1:
		return (mods[0]<<16 | anyPrecision) + 1, nil
	case mods[1] < 0:
		return 0, badModifier("INTERVAL(%d) precision must not be negative", mods[1])
	}
	return (mods[0]<<16 | min(mods[1], maxTimePrecision)) + 1, nil
}

// Modifier returns the modifier as the protocol and pg_attribute show it: -1 for none.
func (t Type) Modifier() int32 { return t.Mod - 1 }

// Length returns n of varchar(n) or char(n). The type has a modifier.
func (t Type) Length() int { return int(t.Mod - lengthBias) }

// PrecisionAndScale returns p and s of numeric(p,s). The type has a modifier.
func (t Type) PrecisionAndScale() (precision, scale int) {
	packed := t.Mod - lengthBias
	return int(packed >> 16), int(packed << 21 >> 21)
}

// TimePrecision returns how many digits of a second's fraction a time, timestamp or interval keeps.
func (t Type) TimePrecision() int { return min(int(t.Modifier()&anyPrecision), maxTimePrecision) }

// intervalFields returns the fields that an interval type names.
func (t Type) intervalFields() int32 { return t.Modifier() >> 16 & AllFields }

func (t Type) modifiedName() string {
	switch t.Kind {
	case Numeric:
		precision, scale := t.PrecisionAndScale()
		return fmt.Sprintf("numeric(%d,%d)", precision, scale)
	case Varchar, Char:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length())
	case Time, Timestamp, Timestamptz:
		return strings.Replace(t.Kind.String(), " ", fmt.Sprintf("(%d) ", t.TimePrecision()), 1)
	case Interval:
		name := "interval" + fieldNames[t.intervalFields()]
		if t.Modifier()&anyPrecision != anyPrecision {
			name += fmt.Sprintf("(%d)", t.TimePrecision())
		}
		return name
	default:
		return t.Kind.String()
	}
}

// ApplyModifier rounds, pads or cuts value i, which is not NULL, to fit the
// modifier of v's type. Only an explicit cast may cut more than spaces off a string.
func (v *Vector) ApplyModifier(i int, explicit bool) (err error) {
	switch t := v.Type; {
	case t.Mod == 0:
	case t.Array:
		v.Strings[i], err = fitArray(v.Strings[i], t.Element(), explicit)
	case t.Kind == Numeric:
		v.Decimals[i], err = v.Decimals[i].Fit(t.PrecisionAndScale())
	case t.Kind == Varchar || t.Kind == Char:
		v.Strings[i], err = fitString(v.Strings[i], t, explicit)
	case t.Kind == Interval:
		v.Spans[i], err = fitSpan(v.Spans[i], t)
	case t.Class() == Ints && !IsInfinite(v.Ints[i]):
		v.Ints[i] = roundMicros(v.Ints[i], t.TimePrecision())
	}
	return err
}

func fitArray(packed string, element Type, explicit bool) (string, error) {
	elements := Vector{Type: element}
	UnpackArray(packed, &elements)
	for i := range elements.Len() {
		if elements.IsNull(i) {
			continue
		}
		if err := elements.ApplyModifier(i, explicit); err != nil {
			return "", err
		}
	}
	return PackArray(&elements), nil
}

func fitString(s string, t Type, explicit bool) (string, error) {
	room := t.Length()
	if t.Kind == Varchar && len(s) <= room {
		return s, nil
	}
	for i := range s {
		if room == 0 {
			if !explicit && strings.TrimLeft(s[i:], " ") != "" {
				return "", sql.Errorf(sql.StringDataRightTruncation, "value too long for type %s", t)
			}
			return s[:i], nil
		}
		room--
	}
	if t.Kind == Char && room > 0 {
		s += strings.Repeat(" ", room)
	}
	return s, nil
}

// Clip cuts s to at most n bytes, between two characters.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// roundMicros rounds to the given digits of a second, halves away from zero.
func roundMicros(micros int64, precision int) int64 {
	unit := powersOfTen[maxTimePrecision-precision]
	if micros < 0 {
		return (micros - unit/2) / unit * unit
	}
	return (micros + unit/2) / unit * unit
}

func fitSpan(s Span, t Type) (Span, error) {
	if s.IsInf() {
		return s, nil
	}
	switch fields := t.intervalFields(); {
	case fields&FieldSecond != 0:
		rounded := roundMicros(s.Micros, t.TimePrecision())
		if rounded != 0 && (rounded < 0) != (s.Micros < 0) {
			return Span{}, ErrIntervalRange
		}
		s.Micros = rounded
	case fields&FieldMinute != 0:
		s.Micros -= s.Micros % MicrosPerMinute
	case fields&FieldHour != 0:
		s.Micros -= s.Micros % MicrosPerHour
	case fields&FieldDay != 0:
		s.Micros = 0
	case fields&FieldMonth != 0:
		s = Span{Months: s.Months}
	default:
		s = Span{Months: s.Months / 12 * 12}
	}
	return s, nil
}
