package client

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	ctrlC = 3
	// maxLine is the number of characters past which the editor drops what is typed.
	maxLine = 4096
)

var (
	errInterrupted = errors.New("interrupted")
	errLongLine    = fmt.Errorf("a line at the prompt must have fewer than %d characters; put this in a file, and run weir sql FILE", maxLine)
)

// A terminal reads lines with editing and history. It is raw only while it does, so that Ctrl-C is a signal otherwise.
type terminal struct {
	in *os.File
	io.Writer
	history term.History
	// last is the latest byte that was typed.
	last byte
}

// Read takes one byte, so that the rest of a paste waits for the next line's editor.
func (t *terminal) Read(into []byte) (int, error) {
	n, err := t.in.Read(into[:1])
	if n == 1 {
		t.last = into[0]
	}
	return n, err
}

// readLine returns a line with its line break. Ctrl-D gives io.EOF, and Ctrl-C errInterrupted.
func (t *terminal) readLine(prompt string) (string, error) {
	fd := int(t.in.Fd())
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	editor := term.NewTerminal(t, prompt)
	if t.history == nil {
		t.history = editor.History
	}
	editor.History, editor.AutoCompleteCallback, t.last = t.history, keepTab, 0
	if width, height, _ := term.GetSize(fd); width > 0 {
		_ = editor.SetSize(width, height) // A failure to write shows in the read.
	}
	line, err := editor.ReadLine()
	switch restored := term.Restore(fd, cooked); {
	case utf8.RuneCountInString(line) >= maxLine:
		return "", errLongLine
	case err == nil:
		return line + "\n", restored
	case t.last == ctrlC:
		err = errInterrupted
	}
	_, _ = io.WriteString(t, "\n") // It only tidies the screen.
	return "", err
}

// keepTab types a tab, which the editor would drop from pasted SQL and data.
func keepTab(line string, at int, key rune) (string, int, bool) {
	if key != '\t' {
		return "", 0, false
	}
	return line[:at] + "\t" + line[at:], at + 1, true
}

// typedData is the rows of a COPY, read from a terminal.
type typedData struct {
	*terminal
	rest string
}

func (d *typedData) Read(into []byte) (n int, err error) {
	if d.rest == "" {
		d.rest, err = d.readLine(">> ")
	}
	n = copy(into, d.rest)
	d.rest = d.rest[n:]
	return n, err
}
