package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"syscall"
)

// pgbench is a load that PostgreSQL's own tool drives. It has a seed and a
// number of runs rather than a duration, so that every side gets the same rows.
type pgbench struct {
	script string
	// protocol is "simple" or "prepared".
	protocol string
	clients  int
	// runs is how often the script runs, over all clients, and rows how many rows or reads each run counts for.
	runs, rows int
}

var pgbenchRate = regexp.MustCompile(`tps = ([0-9.]+) \(without initial connection time\)`)

// run is a step.
func (p pgbench) run(t *trial) (float64, error) {
	program, err := t.postgresProgram("pgbench")
	if err != nil {
		return 0, err
	}
	script := filepath.Join(t.dir, "script.sql")
	if err := os.WriteFile(script, []byte(p.script), 0o600); err != nil {
		return 0, err
	}
	syscall.Sync() // See rate.
	printed, err := output(t.ctx, program, "--no-vacuum", "--random-seed=1", "--file", script, "--protocol", p.protocol,
		"--client", strconv.Itoa(p.clients), "--jobs", strconv.Itoa(min(p.clients, runtime.NumCPU())),
		"--transactions", strconv.Itoa(max(1, p.runs/p.clients)), "--define", "time=2027-01-04 09:00:00", t.db.URL())
	if err != nil {
		return 0, err
	}
	match := pgbenchRate.FindStringSubmatch(printed)
	if match == nil {
		return 0, fmt.Errorf("pgbench gives no rate:\n%s", printed)
	}
	runsPerSecond, err := strconv.ParseFloat(match[1], 64)
	return runsPerSecond * float64(p.rows), err
}
