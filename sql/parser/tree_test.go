package parser

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// A goldenCase is a line of SQL, and the indented lines under it.
type goldenCase struct{ input, want string }

func readGolden(tb testing.TB, path string) (cases []goldenCase) {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if strings.HasPrefix(line, "\t") {
			cases[len(cases)-1].want += line
		} else {
			cases = append(cases, goldenCase{input: strings.TrimSuffix(line, "\n")})
		}
	}
	return cases
}

// checkGolden compares what result makes of each case with what the file has.
func checkGolden(t *testing.T, path string, rewrite bool, result func(input string) string) {
	t.Helper()
	var rewritten strings.Builder
	for _, c := range readGolden(t, path) {
		got := ""
		if c.input != "" && !strings.HasPrefix(c.input, "#") {
			// ↵ stands for a line break.
			for line := range strings.Lines(result(strings.ReplaceAll(c.input, "↵", "\n"))) {
				got += "\t" + strings.TrimSuffix(line, "\n") + "\n"
			}
		}
		if got != c.want && !rewrite {
			t.Errorf("%s\ngot:\n%swant:\n%s", c.input, got, c.want)
		}
		rewritten.WriteString(c.input + "\n" + got)
	}
	if rewrite {
		if err := os.WriteFile(path, []byte(rewritten.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func showError(code string, position int, message string) string {
	return fmt.Sprintf("%s at %d: %s", code, position, message)
}

func showParsed(input string) string {
	statements, err := Parse(input)
	if err != nil {
		problem := sql.AsError(err)
		return showError(string(problem.Code), problem.Position, problem.Message)
	}
	var lines []string
	for _, statement := range statements {
		lines = append(lines, show(statement))
	}
	return strings.Join(lines, "\n")
}

func TestTrees(t *testing.T) {
	paths, _ := filepath.Glob("testdata/trees/*")
	if len(paths) == 0 {
		t.Fatal("no golden files")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkGolden(t, path, *update, showParsed) })
	}
}
