package script

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	Kind Kind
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
	// batchTag is the line that closes the open inline batch, or empty.
	batchTag string
}

// NewScanner returns a scanner that reads a script. That is UTF-8, unless a byte order mark says UTF-16.
func NewScanner(r io.Reader) *Scanner {
	return NewData(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

// NewData returns a scanner for input that is all data of a COPY, and is passed on as it is.
func NewData(r io.Reader) *Scanner {
	return &Scanner{in: bufio.NewReaderSize(r, bufferBytes), line: 1}
}

// Next returns the next statement, or io.EOF. A statement that the end of the
// script cuts short is returned as it is, for the parser to describe.
func (s *Scanner) Next() (Statement, error) {
	for ; ; s.readLines() {
		start, statement := s.first()
		end := start + len(statement.Text)
		// Until the input ends, text ends in a line break, so a statement's end comes before that.
		if end == len(s.text) && s.err == nil && !strings.HasPrefix(statement.Text, `\`) {
			continue
		}
		s.take(start)
		statement.Line = s.line
		s.take(end - start)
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

// IsWhole reports whether text, which ends in a line break, leaves no statement open.
func IsWhole(text string) bool {
	for s := (&Scanner{text: text}); ; {
		start, statement := s.first()
		if statement.Text == "" || strings.HasPrefix(statement.Text, `\`) {
			return true
		}
		if s.text = s.text[start+len(statement.Text):]; s.text == "" {
			return false
		}
	}
}

// first finds the first statement in the text at hand.
func (s *Scanner) first() (start int, statement Statement) {
	start = parser.StartInFile(s.text)
	rest := s.text[start:]
	if statement.Kind = kindOf(rest); closesBatch(rest, s.batchTag) {
		statement.Kind = BatchEnd
	}
	if statement.Kind != SQL {
		statement.Text = rest[:statement.Kind.length(rest)]
		return start, statement
	}
	// The line that closes a batch also ends a statement that lacks its semicolon.
	statement.Text = parser.FirstInFile(rest, func(line string) bool { return closesBatch(line, s.batchTag) })
	return start, statement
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
	s.text = string(text)
}

func (s *Scanner) take(n int) {
	if lines := strings.Count(s.text[:n], "\n"); lines > 0 {
		s.line, s.dataLines = s.line+lines+s.dataLines, 0
	}
	s.text = s.text[n:]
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
