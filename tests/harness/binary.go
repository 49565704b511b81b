package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

var (
	buildDir string
	build    = sync.OnceValues(func() (_ string, err error) {
		if binary := os.Getenv("WEIR_TEST_BINARY"); binary != "" {
			return binary, nil
		}
		if buildDir, err = os.MkdirTemp("", "weir-build-"); err != nil {
			return "", err
		}
		binary := filepath.Join(buildDir, "weir")
		command := exec.Command("go", "build", "-o", binary, "./cmd/weir")
		command.Dir, command.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("build weir: %w\n%s", err, output)
		}
		return binary, noteSources()
	})
)

// Binary builds weir once, and returns its path. WEIR_TEST_BINARY names one to use instead.
func Binary() (string, error) { return build() }

// RemoveBinary deletes what Binary built.
func RemoveBinary() { _ = os.RemoveAll(buildDir) }

// Main is the TestMain of a package that runs the binary.
func Main(m *testing.M) {
	defer RemoveBinary()
	m.Run()
}

// noteSources lists every source folder, so that the test cache sees a change
// in code that only the binary holds.
func noteSources() error {
	root := Root()
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return err
	})
}
