package crash

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

var flips = flag.Int("flips", 2, "how many random bytes of each file to flip, one at a time")

const (
	damageSchema = `
		CREATE STREAM s EXPORT TO TARGET out (k int, note text);
		CREATE MATERIALIZED VIEW v AS SELECT k, max(note) AS note, count(*) FROM s GROUP BY k;
		CREATE TABLE t (k int PRIMARY KEY, note text)`
	// readAll fails unless it can read every stored row.
	readAll = `SELECT count(*), sum(count), sum(k * ascii(note) * length(note)), (SELECT sum(k * ascii(note)) FROM t) FROM v`
)

// A specimen is a data folder with something in every kind of file, and what it holds.
type specimen struct {
	dir              string
	answer, exported string
}

// newSpecimen has rows in table files, in the WAL and in segments, for the views and for a target that is not declared yet.
func newSpecimen(t *testing.T) specimen {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), damageSchema)
	s := specimen{dir: server.DataDir(), exported: "k,note\n"}
	for round := range 3 {
		must(t, server.Stop())
		must(t, server.Start())
		conn := harness.Connect(t, server.URL())
		for i, size := range []int{10, 8000, 20, 30} {
			first, letter := 200*round+50*i, string(rune('a'+i))
			harness.Run(t, conn, fmt.Sprintf(`INSERT INTO s SELECT k, repeat('%s', %d) FROM generate_series(%d, %[3]d + 39) k;
				INSERT INTO t SELECT k, '%[1]s' FROM generate_series(%[3]d, %[3]d + 39) k`, letter, size, first))
			for k := range 40 {
				s.exported += fmt.Sprintf("%d,%s\n", first+k, strings.Repeat(letter, size))
			}
		}
		s.answer = harness.Run(t, conn, readAll)
	}
	harness.Eventually(t, "the last commit is marked as synced", func() bool { return isMarked(t, s.dir) })
	server.Kill()
	return s
}

func isMarked(t *testing.T, dir string) bool {
	logs, _ := filepath.Glob(filepath.Join(dir, "pebble", "*.log"))
	last := logs[len(logs)-1]
	for _, match := range regexp.MustCompile(filepath.Base(last)+` (\d+)`).FindAllSubmatch(read(t, filepath.Join(dir, "SYNCED")), -1) {
		if length, _ := strconv.Atoi(string(match[1])); length >= len(bytes.TrimRight(read(t, last), "\x00")) {
			return true
		}
	}
	return false
}

func read(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

// harms returns ways to damage a file's content, by name. Nil content stands for a removed file.
func harms(content []byte, random *rand.Rand) map[string][]byte {
	all := map[string][]byte{"removed": nil}
	used := len(bytes.TrimRight(content, "\x00"))
	if used == 0 {
		return all
	}
	for _, length := range []int{0, random.IntN(used), used - 1} {
		all[fmt.Sprint("cut at ", length)] = content[:length]
	}
	offsets := []int{0, used - 1}
	for range *flips {
		offsets = append(offsets, random.IntN(used))
	}
	for _, offset := range offsets {
		flipped := bytes.Clone(content)
		flipped[offset] ^= 1 << random.IntN(8)
		all[fmt.Sprint("flipped at ", offset)] = flipped
	}
	return all
}

// TestDamage requires that damage either changes nothing or is reported with the file's name.
func TestDamage(t *testing.T) {
	s, random := newSpecimen(t), rand.New(rand.NewPCG(*seed, 0))
	tried, reported := map[string]int{}, map[string]int{}
	must(t, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		kind := regexp.MustCompile(`[-.]?\d+`).ReplaceAllString(entry.Name(), "")
		for harm, content := range harms(read(t, filepath.Join(s.dir, name)), random) {
			tried[kind]++
			if complaint := s.openDamaged(t, name, harm, content); complaint != "" {
				reported[kind]++
				// An empty file that is gone has left no name.
				if named := entry.Name(); !strings.Contains(complaint, named) && !strings.HasPrefix(named, "marker.") {
					t.Errorf("%s %s: the report does not name it: %s", name, harm, complaint)
				}
			}
		}
		return nil
	}))
	t.Logf("seed %d: tried %v, reported %v", *seed, tried, reported)
	for _, kind := range []string{"FORMAT", "SYNCED", "MANIFEST", ".log", ".sst", ".seg"} {
		if reported[kind] == 0 {
			t.Errorf("no damage to a %s file was reported", kind)
		}
	}
}

