package format

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/tests/harness"
)

var create = flag.Int("create", 0, "make the fixture of this format `version`, which must have none yet")

func TestMain(m *testing.M) { harness.Main(m) }

func script(t *testing.T, version int, part string) string {
	text, err := os.ReadFile(fmt.Sprintf("testdata/v%d-%s.sql", version, part))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fixturePath(version int) string { return fmt.Sprintf("testdata/v%d.zip", version) }

func backupPath(version int) string { return fmt.Sprintf("testdata/v%d.weirbackup", version) }

func restart(t *testing.T, server *harness.Server, between func() error) {
	if err := errors.Join(server.Stop(), between(), server.Start()); err != nil {
		t.Fatal(err)
	}
}

// fill returns a killed server that has taken the steps of a fixture.
func fill(t *testing.T, version int) *harness.Server {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), script(t, version, "schema")+script(t, version, "rows"))
	restart(t, server, func() error { return nil })
	harness.Run(t, harness.Connect(t, server.URL()), script(t, version, "rows"))
	server.Kill()
	return server
}

// contents adds rows once more, and returns all that the database then holds and has exported.
func contents(t *testing.T, server *harness.Server, version int) string {
	server.Deployment = "export:\n  archive: {type: csv, dir: archive}\n"
	restart(t, server, func() error { return nil })
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, script(t, version, "rows"))
	var all strings.Builder
	for query := range strings.Lines(script(t, version, "queries")) {
		fmt.Fprintf(&all, "%s%s\n", query, harness.Run(t, conn, query))
	}
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(server.Dir, "archive", "*.csv"))
	if len(files) == 0 {
		t.Fatal("nothing was exported")
	}
	for _, file := range files {
		rows, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(rows)
	}
	return all.String()
}

func writeFixture(t *testing.T, version int) {
	file, err := os.OpenFile(fixturePath(version), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	archive, server := zip.NewWriter(file), fill(t, version)
	if err := errors.Join(archive.AddFS(os.DirFS(server.DataDir())), archive.Close(), file.Close(), server.Start()); err != nil {
		t.Fatal(err)
	}
	if err := weir("backup", "--url", server.URL(), backupPath(version)); err != nil {
		t.Fatal(err)
	}
}

func weir(args ...string) error {
	binary, err := harness.Binary()
	if err != nil {
		return err
	}
	if output, err := exec.Command(binary, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func TestAnOldFolderReadsAsANewOneDoes(t *testing.T) {
	if *create > 0 {
		writeFixture(t, *create)
	}
	for version := 1; version <= storage.FormatVersion; version++ {
		archive, err := zip.OpenReader(fixturePath(version))
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		ways := map[string]func(dir string) error{"folder": func(dir string) error { return os.CopyFS(dir, archive) }}
		if version > 1 {
			ways["backup"] = func(dir string) error { return weir("restore", backupPath(version), "--data", dir) }
		}
		want := contents(t, fill(t, version), version)
		for way, unpack := range ways {
			old := harness.Serve(t, harness.Config{})
			restart(t, old, func() error { return errors.Join(os.RemoveAll(old.DataDir()), unpack(old.DataDir())) })
			if got := contents(t, old, version); got != want {
				t.Errorf("the %s of format %d reads as\n%s\nbut a new folder as\n%s", way, version, got, want)
			}
			if stamp, _ := os.ReadFile(filepath.Join(old.DataDir(), "FORMAT")); !strings.HasSuffix(string(stamp), fmt.Sprintln(storage.FormatVersion)) {
				t.Errorf("the %s of format %d is left as %q", way, version, stamp)
			}
		}
	}
}

// A rebuild replaces the only copy of a view's totals, so it must not guess at a past that was not recorded.
func TestAStreamOfFormat1IsRebuiltOnlyByForce(t *testing.T) {
	archive, err := zip.OpenReader(fixturePath(1))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  archive: {type: csv, dir: archive}\n"})
	restart(t, server, func() error { return errors.Join(os.RemoveAll(server.DataDir()), os.CopyFS(server.DataDir(), archive)) })
	const refresh, read = "REFRESH MATERIALIZED VIEW totals FROM TARGET archive", "SELECT flag, rows, n FROM totals ORDER BY 1"
	conn := harness.Connect(t, server.URL())
	want := harness.Run(t, conn, read)
	if _, err := conn.Exec(t.Context(), refresh); err == nil || !strings.Contains(err.Error(), "storage format 1") {
		t.Errorf("without FORCE: %v", err)
	}
	if got := harness.Run(t, conn, refresh+" FORCE;"+read); got != want {
		t.Errorf("rebuilt, the view has\n%s\nand had\n%s", got, want)
	}
}
