package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// cachedChunks is enough for the path of a binary search through a shelf.
const cachedChunks = 32

// A shelf keeps any number of rows for reading by number: in memory while they
// fit, and from then on all but the last few on a tape.
//
// Reads return no error, for the sake of their callers' loops. A failed one gives
// NULLs and sets run.failure, which fails the statement before any row leaves it.
type shelf struct {
	// tail has the rows that follow those on the tape.
	tail *buffer
	file spillFile
	tape tape
	// cache has the chunks last read, the latest first.
	cache []cachedChunk
	view  view
	// pinned, if set, says what the rows are, and that they must not spill.
	pinned string
}

type cachedChunk struct {
	rowRange
	rows *types.Batch
}

func (r *run) newShelf(columns ...types.Type) *shelf {
	s := &shelf{tail: r.newBuffer(columns...), file: spillFile{run: r}}
	s.tape.file = &s.file
	return s
}

func (s *shelf) len() int { return s.tape.rows + s.tail.Len }

func (s *shelf) reset() {
	s.tail.free()
	s.file.close()
	s.tape, s.cache = tape{file: &s.file}, nil
}

func (s *shelf) add(rows *types.Batch) error {
	s.tail.append(rows)
	switch {
	case s.pinned != "":
		return s.tail.need(s.pinned)
	case s.tape.rows == 0 && s.tail.fits(0), s.tape.rows > 0 && s.tail.bytes < chunkBytes:
		return nil
	}
	err := s.tape.write(&s.tail.Batch)
	// Another reader may still be looking at these vectors.
	s.tail.replace()
	return err
}

// at returns a batch that has a row, and the row's place in it. Nothing overwrites the batch before reset.
func (s *shelf) at(row int) (*types.Batch, int) {
	if row >= s.tape.rows && s.file.run.failure == nil {
		return &s.tail.Batch, row - s.tape.rows
	}
	return s.fetch(row)
}

func (s *shelf) fetch(row int) (*types.Batch, int) {
	for i, found := range s.cache {
		if found.first <= row && row < found.end {
			copy(s.cache[1:], s.cache[:i])
			s.cache[0] = found
			return found.rows, row - found.first
		}
	}
	run, number, rows := s.file.run, s.tape.find(row), types.NewBatch(s.tail.Types()...)
	if run.failure == nil {
		run.failure = s.tape.read(number, rows)
	}
	if run.failure != nil {
		rows.Reset()
		for _, column := range rows.Columns {
			column.AppendNull()
		}
		rows.Len = 1
		return rows, 0
	}
	end, kept := s.tape.chunks[number].end, cachedChunks-1
	if s.tape.chunks[number].size > 4*chunkBytes {
		kept = 1
	}
	s.cache = slices.Insert(slices.Delete(s.cache, min(kept, len(s.cache)), len(s.cache)), 0, cachedChunk{rowRange{end - rows.Len, end}, rows})
	return rows, row - (end - rows.Len)
}

// int returns the value in a row of a shelf of integers.
func (s *shelf) int(row int) int {
	rows, i := s.at(row)
	return int(rows.Columns[0].Ints[i])
}

// from returns some of the rows from first up to end, in view, or nil if there are none.
func (s *shelf) from(first, end int, view *view) *types.Batch {
	if first >= end {
		return nil
	}
	rows, i := s.at(first)
	return view.of(rows, i, min(rows.Len, i+min(end-first, types.BatchRows)))
}

// slice returns exactly the rows from first up to end, which are at most a batch, until the next call.
func (s *shelf) slice(first, end int) *types.Batch {
	if rows := s.from(first, end, &s.view); rows.Len == end-first {
		return rows
	}
	joined := types.NewBatch(s.tail.Types()...)
	for joined.Len < end-first {
		rows := s.from(first+joined.Len, end, &s.view)
		joined.AppendRange(rows, 0, rows.Len)
	}
	return joined
}

// gather makes out the rows with the given numbers.
func (s *shelf) gather(out *types.Batch, numbers []int32) {
	if s.tape.rows == 0 {
		out.Gather(&s.tail.Batch, numbers)
		return
	}
	out.Reset()
	for _, number := range numbers {
		rows, i := s.at(int(number))
		out.AppendRange(rows, i, i+1)
	}
}

// A shelfCursor reads a shelf in order.
type shelfCursor struct {
	at   int
	view view
}

func (c *shelfCursor) next(s *shelf) (*types.Batch, error) {
	rows := s.from(c.at, s.len(), &c.view)
	if rows == nil || s.file.run.failure != nil {
		return nil, s.file.run.failure
	}
	c.at += rows.Len
	return rows, nil
}
