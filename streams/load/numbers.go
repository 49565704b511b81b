package load

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// The ways of the decimal convention.
const (
	point = iota
	comma
)

var decimalMarks = [2]string{point: "point", comma: "comma"}

var (
	// spelled has the digits before and after the decimal mark, each way. Groups have three digits, or two as in India.
	spelled = [2]*regexp.Regexp{
		point: regexp.MustCompile(`^([1-9]\d{0,2}(?:[, '’]\d{2,3})*[, '’]\d{3}|\d*)(?:\.(\d*))?([eE][-+]?\d{1,4})?$`),
		comma: regexp.MustCompile(`^([1-9]\d{0,2}(?:[. '’]\d{3})+|\d*)(?:,(\d*))?([eE][-+]?\d{1,4})?$`),
	}
	groupMarks = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "")
)

// number returns a number as PostgreSQL spells it. What is no number it leaves for the server to refuse.
func (s *speller) number(v value, whole bool) (string, error) {
	mark, simple := simpleNumber(v.text)
	switch {
	case simple && mark < 0:
		return v.text, nil
	case simple && v.text[mark] == '.' && len(v.text)-mark != 4:
		return v.text, s.decimal.show(point, v)
	case simple && len(v.text)-mark != 4:
		return strings.Replace(v.text, ",", ".", 1), s.decimal.show(comma, v)
	}
	sign, digits := cutSign(strings.Map(plainSpace, width.Narrow.String(v.text)))
	readings := [2]string{point: readAs(point, digits), comma: readAs(comma, digits)}
	switch {
	case readings[point] == "" && readings[comma] == "":
		return v.text, nil
	case readings[point] == readings[comma]:
		return sign + readings[point], nil
	case readings[comma] == "":
		return sign + readings[point], s.decimal.show(point, v)
	case readings[point] == "":
		return sign + readings[comma], s.decimal.show(comma, v)
	}
	// A point is usually the decimal mark, but in 1.000 of an integer column it is as likely not.
	usual := -1
	if strings.Contains(digits, ".") && !whole && !s.commaLikely {
		usual = point
	}
	way, err := s.decimal.settle(v, usual)
	return sign + readings[way], err
}

// simpleNumber reports whether text is digits, perhaps after a minus and around one mark, and where that is or -1.
func simpleNumber(text string) (mark int, simple bool) {
	mark = -1
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9, c == '-' && i == 0:
		case (c == '.' || c == ',') && mark < 0 && i > 0:
			mark = i
		default:
			return -1, false
		}
	}
	return mark, true
}

func plainSpace(r rune) rune {
	if unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return r
}

func cutSign(text string) (sign, digits string) {
	text = strings.Replace(text, "−", "-", 1)
	for _, around := range [][2]string{{"-", ""}, {"(", ")"}, {"", "-"}} {
		if rest, found := strings.CutPrefix(text, around[0]); found && strings.HasSuffix(rest, around[1]) {
			return "-", strings.TrimSuffix(rest, around[1])
		}
	}
	return "", strings.TrimPrefix(text, "+")
}

// readAs returns digits in plain spelling, or "" if they cannot be read that way.
func readAs(way int, digits string) string {
	parts := spelled[way].FindStringSubmatch(digits)
	switch {
	case parts == nil || parts[1]+parts[2] == "":
		return ""
	case parts[2] == "":
		return groupMarks.Replace(parts[1]) + parts[3]
	}
	return groupMarks.Replace(parts[1]) + "." + parts[2] + parts[3]
}

// wholeNumber returns 12.0 and 1.2E1 as 12, and anything else as it is.
func wholeNumber(text string) string {
	if !strings.ContainsAny(text, ".eE") || readAs(point, strings.TrimPrefix(text, "-")) == "" {
		return text
	}
	if number, ok := new(big.Rat).SetString(text); ok && number.IsInt() {
		return number.Num().String()
	}
	return text
}
