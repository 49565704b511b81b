package pattern

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/weirdb/weir/sql"
)

var (
	shorthands = map[rune]string{'d': "[:digit:]", 's': "[:space:]", 'w': "[:word:]", 'D': "[:^digit:]", 'S': "[:^space:]", 'W': "[:^word:]"}
	controls   = map[rune]rune{'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}
	anchors    = map[rune]string{'A': `\A`, 'Z': `\z`, 'y': `\b`, 'Y': `\B`}
	classNames = strings.Fields("alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit")

	errEscape   = invalid(`invalid escape \ sequence`)
	errBrackets = invalid("brackets [] not balanced")
	errRange    = invalid("invalid character range")
)

// escape reads what follows a backslash outside brackets.
func (t *translator) escape() error {
	if t.rest == "" {
		return errEscape
	}
	switch r := t.next(); {
	case shorthands[r] != "":
		t.addAtom(token{text: "[" + shorthands[r] + "]", wordCharacter: r == 'd' || r == 'w'})
	case anchors[r] != "":
		t.looksAhead = t.looksAhead || r != 'A'
		t.constraint(anchors[r])
	case r == 'm' || r == 'M':
		return t.wordEdge(r == 'm')
	case isDigit(r) && r != '0' && (t.rest == "" || !isDigit(rune(t.rest[0]))):
		if int(r-'0') > t.captures {
			return invalid("invalid backreference number")
		}
		return sql.Unsupported("a back reference in a regular expression")
	default:
		r, err := t.escapedCharacter(r)
		if err != nil {
			return err
		}
		t.literal(r)
	}
	return nil
}

// escapedCharacter returns the character of an escape that starts with r.
func (t *translator) escapedCharacter(r rune) (rune, error) {
	switch {
	case controls[r] != 0:
		return controls[r], nil
	case r == 'c' && t.rest != "":
		return t.next() & 0x1f, nil
	case r == 'x':
		return t.number(16, 1, 255)
	case r == 'u':
		return t.number(16, 4, 4)
	case r == 'U':
		return t.number(16, 8, 8)
	case isDigit(r):
		t.rest = string(r) + t.rest
		return t.number(8, 1, 3)
	case isLetter(r):
		return 0, errEscape
	}
	return r, nil
}

func (t *translator) number(base, fewest, most int) (rune, error) {
	digits := "0123456789abcdefABCDEF"
	if base == 8 {
		digits = digits[:8]
	}
	head := t.rest[:min(most, len(t.rest))]
	n := len(head) - len(strings.TrimLeft(head, digits))
	value, err := strconv.ParseInt(t.rest[:n], base, 32)
	if err != nil || n < fewest || value > unicode.MaxRune {
		return 0, errEscape
	}
	t.rest = t.rest[n:]
	return rune(value), nil
}

// bracket reads a bracket expression, after its [.
func (t *translator) bracket() error {
	if start := t.take("[:<:]]"); start || t.take("[:>:]]") {
		return t.wordEdge(start)
	}
	var class strings.Builder
	word := !t.take("^")
	if !word {
		class.WriteString(choose(t.options.stopAtNewline, `^\n`, "^"))
	}
	for first := true; first || !t.take("]"); first = false {
		low, named, err := t.member()
		if err != nil {
			return err
		}
		high := low
		if !strings.HasPrefix(t.rest, "-]") && t.take("-") {
			var other string
			if high, other, err = t.member(); err != nil {
				return err
			}
			if named != "" || other != "" || high < low || strings.HasPrefix(t.rest, "-") && !strings.HasPrefix(t.rest, "-]") {
				return errRange
			}
		}
		class.WriteString(choose(named != "", named, t.span(low, high)))
		word = word && (isWordClass(named) || (isLetter(low) || isDigit(low)) && low>>5 == high>>5 && (isLetter(high) || isDigit(high)))
	}
	t.addAtom(token{text: "[" + class.String() + "]", wordCharacter: word})
	return nil
}

func isWordClass(named string) bool {
	return slices.Contains([]string{"[:alnum:]", "[:alpha:]", "[:digit:]", "[:lower:]", "[:upper:]", "[:word:]"}, named)
}

// member reads one character, or one named class, of a bracket expression.
func (t *translator) member() (r rune, named string, err error) {
	switch {
	case t.rest == "":
		return 0, "", errBrackets
	case t.take("[:"):
		name, rest, closed := strings.Cut(t.rest, ":]")
		if t.rest = rest; !closed {
			return 0, "", errBrackets
		} else if !slices.Contains(classNames, name) {
			return 0, "", invalid("invalid character class")
		}
		caseless := t.options.IgnoreCase && (name == "lower" || name == "upper")
		return 0, "[:" + choose(caseless, "alpha", name) + ":]", nil
	case t.take("[.") || t.take("[="):
		if r = t.next(); !t.take(".]") && !t.take("=]") {
			err = sql.Unsupported("a named collating element in a regular expression")
		}
		return r, "", err
	}
	if r = t.next(); r != '\\' {
		return r, "", nil
	} else if t.rest == "" {
		return 0, "", errEscape
	}
	if r = t.next(); shorthands[r] != "" {
		return 0, shorthands[r], nil
	}
	r, err = t.escapedCharacter(r)
	return r, "", err
}
