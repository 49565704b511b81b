package parser

import "strconv"

// A Constant is a literal that Generalize has taken out of a query.
type Constant struct {
	Text string
	// Bits is the width of an integer's type, and 0 for a string.
	Bits int
}

// Generalize returns a SELECT with a parameter for each integer or string that a column must equal in its WHERE, and
// those constants. Lookups that differ only in their keys then share a plan. For any other text it returns none.
// Constants elsewhere stay, since the planner may fold them, or match one clause with another by them.
func Generalize(text string) (general string, constants []Constant) {
	l := lexer{source: text}
	if first := l.next(); first.key != "select" {
		return "", nil
	}
	var out []byte
	// last has the four tokens before t, the nearest at the end.
	var last [4]token
	copied, depth, filtering := 0, 0, false
	for {
		t := l.next()
		if t.kind == invalidToken || t.kind == paramToken || l.cut != "" || last[3].key == ";" && t.kind != endToken {
			return "", nil
		}
		if constant, ok := comparedConstant(&last, &t); ok && filtering && depth == 0 {
			constants = append(constants, constant)
			out = append(append(out, text[copied:last[3].start]...), " $"...)
			out, copied = append(strconv.AppendInt(out, int64(len(constants)), 10), ' '), int(last[3].end)
		}
		switch {
		case t.kind == endToken && constants == nil:
			return "", nil
		case t.kind == endToken:
			return string(append(out, text[copied:]...)), constants
		case t.key == "(":
			depth++
		case t.key == ")":
			depth--
		case depth == 0 && (t.key == "where" || endsWhere(&t)):
			filtering = t.key == "where"
		}
		copy(last[:], last[1:])
		last[3] = t
	}
}

func endsWhere(t *token) bool {
	switch t.key {
	case ";", "group", "having", "window", "order", "limit", "offset", "fetch", "for", "union", "intersect", "except":
		return true
	}
	return t.kind == endToken
}

// comparedConstant returns the constant in some tokens, if they are a whole condition "column = constant" and what precedes it.
func comparedConstant(tokens *[4]token, next *token) (Constant, bool) {
	before, column, operator, value := tokens[0].key, &tokens[1], tokens[2].key, &tokens[3]
	if operator != "=" || column.kind != quotedToken && (column.kind != wordToken || column.category == Reserved) ||
		before != "where" && before != "and" && before != "or" && before != "." || next.key != "and" && next.key != "or" && !endsWhere(next) {
		return Constant{}, false
	}
	if value.kind != integerToken {
		return Constant{Text: value.text}, value.kind == stringToken
	}
	number, err := strconv.ParseInt(value.text, 10, 64)
	if int64(int32(number)) == number {
		return Constant{value.text, 32}, err == nil
	}
	return Constant{value.text, 64}, err == nil
}
