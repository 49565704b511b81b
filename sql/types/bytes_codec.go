package types

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// octalEscape decodes a backslash and three octal digits at the start of s.
func octalEscape(s string) (byte, bool) {
	if len(s) < 4 || s[0] != '\\' {
		return 0, false
	}
	c, err := strconv.ParseUint(s[1:4], 8, 8)
	return byte(c), err == nil
}

func parseInternalChar(text string) string {
	c, ok := octalEscape(text)
	switch {
	case !ok || len(text) > 4:
		return text[:min(len(text), 1)]
	case c == 0:
		return ""
	default:
		return string([]byte{c})
	}
}

func appendInternalChar(dst []byte, s string) []byte {
	if s != "" && s[0] >= utf8.RuneSelf {
		return fmt.Appendf(dst, `\%03o`, s[0])
	}
	return append(dst, s...)
}

func parseBytea(text string) (string, error) {
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		return decodeHex(digits)
	}
	return decodeEscapes(text)
}

// decodeHex reads pairs of hexadecimal digits, which white space may separate.
func decodeHex(s string) (string, error) {
	data := make([]byte, 0, len(s)/2)
	for s != "" {
		if s[0] == ' ' || s[0] == '\n' || s[0] == '\t' || s[0] == '\r' {
			s = s[1:]
			continue
		}
		for i := range 2 {
			if i == len(s) {
				return "", sql.Errorf(sql.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
			}
			if digitValue(s[i]) > 15 {
				r, _ := utf8.DecodeRuneInString(s[i:])
				return "", sql.Errorf(sql.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
			}
		}
		data, s = append(data, byte(digitValue(s[0])<<4|digitValue(s[1]))), s[2:]
	}
	return Borrow(data), nil
}

// decodeEscapes reads bytea's escape format, which has \\ and \ooo.
func decodeEscapes(s string) (string, error) {
	data := make([]byte, 0, len(s))
	for s != "" {
		if s[0] != '\\' {
			data, s = append(data, s[0]), s[1:]
		} else if c, ok := octalEscape(s); ok {
			data, s = append(data, c), s[4:]
		} else if strings.HasPrefix(s, `\\`) {
			data, s = append(data, '\\'), s[2:]
		} else {
			return "", sql.Errorf(sql.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
	}
	return Borrow(data), nil
}

func appendBytea(dst []byte, s string) []byte {
	return hex.AppendEncode(append(dst, `\x`...), Bytes(s))
}

const uuidBytes = 16

// hexValues holds digitValue of each byte.
var hexValues = func() (values [256]byte) {
	for c := range values {
		values[c] = byte(digitValue(byte(c)))
	}
	return values
}()

// decodeUUID reads 32 hexadecimal digits, perhaps in braces, with perhaps a hyphen after any group of four.
func decodeUUID(dst *[uuidBytes]byte, s string) bool {
	if len(s) > 2 && s[0] == '{' && s[len(s)-1] == '}' {
		s = s[1 : len(s)-1]
	}
	var all byte
	for i := 0; i < uuidBytes; i += 2 {
		if i > 0 && s != "" && s[0] == '-' {
			s = s[1:]
		}
		if len(s) < 4 {
			return false
		}
		a, b, c, d := hexValues[s[0]], hexValues[s[1]], hexValues[s[2]], hexValues[s[3]]
		dst[i], dst[i+1], all, s = a<<4|b, c<<4|d, all|a|b|c|d, s[4:]
	}
	return all < 16 && s == ""
}

func parseUUID(text string) (string, error) {
	var id [uuidBytes]byte
	if !decodeUUID(&id, text) {
		return "", invalidText(UUID, text)
	}
	return string(id[:]), nil
}

func appendUUID(dst []byte, id string) []byte {
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, id = append(hex.AppendEncode(dst, Bytes(id[:size])), '-'), id[size:]
	}
	return hex.AppendEncode(dst, Bytes(id))
}
