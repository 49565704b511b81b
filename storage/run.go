package storage

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

const (
	runBlockBytes = 8 << 10
	// A run's filter has a word for every keysPerWord keys, but lets more through rather than pass maxFilterWords.
	keysPerWord    = 5
	maxFilterWords = 1 << 20
)

// A Run is ascending keys, each with a value or deleted, in a scratch file. It
// never changes. Only a key for each block, and a Bloom filter, are in memory.
type Run struct {
	file   *Scratch
	blocks []blockHandle
	filter []uint64
	count  int
	size   int64
	// level counts the merges that its keys have been through.
	level int
	// recent is the block that a cursor has last read, since lookups tend to be close together.
	recent atomic.Pointer[block]
}

type blockHandle struct {
	lastKey []byte
	offset  int64
	size    int
}

// A block is entries, then where each starts, and then their number, as 4 bytes each.
// An entry is twice the key's length, plus one if it is deleted, then the key and the value.
type block struct {
	number       int
	data, starts []byte
}

func (b *block) len() int { return len(b.starts) / 4 }

func (b *block) entry(i int) (key, value []byte, deleted bool) {
	entry := b.data
	if i+1 < b.len() {
		entry = entry[:binary.LittleEndian.Uint32(b.starts[4*i+4:])]
	}
	entry = entry[binary.LittleEndian.Uint32(b.starts[4*i:]):]
	header, n := binary.Uvarint(entry)
	return entry[n:][:header/2], entry[n:][header/2:], header%2 == 1
}

// filterBits returns the word of the filter that stands for a key, and the key's bits in it.
func (r *Run) filterBits(key []byte) (*uint64, uint64) {
	hash := xxh3.Hash(key)
	return &r.filter[(hash>>32)*uint64(len(r.filter))>>32], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63) | 1<<(hash>>24&63)
}

// A RunWriter makes a Run. Its first failure is returned by Finish.
type RunWriter struct {
	run          *Run
	data, starts []byte
	lastKey      []byte
	err          error
}

// NewRun starts a run of at most so many keys.
func (s *Scratch) NewRun(keys int) *RunWriter {
	return &RunWriter{run: &Run{file: s, filter: make([]uint64, min(keys/keysPerWord+1, maxFilterWords))}}
}

// Add appends a key that is greater than all before it.
func (w *RunWriter) Add(key, value []byte, deleted bool) {
	header := 2 * uint64(len(key))
	if deleted {
		header++
	}
	w.starts = binary.LittleEndian.AppendUint32(w.starts, uint32(len(w.data)))
	w.data = append(binary.AppendUvarint(w.data, header), key...)
	w.lastKey = w.data[len(w.data)-len(key):]
	w.data = append(w.data, value...)
	word, bits := w.run.filterBits(key)
	*word |= bits
	if w.run.count++; len(w.data) >= runBlockBytes {
		w.flush()
	}
}

func (w *RunWriter) flush() {
	if w.err == nil && len(w.starts) > 0 {
		w.data = binary.LittleEndian.AppendUint32(append(w.data, w.starts...), uint32(len(w.starts)/4))
		handle := blockHandle{lastKey: bytes.Clone(w.lastKey), size: len(w.data)}
		handle.offset, w.err = w.run.file.Append(w.data)
		w.run.blocks, w.run.size = append(w.run.blocks, handle), w.run.size+int64(handle.size)
	}
	w.data, w.starts = w.data[:0], w.starts[:0]
}

// Finish returns the run.
func (w *RunWriter) Finish() (*Run, error) {
	w.flush()
	return w.run, w.err
}

// A RunCursor moves through a Run. What Key and Value return stays valid.
type RunCursor struct {
	run *Run
	// block is nil before the first move.
	block      *block
	at         int
	key, value []byte
	deleted    bool
	err        error
}

// Cursor returns a cursor before the run's first key.
func (r *Run) Cursor() *RunCursor { return &RunCursor{run: r} }

// load makes a block the cursor's, and reports whether there is such a one.
func (c *RunCursor) load(number int) bool {
	if c.err != nil || number < 0 || number >= len(c.run.blocks) {
		return false
	}
	if c.block != nil && c.block.number == number {
		return true
	}
	if c.block = c.run.recent.Load(); c.block != nil && c.block.number == number {
		return true
	}
	handle := c.run.blocks[number]
	data, err := c.run.file.Read(handle.offset, handle.size, nil)
	if c.err = err; err != nil {
		return false
	}
	end := len(data) - 4
	entries := end - 4*int(binary.LittleEndian.Uint32(data[end:]))
	c.block = &block{number, data[:entries], data[entries:end]}
	c.run.recent.Store(c.block)
	return true
}

func (c *RunCursor) moveTo(at int) bool {
	c.at = at
	c.key, c.value, c.deleted = c.block.entry(at)
	return true
}

// Next moves to the next key, or on a new cursor to the first.
func (c *RunCursor) Next() bool {
	switch {
	case c.block == nil:
		return c.load(0) && c.moveTo(0)
	case c.at+1 < c.block.len():
		return c.moveTo(c.at + 1)
	}
	return c.load(c.block.number+1) && c.moveTo(0)
}

// Prev moves to the key before.
func (c *RunCursor) Prev() bool {
	if c.at > 0 {
		return c.moveTo(c.at - 1)
	}
	return c.load(c.block.number-1) && c.moveTo(c.block.len()-1)
}

// Last moves to the last key.
func (c *RunCursor) Last() bool { return c.load(len(c.run.blocks)-1) && c.moveTo(c.block.len()-1) }

// SeekGE moves to the first key that is not less than key.
func (c *RunCursor) SeekGE(key []byte) bool {
	// Keys that are looked up in order are often the very next.
	if c.block != nil && c.at+1 < c.block.len() && c.moveTo(c.at+1) && bytes.Equal(c.key, key) {
		return true
	}
	number, _ := slices.BinarySearchFunc(c.run.blocks, key, func(b blockHandle, key []byte) int { return bytes.Compare(b.lastKey, key) })
	return c.load(number) && c.moveTo(sort.Search(c.block.len(), func(i int) bool {
		other, _, _ := c.block.entry(i)
		return bytes.Compare(other, key) >= 0
	}))
}

// Find moves to exactly key. Most keys that the run lacks cost no read.
func (c *RunCursor) Find(key []byte) bool {
	word, bits := c.run.filterBits(key)
	return *word&bits == bits && c.SeekGE(key) && bytes.Equal(c.key, key)
}

// Key implements Cursor.
func (c *RunCursor) Key() []byte { return c.key }

// Value implements Cursor.
func (c *RunCursor) Value() (value []byte, deleted bool) { return c.value, c.deleted }

// Err implements Cursor.
func (c *RunCursor) Err() error { return c.err }
