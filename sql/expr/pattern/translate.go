package pattern

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// A translation is a regular expression in Go's syntax.
type translation struct {
	// extent finds where a match lies, and exact divides it among the groups.
	// They differ only if the shortest match is wanted.
	extent, exact string
	shortest      bool
	alternates    bool
	// looksAhead means that a constraint depends on the text after the match.
	looksAhead bool
}

// maxBound is the greatest count in {m,n}, as in PostgreSQL.
const maxBound = 255

type token struct {
	text             string
	quantifier, lazy bool
	// wordCharacter marks an atom that matches nothing but a word character.
	wordCharacter bool
}

// A group is the state of one open parenthesis, or of the whole expression.
type group struct {
	start int
	// decided is set by the first part that prefers a long or a short match.
	decided, shortest bool
}

type translator struct {
	translation
	options Options
	rest    string
	tokens  []token
	groups  []group
	// atom is where the last quantifiable atom starts in tokens, or -1; inner is
	// its preference, if it is a group.
	atom  int
	inner group
	// wordStarts are the positions in tokens that must hold a word character.
	wordStarts []int
	captures   int
}

func translate(source string, options Options) (translation, error) {
	t := &translator{options: options, rest: source, groups: []group{{}}, atom: -1}
	err := t.prologue()
	for err == nil && t.skipSpace() {
		err = t.step()
	}
	if err == nil {
		err = t.finish()
	}
	return t.translation, err
}

// prologue reads the options that a pattern may start with.
func (t *translator) prologue() error {
	if t.options.literal || t.take("***=") {
		t.options.literal = true
		return nil
	}
	t.take("***:")
	if len(t.rest) < 3 || !strings.HasPrefix(t.rest, "(?") || !isLetter(rune(t.rest[2])) {
		return nil
	}
	flags, rest, closed := strings.Cut(t.rest[2:], ")")
	for _, flag := range flags {
		if known, err := t.options.set(flag); err != nil {
			return err
		} else if !known || !closed {
			return invalid("invalid embedded option")
		}
	}
	t.rest = rest
	return nil
}

