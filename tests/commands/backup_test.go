package commands

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

const backupSchema = `CREATE STREAM s EXPORT TO TARGET archive (n bigint, pad text);
	CREATE MATERIALIZED VIEW v AS SELECT count(*), max(n) FROM s;
	CREATE TABLE t (n bigserial PRIMARY KEY); CREATE ROLE ann LOGIN PASSWORD 'secret'`

const addOne = "WITH next AS (INSERT INTO t DEFAULT VALUES RETURNING n) INSERT INTO s SELECT n, repeat('x', (n % 50 / 49 * 300000)::int) FROM next"

func archiveIn(dir string) string { return "export:\n  archive: {type: csv, dir: " + dir + "}\n" }

// restored returns a server on a backup.
func restored(t *testing.T, backup, deployment string) *harness.Server {
	t.Helper()
	server := &harness.Server{Config: harness.Config{Deployment: deployment}, Dir: t.TempDir()}
	run(t, weir(t, "restore", backup, "--data", server.DataDir()), 0, "^$")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		var content []byte
		if content, err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
			break
		}
		files[entry.Name()] = string(content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// exportedNumbers returns the first column of some CSV files, in order of their names.
func exportedNumbers(files map[string]string) string {
	var numbers []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, line := range slices.Collect(strings.Lines(files[name]))[1:] {
			number, _, _ := strings.Cut(line, ",")
			numbers = append(numbers, number)
		}
	}
	return strings.Join(numbers, "\n")
}

func stop(t *testing.T, server *harness.Server) {
	t.Helper()
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
}

func TestABackupUnderLoadIsOneCommitWithItsUndeliveredRows(t *testing.T) {
	server, backups := harness.Serve(t, harness.Config{}), t.TempDir()
	writer := harness.Connect(t, server.URL())
	harness.Run(t, writer, backupSchema)
	harness.Run(t, writer, strings.Repeat(addOne+";", 60))
	var writing sync.WaitGroup
	var done atomic.Bool
	writing.Go(func() {
		for !done.Load() {
			if _, err := writer.Exec(t.Context(), addOne); err != nil {
				t.Error(err)
				return
			}
		}
	})
	run(t, weir(t, "backup", "--url", server.URL(), backups), 0, `\.weirbackup\n$`)
	done.Store(true)
	writing.Wait()

	archive := t.TempDir()
	second := restored(t, backups, archiveIn(archive))
	conn := harness.Connect(t, second.URL())
	harness.Run(t, conn, addOne)
	if got := harness.Run(t, conn, "SELECT count > 60, (count, max) = (SELECT count(*), max(n) FROM t) FROM v"); got != "t|t" {
		t.Errorf("the view and the table: %s", got)
	}
	harness.Connect(t, strings.Replace(second.URL(), "weir@", "ann:secret@", 1))
	want := harness.Run(t, conn, "SELECT n FROM t ORDER BY n")
	if stop(t, second); exportedNumbers(filesIn(t, archive)) != want {
		t.Error("the exported rows are not the table's")
	}
}

func TestARestoredServerLeavesNewerFilesAlone(t *testing.T) {
	for name, end := range map[string]func(*harness.Server){"stopped": func(s *harness.Server) { stop(t, s) }, "killed": (*harness.Server).Kill} {
		archive, backup := t.TempDir(), filepath.Join(t.TempDir(), "backup")
		server := harness.Serve(t, harness.Config{Deployment: archiveIn(archive)})
		conn := harness.Connect(t, server.URL())
		deliver := func(statements string) {
			harness.Run(t, conn, statements)
			harness.Eventually(t, "all is delivered", func() bool {
				return harness.Run(t, conn, "SELECT committed_rows = delivered_rows FROM weir_exports") == "t"
			})
		}
		deliver(backupSchema + "; INSERT INTO s VALUES (1), (2)")
		run(t, weir(t, "backup", "--url", server.URL(), backup), 0, "backup\n$")
		deliver("INSERT INTO s VALUES (3), (4)")
		end(server)
		before := filesIn(t, archive)

		second := restored(t, backup, archiveIn(archive))
		conn = harness.Connect(t, second.URL())
		deliver("INSERT INTO s VALUES (30)")
		stop(t, second)
		after := filesIn(t, archive)
		for file, content := range before {
			if after[file] != content {
				t.Errorf("%s: %s was %q, and is %q", name, file, content, after[file])
			}
			delete(after, file)
		}
		if got := exportedNumbers(after); got != "30" {
			t.Errorf("%s: the new files hold %q", name, got)
		}
	}
}

