//go:build peers

package docs

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var (
	// block is a block of commands or SQL, with the block of what it prints if there is one.
	block          = regexp.MustCompile("(?s)```(sh|sql)\n(.*?)```\n(?:```text\n(.*?)```\n)?")
	listening      = regexp.MustCompile(`msg=ready listen=127.0.0.1:(\d+)`)
	trailingSpaces = regexp.MustCompile(`(?m) +$`)
	link           = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading        = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor    = regexp.MustCompile(`[^\pL\d_ -]`)
)

// A reader follows a page in a folder of its own, with the server on a free port in place of the usual one.
type reader struct {
	*testing.T
	dir, bin, port string
	// client runs the SQL on its standard input.
	client string
}

func (r *reader) command(script string) *exec.Cmd {
	command := exec.Command("bash", "-ec", strings.ReplaceAll(script, "-p 7432", "-p "+r.port))
	if command.Dir = r.dir; strings.HasPrefix(script, "go ") {
		command.Dir = harness.Root()
	}
	command.Env = append(harness.CleanEnv(), "GOBIN="+r.bin, "PGPORT="+cmp.Or(r.port, "0"), "WEIR_LISTEN=127.0.0.1:0", "WEIR_HTTP=127.0.0.1:0",
		"PATH="+strings.Join([]string{r.bin, harness.Installed(r, "WEIR_TEST_POSTGRES_BIN"), os.Getenv("PATH")}, ":"))
	return command
}

func (r *reader) serve(script string) {
	server := r.command("exec " + script)
	log, err := server.StderrPipe()
	if err := cmp.Or(err, server.Start()); err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() {
		if err := cmp.Or(server.Process.Signal(os.Interrupt), server.Wait()); err != nil {
			r.Error(err)
		}
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			r.port = match[1]
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return
		}
	}
	r.Fatalf("%s did not start", script)
}

func (r *reader) run(script, input, want string) {
	command := r.command(script)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil || !strings.Contains(trailingSpaces.ReplaceAllString(string(output), ""), want) {
		r.Fatalf("%s%s: %v\n%s", script, input, err, output)
	}
}

func (r *reader) follow(page string) {
	text, err := os.ReadFile(filepath.Join(harness.Root(), page))
	blocks := block.FindAllStringSubmatch(string(text), -1)
	if err != nil || len(blocks) == 0 {
		r.Fatalf("%s has no commands: %v", page, err)
	}
	for _, b := range blocks {
		if b[1] == "sql" {
			r.run(r.client, b[2], b[3])
			continue
		}
		steps := strings.Split(strings.TrimSpace(b[2]), "\n")
		if strings.Contains(b[2], "<<") {
			steps = []string{b[2]}
		}
		for _, step := range steps {
			switch {
			case strings.HasPrefix(step, "go test"): // That is what is running.
			case strings.HasPrefix(step, "weir serve"):
				r.serve(step)
			default:
				r.run(step, "", b[3])
			}
		}
	}
}

// The tutorial runs on the weir that the README installs.
func TestTheReadmeAndTheTutorialRunAsShown(t *testing.T) {
	bin := t.TempDir()
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(page, func(t *testing.T) { (&reader{T: t, dir: t.TempDir(), bin: bin, client: "weir sql"}).follow(page) })
	}
	t.Run("each block as one transaction, as in the console", func(t *testing.T) {
		(&reader{T: t, dir: t.TempDir(), bin: bin, client: `weir sql -c "$(cat)"`}).follow("docs/tutorial.md")
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	top, _ := filepath.Glob("../../*.md")
	nested, _ := filepath.Glob("../../*/*.md")
	for _, page := range append(top, nested...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range link.FindAllStringSubmatch(string(text), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(l[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil || l[2] != "" && !hasAnchor(target, l[2]) {
				t.Errorf("%s: %s leads nowhere", page, l[0])
			}
		}
	}
}

func hasAnchor(page, anchor string) bool {
	text, _ := os.ReadFile(page)
	for _, h := range heading.FindAllStringSubmatch(string(text), -1) {
		if strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
