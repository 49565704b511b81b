package views

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

var (
	example = regexp.MustCompile("(?s)```sql\n(.*?)```\n```text\n(.*?)\n```")
	padding = regexp.MustCompile(` +\| `)
)

// TestPage runs the examples of docs/views.md in order, and compares each one's last result.
func TestPage(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "views.md"))
	if err != nil {
		t.Fatal(err)
	}
	examples := example.FindAllStringSubmatch(string(page), -1)
	if blocks := strings.Count(string(page), "```sql"); blocks == 0 || blocks != len(examples) {
		t.Fatalf("%d of %d examples show a result", len(examples), blocks)
	}
	conn := harness.Connect(t, harness.Serve(t, harness.Config{}).URL()).PgConn()
	for _, e := range examples {
		var last *pgconn.Result
		for statement := range strings.SplitSeq(strings.TrimSuffix(e[1], ";\n"), ";\n") {
			if last = conn.ExecParams(t.Context(), statement, nil, nil, nil, nil).Read(); last.Err != nil {
				t.Fatalf("%s: %v", statement, last.Err)
			}
		}
		names := each(last.FieldDescriptions, func(field pgconn.FieldDescription) string { return field.Name })
		got := strings.Join(append([]string{strings.Join(names, "|")}, harness.Lines(last, "|")...), "\n")
		if want := padding.ReplaceAllString(e[2], "|"); got != want {
			t.Errorf("%s\ngives\n%s\nbut the page shows\n%s", e[1], got, want)
		}
	}
}
