package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// A benchmark is one case: a job, and the sides that do it by turns.
type benchmark struct {
	name, about string
	// unit is that of the figure which a side's work returns.
	unit unit
	// sides starts with weir, which is compared with each of the others.
	sides []side
	// under has the goals that need no peer: weir's figure, memory and disk stay below those that are set.
	under sample
}

// A side is one system's way to do the job. Each run has a new database.
type side struct {
	system *system
	// note tells apart the sides of one system.
	note string
	// schema is run first, and then prepare. Neither counts.
	schema  string
	prepare []step
	work    step
	// check is a query whose rows must be the same on every side that has one.
	check string
	// goal is how many times as fast as this side weir should be, if there is a goal.
	goal float64
}

// A step acts on a trial's database, and returns a figure. It times only what the figure is about.
type step func(*trial) (float64, error)

// A trial is one run of one side.
type trial struct {
	*lab
	// dir is a folder of its own.
	dir string
	db  database
	// disk is the peak size of the data folder, if a step watches it.
	disk int64
}

// A sample is what a trial measures. Memory and disk are peaks in bytes, or 0 if unknown.
type sample struct {
	figure       float64
	memory, disk int64
}

type unit string

const (
	rowRate  unit = "rows/s"
	readRate unit = "reads/s"
	seconds  unit = "s"
)

// A scale shrinks or grows the cases.
type scale float64

func (s scale) of(n int) int { return max(1, int(float64(n)*float64(s))) }

// A system is weir or a peer.
type system struct {
	name  string
	start func(*trial) (database, error)
}

// A database is a system while it runs, with nothing in it at first.
type database interface {
	// Exec runs statements.
	Exec(statements string) error
	// Query returns rows as lines, with a tab between values.
	Query(query string) ([]string, error)
	// URL is where PostgreSQL's clients connect, if they can.
	URL() string
	// PID is the process whose memory counts, with that of its children, or 0.
	PID() int
	Close() error
}

func (s side) label() string {
	if s.note == "" {
		return s.system.name
	}
	return s.system.name + ", " + s.note
}

// run returns the samples of each side. The sides take turns, so a noisy minute hits all of them.
func (b benchmark) run(l *lab, runs int) ([][]sample, error) {
	samples := make([][]sample, len(b.sides))
	var first []string
	for range runs {
		for i, s := range b.sides {
			measured, rows, err := s.run(l)
			if err == nil && first != nil && s.check != "" {
				err = agree(first, rows)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.label(), err)
			}
			if first == nil {
				first = rows
			}
			samples[i] = append(samples[i], measured)
		}
	}
	return samples, nil
}

func (s side) run(l *lab) (measured sample, rows []string, err error) {
	t := &trial{lab: l}
	if t.dir, err = os.MkdirTemp(l.scratch, "trial-"); err != nil {
		return measured, nil, err
	}
	defer os.RemoveAll(t.dir)
	if t.db, err = s.system.start(t); err != nil {
		return measured, nil, err
	}
	defer func() { err = errors.Join(err, t.db.Close()) }()
	for _, prepare := range slices.Concat([]step{execute(s.schema)}, s.prepare) {
		if _, err := prepare(t); err != nil {
			return measured, nil, err
		}
	}
	pid := t.db.PID()
	peakMemory := watch(200*time.Millisecond, func() int64 { return memoryOf(pid) })
	measured.figure, err = s.work(t)
	// The work may have started a new process.
	measured.memory, measured.disk = max(peakMemory(), memoryOf(t.db.PID())), t.disk
	if err != nil || s.check == "" {
		return measured, nil, err
	}
	if rows, err = t.db.Query(s.check); err == nil && len(rows) == 0 {
		err = errors.New("the check finds no rows")
	}
	return measured, rows, err
}
