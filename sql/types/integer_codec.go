package types

import (
	"math"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// ParseInt reads the text of an Int2, Int4 or Int8.
func ParseInt(text string, k Kind) (int64, error) {
	least, greatest := k.IntRange()
	if x, err := strconv.Atoi(text); err == nil && int64(x) >= least && int64(x) <= greatest {
		return int64(x), nil
	}
	s, negative := cutSign(trimSpace(text))
	s, base := cutBase(s)
	digits, rest := cutDigits(s, base)
	x, err := strconv.ParseUint(digits, base, 64)
	switch limit := uint64(greatest) + uint64(BoolInt(negative)); {
	case digits == "" || rest != "" && x/uint64(base) <= magnitude(least)/uint64(base):
		return 0, invalidText(k, text)
	case err != nil || x > limit:
		return 0, outOfRange(k, text)
	}
	return int64(x) * int64(signOf(negative)), nil
}

func outOfRange(k Kind, text string) error {
	return sql.Errorf(sql.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, k)
}

// ParseBool reads on, off, 1, 0, or any beginning of true, false, yes or no.
func ParseBool(text string) (value, ok bool) {
	s := trimSpace(text)
	begins := func(word string, least int) bool {
		return len(s) >= least && len(s) <= len(word) && strings.EqualFold(s, word[:len(s)])
	}
	value = begins("true", 1) || s == "1" || begins("yes", 1) || begins("on", 2)
	return value, value || begins("false", 1) || s == "0" || begins("no", 1) || begins("off", 2)
}

// parseOID reads a number as C spells it. A negative one wraps around.
func parseOID(text string, k Kind) (int64, error) {
	s := trimSpace(text)
	x, err := strconv.ParseInt(s, 0, 64)
	switch {
	case strings.ContainsAny(s, "_oO") || strings.ContainsAny(s, "bB") && !strings.ContainsAny(s, "xX") || err != nil && x == 0:
		return 0, invalidText(k, text)
	case x < math.MinInt32 || x > math.MaxUint32:
		return 0, outOfRange(k, text)
	}
	return int64(uint32(x)), nil
}

// parseReference reads a value of a reg* type.
func parseReference(text string, k Kind, f *Format) (int64, error) {
	if k == RegType && f.Names == nil {
		for _, t := range All() {
			if t.String() == text {
				return int64(t.OID()), nil
			}
		}
	}
	switch _, rest := cutWhile(text, isDigit); {
	case text == "-":
		return 0, nil
	case rest == "" && text != "" || f.Names == nil:
		return parseOID(text, OID)
	}
	oid, err := f.Names.OIDOf(k, text)
	return int64(oid), err
}

func appendReference(dst []byte, oid int64, k Kind, f *Format) []byte {
	if oid == 0 {
		return append(dst, '-')
	}
	if f.Names != nil {
		if name, ok := f.Names.NameOf(k, uint32(oid)); ok {
			return append(dst, name...)
		}
	}
	if t, ok := FromOID(uint32(oid)); ok && k == RegType {
		return append(dst, t.String()...)
	}
	return appendInt(dst, oid)
}
