package crash

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const deployment = "export:\n  out: {type: csv, dir: out, roll_size: 1MiB, roll_every: 300ms}\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A folder is a target's folder that can be broken in one step. The server
// knows it as "out", which is a link to "real" or else a plain file.
type folder struct {
	t    *testing.T
	root string
}

// newFolder replaces the empty folder that a server in root has made.
func newFolder(t *testing.T, root string) folder {
	f := folder{t, root}
	must(t, os.Rename(f.path("out"), f.path("real")))
	must(t, os.Mkdir(f.path("taken"), 0o700))
	f.mend()
	return f
}

func (f folder) path(parts ...string) string {
	return filepath.Join(f.root, filepath.Join(parts...))
}

func (f folder) breakIt() {
	must(f.t, os.WriteFile(f.path("next"), nil, 0o600))
	must(f.t, os.Rename(f.path("next"), f.path("out")))
}

func (f folder) mend() {
	must(f.t, os.Symlink("real", f.path("next")))
	must(f.t, os.Rename(f.path("next"), f.path("out")))
}

// names lists a folder in order.
func (f folder) names(dir string) (names []string) {
	entries, err := os.ReadDir(f.path(dir))
	must(f.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// consume takes the finished files away. Linking fails on a name that has come before.
func (f folder) consume() {
	for _, name := range f.names("real") {
		if !strings.HasPrefix(name, "active-") {
			must(f.t, os.Link(f.path("real", name), f.path("taken", name)))
			must(f.t, os.Remove(f.path("real", name)))
		}
	}
}

// taken consumes the files of a stopped server, and visits all that were ever taken, in order.
func (f folder) taken(visit func(name, content string)) {
	if f.consume(); len(f.names("real")) > 0 {
		f.t.Errorf("a clean stop left %v", f.names("real"))
	}
	for _, name := range f.names("taken") {
		content, err := os.ReadFile(f.path("taken", name))
		must(f.t, err)
		visit(name, string(content))
	}
}
