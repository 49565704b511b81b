package parser

// NextStatement finds the first statement of script at or after offset. It is
// script[start:end], from its first token through its semicolon, or to the end
// of the script if it has none. Comments and empty statements before it are
// skipped, and start is len(script) if nothing else is left.
//
// It reads nothing past end, so the caller can take what follows as the data
// of a COPY, and go on from after that. It finds no errors; Parse does.
func NextStatement(script string, offset int) (start, end int) {
	l := lexer{source: script, offset: offset}
	for l.skipBlanks() && l.at(l.offset) == ';' {
		l.offset++
	}
	start = l.offset
	for depth := 0; ; {
		switch t := l.next(); {
		case t.key == "(":
			depth++
		case t.key == ")" && depth > 0:
			depth--
		case t.key == ";" && depth == 0, t.kind == endToken:
			return start, l.offset
		}
	}
}
