package template

import (
	"strings"
	"unicode/utf8"
)

// A node is a keyword of a template, or one character to copy.
type node struct {
	// keyword is in upper case, and text is as written.
	keyword, text string
	// quoted marks a character that stood in double quotes.
	quoted bool
	// fill is the prefix FM, which drops padding; ordinal is the suffix TH or th.
	fill    bool
	ordinal string
}

// A vocabulary maps each spelling of a keyword to its upper case.
type vocabulary map[string]string

const longestKeyword = 5

func newVocabulary(keywords, titled string) vocabulary {
	v := vocabulary{}
	for keyword := range strings.FieldsSeq(keywords) {
		v[keyword], v[strings.ToLower(keyword)] = keyword, keyword
	}
	for spelling := range strings.FieldsSeq(titled) {
		v[spelling] = strings.ToUpper(spelling)
	}
	return v
}

// cut appends the nodes of the keyword, character or quotation that source starts with.
func (v vocabulary) cut(nodes []node, source string) (_ []node, rest string) {
	for n := min(longestKeyword, len(source)); n > 0; n-- {
		if keyword, ok := v[source[:n]]; ok {
			return append(nodes, node{keyword: keyword, text: source[:n]}), source[n:]
		}
	}
	var character string
	if source[0] != '"' {
		if strings.HasPrefix(source, `\"`) {
			source = source[1:]
		}
		character, rest = cutCharacter(source)
		return append(nodes, node{text: character}), rest
	}
	for rest = source[1:]; rest != "" && rest[0] != '"'; {
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
		character, rest = cutCharacter(rest)
		nodes = append(nodes, node{text: character, quoted: true})
	}
	return nodes, strings.TrimPrefix(rest, `"`)
}

func cutCharacter(s string) (character, rest string) {
	_, width := utf8.DecodeRuneInString(s)
	return s[:width], s[width:]
}

// inCaseOf returns a capitalised word in the letter case that the node is written in.
func (n node) inCaseOf(word string) string {
	switch {
	case n.text == n.keyword:
		return strings.ToUpper(word)
	case n.text[0] != n.keyword[0]:
		return strings.ToLower(word)
	}
	return word
}

// ordinalSuffix returns the "st", "nd", "rd" or "th" for digits, in the case of spelling.
func ordinalSuffix(digits, spelling string) string {
	suffix, last := "th", len(digits)-1
	if unit := digits[last] - '1'; unit < 3 && (last == 0 || digits[last-1] != '1') {
		suffix = [...]string{"st", "nd", "rd"}[unit]
	}
	if spelling == "TH" {
		return strings.ToUpper(suffix)
	}
	return suffix
}

const maxRoman = 3999

// roman returns n, from 1 to maxRoman, in Roman numerals.
func roman(n int64) (numeral string) {
	symbols := strings.Fields("M CM D CD C XC L XL X IX V IV I")
	for i, value := range []int64{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		numeral += strings.Repeat(symbols[i], int(n/value))
		n %= value
	}
	return numeral
}

const spaces = " \t\n\v\f\r"

func isDigit(c byte) bool { return c-'0' < 10 }

// startsWith reports whether s starts with one of the bytes in set.
func startsWith(s, set string) bool { return s != "" && strings.IndexByte(set, s[0]) >= 0 }
