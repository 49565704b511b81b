package scripts

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/tests/harness"
)

const outcomePrefix = "-->"

// A step is one statement of a script, with the comments before it and its outcome.
type step struct {
	source  string // everything but the outcome, as written
	line    int
	sql     string
	data    string
	outcome string

	postgres string
	weirOnly bool
	wording  bool
	session  string
	crash    bool
	// leftPostgres makes the later steps weirOnly too.
	leftPostgres bool
}

type script struct {
	path  string
	steps []step
	tail  string
}

func readScript(t *testing.T, path string) *script {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, text := &script{path: path}, strings.TrimRight(string(content), "\n")+"\n"
	var previous step
	for offset := 0; ; {
		start, end := parser.NextStatement(text, offset)
		if start == len(text) {
			s.tail = text[offset:]
			return s
		}
		next := step{line: 1 + strings.Count(text[:start], "\n"), sql: strings.TrimSpace(text[start:end]), wording: previous.wording, session: previous.session}
		next.weirOnly, next.leftPostgres = previous.leftPostgres, previous.leftPostgres
		next.postgres = harness.ForPostgres(next.sql)
		if err := next.steer(text[offset:start]); err != nil {
			t.Fatalf("%s:%d: %v", path, next.line, err)
		}
		rest, _, _ := strings.Cut(text[end:], "\n")
		if trimmed := strings.TrimSpace(rest); trimmed != "" && !strings.HasPrefix(trimmed, "--") {
			t.Fatalf("%s:%d: start each statement on a new line", path, next.line)
		}
		end = min(len(text), end+len(rest)+1)
		if harness.TakesData(next.sql) {
			length := strings.Index(text[end-1:], "\n\\.\n")
			if length < 0 {
				t.Fatalf("%s:%d: the COPY data has no end", path, next.line)
			}
			next.data, end = text[end:end+length], end+length+len("\\.\n")
		}
		next.source = text[offset:end]
		for offset = end; strings.HasPrefix(text[offset:], outcomePrefix); {
			offset += strings.IndexByte(text[offset:], '\n') + 1
		}
		next.outcome = text[end:offset]
		s.steps, previous = append(s.steps, next), next
	}
}

// steer applies the directives among the comments before a statement.
func (s *step) steer(comments string) error {
	for line := range strings.Lines(comments) {
		directive, ok := strings.CutPrefix(strings.TrimSpace(line), "-- @")
		switch name, argument, _ := strings.Cut(directive, " "); {
		case !ok:
		case directive == "weir only":
			s.weirOnly = true
		case directive == "weir only from here":
			s.weirOnly, s.leftPostgres = true, true
		case name == "postgres":
			s.postgres = argument
		case directive == "wording on", directive == "wording off":
			s.wording = argument == "on"
		case name == "session":
			s.session = argument
		case directive == "crash":
			s.crash = true
		default:
			return fmt.Errorf("unknown directive %q", directive)
		}
	}
	return nil
}

func formatOutcome(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&text, outcomePrefix, strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(line))
	}
	return text.String()
}

func (s *script) write(t *testing.T) {
	t.Helper()
	var text strings.Builder
	for _, step := range s.steps {
		text.WriteString(step.source + step.outcome)
	}
	if err := os.WriteFile(s.path, []byte(text.String()+s.tail), 0o644); err != nil {
		t.Fatal(err)
	}
}
