package script

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// A Statement is one statement of a script.
type Statement struct {
	Text string // from its first token, without the closing semicolon
	Line int    // where it starts, from 1
}

// LineAt returns the line of the script that holds a byte offset of the text.
func (s Statement) LineAt(offset int) int {
	return s.Line + strings.Count(s.Text[:min(max(offset, 0), len(s.Text))], "\n")
}

// A Scanner reads the statements of a script.
type Scanner struct {
	in   *bufio.Reader
	line int // the number of the last line read
	// rest is what is left of line restLine. COPY data starts on the line after it.
	rest     []byte
	restLine int

	// The state within a statement.
	closer  string // what ends the open quotation, if there is one
	escapes bool   // whether a backslash in it escapes the next byte
	comment int    // the depth of block comments
	parens  int
}

// NewScanner returns a scanner that reads r.
func NewScanner(r io.Reader) *Scanner {
	return &Scanner{in: bufio.NewReaderSize(r, 64<<10)}
}

// Next returns the next statement, or io.EOF. A statement that the end of the
// script cuts short is returned as it is, for the parser to describe.
func (s *Scanner) Next() (Statement, error) {
	var text []byte
	first := 0
	for {
		if len(s.rest) == 0 {
			line, err := s.in.ReadBytes('\n')
			if len(line) == 0 {
				return s.finish(text, first, err)
			}
			if s.line++; s.line == 1 {
				line = bytes.TrimPrefix(line, []byte("\uFEFF")) // Editors on Windows add this mark.
			}
			s.rest, s.restLine = line, s.line
			continue
		}
		plain := s.closer == "" && s.comment == 0
		if plain && len(text) == 0 && s.rest[0] == '\\' {
			command := bytes.Fields(s.rest)[0]
			return Statement{Line: s.restLine}, fmt.Errorf("%s is a command of psql, not SQL", command)
		}
		n, significant := s.step()
		token := s.rest[:n]
		s.rest = s.rest[n:]
		switch {
		case plain && token[0] == ';' && s.parens == 0:
			if len(text) > 0 {
				return Statement{Text: string(text), Line: first}, nil
			}
		case len(text) > 0:
			text = append(text, token...)
		case significant:
			text, first = append(text, token...), s.restLine
		}
	}
}

func (s *Scanner) finish(text []byte, first int, err error) (Statement, error) {
	switch {
	case !errors.Is(err, io.EOF):
	case len(text) > 0:
		s.comment = 0
		return Statement{Text: string(text), Line: first}, nil
	case s.comment > 0:
		err = errors.New("unterminated /* comment")
	}
	return Statement{Line: s.line}, err
}

var dollarQuote = regexp.MustCompile(`^\$([\pL_][\pL\d_]*)?\$`)

// step passes over the start of the rest of the line. It returns how many bytes
// that is, and whether they are more than space or comment.
func (s *Scanner) step() (n int, significant bool) {
	switch c := s.rest[0]; {
	case s.closer != "":
		return s.stepQuoted(), true
	case s.at("/*"):
		s.comment++
		return 2, false
	case s.comment > 0 && s.at("*/"):
		s.comment--
		return 2, false
	case s.comment > 0 || c == ' ' || '\t' <= c && c <= '\r':
		return 1, false
	case s.at("--"):
		return len(s.rest), false
	case s.at("E'") || s.at("e'"):
		s.closer, s.escapes = "'", true
		return 2, true
	case c == '\'' || c == '"':
		s.closer, s.escapes = string(c), false
	case c == '$':
		s.closer, s.escapes = string(dollarQuote.Find(s.rest)), false
		return max(len(s.closer), 1), true
	case c == '(':
		s.parens++
	case c == ')':
		s.parens = max(s.parens-1, 0)
	case isLetter(c):
		return s.wordLength(), true
	}
	return 1, true
}

func (s *Scanner) stepQuoted() int {
	switch {
	case s.escapes && (s.rest[0] == '\\' || s.at("''")):
		return min(2, len(s.rest))
	case s.at(s.closer):
		n := len(s.closer)
		s.closer = ""
		return n
	default:
		return 1
	}
}

func (s *Scanner) at(prefix string) bool {
	return len(s.rest) >= len(prefix) && string(s.rest[:len(prefix)]) == prefix
}

func (s *Scanner) wordLength() int {
	for i, c := range s.rest {
		if !isLetter(c) && c != '$' && (c < '0' || c > '9') {
			return i
		}
	}
	return len(s.rest)
}

func isLetter(c byte) bool { return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' }

// CopyData passes write the lines after the last statement's, up to the line
// `\.` or the end of the script. Binary data has no lines, and runs to the end.
func (s *Scanner) CopyData(binary bool, write func([]byte) error) error {
	for atStart := true; ; {
		piece, err := s.in.ReadSlice('\n')
		if atStart && !binary && len(piece) > 0 {
			s.line++
			if string(bytes.TrimRight(piece, "\r\n")) == `\.` {
				return nil
			}
		}
		if err := write(piece); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if atStart = err == nil; !atStart && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
