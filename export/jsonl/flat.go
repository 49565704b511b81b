package jsonl

import "strings"

// findFlat finds the values of the usual object: one that differs from the last in
// nothing but values that are no containers. It checks and splits that in one
// pass. For any other text it reports false.
func (d *Decoder) findFlat(object string) bool {
	at := 0
	for _, key := range d.order {
		first := at + len(key.lead)
		if len(object) <= first || object[at:first] != key.lead {
			return false
		}
		if at = first + scalarLen(object[first:]); at == first {
			return false
		}
		if key.place >= 0 {
			d.values[key.place] = span{first, at}
		}
	}
	return object[at:] == d.tail && d.tail != ""
}

// scalarLen returns the length of the string, number without exponent or word that text starts with, or 0.
func scalarLen(text string) int {
	switch text[0] {
	case '"':
		return stringLen(text)
	case 'n', 't', 'f':
		for _, word := range [...]string{"null", "true", "false"} {
			if strings.HasPrefix(text, word) {
				return len(word)
			}
		}
		return 0
	}
	first := 0
	if text[0] == '-' {
		first++
	}
	end := skipDigits(text, first)
	if end == first || text[first] == '0' && end > first+1 {
		return 0
	}
	if end < len(text) && text[end] == '.' {
		if fraction := skipDigits(text, end+1); fraction > end+1 {
			return fraction
		}
	}
	return end
}

func stringLen(text string) int {
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c > '"' && c != '\\':
		case c == '"':
			return i + 1
		case c < ' ':
			return 0
		case c != '\\':
		case i+1 < len(text) && strings.IndexByte(`"\/bfnrt`, text[i+1]) >= 0:
			i++
		case i+5 >= len(text) || text[i+1] != 'u' || strings.Trim(text[i+2:i+6], "0123456789abcdefABCDEF") != "":
			return 0
		}
	}
	return 0
}

func skipDigits(text string, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}
