package simulation

import (
	"math/rand/v2"
	"strings"
)

// A trap waits for so many steps on some kind of file. Aiming at a kind makes
// rare steps, such as those on the manifest, as likely as common ones.
type trap struct {
	part string
	// fromStart makes the steps of recovery count too.
	fromStart bool
	// left counts down, and is negative once the trap has sprung.
	left int
}

func newTrap(random *rand.Rand) *trap {
	t := pick(random,
		trap{"", true, 50}, trap{"", true, 50}, trap{"", false, 500}, trap{".log", false, 40}, trap{".log", false, 150},
		trap{".sst", false, 8}, trap{"MANIFEST", false, 4}, trap{"SYNCED", false, 8}, trap{"/segments", false, 12},
		trap{"/scratch", false, 20}, trap{exportDir, false, 40}, trap{exportDir, false, 200})
	t.left = random.IntN(t.left)
	return &t
}

func (t *trap) springs(path string, started bool) bool {
	if t.left < 0 || !started && !t.fromStart || !strings.Contains(path, t.part) {
		return false
	}
	t.left--
	return t.left < 0
}

// A plan is the faults of one life.
type plan struct {
	crash    *trap
	failures []*trap
}

func newPlan(random *rand.Rand) plan {
	p := plan{crash: newTrap(random)}
	for range pick(random, 0, 0, 0, 1, 2) {
		p.failures = append(p.failures, newTrap(random))
	}
	return p
}

func (p plan) judge(path string, started bool) verdict {
	if p.crash != nil && p.crash.springs(path, started) {
		return crash
	}
	for _, failure := range p.failures {
		if !failure.springs(path, started) {
			continue
		}
		// A failed start ends the process. Pebble relies on that: it leaves goroutines behind that panic.
		if !started && strings.HasPrefix(path, dataDir+"/pebble") && !strings.HasSuffix(path, ".sst") {
			return crash
		}
		return fail
	}
	return proceed
}