func (t *translator) take(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

func (t *translator) next() rune {
	r, width := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[width:]
	return r
}

// skipSpace skips what the expanded syntax ignores, and reports whether more follows.
func (t *translator) skipSpace() bool {
	for t.options.expanded && !t.options.literal {
		if t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); !t.take("#") {
			break
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return t.rest != ""
}

func (t *translator) step() error {
	switch r := t.next(); {
	case t.options.literal:
		t.literal(r)
	case r == '(':
		return t.open()
	case r == ')':
		return t.close()
	case r == '|':
		t.constraint("|")
		t.alternates = true
		current := &t.groups[len(t.groups)-1]
		current.decided, current.shortest = true, false
	case r == '*' || r == '+' || r == '?':
		return t.quantify(string(r), false)
	case r == '{' && t.rest != "" && isDigit(rune(t.rest[0])):
		return t.bound()
	case r == '^' || r == '$':
		t.looksAhead = t.looksAhead || r == '$'
		t.constraint(choose(t.options.lineAnchors, "(?m:", "(?:") + string(r) + ")")
	case r == '.':
		t.addAtom(token{text: choose(t.options.stopAtNewline, ".", "(?s:.)")})
	case r == '[':
		return t.bracket()
	case r == '\\':
		return t.escape()
	default:
		t.literal(r)
	}
	return nil
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// settle ends the last atom, whose preference counts if it has no quantifier.
func (t *translator) settle() {
	if t.inner.decided {
		t.prefer(t.inner.shortest)
	}
	t.atom, t.inner = -1, group{}
}

func (t *translator) prefer(shortest bool) {
	if current := &t.groups[len(t.groups)-1]; !current.decided {
		current.decided, current.shortest = true, shortest
	}
}

func (t *translator) constraint(text string) {
	t.settle()
	t.tokens = append(t.tokens, token{text: text})
}

func (t *translator) addAtom(atom token) {
	t.settle()
	t.atom, t.tokens = len(t.tokens), append(t.tokens, atom)
}

func (t *translator) literal(r rune) {
	t.addAtom(token{text: "[" + t.span(r, r) + "]", wordCharacter: isLetter(r) || isDigit(r) || r == '_'})
}

// span returns a range of a character class, with its other case if case is ignored.
func (t *translator) span(low, high rune) string {
	text := fmt.Sprintf(`\x{%x}-\x{%x}`, low, high)
	for _, a := range "Aa" {
		if from, to := max(low, a), min(high, a+25); t.options.IgnoreCase && from <= to {
			text += fmt.Sprintf("%c-%c", from^' ', to^' ')
		}
	}
	return text
}

func (t *translator) open() error {
	text := "("
	switch {
	case t.take("?#"):
		_, t.rest, _ = strings.Cut(t.rest, ")")
		return nil
	case t.take("?=") || t.take("?!") || t.take("?<=") || t.take("?<!"):
		return sql.Unsupported("lookahead or lookbehind in a regular expression")
	case t.take("?:"):
		text = "(?:"
	default:
		t.captures++
	}
	t.constraint(text)
	t.groups = append(t.groups, group{start: len(t.tokens) - 1})
	return nil
}

func (t *translator) close() error {
	last := len(t.groups) - 1
	if last == 0 {
		return invalid("parentheses () not balanced")
	}
	t.constraint(")")
	t.inner, t.groups = t.groups[last], t.groups[:last]
	t.atom = t.inner.start
	return nil
}

func (t *translator) bound() error {
	body, rest, closed := strings.Cut(t.rest, "}")
	if !closed {
		return invalid("braces {} not balanced")
	}
	t.rest = rest
	first, second, ranged := strings.Cut(body, ",")
	low, err := strconv.ParseUint(first, 10, 32)
	high := low
	if err == nil && second != "" {
		high, err = strconv.ParseUint(second, 10, 32)
	}
	if err != nil || low > high || high > maxBound {
		return invalid("invalid repetition count(s)")
	}
	if ranged && second == "" {
		return t.quantify(fmt.Sprintf("{%d,}", low), false)
	}
	return t.quantify(fmt.Sprintf("{%d,%d}", low, high), !ranged)
}

// quantify adds a quantifier. A fixed one, {m}, keeps the preference of its atom.
func (t *translator) quantify(text string, fixed bool) error {
	if t.atom < 0 {
		return invalid("quantifier operand invalid")
	}
	lazy := t.take("?")
	if !fixed {
		t.prefer(lazy)
	}
	// {1,1}? is how a pattern makes a whole group match as little as it can.
	for i := t.atom; text == "{1,1}" && lazy && !fixed && i < len(t.tokens); i++ {
		t.tokens[i].lazy = true
	}
	if !strings.HasPrefix(text, "{1") && text != "+" {
		t.tokens[t.atom].wordCharacter = false
	}
	mandatory := t.tokens[t.atom].wordCharacter
	t.settle()
	t.tokens = append(t.tokens, token{text: text, quantifier: true, lazy: lazy, wordCharacter: mandatory})
	return nil
}

var errWordEdge = sql.Unsupported("a start- or end-of-word constraint that is not next to a word character")

// wordEdge adds \m or \M. Beside a word character, each is just a word boundary.
func (t *translator) wordEdge(start bool) error {
	if start {
		t.wordStarts = append(t.wordStarts, len(t.tokens)+1)
	} else if !t.isWordCharacter(len(t.tokens)-1, -1) {
		return errWordEdge
	}
	t.looksAhead = true
	t.constraint(`\b`)
	return nil
}

// isWordCharacter reports whether the first atom from tokens[i] on, in the given
// direction, matches only a word character.
func (t *translator) isWordCharacter(i, direction int) bool {
	for ; i >= 0 && i < len(t.tokens); i += direction {
		if text := t.tokens[i].text; text != "(" && text != "(?:" && text != ")" {
			return t.tokens[i].wordCharacter
		}
	}
	return false
}

func (t *translator) finish() error {
	if t.settle(); len(t.groups) > 1 {
		return invalid("parentheses () not balanced")
	}
	for _, i := range t.wordStarts {
		if !t.isWordCharacter(i, 1) {
			return errWordEdge
		}
	}
	t.shortest = t.groups[0].shortest
	var exact, extent strings.Builder
	for _, token := range t.tokens {
		exact.WriteString(token.text + choose(token.quantifier && token.lazy, "?", ""))
		extent.WriteString(token.text + choose(token.quantifier && (token.lazy || t.shortest), "?", ""))
	}
	t.exact, t.extent = exact.String(), extent.String()
	return nil
}

func isLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }
func isDigit(r rune) bool  { return r >= '0' && r <= '9' }
