package storage

import (
	"slices"

	"github.com/tidwall/btree"
)

// changeBytes is what the tree takes for a change, apart from its key and value. Its nodes may be half empty.
const changeBytes = 96

// Memory returns about how many bytes the changes that are not spilled take.
func (c *Changes) Memory() int { return c.copiedBytes + changeBytes*c.inMemory() }

// IsSpilled reports whether some of the changes are in a file. Those cannot go into a Batch: see Ingestion.Add.
func (c *Changes) IsSpilled() bool { return c != nil && len(c.runs) > 0 }

// Spill moves the changes that are in memory to a file, which must outlive c and its clones. After a failure c is as it was.
func (c *Changes) Spill(file *Scratch) error {
	if c.inMemory() == 0 {
		return nil
	}
	out := file.NewRun(c.inMemory())
	c.each(func(item change) { out.Add(item.key(), item.value(), item.deleted) })
	run, err := out.Finish()
	if err != nil {
		return err
	}
	runs, err := c.runs.Plus(run, nil)
	if err == nil {
		*c = Changes{runs: runs}
	}
	return err
}

func (c *Changes) lookupSpilled(key []byte) (value []byte, deleted, changed bool, err error) {
	for _, run := range slices.Backward(c.runs) {
		if cursor := (RunCursor{run: run}); cursor.Find(key) || cursor.err != nil {
			return cursor.value, cursor.deleted, cursor.err == nil, cursor.err
		}
	}
	return nil, false, false, nil
}

// merged returns all the changes in order.
func (c *Changes) merged() *Merger {
	cursors := c.runs.Cursors()
	if c.inMemory() > 0 {
		cursors = append(cursors, &treeCursor{tree: c.tree})
	}
	return NewMerger(cursors)
}

// A changeCursor is a RunCursor, or its like for the changes in memory.
type changeCursor interface {
	Cursor
	Prev() bool
	Last() bool
	SeekGE(key []byte) bool
	Find(key []byte) bool
}

// A treeCursor is a changeCursor of a tree, which is nil if there are no changes.
type treeCursor struct {
	tree    *btree.BTreeG[change]
	iter    btree.IterG[change]
	started bool
	item    change
}

func (c *treeCursor) start() bool {
	if c.started = c.tree != nil; c.started {
		c.iter = c.tree.Iter()
	}
	return c.started
}

func (c *treeCursor) moved(valid bool) bool {
	if valid {
		c.item = c.iter.Item()
	}
	return valid
}

func (c *treeCursor) Next() bool             { return (c.started || c.start()) && c.moved(c.iter.Next()) }
func (c *treeCursor) Prev() bool             { return c.moved(c.iter.Prev()) }
func (c *treeCursor) Last() bool             { return c.start() && c.moved(c.iter.Last()) }
func (c *treeCursor) SeekGE(key []byte) bool { return c.start() && c.moved(c.iter.Seek(probe(key))) }
func (c *treeCursor) Key() []byte            { return c.item.key() }
func (c *treeCursor) Value() ([]byte, bool)  { return c.item.value(), c.item.deleted }
func (c *treeCursor) Err() error             { return nil }

func (c *treeCursor) Find(key []byte) (found bool) {
	if c.tree != nil {
		c.item, found = c.tree.Get(probe(key))
	}
	return found
}
