package template

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// AppendDecimal appends an exact number.
func (t *Number) AppendDecimal(dst []byte, d types.Decimal) []byte {
	switch {
	case t.has["RN"]:
		n, _ := d.Int64()
		return t.appendRoman(dst, n)
	case t.has["EEEE"] && d.IsFinite():
		exponent := 0
		if !d.IsZero() {
			exponent = d.Digits() - 1
		}
		mantissa := types.DecimalFromBig(d.Coefficient(), d.Scale()+exponent).Round(t.fraction)
		return appendScientific(dst, fmt.Sprintf("%se%+03d", mantissa, exponent))
	case t.has["EEEE"]:
		return t.AppendFloat(dst, math.NaN(), 64)
	}
	return t.appendDigits(dst, d.Mul(types.NewDecimal(1, -t.shifted)).Round(t.fraction).String(), t.fraction)
}

// AppendFloat appends a float of so many bits, with no more digits than it holds.
func (t *Number) AppendFloat(dst []byte, x float64, bits int) []byte {
	finite := !math.IsNaN(x) && !math.IsInf(x, 0)
	switch {
	case t.has["RN"]:
		return t.AppendDecimal(dst, types.DecimalFromFloat(math.RoundToEven(x), 64))
	case t.has["EEEE"] && finite:
		return appendScientific(dst, strconv.FormatFloat(x, 'e', t.fraction, 64))
	case t.has["EEEE"]:
		return fmt.Appendf(dst, " %s.%s", strings.Repeat("#", t.whole), strings.Repeat("#", t.fraction+len("EEEE")))
	}
	x *= math.Pow10(t.shifted)
	digits := func(x float64, scale int) string {
		if !finite {
			return types.DecimalFromFloat(x, 64).String()
		}
		return strconv.FormatFloat(x, 'f', scale, 64)
	}
	room := map[int]int{32: 6, 64: 15}[bits] - len(digits(math.Abs(x), 0))
	scale := max(min(t.fraction, room), 0)
	return t.appendDigits(dst, digits(x, scale), scale)
}

// CheckOrdinal fails if TH would have to follow the word that stands for d.
func (t *Number) CheckOrdinal(d types.Decimal) error {
	if d.IsFinite() || !d.IsNaN() && d.Sign() < 0 || !t.has["TH"] || t.has["."] || t.has["EEEE"] || len(d.String()) > t.whole {
		return nil
	}
	return sql.Errorf(sql.InvalidTextRepresentation, `"%s" is not a number`, d)
}

func appendScientific(dst []byte, text string) []byte {
	if text[0] != '-' {
		dst = append(dst, ' ')
	}
	return append(dst, text...)
}

func (t *Number) appendRoman(dst []byte, value int64) []byte {
	const width = 15
	numeral := strings.Repeat("#", width)
	if value >= 1 && value <= maxRoman {
		numeral = roman(value)
	}
	if !t.has["FM"] {
		numeral = fmt.Sprintf("%*s", width, numeral)
	}
	for _, n := range t.nodes {
		switch n.keyword {
		case "":
			dst = append(dst, n.text...)
		case "RN":
			dst = append(dst, n.inCaseOf(numeral)...)
		}
	}
	return dst
}

// A layout is a number's characters, one for each position of the template.
type layout struct {
	cells []byte
	// signAt is the cell that a leading sign goes before.
	signAt int
}

func (t *Number) lay(digits string, scale int) layout {
	width, fill := t.whole+t.shifted, t.has["FM"]
	whole, fraction, pointed := strings.Cut(digits, ".")
	if len(whole) > width {
		whole, fraction, pointed = strings.Repeat("#", width), strings.Repeat("#", scale), true
	}
	if kept := max(t.zerosUntil-t.whole, 0); fill && kept < len(fraction) {
		fraction = fraction[:kept] + strings.TrimRight(fraction[kept:], "0")
	}
	if whole == "0" && t.zerosFrom < 0 && fraction != "" {
		whole = ""
	}
	if t.zerosFrom >= 0 {
		whole = strings.Repeat("0", max(width-t.zerosFrom-len(whole), 0)) + whole
	}
	l := layout{signAt: width - len(whole)}
	if l.cells = fmt.Appendf(nil, "%*s", width, whole); pointed {
		l.cells = append(append(l.cells, '.'), fraction...)
	}
	return l
}

// signs returns what goes before the first digit and after the last position.
func (t *Number) signs(negative bool) (before, after string) {
	sign := choose(negative, "-", "+")
	switch {
	case t.signLeads():
		return sign, ""
	case t.has["S"]:
		return "", sign
	case t.has["MI"] || t.has["SG"]:
		return "", ""
	case t.has["PR"]:
		return choose(negative, "<", t.blank()), choose(negative, ">", t.blank())
	}
	return choose(negative, "-", t.blank()), ""
}

func (t *Number) blank() string { return choose(t.has["FM"], "", " ") }

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (t *Number) appendDigits(dst []byte, number string, scale int) []byte {
	digits, negative := strings.CutPrefix(number, "-")
	l := t.lay(digits, scale)
	before, after := t.signs(negative)
	positions := t.whole + t.shifted + t.fraction + int(types.BoolInt(t.has["."]))
	at := 0
	for _, n := range t.nodes {
		if !n.isPosition() {
			dst = append(dst, t.symbol(n, l, at, negative)...)
			continue
		}
		if at == l.signAt {
			dst = append(dst, before...)
		}
		if at < l.signAt {
			dst = append(dst, t.blank()...)
		} else if at < len(l.cells) {
			dst = append(dst, l.cells[at])
		}
		if at++; at == positions {
			dst = append(dst, after...)
		}
	}
	return dst
}

// symbol returns the text of a node that stands before position at.
func (t *Number) symbol(n node, l layout, at int, negative bool) string {
	switch n.keyword {
	case "":
		return n.text
	case ",":
		return choose(at > l.signAt, ",", t.blank())
	case "L":
		return " "
	case "MI":
		return choose(negative, "-", t.blank())
	case "PL":
		return choose(negative, t.blank(), "+")
	case "SG":
		return choose(negative, "-", "+")
	case "TH":
		if digits := string(l.cells); !negative && !t.has["."] && digits != "" && isDigit(digits[len(digits)-1]) {
			return ordinalSuffix(digits, n.text)
		}
	}
	return ""
}
