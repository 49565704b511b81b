package parser

import (
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// closingQuote returns the offset of the quote that closes the one at open, or -1.
func (l *lexer) closingQuote(open int, backslashes bool) int {
	quote := l.source[open]
	for i := open + 1; i < len(l.source); i++ {
		switch c := l.source[i]; {
		case c == '\\' && backslashes, c == quote && l.at(i+1) == quote:
			i++
		case c == quote:
			return i
		}
	}
	return -1
}

// continuation returns the offset of the quote at which a string that ended
// before i goes on, or -1. It goes on only across a line break.
func (l *lexer) continuation(i int) int {
	for newLine := false; ; {
		switch c := l.at(i); {
		case byteClasses[c] == spaceByte:
			newLine = newLine || c == '\n' || c == '\r'
			i++
		case c == '-' && l.at(i+1) == '-':
			i = l.lineEnd(i)
		case c == '\'' && newLine:
			return i
		default:
			return -1
		}
	}
}

// quotedString reads the string whose first quote is at open.
func (l *lexer) quotedString(t *token, open int, backslashes bool) {
	var buffer [1]string
	parts := buffer[:0]
	var problem *sql.Error
	for ; open >= 0; open = l.continuation(l.offset) {
		end := l.closingQuote(open, backslashes)
		if end < 0 {
			l.reject(t, len(l.source), "unterminated quoted string")
			return
		}
		l.offset = end + 1
		if !backslashes {
			parts = append(parts, strings.ReplaceAll(l.source[open+1:end], "''", "'"))
		} else if problem == nil {
			var part string
			part, problem = l.unescape(open+1, end)
			parts = append(parts, part)
		}
	}
	t.kind, t.text = stringToken, strings.Join(parts, "")
	if backslashes && problem == nil {
		problem = checkEncoding(t.text)
	}
	if problem != nil {
		l.invalidate(t, problem)
	}
}

func (l *lexer) quotedName(t *token, open int) {
	switch end := l.closingQuote(open, false); end {
	case -1:
		l.reject(t, len(l.source), "unterminated quoted identifier")
	case open + 1:
		l.reject(t, end+1, "zero-length delimited identifier")
	default:
		l.offset = end + 1
		t.kind, t.text = quotedToken, strings.Clone(strings.ReplaceAll(l.source[open+1:end], `""`, `"`))
	}
}

func (l *lexer) dollarString(t *token) {
	tagEnd := l.span(l.offset+1, letterByte|digitByte)
	if l.at(tagEnd) != '$' {
		l.punctuation(t)
		return
	}
	tag := l.source[l.offset : tagEnd+1]
	content, _, closed := strings.Cut(l.source[tagEnd+1:], tag)
	if !closed {
		l.reject(t, len(l.source), "unterminated dollar-quoted string")
		return
	}
	l.offset += len(content) + 2*len(tag)
	t.kind, t.text = stringToken, content
}

// unescape resolves the escapes of an E'..' string between two offsets.
func (l *lexer) unescape(i, end int) (string, *sql.Error) {
	text := make([]byte, 0, end-i)
	for i < end {
		c, next := l.source[i], l.at(i+1)
		switch {
		case c == '\'':
			text, i = append(text, c), i+2
		case c != '\\':
			text, i = append(text, c), i+1
		case next == 'u' || next == 'U':
			r, after, err := l.escapedRune(i)
			if err != nil {
				return "", err
			}
			text, i = utf8.AppendRune(text, r), after
		case next == 'x' && digitValue(l.at(i+2)) < 16:
			value, n := leadingNumber(l.source[i+2:], 16, 2)
			text, i = append(text, byte(value)), i+2+n
		case digitValue(next) < 8:
			value, n := leadingNumber(l.source[i+1:], 8, 3)
			text, i = append(text, byte(value)), i+1+n
		default:
			if control := strings.IndexByte("bfnrtv", next); control >= 0 {
				next = "\b\f\n\r\t\v"[control]
			}
			text, i = append(text, next), i+2
		}
	}
	return string(text), nil
}

// leadingNumber reads at most limit digits, and returns their value and count.
func leadingNumber(s string, base, limit int) (value, n int) {
	for ; n < min(limit, len(s)) && digitValue(s[n]) < base; n++ {
		value = value*base + digitValue(s[n])
	}
	return value, n
}

// escapedRune reads the \u or \U escape at i, or the two of a surrogate pair.
func (l *lexer) escapedRune(i int) (r rune, end int, err *sql.Error) {
	const badPair = "invalid Unicode surrogate pair"
	if r, end, err = l.escapedCodePoint(i); err != nil {
		return 0, 0, err
	}
	if isLeadSurrogate(r) {
		if i = end; l.at(i) != '\\' || lowerASCII(l.at(i+1)) != 'u' {
			_, size := utf8.DecodeRuneInString(l.source[i:])
			return 0, 0, errorNear(badPair, l.source, i, i+size)
		}
		var trail rune
		if trail, end, err = l.escapedCodePoint(i); err != nil {
			return 0, 0, err
		}
		if r = utf16.DecodeRune(r, trail); r == utf8.RuneError {
			return 0, 0, errorNear(badPair, l.source, i, end)
		}
	}
	if utf16.IsSurrogate(r) {
		return 0, 0, errorNear(badPair, l.source, i, end)
	}
	if r == 0 || !utf8.ValidRune(r) {
		return 0, 0, errorNear("invalid Unicode escape value", l.source, i, end)
	}
	return r, end, nil
}

func isLeadSurrogate(r rune) bool { return r >= 0xD800 && r < 0xDC00 }

func (l *lexer) escapedCodePoint(i int) (r rune, end int, err *sql.Error) {
	width := 4
	if l.at(i+1) == 'U' {
		width = 8
	}
	value, n := leadingNumber(l.source[i+2:], 16, width)
	if n < width {
		return 0, 0, sql.Errorf(sql.InvalidEscapeSequence, "invalid Unicode escape").
			WithHint(`Unicode escapes must be \uXXXX or \UXXXXXXXX.`).At(i + 1)
	}
	return rune(value), i + 2 + width, nil
}

// unicodeQuoted reads U&'..' or U&"..", with its UESCAPE clause.
func (l *lexer) unicodeQuoted(t *token) {
	open := l.offset + 2
	if l.source[open] == '"' {
		l.quotedName(t, open)
	} else {
		l.quotedString(t, open, false)
	}
	if t.kind == invalidToken {
		return
	}
	escape, err := l.unicodeEscapeClause()
	if err == nil {
		t.text, err = unescapeUnicode(t.text, escape, open+2)
	}
	if err != nil {
		l.invalidate(t, err)
	} else if t.kind == quotedToken {
		t.text = l.truncateName(t.text)
	}
}

func (l *lexer) unicodeEscapeClause() (escape byte, err *sql.Error) {
	ahead := *l
	ahead.skipBlanks()
	end := ahead.span(ahead.offset, wordByte)
	if !strings.EqualFold(l.source[ahead.offset:end], "uescape") {
		return '\\', nil
	}
	l.offset = end
	l.skipBlanks()
	t := token{start: int32(l.offset)}
	if lowerASCII(l.at(l.offset)) == 'u' {
		l.word(&t) // Not next: a chain of U& strings must not recurse.
	} else {
		t = l.next()
	}
	switch {
	case t.kind != stringToken:
		return 0, errorNear("UESCAPE must be followed by a simple string literal", l.source, int(t.start), l.offset)
	case len(t.text) != 1 || strings.Contains("0123456789abcdefABCDEF+'\" \t\n\r\f\v", t.text):
		return 0, errorNear("invalid Unicode escape character", l.source, int(t.start), l.offset)
	}
	return t.text[0], nil
}

// unescapeUnicode resolves the escapes in s, which starts at position.
func unescapeUnicode(s string, escape byte, position int) (string, *sql.Error) {
	var text []byte
	var lead rune
	fail := func(i int, message string) *sql.Error {
		return sql.Errorf(sql.SyntaxError, "%s", message).At(position + i)
	}
	for i := 0; i < len(s) || lead != 0; {
		doubled := i+1 < len(s) && s[i] == escape && s[i+1] == escape
		if i == len(s) || s[i] != escape || doubled {
			if lead != 0 {
				return "", fail(i, "invalid Unicode surrogate pair")
			}
			if text, i = append(text, s[i]), i+1; doubled {
				i++
			}
			continue
		}
		first, width := i+1, 4
		if strings.HasPrefix(s[first:], "+") {
			first, width = i+2, 6
		}
		value, n := leadingNumber(s[first:], 16, width)
		switch r := rune(value); {
		case n < width:
			return "", fail(i, "invalid Unicode escape").WithHint(`Unicode escapes must be \XXXX or \+XXXXXX.`)
		case r == 0 || r > utf8.MaxRune:
			return "", fail(i, "invalid Unicode escape value")
		case lead == 0 && isLeadSurrogate(r):
			lead = r
		case lead == 0 && !utf16.IsSurrogate(r):
			text = utf8.AppendRune(text, r)
		case utf16.DecodeRune(lead, r) != utf8.RuneError:
			text, lead = utf8.AppendRune(text, utf16.DecodeRune(lead, r)), 0
		default:
			return "", fail(i, "invalid Unicode surrogate pair")
		}
		i = first + width
	}
	return string(text), nil
}

// checkEncoding refuses text that is not UTF-8 or that holds a zero byte.
func checkEncoding(text string) *sql.Error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		text = text[size:]
	}
	// The message shows as many bytes as the first one announces.
	width := bits.LeadingZeros8(^text[0])
	if width < 2 || width > 4 {
		width = 1
	}
	return sql.Errorf(sql.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": % #x`, text[:min(width, len(text))])
}
