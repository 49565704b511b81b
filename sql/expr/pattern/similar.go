package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// FromSimilar rewrites a SIMILAR TO pattern as a regular expression. The part
// between two escaped double quotes becomes its only capturing group.
func FromSimilar(pattern, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", errEscapeLength
	}
	// The part before the group matches as little as it can.
	separators := []string{"){1,1}?(", "){1,1}(?:"}
	var out strings.Builder
	var class bracketState
	escaped := false
	for _, r := range pattern {
		switch c := string(r); {
		case escaped && r == '"' && class.depth == 0:
			if len(separators) == 0 {
				return "", sql.Errorf(sql.InvalidUseOfEscapeCharacter,
					"SQL regular expression may not contain more than two escape-double-quote separators")
			}
			out.WriteString(separators[0])
			separators, escaped = separators[1:], false
		case escaped:
			out.WriteString(`\` + c)
			escaped, class.members = false, true
		case c == escape:
			escaped = true
		case class.depth > 0 || r == '[':
			class.advance(r)
			out.WriteString(strings.ReplaceAll(c, `\`, `\\`))
		default:
			out.WriteString(similarReplacer.Replace(c))
		}
	}
	return "^(?:" + out.String() + ")$", nil
}

var similarReplacer = strings.NewReplacer("%", ".*", "_", ".", "(", "(?:", `\`, `\\`, ".", `\.`, "^", `\^`, "$", `\$`)

// A bracketState follows a bracket expression, in which a leading ] is a member.
type bracketState struct {
	depth            int
	negated, members bool
}

func (b *bracketState) advance(r rune) {
	switch {
	case b.depth == 0:
		*b = bracketState{depth: 1}
	case r == '^' && !b.negated && !b.members:
		b.negated = true
	case r == ']' && b.members:
		b.depth--
	case r == '[':
		b.depth++
		fallthrough
	default:
		b.members = true
	}
}
