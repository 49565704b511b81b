package simulation

import (
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	crashes   = flag.Int("crashes", 150, "go on to further seeds until the server has crashed so often")
	trace     = flag.Bool("trace", false, "print each transaction, fault and log line")
)

// worldVariable names the file in which a child process finds its world, and leaves it.
const worldVariable = "WEIR_TEST_WORLD"

func TestCrashes(t *testing.T) {
	if file := os.Getenv(worldVariable); file != "" {
		synctest.Test(t, func(*testing.T) { loadWorld(file).run(file) })
	}
	counts := map[string]int{}
	for seed := *firstSeed; counts[crashCount] < *crashes; seed++ {
		w, err := simulate(t, os.Args[0], newWorld(seed))
		if err != nil {
			t.Fatalf("%v\nto run it again: go test ./tests/simulation -run Crashes -seed %d -crashes 1 -trace", err, seed)
		}
		for name, count := range w.Counts {
			counts[name] += count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%8d %s", counts[name], name)
	}
}

// simulate runs a world to its end, in as many processes of a test binary as that takes.
func simulate(t *testing.T, binary string, w *world) (*world, error) {
	file := filepath.Join(t.TempDir(), "world")
	defer os.Remove(file)
	for w.save(file); !w.Finished; {
		child := exec.Command(binary, "-test.run=^TestCrashes$", "-test.timeout=5m", fmt.Sprint("-trace=", *trace))
		child.Env = append(os.Environ(), worldVariable+"="+file, fmt.Sprint("GOMAXPROCS=", 1+w.Seed%2), "GOGC=400", "GORACE=halt_on_error=1 atexit_sleep_ms=0")
		output, err := child.CombinedOutput()
		if *trace {
			fmt.Print(string(output))
		}
		before := w.Lives
		if w = loadWorld(file); w.Lives == before || (err == nil) != w.Finished {
			return nil, errors.Join(fmt.Errorf("seed %d: %s", w.Seed, strings.TrimSpace(string(output))), err)
		}
	}
	return w, nil
}

func (w *world) save(path string) {
	file := value(os.Create(path))
	must(errors.Join(gob.NewEncoder(file).Encode(w), file.Close()))
}

func loadWorld(path string) *world {
	file := value(os.Open(path))
	defer file.Close()
	w := newWorld(0)
	w.Tenants = nil
	must(gob.NewDecoder(file).Decode(w))
	return w
}
