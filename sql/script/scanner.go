package script

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/weirdb/weir/sql/parser"
)

const (
	bufferBytes = 64 << 10
	// Past longStatement bytes, the text doubles between looks for a statement's
	// end. Before that a look follows each line, as someone who types needs.
	longStatement = 4 << 10
)

// A Statement is one statement of a script.
type Statement struct {
	Text string // from its first token through its semicolon
	Line int    // where it starts, from 1
}

// LineAt returns the line of the script that holds a byte offset of the text.
func (s Statement) LineAt(offset int) int {
	return s.Line + strings.Count(s.Text[:min(max(offset, 0), len(s.Text))], "\n")
}

// A Scanner reads the statements of a script.
type Scanner struct {
	in  *bufio.Reader
	err error // what ended the input
	// text is read and not yet returned, and starts on the line numbered line.
	// Between that line and its next were dataLines of COPY data.
	text            string
	line, dataLines int
}

// NewScanner returns a scanner that reads r.
func NewScanner(r io.Reader) *Scanner {
	return &Scanner{in: bufio.NewReaderSize(r, bufferBytes), line: 1}
}

// Next returns the next statement, or io.EOF. A statement that the end of the
// script cuts short is returned as it is, for the parser to describe.
func (s *Scanner) Next() (Statement, error) {
	for ; ; s.readLines() {
		start, end := parser.NextStatement(s.text, 0)
		// Until the input ends, text ends in a line break, so a semicolon comes before its end.
		if end == len(s.text) && s.err == nil && !strings.HasPrefix(s.text[start:], `\`) {
			continue
		}
		s.take(start)
		statement := Statement{Line: s.line}
		statement.Text = s.take(end - start)
		switch {
		case strings.HasPrefix(statement.Text, `\`):
			return statement, fmt.Errorf("%s is a command of psql, not SQL", strings.Fields(statement.Text)[0])
		case statement.Text == "" || s.err != nil && !errors.Is(s.err, io.EOF):
			return statement, s.err
		default:
			return statement, nil
		}
	}
}

func (s *Scanner) readLines() {
	text := []byte(s.text)
	for s.err == nil {
		var line []byte
		line, s.err = s.in.ReadBytes('\n')
		if text = append(text, line...); len(text) < longStatement || len(text) >= 2*len(s.text) {
			break
		}
	}
	if s.text == "" {
		text = bytes.TrimPrefix(text, []byte("\uFEFF")) // Editors on Windows start a file with this mark.
	}
	s.text = string(text)
}

func (s *Scanner) take(n int) (taken string) {
	taken, s.text = s.text[:n], s.text[n:]
	if lines := strings.Count(taken, "\n"); lines > 0 {
		s.line, s.dataLines = s.line+lines+s.dataLines, 0
	}
	return taken
}

// CopyData passes write the lines after the last statement's, up to the line
// `\.` or the end of the script. Binary data has no lines, and runs to the end.
func (s *Scanner) CopyData(binary bool, write func([]byte) error) error {
	if rest, ahead, _ := strings.Cut(s.text, "\n"); ahead != "" {
		s.in = bufio.NewReaderSize(io.MultiReader(strings.NewReader(ahead), s.in), bufferBytes)
		s.text, s.err = rest+"\n", nil
	}
	for atStart := true; ; {
		piece, err := s.in.ReadSlice('\n')
		if atStart && !binary && len(piece) > 0 {
			s.dataLines++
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
