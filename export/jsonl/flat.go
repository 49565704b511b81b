package jsonl

import "strings"

// findFlat finds the values of the usual object: one with the keys of the last,
// no white space, no escapes and no containers. It checks and splits that in one
// pass. For any other text it reports false.
func (d *Decoder) findFlat(object string) bool {
	before := byte('{')
	for _, key := range d.order {
		n := 1 + len(key.quoted)
		if len(object) <= n+1 || object[0] != before || object[1:n] != key.quoted || object[n] != ':' {
			return false
		}
		object, before = object[n+1:], ','
		if n = scalarLen(object); n == 0 {
			return false
		}
		if key.place >= 0 {
			d.values[key.place] = object[:n]
		}
		object = object[n:]
	}
	return object == "}" && before == ','
}

// scalarLen returns the length of the plain string, plain number or word that text starts with, or 0.
func scalarLen(text string) int {
	switch text[0] {
	case '"':
		for i := 1; i < len(text) && text[i] >= ' ' && text[i] != '\\'; i++ {
			if text[i] == '"' {
				return i + 1
			}
		}
		return 0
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
	if fraction := skipDigits(text, end+1); fraction > end+1 && text[end] == '.' {
		return fraction
	}
	return end
}

func skipDigits(text string, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}
