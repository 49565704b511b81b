package types

import (
	"strings"

	"github.com/weirdb/weir/sql"
)

// This file has the small steps that the text parsers share.

// Errors of binary input.
var (
	errShortBinary = sql.Errorf(sql.ProtocolViolation, "insufficient data left in message")
	errLongBinary  = sql.Errorf(sql.InvalidBinaryRepresentation, "incorrect binary data format")
)

func checkSize(data []byte, size int) error {
	switch {
	case len(data) < size:
		return errShortBinary
	case len(data) > size:
		return errLongBinary
	}
	return nil
}

func invalidText(k Kind, text string) *sql.Error {
	return sql.Errorf(sql.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, k, text)
}

func isSpace(c byte) bool  { return c == ' ' || c-'\t' <= '\r'-'\t' }
func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return lower(c)-'a' <= 'z'-'a' }

// lower returns the small form of an ASCII letter.
func lower(c byte) byte { return c | 0x20 }

// digitValue returns the value of a digit in bases up to 16, or else 16.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case lower(c)-'a' < 6:
		return int(lower(c)-'a') + 10
	default:
		return 16
	}
}

// cutWhile splits s before its first byte that does not match.
func cutWhile(s string, matches func(byte) bool) (head, rest string) {
	n := 0
	for n < len(s) && matches(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

func skipSpace(s string) string {
	_, s = cutWhile(s, isSpace)
	return s
}

func trimSpace(s string) string {
	for len(s) > 0 && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return skipSpace(s)
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

func signOf(negative bool) int {
	if negative {
		return -1
	}
	return 1
}

// cutBase removes a prefix 0x, 0o or 0b, and the underscore that may follow it.
func cutBase(s string) (rest string, base int) {
	if len(s) > 1 && s[0] == '0' && isLetter(s[1]) {
		if i := strings.IndexByte("xob", lower(s[1])); i >= 0 {
			return strings.TrimPrefix(s[2:], "_"), [...]int{16, 8, 2}[i]
		}
	}
	return s, 10
}

// cutDigits splits off the leading digits, less the single underscores that may stand between them.
func cutDigits(s string, base int) (digits, rest string) {
	n, grouped := 0, false
	for n < len(s) && digitValue(s[n]) < base {
		if n++; n+1 < len(s) && s[n] == '_' && digitValue(s[n+1]) < base {
			n, grouped = n+1, true
		}
	}
	if grouped {
		return strings.ReplaceAll(s[:n], "_", ""), s[n:]
	}
	return s[:n], s[n:]
}

// digitsValue returns the value of at most 18 decimal digits.
func digitsValue(digits string) (x int64) {
	for i := range len(digits) {
		x = x*10 + int64(digits[i]-'0')
	}
	return x
}

func isInfinityWord(s string) bool {
	return strings.EqualFold(s, "infinity") || strings.EqualFold(s, "inf")
}
