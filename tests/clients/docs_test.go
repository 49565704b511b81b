//go:build peers

package clients

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

var (
	codeBlock  = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	extensions = map[string]string{"sh": ".sh", "go": ".go", "python": ".py", "js": ".cjs", "java": ".java"}
)

// TestPage runs each snippet of docs/clients.md on the page's schema, with the right password and with a wrong one.
func TestPage(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "clients.md"))
	succeed(t, err)
	var definitions string
	snippets := 0
	for _, section := range strings.Split(string(page), "\n## ") {
		title, _, _ := strings.Cut(section, "\n")
		for _, block := range codeBlock.FindAllStringSubmatch(section, -1) {
			if block[1] == "sql" {
				definitions += block[2]
			} else if extension, runs := extensions[block[1]]; runs {
				snippets++
				t.Run(title, func(t *testing.T) {
					t.Parallel()
					address := serve(t)
					harness.Run(t, harness.Connect(t, address.String()), definitions)
					checkSnippet(t, address, block[2], extension)
				})
			}
		}
	}
	expectEqual(t, snippets, 9)
}

func checkSnippet(t *testing.T, address *url.URL, code, extension string) {
	try := func(password string) (string, error) {
		file := filepath.Join(t.TempDir(), "Snippet"+extension)
		text := strings.NewReplacer("127.0.0.1:7432", address.Host, "secret", password).Replace(code)
		succeed(t, os.WriteFile(file, []byte(text), 0o600))
		return run(t, withPassword(address, ""), interpreter(t, file)...)
	}
	if got, err := try(password); err != nil || got != "2 12.5\n" {
		t.Errorf("%v, printed\n%s", err, got)
	}
	if got, err := try("wrong"); err == nil || !strings.Contains(got, "password authentication failed") {
		t.Errorf("with a wrong password: %v, printed\n%s", err, got)
	}
}
