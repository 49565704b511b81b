package storage

import (
	"bytes"
	"encoding/binary"

	"github.com/tidwall/btree"
)

const maxArenaBytes = 256 << 10

// Changes is an ordered set of puts and deletes that are not committed yet.
// Its zero value is empty, and a nil *Changes reads as empty. Any number of
// goroutines may read one that nobody changes.
type Changes struct {
	tree *btree.BTreeG[change]
	// arena is the block that new keys and values are copied to. Bytes in it
	// never change, so clones share them.
	arena []byte
	size  int64
	// copiedBytes counts all that has gone to arenas, even if it is replaced since.
	copiedBytes int
	// runs has the changes that are older than those in tree, and err the failure of a Lookup there.
	runs Runs
	err  error
	// hints remember where each relation and index was last written, which
	// makes ascending keys cheap even when several are written in turn.
	hints [8]btree.PathHint
}

type change struct {
	// head is the first 16 bytes of the key, so that few comparisons leave the node.
	head    [2]uint64
	data    []byte // the key, then the value
	keyLen  uint32
	deleted bool
}

func newChange(data []byte, keyLen int) change {
	var head [16]byte
	copy(head[:], data[:keyLen])
	return change{
		head: [2]uint64{binary.BigEndian.Uint64(head[:]), binary.BigEndian.Uint64(head[8:])},
		data: data, keyLen: uint32(keyLen),
	}
}

func probe(key []byte) change { return newChange(key, len(key)) }

func (c *change) key() []byte   { return c.data[:c.keyLen:c.keyLen] }
func (c *change) value() []byte { return c.data[c.keyLen:] }

func changeLess(a, b change) bool {
	if a.head[0] != b.head[0] {
		return a.head[0] < b.head[0]
	}
	if a.head[1] != b.head[1] {
		return a.head[1] < b.head[1]
	}
	return bytes.Compare(a.key(), b.key()) < 0
}

// Set puts a copy of key and value.
func (c *Changes) Set(key, value []byte) { c.add(c.copied(key, value)) }

// Delete removes key, and hides it in what lies under an Overlay.
func (c *Changes) Delete(key []byte) {
	removal := c.copied(key, nil)
	removal.deleted = true
	c.add(removal)
}

func (c *Changes) copied(key, value []byte) change {
	n := len(key) + len(value)
	if cap(c.arena)-len(c.arena) < n {
		c.arena = make([]byte, 0, max(n, min(2*cap(c.arena), maxArenaBytes)))
	}
	start := len(c.arena)
	c.copiedBytes += n
	c.arena = append(append(c.arena, key...), value...)
	return newChange(c.arena[start:start+n:start+n], len(key))
}

func (c *Changes) add(item change) {
	if c.tree == nil {
		c.tree = btree.NewBTreeGOptions(changeLess, btree.Options{NoLocks: true})
	}
	dataID := item.head[0] >> (8 * (8 - DataKeyLen))
	old, _ := c.tree.SetHint(item, &c.hints[dataID%uint64(len(c.hints))])
	c.size += int64(len(item.data) - len(old.data))
}

// Merge adds the changes of later, which win over those of c and are not spilled.
func (c *Changes) Merge(later *Changes) { later.each(c.add) }

func (c *Changes) each(visit func(change)) {
	if c.inMemory() > 0 {
		c.tree.Scan(func(item change) bool { visit(item); return true })
	}
}

// Len returns the number of keys that are put or deleted. Once some are spilled, a key may count more than once.
func (c *Changes) Len() int {
	n := c.inMemory()
	for i := 0; c != nil && i < len(c.runs); i++ {
		n += c.runs[i].count
	}
	return n
}

func (c *Changes) inMemory() int {
	if c == nil || c.tree == nil {
		return 0
	}
	return c.tree.Len()
}

// Size returns an upper bound of the bytes that the changes in memory add to a Batch.
func (c *Changes) Size() int64 {
	if c == nil {
		return 0
	}
	const framing = 1 + 2*binary.MaxVarintLen32
	return c.size + framing*int64(c.inMemory())
}

// Clone returns an independent copy, in constant time. It may run beside
// readers of c, but not beside another Clone.
func (c *Changes) Clone() *Changes {
	if c.Len() == 0 {
		return &Changes{}
	}
	clone := &Changes{size: c.size, copiedBytes: c.copiedBytes, runs: c.runs}
	if c.tree != nil {
		clone.tree = c.tree.Copy()
	}
	return clone
}

// Lookup reports whether key is changed here, and if so, to which value or
// that it is deleted. The value stays valid, and must not be modified.
// If a file cannot be read it finds nothing and sets Err, so it is for the writer of c alone.
func (c *Changes) Lookup(key []byte) (value []byte, deleted, changed bool) {
	value, deleted, changed, err := c.lookup(key)
	if err != nil {
		c.err = err
	}
	return value, deleted, changed
}

func (c *Changes) lookup(key []byte) (value []byte, deleted, changed bool, err error) {
	if c.inMemory() > 0 {
		if item, changed := c.tree.Get(probe(key)); changed {
			return item.value(), item.deleted, true, nil
		}
	}
	if !c.IsSpilled() {
		return nil, false, false, nil
	}
	return c.lookupSpilled(key)
}

// Err returns the failure of a Lookup, after which the changes must be rolled back.
func (c *Changes) Err() error { return c.err }
