package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// chunkBytes is about how much memory the rows of one chunk take.
const chunkBytes = 64 << 10

// A spillFile is one operator's file, made when it is first written.
type spillFile struct {
	run    *run
	file   spill.File
	buffer []byte
}

func (f *spillFile) close() {
	if f.file != nil {
		f.run.space.CloseFile(f.file)
		f.file = nil
	}
}

// A tape is rows in a file, in chunks that can be read in any order.
type tape struct {
	file   *spillFile
	chunks []chunk
	rows   int
	piece  view
}

type chunk struct {
	offset int64
	size   int
	// end is the number of rows in this chunk and those before it.
	end int
}

// write appends rows, cut into chunks.
func (t *tape) write(rows *types.Batch) error {
	for first, end := 0, 0; first < rows.Len; first = end {
		for bytes := 0; end < rows.Len && bytes < chunkBytes && end-first < types.BatchRows; end++ {
			bytes += rows.Footprint(end, end+1)
		}
		if err := t.writeChunk(t.piece.of(rows, first, end)); err != nil {
			return err
		}
	}
	t.piece = view{}
	return t.file.run.canceled()
}

func (t *tape) writeChunk(rows *types.Batch) error {
	f := t.file
	if f.file == nil {
		f.file = f.run.space.NewFile()
	}
	f.buffer = rows.Encode(f.buffer[:0])
	offset, err := f.file.Append(f.buffer)
	if err == nil {
		t.rows += rows.Len
		t.chunks = append(t.chunks, chunk{offset, len(f.buffer), t.rows})
	}
	return err
}

// read makes into the rows of one chunk.
func (t *tape) read(number int, into *types.Batch) (err error) {
	f, at := t.file, t.chunks[number]
	if f.buffer, err = f.file.Read(at.offset, at.size, f.buffer); err != nil {
		return err
	}
	if err := into.Decode(f.buffer); err != nil {
		return err
	}
	return f.run.canceled()
}

// find returns the chunk that has a row.
func (t *tape) find(row int) int {
	number, _ := slices.BinarySearchFunc(t.chunks, row+1, func(c chunk, end int) int { return c.end - end })
	return number
}

// A tapeReader reads a tape from its start.
type tapeReader struct {
	tape  *tape
	chunk int
	rows  *types.Batch
}

// next returns the rows of the next chunk, or nil.
func (r *tapeReader) next() (*types.Batch, error) {
	if r.chunk == len(r.tape.chunks) {
		return nil, nil
	}
	r.chunk++
	return r.rows, r.tape.read(r.chunk-1, r.rows)
}
