package parser

import (
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

type tokenKind uint8

const (
	endToken     tokenKind = iota
	invalidToken           // lexer.err says why.
	wordToken              // A keyword, or a name without quotes.
	quotedToken            // A name in double quotes.
	stringToken
	integerToken
	numericToken
	paramToken
	symbolToken   // Punctuation, or an operator with a precedence of its own.
	operatorToken // Any other operator.
)

type token struct {
	// key is what the grammar matches: a folded word or a symbol's spelling.
	// It is empty for all other tokens.
	key string
	// text is the value: a name, a string's content, a number's digits.
	text       string
	start, end int32 // Byte offsets, from 0.
	kind       tokenKind
	category   Category // Zero unless a keyword.
	needsAs    bool

	// The rest describes an opening bracket.
	hasComma   bool  // A comma stands directly inside it.
	holdsQuery bool  // It holds a query that itself starts with a bracket.
	closer     int32 // The index of the matching token, or 0.
}

func (t *token) pos() ast.Pos { return ast.Pos(t.start + 1) }

func (t *token) isNumber() bool { return t.kind == integerToken || t.kind == numericToken }

// isOperator tells operators from punctuation, which has no text.
func (t *token) isOperator() bool {
	return t.kind == operatorToken || t.kind == symbolToken && t.text != ""
}

// A lexer reads the tokens of PostgreSQL with standard_conforming_strings on.
type lexer struct {
	source string
	offset int
	err    *sql.Error
	// cut is the whole of the latest name that was too long, until the parser takes it.
	cut string
}

const (
	spaceByte = 1 << iota
	letterByte
	digitByte
	operatorByte
	dollarByte
)

var byteClasses = func() (classes [256]uint8) {
	for class, members := range map[uint8]string{
		spaceByte:    " \t\n\r\f\v",
		letterByte:   "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
		digitByte:    "0123456789",
		operatorByte: "+-*/<>=~!@#%^&|`?",
		dollarByte:   "$",
	} {
		for _, c := range []byte(members) {
			classes[c] = class
		}
	}
	for c := utf8.RuneSelf; c < len(classes); c++ {
		classes[c] = letterByte
	}
	return classes
}()

const wordByte = letterByte | digitByte | dollarByte

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return byteClasses[c] == letterByte }

// at returns the byte at offset i, or 0 past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.source) {
		return l.source[i]
	}
	return 0
}

// span returns the end of the run of bytes from i that are in one of the classes.
func (l *lexer) span(i int, classes uint8) int {
	for i < len(l.source) && byteClasses[l.source[i]]&classes != 0 {
		i++
	}
	return i
}

// next reads one token. It moves on even after an invalid one.
func (l *lexer) next() (t token) {
	closed := l.skipBlanks()
	t.start = int32(l.offset)
	switch c := l.at(l.offset); {
	case !closed:
		l.reject(&t, len(l.source), "unterminated /* comment")
	case l.offset == len(l.source):
		t.kind = endToken
	case isLetter(c):
		l.wordOrPrefixedString(&t)
	case isDigit(c), c == '.' && isDigit(l.at(l.offset+1)):
		l.number(&t)
	case c == '\'':
		l.quotedString(&t, l.offset, false)
	case c == '"':
		l.quotedName(&t, l.offset)
		t.text = l.truncateName(t.text)
	case c == '$' && isDigit(l.at(l.offset+1)):
		l.parameter(&t)
	case c == '$':
		l.dollarString(&t)
	case byteClasses[c] == operatorByte:
		l.operator(&t)
	default:
		l.punctuation(&t)
	}
	t.end = int32(l.offset)
	return t
}

// reject makes t an invalid token that reaches to end.
func (l *lexer) reject(t *token, end int, problem string) {
	l.offset = end
	l.invalidate(t, errorNear(problem, l.source, int(t.start), end))
}

func (l *lexer) invalidate(t *token, err *sql.Error) {
	t.kind, l.err = invalidToken, err
}

func errorNear(problem, source string, start, end int) *sql.Error {
	if start == len(source) {
		return sql.Errorf(sql.SyntaxError, "%s at end of input", problem).At(start + 1)
	}
	return sql.Errorf(sql.SyntaxError, `%s at or near "%s"`, problem, source[start:end]).At(start + 1)
}

