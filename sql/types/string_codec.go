package types

import (
	"encoding/hex"
	"fmt"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

const uuidBytes = 16

// CheckText fails unless text is valid UTF-8 without a NUL.
func CheckText(text string) error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r != 0 && (r != utf8.RuneError || size > 1) {
			text = text[size:]
			continue
		}
		if claimed := bits.LeadingZeros8(^text[0]); claimed >= 2 && claimed <= utf8.UTFMax {
			size = min(claimed, len(text))
		}
		return sql.Errorf(sql.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": % #x`, text[:size])
	}
}

func parseBytea(text string) (string, error) {
	if digits, isHex := strings.CutPrefix(text, `\x`); isHex {
		return parseHex(digits)
	}
	var data []byte
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		data = append(data, plain...)
		if value, isOctal := octalByte(rest); isOctal {
			data, text = append(data, value), rest[3:]
		} else if strings.HasPrefix(rest, `\`) {
			data, text = append(data, '\\'), rest[1:]
		} else if escaped {
			return "", sql.Errorf(sql.InvalidTextRepresentation, "invalid input syntax for type bytea")
		} else {
			return Borrow(data), nil
		}
	}
}

func octalByte(s string) (byte, bool) {
	if len(s) < 3 || s[0]-'0' > 3 || s[1]-'0' > 7 || s[2]-'0' > 7 {
		return 0, false
	}
	return (s[0]-'0')<<6 | (s[1]-'0')<<3 | (s[2] - '0'), true
}

func parseHex(digits string) (string, error) {
	data := make([]byte, 0, len(digits)/2)
	for digits = strings.TrimLeft(digits, " \t\r\n"); digits != ""; digits = strings.TrimLeft(digits[2:], " \t\r\n") {
		for i := range 2 {
			if i == len(digits) {
				return "", sql.Errorf(sql.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
			}
			if digitValue(digits[i]) == 16 {
				r, _ := utf8.DecodeRuneInString(digits[i:])
				return "", sql.Errorf(sql.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
			}
		}
		data = append(data, byte(digitValue(digits[0])<<4|digitValue(digits[1])))
	}
	return Borrow(data), nil
}

func appendBytea(dst []byte, data string) []byte {
	return hex.AppendEncode(append(dst, `\x`...), Bytes(data))
}

// parseUUID takes braces, and a hyphen after any group of four digits.
func parseUUID(text string) (string, error) {
	rest, braced := strings.CutPrefix(text, "{")
	data := make([]byte, uuidBytes)
	for i := range data {
		if len(rest) < 2 || digitValue(rest[0])|digitValue(rest[1]) >= 16 {
			return "", invalidText(UUID, text)
		}
		data[i], rest = byte(digitValue(rest[0])<<4|digitValue(rest[1])), rest[2:]
		if i%2 == 1 && i < uuidBytes-1 {
			rest = strings.TrimPrefix(rest, "-")
		}
	}
	if braced && rest != "}" || !braced && rest != "" {
		return "", invalidText(UUID, text)
	}
	return Borrow(data), nil
}

func appendUUID(dst []byte, data string) []byte {
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, data = append(hex.AppendEncode(dst, Bytes(data[:size])), '-'), data[size:]
	}
	return hex.AppendEncode(dst, Bytes(data))
}

func parseInternalChar(text string) string {
	if len(text) == 4 && text[0] == '\\' {
		if value, isOctal := octalByte(text[1:]); isOctal {
			return strings.Trim(string([]byte{value}), "\x00")
		}
	}
	return text[:min(1, len(text))]
}

func appendInternalChar(dst []byte, c string) []byte {
	if c != "" && c[0] >= utf8.RuneSelf {
		return fmt.Appendf(dst, `\%03o`, c[0])
	}
	return append(dst, c...)
}
