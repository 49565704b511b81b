package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// A Like is a compiled LIKE pattern.
type Like struct {
	// segments are the parts between the % signs.
	segments []segment
	bytewise bool
	// dangling means that the pattern ends in an escape, which is an error only
	// for a text that matches so far.
	dangling bool
}

// A segment is literal pieces with one wildcard character between each two.
type segment []string

// CompileLike reads a pattern whose escape is the backslash. If bytewise, _ stands
// for a byte rather than a character.
func CompileLike(pattern string, bytewise bool) *Like {
	like := &Like{bytewise: bytewise}
	var current segment
	var piece []byte
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%':
			like.segments, current, piece = append(like.segments, append(current, string(piece))), nil, piece[:0]
		case c == '_':
			current, piece = append(current, string(piece)), piece[:0]
		case c != '\\':
			piece = append(piece, c)
		case i+1 < len(pattern):
			i++
			piece = append(piece, pattern[i])
		default:
			like = CompileLike(pattern[:i]+"_%", bytewise)
			like.dangling = true
			return like
		}
	}
	like.segments = append(like.segments, append(current, string(piece)))
	return like
}

// Match reports whether the whole of text matches.
func (l *Like) Match(text string) (bool, error) {
	matched := l.match(text)
	if matched && l.dangling {
		return false, sql.Errorf(sql.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
	}
	return matched, nil
}

func (l *Like) match(text string) bool {
	last := len(l.segments) - 1
	text, ok := l.cutPrefix(text, l.segments[0])
	if last == 0 || !ok {
		return ok && text == ""
	}
	text, ok = l.cutSuffix(text, l.segments[last])
	for i := 1; ok && i < last; i++ {
		text, ok = l.cutThrough(text, l.segments[i])
	}
	return ok
}

func (l *Like) firstWidth(text string) int {
	if l.bytewise || text[0] < utf8.RuneSelf {
		return 1
	}
	_, width := utf8.DecodeRuneInString(text)
	return width
}

func (l *Like) cutPrefix(text string, s segment) (rest string, ok bool) {
	text, ok = strings.CutPrefix(text, s[0])
	for _, piece := range s[1:] {
		if !ok || text == "" {
			return "", false
		}
		text, ok = strings.CutPrefix(text[l.firstWidth(text):], piece)
	}
	return text, ok
}

func (l *Like) cutSuffix(text string, s segment) (rest string, ok bool) {
	text, ok = strings.CutSuffix(text, s[len(s)-1])
	for i := len(s) - 2; i >= 0; i-- {
		if !ok || text == "" {
			return "", false
		}
		width := 1
		if !l.bytewise {
			_, width = utf8.DecodeLastRuneInString(text)
		}
		text, ok = strings.CutSuffix(text[:len(text)-width], s[i])
	}
	return text, ok
}

// cutThrough returns what follows the first match of s.
func (l *Like) cutThrough(text string, s segment) (rest string, ok bool) {
	for {
		at := strings.Index(text, s[0])
		if at < 0 {
			return "", false
		}
		if rest, ok = l.cutPrefix(text[at:], s); ok || at == len(text) {
			return rest, ok
		}
		text = text[at+l.firstWidth(text[at:]):]
	}
}

var errEscapeLength = sql.Errorf(sql.InvalidEscapeSequence, "invalid escape string").
	WithHint("Escape string must be empty or one character.")

// Reescape rewrites a LIKE pattern from the given escape to the backslash.
func Reescape(pattern, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", errEscapeLength
	}
	var out strings.Builder
	for escaped := false; pattern != ""; {
		if !escaped && escape != "" && strings.HasPrefix(pattern, escape) {
			out.WriteByte('\\')
			pattern, escaped = pattern[len(escape):], true
			continue
		}
		if !escaped && pattern[0] == '\\' {
			out.WriteByte('\\')
		}
		out.WriteByte(pattern[0])
		pattern, escaped = pattern[1:], false
	}
	return out.String(), nil
}
