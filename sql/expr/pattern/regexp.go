package pattern

import (
	"iter"
	"regexp"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// Options are the flags of a regular expression.
type Options struct {
	IgnoreCase bool
	// Global asks the caller for every match.
	Global            bool
	literal, expanded bool
	// stopAtNewline keeps . and [^..] from matching a newline, and lineAnchors
	// lets ^ and $ match at one.
	stopAtNewline, lineAnchors bool
}

// ParseFlags reads the flags argument of the regexp functions.
func ParseFlags(flags string) (o Options, err error) {
	for _, flag := range flags {
		if flag == 'g' {
			o.Global = true
		} else if known, err := o.set(flag); err != nil {
			return o, err
		} else if !known {
			return o, sql.Errorf(sql.InvalidParameterValue, "invalid regular expression option: \"%c\"", flag)
		}
	}
	return o, nil
}

func (o *Options) set(flag rune) (known bool, err error) {
	switch flag {
	case 'b', 'e':
		return true, sql.Unsupported("the regular expression option \"%c\"", flag)
	case 'c', 'i':
		o.IgnoreCase = flag == 'i'
	case 'm', 'n', 'p', 's', 'w':
		o.stopAtNewline, o.lineAnchors = flag != 's' && flag != 'w', flag != 's' && flag != 'p'
	case 'q':
		o.literal = true
	case 't', 'x':
		o.expanded = flag == 'x'
	default:
		return false, nil
	}
	return true, nil
}

// A Regexp is a compiled regular expression. It serves one goroutine.
//
// Like PostgreSQL's, it takes the longest match at the leftmost position, or the
// shortest if its first quantifier is lazy.
type Regexp struct {
	translation
	first *regexp.Regexp
	// later finds a match after the first character, which it needs as context.
	// whole and prefix are anchored, and compiled on first use.
	later, whole, prefix *regexp.Regexp
}

// Compile reads one of PostgreSQL's advanced regular expressions.
func Compile(source string, options Options) (*Regexp, error) {
	translated, err := translate(source, options)
	if err != nil {
		return nil, err
	}
	re := &Regexp{translation: translated}
	// The most deeply nested variant is tried first, so that no other can fail.
	if re.later, err = regexp.Compile("(?s:.)(" + re.extent + ")"); err != nil {
		return nil, invalid("regular expression is too complex")
	}
	re.first = regexp.MustCompile(re.extent)
	if !re.shortest {
		re.first.Longest()
		re.later.Longest()
	}
	return re, nil
}

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return re.first.NumSubexp() }

// Match reports whether text contains a match.
func (re *Regexp) Match(text string) bool { return re.first.MatchString(text) }

// Find returns the first match at or after byte from, as the start and end of the
// match and of each group, or nil. A group that took no part has -1.
func (re *Regexp) Find(text string, from int) []int {
	var match []int
	if from == 0 {
		match = re.first.FindStringSubmatchIndex(text)
	} else {
		_, width := utf8.DecodeLastRuneInString(text[:from])
		if match = re.later.FindStringSubmatchIndex(text[from-width:]); match != nil {
			match = shift(match[2:], from-width)
		}
	}
	if match != nil && re.shortest {
		return re.refine(text, match)
	}
	return match
}

// refine corrects a match that was found with every quantifier lazy: an earlier
// alternative may have won over a shorter one, and greedy groups took too little.
func (re *Regexp) refine(text string, match []int) []int {
	if re.whole == nil {
		re.whole = regexp.MustCompile(`\A(?:` + re.exact + `)\z`)
		re.prefix = regexp.MustCompile(`\A(?:` + re.extent + `)`)
	}
	start, end := match[0], match[1]
	for re.alternates && !re.looksAhead && end > start {
		_, width := utf8.DecodeLastRuneInString(text[:end])
		shorter := re.prefix.FindStringIndex(text[start : end-width])
		if shorter == nil {
			break
		}
		end = start + shorter[1]
	}
	if groups := re.whole.FindStringSubmatchIndex(text[start:end]); groups != nil {
		return shift(groups, start)
	}
	return match
}

func shift(match []int, by int) []int {
	for i, at := range match {
		if at >= 0 {
			match[i] += by
		}
	}
	return match
}

// All yields the matches at or after byte from. Unlike in Go, an empty match may
// directly follow another match.
func (re *Regexp) All(text string, from int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for from <= len(text) {
			match := re.Find(text, from)
			if match == nil || !yield(match) {
				return
			}
			if from = match[1]; match[0] == from {
				_, width := utf8.DecodeRuneInString(text[from:])
				from += max(width, 1)
			}
		}
	}
}

func invalid(reason string) error {
	return sql.Errorf(sql.InvalidRegularExpression, "invalid regular expression: %s", reason)
}
