package storage

import (
	"bytes"
	"cmp"
	"container/heap"
	"slices"
)

// tierRuns is how many runs of one level are merged into one of the next.
const tierRuns = 16

// A Cursor gives ascending keys. After Next returns false, Err tells a failure from the end.
type Cursor interface {
	Next() bool
	Key() []byte
	Value() (value []byte, deleted bool)
	Err() error
}

// A Merger walks the keys of several cursors in order, each key once.
type Merger struct {
	// On has the cursors that are on the present key, in the order in which they were given.
	On      []Cursor
	cursors []Cursor
	taken   []int
	heads   heads
	err     error
}

// NewMerger returns a merger of cursors that have not moved yet.
func NewMerger(cursors []Cursor) *Merger {
	m := &Merger{cursors: cursors, heads: heads{keys: make([][]byte, len(cursors))}}
	for i := range cursors {
		m.taken = append(m.taken, i)
	}
	return m
}

// Next moves to the next key.
func (m *Merger) Next() bool {
	h := &m.heads
	for _, i := range m.taken {
		if m.cursors[i].Next() {
			h.keys[i], h.numbers = m.cursors[i].Key(), append(h.numbers, i)
			heap.Push(h, nil)
		} else {
			m.err = cmp.Or(m.err, m.cursors[i].Err())
		}
	}
	m.taken, m.On = m.taken[:0], m.On[:0]
	for m.err == nil && len(h.numbers) > 0 && (len(m.taken) == 0 || bytes.Equal(h.keys[h.numbers[0]], h.keys[m.taken[0]])) {
		m.taken, m.On = append(m.taken, h.numbers[0]), append(m.On, m.cursors[h.numbers[0]])
		heap.Pop(h)
	}
	return len(m.On) > 0
}

// Key returns the present key.
func (m *Merger) Key() []byte { return m.On[0].Key() }

// Value returns what the last cursor has for the present key.
func (m *Merger) Value() (value []byte, deleted bool) { return m.On[len(m.On)-1].Value() }

// Err returns the failure that ended the merge, if one did.
func (m *Merger) Err() error { return m.err }

// heads is a heap of the numbers of cursors, by their keys. Callers add and read the numbers themselves, which spares boxing them.
type heads struct {
	numbers []int
	keys    [][]byte
}

func (h *heads) Len() int      { return len(h.numbers) }
func (h *heads) Swap(i, j int) { h.numbers[i], h.numbers[j] = h.numbers[j], h.numbers[i] }
func (h *heads) Push(any)      {}
func (h *heads) Pop() any      { h.numbers = h.numbers[:len(h.numbers)-1]; return nil }

func (h *heads) Less(i, j int) bool {
	a, b := h.numbers[i], h.numbers[j]
	return cmp.Or(bytes.Compare(h.keys[a], h.keys[b]), a-b) < 0
}

// Runs is the runs of one file, oldest first. Its methods return a new list, and leave the old one as it is.
type Runs []*Run

// A Combiner returns the one value for a key that several runs have. With nil, the newest wins.
type Combiner func(oldestFirst []Cursor) ([]byte, error)

// Cursors returns a new cursor for each run.
func (runs Runs) Cursors() (cursors []Cursor) {
	for _, run := range runs {
		cursors = append(cursors, run.Cursor())
	}
	return cursors
}

// Plus adds a run, and merges the newest ones if they are many, so that their number grows with the logarithm of the keys.
func (runs Runs) Plus(run *Run, combine Combiner) (Runs, error) {
	first := len(runs)
	for first > 0 && runs[first-1].level <= run.level {
		first--
	}
	if runs = append(slices.Clip(runs), run); len(runs)-first < tierRuns {
		return runs, nil
	}
	merged, err := runs[first:].Merge(combine)
	if err != nil {
		return nil, err
	}
	return runs[:first].Plus(merged, combine)
}

// Merge makes one run of one or more.
func (runs Runs) Merge(combine Combiner) (*Run, error) {
	if len(runs) == 1 {
		return runs[0], nil
	}
	keys, level := 0, 0
	for _, run := range runs {
		keys, level = keys+run.count, max(level, run.level)
	}
	out, merger := runs[0].file.NewRun(keys), NewMerger(runs.Cursors())
	for out.run.level = level + 1; out.err == nil && merger.Next(); {
		value, deleted := merger.Value()
		if combine != nil && len(merger.On) > 1 {
			value, out.err = combine(merger.On)
		}
		out.Add(merger.Key(), value, deleted)
	}
	out.err = cmp.Or(out.err, merger.Err())
	return out.Finish()
}