// openDamaged serves a copy with one file changed. It returns the server's complaint, or "" if all is there.
func (s specimen) openDamaged(t *testing.T, name, harm string, content []byte) string {
	server := &harness.Server{Dir: t.TempDir(), Config: harness.Config{Deployment: "export:\n  out: {type: csv, dir: out}\n"}}
	defer os.RemoveAll(server.Dir)
	defer server.Kill()
	must(t, os.CopyFS(server.DataDir(), os.DirFS(s.dir)))
	if path := filepath.Join(server.DataDir(), name); content == nil {
		must(t, os.Remove(path))
	} else {
		must(t, os.WriteFile(path, content, 0o600))
	}
	if err := server.Start(); err != nil {
		return err.Error()
	}
	answer, complaint := ask(t, server, readAll)
	if complaint == "" && answer != s.answer {
		t.Errorf("%s %s: the server answers %s, want %s", name, harm, answer, s.answer)
	}
	harness.Eventually(t, "delivery ends or fails", func() bool {
		state, failure := ask(t, server, "SELECT coalesce(last_error, backlog_bytes::text) FROM weir_exports")
		if _, err := strconv.Atoi(state); err != nil {
			complaint += state + failure
			return true
		}
		return state == "0"
	})
	if err := server.Stop(); err != nil {
		complaint += server.Log()
	}
	var exported string
	files, _ := filepath.Glob(filepath.Join(server.Dir, "out", "s-*"))
	for _, file := range files {
		exported += string(read(t, file))
	}
	if !strings.HasPrefix(s.exported, exported) || complaint == "" && exported != s.exported {
		t.Errorf("%s %s: the export has %d bytes of %d, or wrong ones", name, harm, len(exported), len(s.exported))
	}
	return complaint
}

// ask returns a query's row, or the server's report of damage, or its last words.
func ask(t *testing.T, server *harness.Server, query string) (answer, complaint string) {
	conn, err := pgx.Connect(t.Context(), server.URL())
	if err == nil {
		defer conn.Close(t.Context())
		var results []*pgconn.Result
		if results, err = conn.PgConn().Exec(t.Context(), query).ReadAll(); err == nil {
			return strings.Join(harness.Lines(results[0], "|"), "\n"), ""
		}
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		if failure.Code != "XX001" {
			t.Errorf("damage is reported as %v", err)
		}
		return "", failure.Message
	}
	server.Kill()
	return "", server.Log()
}

func TestDiscardGivesUpADamagedOutbox(t *testing.T) {
	server, files, conn := serveStream(t, "")
	files.breakIt()
	harness.Run(t, conn, "INSERT INTO s SELECT repeat(md5(n::text), 100), 1 FROM generate_series(1, 200) n")
	segment := files.names("data/segments")[0]
	must(t, os.Truncate(files.path("data/segments", segment), 1000))
	files.mend()
	harness.Eventually(t, "weir_exports names the file", func() bool {
		return strings.Contains(harness.Run(t, conn, "SELECT last_error FROM weir_exports"), segment)
	})
	harness.Run(t, conn, "ALTER STREAM s DISCARD BACKLOG")
	harness.Run(t, conn, "INSERT INTO s VALUES ('a', 1)")
	awaitDelivery(t, server)
	expect(t, exported(t, server, files), "k,x\na,1\n")
}
