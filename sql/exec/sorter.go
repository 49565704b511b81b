package exec

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

const (
	// sortOverhead is what a rowSorter takes for each row.
	sortOverhead = 36
	// mergeWidth is how many runs are merged at once. Each takes a chunk of memory.
	mergeWidth = 64
	// mergedBytes bounds the chunks under one merged batch.
	mergedBytes = 4 << 20
)

// A sorter orders any number of rows, and keeps equal ones in their order. What
// does not fit in memory goes to a file in sorted runs, which are then merged.
// Every operator that has to bring rows together on disk does so with one.
type sorter struct {
	run    *run
	order  ordering
	rows   *buffer
	ranker rowSorter
	// pending are the rows in memory that have yet to be read.
	pending []int32
	out     *types.Batch

	file   *spillFile
	runs   []*tape
	merger *merger
}

func (r *run) newSorter(columns []types.Type, order ordering) *sorter {
	return &sorter{run: r, order: order, rows: r.newBuffer(columns...), out: types.NewBatch(columns...), file: &spillFile{run: r}}
}

// reset empties the sorter, and lets go of its file and of any large buffers.
func (s *sorter) reset() {
	s.freeRows()
	s.file.close()
	s.pending, s.runs, s.merger = nil, nil, nil
}

func (s *sorter) freeRows() {
	if s.rows.free() {
		s.ranker = rowSorter{}
	}
}

func (s *sorter) add(batch *types.Batch) error {
	if s.rows.append(batch); s.rows.fits(sortOverhead) {
		return nil
	}
	return s.writeRun()
}

func (s *sorter) writeRun() error {
	sorted := &tape{file: s.file}
	for rows := range slices.Chunk(s.ranker.sort(&s.rows.Batch, s.order), types.BatchRows) {
		s.out.Gather(&s.rows.Batch, rows)
		if err := sorted.write(s.out); err != nil {
			return err
		}
	}
	s.runs = append(s.runs, sorted)
	s.rows.reset()
	return nil
}

// finish ends the input.
func (s *sorter) finish() error {
	if len(s.runs) == 0 {
		s.pending = s.ranker.sort(&s.rows.Batch, s.order)
		return nil
	}
	err := s.writeRun()
	for s.freeRows(); err == nil && len(s.runs) > s.width(); {
		err = s.mergePass()
	}
	if err == nil {
		s.merger, err = s.merge(s.runs)
	}
	return err
}

// width returns how many runs to merge at once, which is fewer if rows are huge.
func (s *sorter) width() int {
	largest := chunkBytes
	for _, sorted := range s.runs {
		for _, c := range sorted.chunks {
			largest = max(largest, c.size)
		}
	}
	return max(2, mergeWidth*chunkBytes/largest)
}

// mergePass makes fewer, longer runs in a new file.
func (s *sorter) mergePass() error {
	old, groups := s.file, slices.Chunk(s.runs, s.width())
	defer old.close()
	s.file, s.runs = &spillFile{run: s.run}, nil
	for some := range groups {
		m, err := s.merge(some)
		if err != nil {
			return err
		}
		merged := &tape{file: s.file}
		if err := each(m.next, merged.write); err != nil {
			return err
		}
		s.runs = append(s.runs, merged)
	}
	return nil
}

// next returns the next rows in order, or nil.
func (s *sorter) next() (*types.Batch, error) {
	if s.merger != nil {
		return s.merger.next()
	}
	n := min(len(s.pending), types.BatchRows)
	if n == 0 {
		return nil, nil
	}
	s.out.Gather(&s.rows.Batch, s.pending[:n])
	s.pending = s.pending[n:]
	return s.out, s.run.canceled()
}

// A merger is a heap of sorted runs, by their next rows.
type merger struct {
	order ordering
	heads []*runHead
	out   *types.Batch
}

type runHead struct {
	tapeReader
	number, row int
}

func (s *sorter) merge(runs []*tape) (*merger, error) {
	m := &merger{order: s.order, out: s.out}
	for i, sorted := range runs {
		head := &runHead{tapeReader: tapeReader{tape: sorted, rows: types.NewBatch(s.out.Types()...)}, number: i}
		if rows, err := head.next(); err != nil {
			return nil, err
		} else if rows != nil {
			heap.Push(m, head)
		}
	}
	return m, nil
}

func (m *merger) Len() int      { return len(m.heads) }
func (m *merger) Swap(i, j int) { m.heads[i], m.heads[j] = m.heads[j], m.heads[i] }
func (m *merger) Push(head any) { m.heads = append(m.heads, head.(*runHead)) }
func (m *merger) Pop() any      { m.heads = m.heads[:len(m.heads)-1]; return nil }

func (m *merger) Less(i, j int) bool {
	a, b := m.heads[i], m.heads[j]
	return cmp.Or(m.order.compare(a.rows, a.row, b.rows, b.row), a.number-b.number) < 0
}

func (m *merger) next() (*types.Batch, error) {
	m.out.Reset()
	for read := 0; len(m.heads) > 0 && m.out.Len < types.BatchRows && read < mergedBytes; heap.Fix(m, 0) {
		head := m.heads[0]
		m.out.AppendRange(head.rows, head.row, head.row+1)
		if head.row++; head.row < head.rows.Len {
			continue
		}
		head.row, read = 0, read+head.tape.chunks[head.chunk-1].size
		if rows, err := head.next(); err != nil {
			return nil, err
		} else if rows == nil {
			heap.Pop(m)
		}
	}
	if m.out.Len == 0 {
		return nil, nil
	}
	return m.out, nil
}
