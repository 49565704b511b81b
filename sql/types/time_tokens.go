package types

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// The faults of a date, time or interval, before they are worded for their type.
var (
	errTimeSyntax = errors.New("syntax")
	errTimeField  = errors.New("field")
	errDayOrMonth = errors.New("day or month")
	errZoneOffset = errors.New("offset")
	errTimeRange  = errors.New("range")
)

func timeError(k Kind, text string, fault error) error {
	name := strings.TrimSuffix(k.String(), " without time zone")
	switch {
	case errors.Is(fault, errTimeSyntax):
		return sql.Errorf(sql.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, name, text)
	case errors.Is(fault, errTimeField) && k == Interval:
		return sql.Errorf(sql.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	case errors.Is(fault, errTimeField):
		return sql.Errorf(sql.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	case errors.Is(fault, errDayOrMonth):
		return sql.Errorf(sql.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text).
			WithHint("Write the date as year-month-day, or as month/day/year.")
	case errors.Is(fault, errZoneOffset):
		return sql.Errorf(sql.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, text)
	case errors.Is(fault, errTimeRange):
		return sql.Errorf(sql.DatetimeFieldOverflow, `%s out of range: "%s"`, strings.TrimSuffix(name, " with time zone"), text)
	}
	return fault
}

type timeTokenKind uint8

const (
	numberToken timeTokenKind = iota // 12, 1.5
	dateToken                        // 2027-01-04, 4/jan/27, europe/paris
	clockToken                       // 09:00:03.5
	signedToken                      // +01, -1:30
	wordToken                        // jan, pm, -infinity
)

type timeToken struct {
	kind timeTokenKind
	text string // in lower case
}

const (
	maxTimeTokens = 25
	maxTimeText   = 400
)

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func startsWith(s string, matches func(byte) bool) bool { return s != "" && matches(s[0]) }

// skipping returns what follows the leading bytes of s that match or are in set.
func skipping(s string, matches func(byte) bool, set string) string {
	for s != "" && (matches(s[0]) || isOneOf(s[0], set)) {
		s = s[1:]
	}
	return s
}

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }

// timeTokens cuts a date, time or interval into its fields, which other punctuation only separates.
func timeTokens(text string, tokens []timeToken) ([]timeToken, error) {
	if text = trimSpace(text); len(text) > maxTimeText {
		return nil, errTimeSyntax
	}
	for s := strings.ToLower(text); s != ""; {
		kind, sign, rest := numberToken, "", ""
		switch c := s[0]; {
		case isDigit(c):
			kind, rest = scanNumericToken(s)
		case c == '.':
			rest = skipping(s[1:], isDigit, "")
		case isLetter(c):
			kind, rest = scanWordToken(s)
		case c == '+' || c == '-':
			if sign, s = s[:1], skipSpace(s[1:]); startsWith(s, isDigit) {
				kind, rest = signedToken, skipping(s, isDigit, ":.-")
			} else if startsWith(s, isLetter) {
				kind, rest = wordToken, skipping(s, isLetter, "")
			} else {
				return nil, errTimeSyntax
			}
		case isSpace(c) || c > ' ' && c < 0x7f:
			s = s[1:]
			continue
		default:
			return nil, errTimeSyntax
		}
		if tokens, s = append(tokens, timeToken{kind, sign + s[:len(s)-len(rest)]}), rest; len(tokens) > maxTimeTokens {
			return nil, errTimeSyntax
		}
	}
	return tokens, nil
}

func scanNumericToken(s string) (timeTokenKind, string) {
	switch s = skipping(s, isDigit, ""); {
	case strings.HasPrefix(s, ":"):
		return clockToken, skipping(s, isDigit, ":.")
	case s == "" || !isOneOf(s[0], "-/."):
		return numberToken, s
	case !startsWith(s[1:], isDigit):
		return dateToken, skipping(s, isAlphanumeric, s[:1])
	}
	separator, rest := s[:1], skipping(s[1:], isDigit, "")
	if strings.HasPrefix(rest, separator) {
		return dateToken, skipping(rest, isDigit, separator)
	}
	if separator == "." {
		return numberToken, rest
	}
	return dateToken, rest
}

func scanWordToken(s string) (timeTokenKind, string) {
	word, rest := cutWhile(s, isLetter)
	if rest != "" && (isOneOf(rest[0], "-/.") || (rest[0] == '+' || isDigit(rest[0])) && !isTimeKeyword(word)) {
		return dateToken, skipping(rest, isAlphanumeric, "+-/_.:")
	}
	return wordToken, rest
}

// cutNumber reads a signed integer of the given size. With no digits it reads nothing.
func cutNumber(s string, size int) (value int64, rest string, err error) {
	unsigned, _ := cutSign(s)
	digits, rest := cutWhile(unsigned, isDigit)
	if digits == "" {
		return 0, s, nil
	}
	if value, err = strconv.ParseInt(s[:len(s)-len(rest)], 10, size); err != nil {
		return 0, "", errTimeField
	}
	return value, rest, nil
}

// parseFraction reads a point and any digits.
func parseFraction(s string) (float64, error) {
	if s == "." {
		return 0, nil
	}
	if !strings.HasPrefix(s, ".") || skipping(s[1:], isDigit, "") != "" {
		return 0, errTimeSyntax
	}
	return strconv.ParseFloat(s, 64)
}

func fractionMicros(s string) (int64, error) {
	fraction, err := parseFraction(s)
	return int64(math.RoundToEven(fraction * MicrosPerSecond)), err
}

type clockFields struct{ hour, minute, second, micros int64 }

// parseClock reads H:M[:S[.F]] and M:S.F. With minutesFirst, A:B is minutes and seconds too.
func parseClock(s string, minutesFirst bool) (c clockFields, err error) {
	if c.hour, s, err = cutNumber(s, 64); err != nil {
		return c, err
	}
	if !strings.HasPrefix(s, ":") {
		return c, errTimeSyntax
	}
	if c.minute, s, err = cutNumber(s[1:], 32); err != nil {
		return c, err
	}
	if strings.HasPrefix(s, ":") {
		c.second, s, err = cutNumber(s[1:], 32)
	} else if s != "" || minutesFirst {
		c = clockFields{minute: c.hour, second: c.minute}
	}
	if s != "" && err == nil {
		c.micros, err = fractionMicros(s)
	}
	if err == nil && (c.hour < 0 || c.minute < 0 || c.minute > 59 || c.second < 0 || c.second > 60) {
		err = errTimeField
	}
	return c, err
}

// parseOffset reads a signed H, HHMM, H:M or H:M:S, as seconds east of UTC.
func parseOffset(text string) (int64, error) {
	s, negative := cutSign(text)
	var parts [3]int64
	count := 0
	for more := true; more && count < len(parts); count++ {
		var err error
		if parts[count], s, err = cutNumber(s, 32); err != nil {
			return 0, errZoneOffset
		}
		if count < 2 {
			s, more = strings.CutPrefix(s, ":")
		}
	}
	if count == 1 && s == "" && len(text) > len("+00") {
		parts[0], parts[1] = parts[0]/100, parts[0]%100
	}
	switch {
	case parts[0] > 15 || parts[1] > 59 || parts[2] > 59 || min(parts[0], parts[1], parts[2]) < 0:
		return 0, errZoneOffset
	case s != "" || !isOneOf(text[0], "+-"):
		return 0, errTimeSyntax
	}
	return int64(signOf(negative)) * (parts[0]*3600 + parts[1]*60 + parts[2]), nil
}
