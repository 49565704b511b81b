package simulation

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

var mutate = flag.Bool("mutate", false, "also build the server with bugs in its code, which takes a build for each")

// A bug is planted by a disk that ignores some fsyncs, or by building with one piece of a source file replaced.
type bug struct {
	name, sabotage    string
	file, old, broken string
	// symptom is what the simulation should say.
	symptom string
}

const (
	lostCommit = `lacks \[|does not exist|damaged|export file`
	lostRows   = `export file`
)

var diskBugs = []bug{
	{name: "no fsync of the journal", sabotage: "wal", symptom: lostCommit},
	{name: "cursor moves before the rows are durable", sabotage: "export", symptom: lostRows},
	{name: "no fsync of the segment folder", sabotage: "segments", symptom: `\.seg is missing|export file`},
}

var codeBugs = []bug{
	{name: "commit without fsync", file: "server/engine/committer.go", old: "c.batch.Commit(true)", broken: "c.batch.Commit(false)", symptom: lostCommit},
	{
		name: "cursor moves before delivery", file: "export/loop.go", symptom: lostRows,
		old:    "cursor, err := l.target.Deliver(",
		broken: "l.save(target.Cursor{Row: last, State: l.position().State})\ncursor, err := l.target.Deliver(",
	},
}

func TestCatchesBugs(t *testing.T) {
	bugs := diskBugs
	if *mutate {
		bugs = append(bugs, codeBugs...)
	}
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			binary := b.build(t)
			for seed := range uint64(20) {
				w := newWorld(*firstSeed + seed)
				w.Sabotage = b.sabotage
				// A bug can do other harm first. A folder that is never synced brings back an old file under a reused name.
				if _, err := simulate(t, binary, w); err != nil {
					if t.Logf("%.300v", err); regexp.MustCompile(b.symptom).MatchString(err.Error()) {
						return
					}
				}
			}
			t.Errorf("no seed showed the symptom %q", b.symptom)
		})
	}
}

// build returns a test binary that has the bug.
func (b bug) build(t *testing.T) string {
	if b.file == "" {
		return os.Args[0]
	}
	dir, original := t.TempDir(), filepath.Join(harness.Root(), b.file)
	source := string(value(os.ReadFile(original)))
	if strings.Count(source, b.old) != 1 {
		t.Fatalf("%s does not have %q exactly once", b.file, b.old)
	}
	changed, overlay, binary := filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "simulation.test")
	must(os.WriteFile(changed, []byte(strings.Replace(source, b.old, b.broken, 1)), 0o600))
	must(os.WriteFile(overlay, value(json.Marshal(map[string]any{"Replace": map[string]string{original: changed}})), 0o600))
	if output, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}
