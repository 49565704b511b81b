package volt

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// folder returns a new folder that holds some files.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// weir runs the command in dir, and returns its output and whether it succeeded.
func weir(t *testing.T, dir string, args ...string) (output string, ok bool) {
	t.Helper()
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), binary, args...)
	command.Dir, command.Env = dir, harness.CleanEnv()
	printed, err := command.CombinedOutput()
	return string(printed), err == nil
}

// runSQL runs weir sql in dir, which must succeed, and returns its output.
func runSQL(t *testing.T, server *harness.Server, dir string, args ...string) string {
	t.Helper()
	output, ok := weir(t, dir, append([]string{"sql", "--url", server.URL()}, args...)...)
	if !ok {
		t.Fatalf("weir sql %q:\n%s", args, output)
	}
	return output
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func matches(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(got) {
		t.Errorf("got:\n%s\nwant a match of %s", got, pattern)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// exported returns the one finished file of a table or a stream, from a server that has stopped.
func exported(t *testing.T, server *harness.Server, relation string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(server.DataDir(), "file_export", "*-"+relation+"-*.csv"))
	if err != nil || len(files) != 1 {
		t.Fatalf("want one file of %s, got %q, %v", relation, files, err)
	}
	return read(t, files[0])
}

func stop(t *testing.T, server *harness.Server) {
	t.Helper()
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
}
