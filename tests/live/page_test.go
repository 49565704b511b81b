package live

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
	example = regexp.MustCompile("(?s)```sql\n(.*?)```\n(?:```text\n(.*?)\n```)?")
	padding = regexp.MustCompile(` +\| `)
)

func page(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "live.md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// TestPage runs the SQL of docs/live.md in order, and compares each example's last result with any that the page shows.
func TestPage(t *testing.T) {
	conn := setUp(t, "SELECT").admin.PgConn()
	for _, e := range example.FindAllStringSubmatch(page(t), -1) {
		var last *pgconn.Result
		for statement := range strings.SplitSeq(strings.TrimSuffix(e[1], ";\n"), ";\n") {
			if last = conn.ExecParams(t.Context(), statement, nil, nil, nil, nil).Read(); last.Err != nil {
				t.Fatalf("%s: %v", statement, last.Err)
			}
		}
		var names []string
		for _, field := range last.FieldDescriptions {
			names = append(names, field.Name)
		}
		got := strings.Join(append([]string{strings.Join(names, "|")}, harness.Lines(last, "|")...), "\n")
		if want := padding.ReplaceAllString(e[2], "|"); want != "" && got != want {
			t.Errorf("%s\ngives\n%s\nbut the page shows\n%s", e[1], got, want)
		}
	}
}
