package parser

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// maxPrefixedDigits is the length of the greatest numeric, 10^131072, in binary.
// It bounds the conversion to decimal, whose time is not linear.
const maxPrefixedDigits = 435412

// radixes gives the base and the name of each prefix after a zero.
var radixes = map[byte]struct {
	base int
	name string
}{'x': {16, "hexadecimal"}, 'o': {8, "octal"}, 'b': {2, "binary"}}

// number reads a number, and gives its text in decimal without underscores.
func (l *lexer) number(t *token) {
	if l.at(l.offset) == '0' && isLetter(l.at(l.offset+1)) {
		if radix, ok := radixes[lowerASCII(l.at(l.offset+1))]; ok {
			l.prefixedInteger(t, radix.base, radix.name)
			return
		}
	}
	t.kind = integerToken
	end := l.digits(l.offset, 10)
	if l.at(end) == '.' && l.at(end+1) != '.' {
		t.kind, end = numericToken, l.digits(end+1, 10)
	}
	if lowerASCII(l.at(end)) == 'e' {
		exponent := end + 1
		signed := l.at(exponent) == '+' || l.at(exponent) == '-'
		if signed {
			exponent++
		}
		if isDigit(l.at(exponent)) {
			t.kind, end = numericToken, l.digits(exponent, 10)
		} else if signed {
			l.reject(t, exponent, "trailing junk after numeric literal")
			return
		}
	}
	t.text = strings.ReplaceAll(l.source[l.offset:end], "_", "")
	l.endNumber(t, end, "numeric literal")
}

func (l *lexer) prefixedInteger(t *token, base int, name string) {
	first := l.offset + 2
	if l.at(first) == '_' {
		first++
	}
	end := l.digits(first, base)
	switch {
	case l.span(first, wordByte) == first:
		l.reject(t, first, "invalid "+name+" integer")
	case end == first:
		l.reject(t, l.span(first, wordByte), "trailing junk after numeric literal")
	case end-first > maxPrefixedDigits:
		l.offset = end
		l.invalidate(t, sql.Errorf(sql.NumericValueOutOfRange, "value overflows numeric format").At(int(t.pos())))
	default:
		value, _ := new(big.Int).SetString(strings.ReplaceAll(l.source[first:end], "_", ""), base)
		t.kind, t.text = integerToken, value.String()
		if isDigit(l.at(end)) {
			l.reject(t, l.span(end, wordByte), "trailing junk after numeric literal")
			return
		}
		l.endNumber(t, end, "numeric literal")
	}
}

func (l *lexer) parameter(t *token) {
	end := l.span(l.offset+1, digitByte)
	t.kind, t.text = paramToken, l.source[l.offset+1:end]
	l.endNumber(t, end, "parameter")
	if _, err := strconv.ParseInt(t.text, 10, 32); err != nil && t.kind == paramToken {
		l.reject(t, end, "parameter number too large")
	}
}

func (l *lexer) endNumber(t *token, end int, what string) {
	l.offset = end
	if isLetter(l.at(end)) {
		l.reject(t, l.span(end, wordByte), "trailing junk after "+what)
	}
}

// digits returns the end of the digits from i. An underscore may join two of them.
func (l *lexer) digits(i, base int) int {
	for digitValue(l.at(i)) < base {
		i++
		if l.at(i) == '_' && digitValue(l.at(i+1)) < base {
			i++
		}
	}
	return i
}

// digitValue returns the value of a hexadecimal digit, or else 16.
func digitValue(c byte) int {
	if isDigit(c) {
		return int(c - '0')
	}
	if letter := lowerASCII(c) - 'a'; letter < 6 {
		return int(letter) + 10
	}
	return 16
}
