package template

import (
	"cmp"

	"github.com/weirdb/weir/sql"
)

var numberVocabulary = newVocabulary(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V", "")

// localSymbols holds what the keywords for the locale's symbols stand for.
var localSymbols = map[string]string{"D": ".", "G": ","}

// A Number is a template for numbers.
type Number struct {
	nodes []node
	has   map[string]bool
	// These count the digit positions before the point, after it, and after a V.
	whole, fraction, shifted int
	// Zeros show from position zerosFrom, if that is not -1, and even with FM up to zerosUntil.
	zerosFrom, zerosUntil int
	// signAt is how many whole digits precede an S.
	signAt int
}

// conflicts lists the keywords that cannot be used together.
var conflicts = [][2]string{
	{".", "."}, {"S", "S"}, {"RN", "RN"}, {"V", "."}, {"S", "MI"}, {"S", "PL"}, {"S", "SG"},
	{"PR", "S"}, {"PR", "MI"}, {"PR", "PL"}, {"PR", "SG"},
	{"EEEE", "FM"}, {"EEEE", "B"}, {"EEEE", "S"}, {"EEEE", "MI"}, {"EEEE", "PL"}, {"EEEE", "SG"}, {"EEEE", "PR"}, {"EEEE", "V"}, {"EEEE", "RN"},
	{"RN", "0"}, {"RN", "."}, {"RN", "B"}, {"RN", "S"}, {"RN", "MI"}, {"RN", "PL"}, {"RN", "SG"}, {"RN", "PR"}, {"RN", "V"},
}

// ParseNumber reads a template.
func ParseNumber(source string) (*Number, error) {
	t := &Number{has: map[string]bool{}, zerosFrom: -1}
	for source != "" {
		t.nodes, source = numberVocabulary.cut(t.nodes, source)
	}
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.keyword = cmp.Or(localSymbols[n.keyword], n.keyword); n.keyword == "" {
			continue
		}
		if err := t.check(n.keyword); err != nil {
			return nil, err
		}
		t.add(n.keyword)
	}
	return t, nil
}

func (t *Number) check(keyword string) error {
	switch {
	case t.has["EEEE"]:
		return sql.Errorf(sql.SyntaxError, `"EEEE" must be the last pattern used`)
	case t.has["PR"] && isDigit(keyword[0]):
		return sql.Errorf(sql.SyntaxError, `"%s" must be ahead of "PR"`, keyword)
	}
	for _, pair := range conflicts {
		if keyword == pair[0] && t.has[pair[1]] || keyword == pair[1] && t.has[pair[0]] {
			return sql.Errorf(sql.SyntaxError, `cannot use "%s" and "%s" together`, pair[0], pair[1])
		}
	}
	return nil
}

func (t *Number) add(keyword string) {
	switch t.has[keyword] = true; {
	case keyword == "S":
		t.signAt = t.whole + t.fraction
	case !isDigit(keyword[0]):
	case t.has["V"] && keyword == "9":
		t.shifted++
	case t.has["."]:
		t.fraction++
	default:
		if t.whole++; keyword == "0" && t.zerosFrom < 0 {
			t.zerosFrom = t.whole - 1
		}
	}
	if keyword == "0" {
		t.zerosUntil = t.whole + t.fraction
	}
}

// signLeads reports whether an S stands before the number rather than after it.
func (t *Number) signLeads() bool { return t.has["S"] && t.signAt < t.whole }

func (n node) isPosition() bool { return n.keyword == "9" || n.keyword == "0" || n.keyword == "." }
