package simulation

import (
	"math/rand/v2"
	"strings"
	"syscall"
	"time"
)

const (
	livesPerSeed = 25
	tenantCount  = 3
	crashCount   = "crashes"
)

// A world is all that outlives the server: its disk, the time, and what its clients and consumer know.
type world struct {
	Seed     uint64
	Lives    int
	Finished bool
	// Sabotage names the files whose fsync does nothing: "wal", "export" or "segments".
	Sabotage string

	Disk image
	// Now is the server's clock in seconds, and Latest the furthest that it has been.
	Now, Latest int64
	Tenants     []*tenant
	Consumer    consumer
	Counts      map[string]int
}

func newWorld(seed uint64) *world {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	w := &world{Seed: seed, Now: start, Latest: start, Counts: map[string]int{}, Consumer: newConsumer()}
	for i := range tenantCount {
		w.Tenants = append(w.Tenants, &tenant{Number: i})
	}
	return w
}

// run is the child process.
func (w *world) run(file string) {
	for w.Lives < livesPerSeed {
		newLife(w, file).live()
	}
	newLife(w, file).settle()
	w.Finished = true
	w.Counts["seeds"]++
	w.save(file)
	syscall.Exit(0) // Package testing forbids os.Exit(0).
}

// moveClock lets a little time pass, or makes it jump either way.
func (w *world) moveClock(random *rand.Rand) {
	switch random.IntN(12) {
	case 0:
		w.Now -= random.Int64N(90)
		w.Counts["clock jumps"]++
	case 1:
		w.Now = w.Latest + random.Int64N(3600)
		w.Counts["clock jumps"]++
	case 2, 3, 4:
		w.Now = w.Latest + random.Int64N(20)
	default:
		w.Now += random.Int64N(8)
	}
	w.Latest = max(w.Latest, w.Now)
}

func (w *world) ignoresSync(path string) bool {
	switch w.Sabotage {
	case "wal":
		return isWAL(path)
	case "export":
		return isExport(path) && strings.Contains(path, "active-")
	case "segments":
		return strings.HasSuffix(path, "/segments")
	}
	return false
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