func TestBackupAndRestoreRefuse(t *testing.T) {
	server, dir := harness.Serve(t, harness.Config{}), t.TempDir()
	harness.Run(t, harness.Connect(t, server.URL()), backupSchema+";"+strings.Repeat(addOne+";", 60))
	backup, data := filepath.Join(dir, "backup"), filepath.Join(t.TempDir(), "data")
	run(t, weir(t, "backup", "--url", strings.Replace(server.URL(), "weir@", "ann:secret@", 1), backup), 1, "42501")
	run(t, weir(t, "backup", "--url", server.URL(), backup), 0, "")
	run(t, weir(t, "backup", "--url", server.URL(), backup), 1, "never overwrites")
	files := filesIn(t, dir)
	if info, err := os.Stat(backup); err != nil || info.Mode() != 0o600 || len(files) != 1 {
		t.Errorf("%d files, %v, %v", len(files), info, err)
	}
	run(t, weir(t, "restore", backup, "--data", server.DataDir()), 1, "is not empty")
	run(t, weir(t, "restore", write(t, dir, "text", "SELECT 1;"), "--data", data), 1, "not a weir backup")
	whole := files["backup"]
	for _, broken := range []string{whole[:len(whole)-1], whole[:len(whole)/2], whole[:len(whole)-1] + string([]byte{^whole[len(whole)-1]})} {
		run(t, weir(t, "restore", write(t, dir, "broken", broken), "--data", data), 1, "damaged or cut short|not a weir backup")
		if left := filesIn(t, data); len(left) > 0 {
			t.Fatalf("a failed restore left %d files", len(left))
		}
	}

	segments, _ := filepath.Glob(filepath.Join(server.DataDir(), "segments", "*.seg"))
	if err := os.Truncate(segments[0], 1000); err != nil {
		t.Fatal(err)
	}
	run(t, weir(t, "backup", "--url", server.URL(), filepath.Join(dir, "later")), 1, filepath.Base(segments[0])+".*XX001")
}

func TestARestoredServerRepeatsNoRowOfAFinishedFile(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(server *harness.Server, conn *pgx.Conn)
		want string
	}{
		// Row 4 is not in the backup, and its number is given out again.
		"delivered since": {want: "1\n2\n3\n4\n30", end: func(server *harness.Server, conn *pgx.Conn) {
			harness.Run(t, conn, "INSERT INTO s VALUES (4)")
			stop(t, server)
			server.Deployment = archiveIn(filepath.Join(server.Dir, "archive"))
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			stop(t, server)
		}},
		"killed at once": {want: "1\n2\n3\n30", end: func(server *harness.Server, _ *pgx.Conn) { server.Kill() }},
	} {
		server, backup := harness.Serve(t, harness.Config{Deployment: archiveIn("archive")}), filepath.Join(t.TempDir(), "backup")
		archive, conn := filepath.Join(server.Dir, "archive"), harness.Connect(t, server.URL())
		harness.Run(t, conn, backupSchema+"; INSERT INTO s VALUES (1), (2)")
		harness.Eventually(t, "all is delivered", func() bool { return harness.Run(t, conn, "SELECT delivered_rows FROM weir_exports") == "2" })
		// With its target undeclared, row 3 is still in the outbox at the backup.
		server.Deployment = "export: {}\n"
		server.Crash(t)
		conn = harness.Connect(t, server.URL())
		harness.Run(t, conn, "INSERT INTO s VALUES (3)")
		run(t, weir(t, "backup", "--url", server.URL(), backup), 0, "backup\n$")
		c.end(server, conn)

		second := restored(t, backup, archiveIn(archive))
		conn = harness.Connect(t, second.URL())
		harness.Run(t, conn, "INSERT INTO s VALUES (30); CREATE MATERIALIZED VIEW late AS SELECT count(*), sum(n) FROM s")
		harness.Eventually(t, "all is delivered", func() bool { return harness.Run(t, conn, "SELECT delivered_rows FROM weir_exports") == "4" })
		if got := harness.Run(t, conn, "REFRESH MATERIALIZED VIEW late FROM TARGET archive; TABLE late"); got != "4|36" {
			t.Errorf("%s: the rebuilt view has %s", name, got)
		}
		stop(t, second)
		files := filesIn(t, archive)
		if got := exportedNumbers(files); got != c.want || strings.HasPrefix(slices.Min(slices.Collect(maps.Keys(files))), "active-") {
			t.Errorf("%s: the files are %q", name, files)
		}
	}
}