// skipBlanks skips spaces and comments. It reports false, and stays there, at
// a comment that has no end.
func (l *lexer) skipBlanks() bool {
	for {
		l.offset = l.span(l.offset, spaceByte)
		switch c := l.at(l.offset); {
		case c == '-' && l.at(l.offset+1) == '-':
			l.offset = l.lineEnd(l.offset)
		case c == '/' && l.at(l.offset+1) == '*':
			if !l.skipBlockComment() {
				return false
			}
		default:
			return true
		}
	}
}

func (l *lexer) lineEnd(i int) int {
	for i < len(l.source) && l.source[i] != '\n' && l.source[i] != '\r' {
		i++
	}
	return i
}

func (l *lexer) skipBlockComment() bool {
	depth := 0
	for i := l.offset; i+2 <= len(l.source); {
		switch l.source[i : i+2] {
		case "/*":
			depth, i = depth+1, i+2
		case "*/":
			depth, i = depth-1, i+2
		default:
			i++
		}
		if depth == 0 {
			l.offset = i
			return true
		}
	}
	return false
}

func (l *lexer) wordOrPrefixedString(t *token) {
	prefix, second := lowerASCII(l.source[l.offset]), l.at(l.offset+1)
	switch {
	case second == '\'' && prefix == 'e':
		l.quotedString(t, l.offset+1, true)
	case second == '\'' && (prefix == 'b' || prefix == 'x'):
		if l.quotedString(t, l.offset+1, false); t.kind == stringToken {
			l.invalidate(t, sql.Unsupported("a bit string").At(int(t.pos())))
		}
	case second == '\'' && prefix == 'n':
		// N'text' is short for NCHAR 'text'.
		l.offset++
		t.kind, t.key, t.text, t.category = wordToken, "nchar", "nchar", ColumnName
	case second == '&' && prefix == 'u' && (l.at(l.offset+2) == '\'' || l.at(l.offset+2) == '"'):
		l.unicodeQuoted(t)
	default:
		l.word(t)
	}
}

func (l *lexer) word(t *token) {
	end := l.span(l.offset, wordByte)
	written := l.source[l.offset:end]
	if len(written) > sql.MaxNameBytes {
		whole := []byte(written)
		for i, c := range whole {
			whole[i] = lowerASCII(c)
		}
		written = l.truncateName(string(whole))
	}
	l.offset = end

	var buffer [sql.MaxNameBytes]byte
	folded := buffer[:len(written)]
	for i := range folded {
		folded[i] = lowerASCII(written[i])
	}
	if keyword, ok := keywords[string(folded)]; ok {
		t.text, t.category, t.needsAs = keyword.Word, keyword.Category, keyword.NeedsAs
	} else {
		// A copy, because a name in the catalog must not keep a whole script alive.
		t.text = string(folded)
	}
	t.kind, t.key = wordToken, t.text
}

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

func (l *lexer) truncateName(name string) string {
	if len(name) <= sql.MaxNameBytes {
		return name
	}
	end := sql.MaxNameBytes
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	l.cut = name
	return name[:end]
}

func (l *lexer) punctuation(t *token) {
	end := l.offset + 1
	if pair := l.source[l.offset:min(end+1, len(l.source))]; pair == "::" || pair == ":=" || pair == ".." {
		end++
	}
	t.kind, t.key = symbolToken, l.source[l.offset:end]
	l.offset = end
}

func (l *lexer) operator(t *token) {
	end := l.offset + 1
	for byteClasses[l.at(end)] == operatorByte && !l.startsComment(end) {
		end++
	}
	if end-l.offset > sql.MaxNameBytes {
		l.reject(t, end, "operator too long")
		return
	}
	name := l.source[l.offset:end]
	// `a<-1` is a comparison with -1: only an operator with a character that
	// standard SQL lacks may end in a sign.
	if len(name) > 1 && !strings.ContainsAny(name, "~!@#%^&|`?") {
		name = name[:max(1, len(strings.TrimRight(name, "+-")))]
	}
	l.offset += len(name)
	switch name {
	case "!=":
		t.kind, t.key, t.text = symbolToken, "<>", "<>"
	case "+", "-", "*", "/", "%", "^", "<", ">", "=", "<=", ">=", "<>":
		t.kind, t.key, t.text = symbolToken, name, name
	case "=>":
		t.kind, t.key = symbolToken, name
	default:
		t.kind, t.text = operatorToken, name
	}
}

func (l *lexer) startsComment(i int) bool {
	return strings.HasPrefix(l.source[i:], "--") || strings.HasPrefix(l.source[i:], "/*")
}
