package parser

import (
	"math"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// maxPooledCells is the most scratch space that a pooled parser keeps.
const maxPooledCells = 1 << 18

// A rowScanner reads the rows of an INSERT straight from the text, with no
// token, node or allocation for a cell. Common spellings are read in place,
// and all others by the lexer.
type rowScanner struct {
	lexer
	cells []ast.Cell
	casts []*ast.TypeName
	// spellings holds the text of each of casts.
	spellings []string
}

// literalRows reads VALUES if it comes next and holds only literals. Else it
// reads nothing and returns nil.
func (p *parser) literalRows() *ast.LiteralRows {
	if !p.at("values") || !p.paused || p.index != len(p.tokens)-1 {
		return nil
	}
	s := rowScanner{lexer: p.lexer, cells: p.cells}
	var rows *ast.LiteralRows
	if width, ok := s.rows(p); ok {
		rows = &ast.LiteralRows{Pos: p.pos(), Width: width, Cells: s.cells, Casts: s.casts}
		// The keyword's token grows to cover the rows.
		p.advance().end, p.lexer.offset = int32(s.offset), s.offset
	}
	if p.cells = nil; cap(s.cells) <= maxPooledCells {
		if rows != nil {
			rows.Cells = slices.Clone(s.cells)
		}
		clear(s.cells)
		p.cells = s.cells[:0]
	}
	return rows
}

// rows reads rows of one width, and stops after the last one's parenthesis.
func (s *rowScanner) rows(p *parser) (width int, ok bool) {
	for {
		before := len(s.cells)
		if !s.row() || before > 0 && len(s.cells)-before != width {
			return 0, false
		}
		width = len(s.cells) - before
		p.weigh(width * cellBytes)
		if end := s.offset; s.symbol() != ',' {
			// Anything else, such as UNION or LIMIT, makes the rows part of a query.
			after := lexer{source: s.source, offset: end}
			next := after.next()
			s.offset = end
			return width, next.kind == endToken || next.key == ";" || next.key == "on" || next.key == "returning"
		}
	}
}

// symbol reads the next byte that is not blank.
func (s *rowScanner) symbol() byte {
	c := s.at(s.offset)
	if c != ',' && c != ')' && c != '(' {
		s.skipBlanks()
		c = s.at(s.offset)
	}
	s.offset++
	return c
}

func (s *rowScanner) row() bool {
	if s.symbol() != '(' {
		return false
	}
	// A row wider than any relation is left to the tokens, which are weighed one by one.
	for most := len(s.cells) + sql.MaxResultColumns; ; {
		s.offset = s.span(s.offset, spaceByte)
		cell := ast.Cell{Pos: int32(s.offset + 1)}
		if !s.commonCell(&cell) && !s.anyCell(&cell) {
			return false
		}
		delimiter := s.symbol()
		if delimiter == ':' {
			if !s.cast(&cell) {
				return false
			}
			delimiter = s.symbol()
		}
		s.cells = append(s.cells, cell)
		if delimiter != ',' || len(s.cells) > most {
			return delimiter == ')'
		}
	}
}

// commonCell reads a plain number or string that a delimiter follows at once.
func (s *rowScanner) commonCell(cell *ast.Cell) bool {
	text := s.source[s.offset:]
	if len(text) == 0 {
		return false
	}
	var end int
	if text[0] == '\'' {
		length := strings.IndexByte(text[1:], '\'')
		if length < 0 {
			return false
		}
		cell.Kind, cell.Text, end = ast.String, text[1:1+length], length+2
	} else {
		if text[0] == '-' {
			end++
		}
		first := end
		if end = skipDigits(text, first); end == first {
			return false
		}
		if cell.Kind = ast.Integer; end < len(text) && text[end] == '.' {
			cell.Kind, end = ast.Numeric, skipDigits(text, end+1)
		}
		cell.Text = text[:end]
	}
	if end == len(text) || text[end] != ',' && text[end] != ')' && (text[end] != ':' || text[0] == '-') {
		return false
	}
	s.offset += end
	return true
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

func (s *rowScanner) anyCell(cell *ast.Cell) bool {
	t := s.next()
	*cell = ast.Cell{Pos: t.start + 1}
	switch {
	case t.kind == stringToken || t.kind == integerToken || t.kind == numericToken:
		cell.Kind, cell.Text = literalKinds[t.kind], t.text
	case t.kind == paramToken:
		cell.Kind, cell.Param = ast.ParamCell, uint16(parameterNumber(&t))
	case t.key == "null":
		cell.Kind = ast.Null
	case t.key == "true" || t.key == "false":
		cell.Kind, cell.Text = ast.Boolean, t.key
	case t.key == "default":
		cell.Kind = ast.DefaultCell
	case t.key == "-":
		return s.negativeCell(cell)
	default:
		return false
	}
	return true
}

func (s *rowScanner) negativeCell(cell *ast.Cell) bool {
	t := s.next()
	if t.kind != integerToken && t.kind != numericToken {
		return false
	}
	cell.Kind, cell.Text = literalKinds[t.kind], s.source[cell.Pos-1:t.end]
	if cell.Text[1:] != t.text {
		cell.Text = "-" + t.text
	}
	// A cast binds more tightly than the sign, so the two make no literal.
	s.skipBlanks()
	return s.at(s.offset) != ':'
}

// cast reads the rest of `::type` after its first colon.
func (s *rowScanner) cast(cell *ast.Cell) bool {
	if s.at(s.offset) != ':' || cell.Kind == ast.DefaultCell {
		return false
	}
	s.offset++
	text := s.source[s.offset:]
	index := slices.IndexFunc(s.spellings, func(spelling string) bool {
		rest, ok := strings.CutPrefix(text, spelling)
		return ok && rest != "" && (rest[0] == ',' || rest[0] == ')')
	})
	if index < 0 {
		if index = len(s.casts); index == math.MaxUint8 || !s.learnCast() {
			return false
		}
	}
	s.offset += len(s.spellings[index])
	cell.Cast = uint8(index + 1)
	return true
}

// learnCast parses the type from here to the end of the cell, without moving on.
func (s *rowScanner) learnCast() bool {
	const maxTypeTokens = 16
	ahead := s.lexer
	for depth, count := 0, 0; count < maxTypeTokens; count++ {
		switch t := ahead.next(); {
		case t.key == "(":
			depth++
		case t.key == ")" && depth > 0:
			depth--
		case (t.key == ")" || t.key == ",") && depth == 0:
			spelling := s.source[s.offset:t.start]
			name, err := ParseType(spelling)
			if err != nil {
				return false
			}
			name.Pos += ast.Pos(s.offset)
			s.casts, s.spellings = append(s.casts, name), append(s.spellings, spelling)
			return true
		}
	}
	return false
}
