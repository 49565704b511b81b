package template

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/decimalmath"
	"github.com/weirdb/weir/sql/types"
)

type numberReader struct {
	*Number
	rest, sign string
	digits     []byte
	// point is where digits has its point, or -1.
	point int
}

// Read reads text as to_number does.
func (t *Number) Read(text string) (types.Decimal, error) {
	switch {
	case t.has["EEEE"]:
		return types.Decimal{}, sql.Unsupported(`"EEEE" for input`)
	case t.has["RN"]:
		return readRoman(text)
	}
	r := numberReader{Number: t, rest: text, sign: " ", point: -1}
	for i := 0; i < len(t.nodes) && r.rest != ""; i++ {
		r.readNode(t.nodes[i])
	}
	d, err := types.ParseDecimal(r.sign + strings.TrimSuffix(string(r.digits), "."))
	if err == nil {
		d, err = d.Fit(t.whole+t.shifted+d.Scale(), d.Scale())
	}
	if err != nil || !t.has["V"] {
		return d, err
	}
	factor, err := decimalmath.Power(types.DecimalFromInt(10), types.DecimalFromInt(int64(-t.shifted)))
	return d.Mul(factor), err
}

func (r *numberReader) readNode(n node) {
	switch n.keyword {
	case "":
		_, r.rest = cutCharacter(r.rest)
	case "9", "0", ".":
		r.readPosition(n)
	case ",":
		if !r.has["FM"] {
			r.rest = strings.TrimPrefix(r.rest, ",")
		}
	case "L":
		r.skipDecoration()
	case "TH":
		r.skipDecoration()
		r.skipDecoration()
	case "MI", "PL", "SG":
		if !r.takeSign(map[string]string{"MI": "-", "PL": "+", "SG": "+-"}[n.keyword]) {
			r.skipDecoration()
		}
	}
}

func (r *numberReader) skipDecoration() {
	if !startsWith(r.rest, "0123456789.,+-") {
		_, r.rest = cutCharacter(r.rest)
	}
}

func (r *numberReader) takeSign(signs string) bool {
	if !startsWith(r.rest, signs) {
		return false
	}
	r.sign, r.rest = choose(r.rest[0] == '+', "+", "-"), r.rest[1:]
	return true
}

// readPosition takes one character, and a space or a sign beside it.
func (r *numberReader) readPosition(n node) {
	r.rest = strings.TrimPrefix(r.rest, " ")
	if r.sign == " " && n.keyword != "." && len(r.digits) <= r.point+1 && r.point <= 0 {
		r.takeSign(choose(r.has["PR"], "+-<", "+-"))
	}
	if r.rest == "" {
		return
	}
	c := r.rest[0]
	switch _, r.rest = cutCharacter(r.rest); {
	case isDigit(c) && r.point >= 0 && len(r.digits)-r.point > r.fraction:
	case isDigit(c) || c == '.' && r.has["."] && r.point < 0:
		if c == '.' {
			r.point = len(r.digits)
		}
		if r.digits = append(r.digits, c); r.sign == " " && r.has["S"] {
			r.takeSign("+-")
		}
	case r.sign == " " && len(r.digits) > 0 && (c == '+' || c == '-') && (r.has["MI"] || r.has["PL"] || r.has["SG"]):
		r.sign = string(c)
	}
}

func readRoman(text string) (types.Decimal, error) {
	text = strings.ToUpper(strings.TrimLeft(text, spaces))
	text = text[:len(text)-len(strings.TrimLeft(text, "MDCLXVI"))]
	var value, previous int64
	for _, symbol := range text {
		worth := [...]int64{1, 5, 10, 50, 100, 500, 1000}[strings.IndexRune("IVXLCDM", symbol)]
		if value += worth; previous < worth {
			value -= 2 * previous
		}
		previous = worth
	}
	// A numeral is well formed if it is how its value is written.
	if value < 1 || value > maxRoman || roman(value) != text {
		return types.Decimal{}, sql.Errorf(sql.InvalidTextRepresentation, "invalid Roman numeral")
	}
	return types.DecimalFromInt(value), nil
}
