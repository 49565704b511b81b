package storage

import (
	"bytes"
	"cmp"
)

// Overlay returns base as it would read after the changes, of which later ones
// win. It follows further changes, but these must not happen between an
// iterator's seek and its Next: scan a Clone of changes that are being written,
// or that may spill.
func Overlay(base Reader, changes ...*Changes) Reader {
	for _, layer := range changes {
		if layer != nil {
			base = &overlay{base, layer}
		}
	}
	return base
}

type overlay struct {
	base    Reader
	changes *Changes
}

func (o *overlay) Get(key, dst []byte) ([]byte, bool, error) {
	if value, deleted, changed, err := o.changes.lookup(key); changed || err != nil {
		return append(dst, value...), changed && !deleted, err
	}
	return o.base.Get(key, dst)
}

func (o *overlay) Iterate(low, high []byte) Iterator {
	merged := o.base.Iterate(low, high)
	low, high = bytes.Clone(low), bytes.Clone(high)
	for _, run := range o.changes.runs {
		merged = &overlayIterator{Iterator: merged, cursor: run.Cursor(), low: low, high: high}
	}
	top := &overlayIterator{Iterator: merged, changes: o.changes, low: low, high: high}
	top.cursor = &top.inMemory
	return top
}

// An overlayIterator merges the changes into the iterator that it embeds.
type overlayIterator struct {
	Iterator
	changes   *Changes
	low, high []byte
	// cursor is that of a run if changes is nil, and otherwise inMemory.
	cursor   changeCursor
	inMemory treeCursor

	started   bool
	backward  bool
	hasBase   bool // the embedded iterator is on a key
	hasChange bool // cursor is on the next change within the bounds
	onChange  bool // the current key is that of cursor
}

func (i *overlayIterator) SeekGE(key []byte) bool {
	if bytes.Compare(key, i.low) < 0 {
		key = i.low
	}
	i.started, i.hasChange = true, false
	i.hasBase = i.Iterator.SeekGE(key)
	i.movedCursor(i.latest().SeekGE(key))
	return i.settle()
}

func (i *overlayIterator) Next() bool {
	if !i.started {
		return i.SeekGE(i.low)
	}
	return i.step()
}

func (i *overlayIterator) Prev() bool {
	if i.started {
		return i.step()
	}
	i.started, i.backward = true, true
	i.hasBase = i.Iterator.Prev()
	if cursor := i.latest(); i.high != nil && cursor.SeekGE(i.high) {
		i.movedCursor(cursor.Prev())
	} else {
		i.movedCursor(cursor.Last())
	}
	return i.settle()
}

// latest returns the cursor, for a seek in the changes as they are now.
func (i *overlayIterator) latest() changeCursor {
	if i.changes != nil {
		i.inMemory.tree = i.changes.tree
	}
	return i.cursor
}

func (i *overlayIterator) isDeleted() bool {
	_, deleted := i.cursor.Value()
	return deleted
}

func (i *overlayIterator) step() bool {
	if i.onChange {
		i.stepChanges()
	} else if i.hasBase {
		i.stepBase()
	}
	return i.settle()
}

func (i *overlayIterator) stepBase() {
	if i.backward {
		i.hasBase = i.Iterator.Prev()
	} else {
		i.hasBase = i.Iterator.Next()
	}
}

func (i *overlayIterator) stepChanges() {
	if i.backward {
		i.movedCursor(i.cursor.Prev())
	} else {
		i.movedCursor(i.cursor.Next())
	}
}

func (i *overlayIterator) Find(key []byte) bool {
	if i.onChange = i.latest().Find(key); i.onChange {
		return !i.isDeleted()
	}
	return i.cursor.Err() == nil && i.Iterator.Find(key)
}

func (i *overlayIterator) movedCursor(valid bool) {
	if i.backward {
		i.hasChange = valid && bytes.Compare(i.cursor.Key(), i.low) >= 0
	} else {
		i.hasChange = valid && (i.high == nil || bytes.Compare(i.cursor.Key(), i.high) < 0)
	}
}

// settle stops at the nearer of the two keys, and steps over what is replaced or deleted.
func (i *overlayIterator) settle() bool {
	i.onChange = false
	for i.hasChange {
		if i.hasBase {
			order := bytes.Compare(i.Iterator.Key(), i.cursor.Key())
			if order == 0 {
				i.stepBase()
			} else if order > 0 == i.backward {
				return true
			}
		}
		if !i.isDeleted() {
			i.onChange = true
			return i.Err() == nil
		}
		i.stepChanges()
	}
	return i.hasBase && i.cursor.Err() == nil
}

func (i *overlayIterator) Key() []byte {
	if i.onChange {
		return i.cursor.Key()
	}
	return i.Iterator.Key()
}

func (i *overlayIterator) Value() []byte {
	if i.onChange {
		value, _ := i.cursor.Value()
		return value
	}
	return i.Iterator.Value()
}

func (i *overlayIterator) Err() error { return cmp.Or(i.Iterator.Err(), i.cursor.Err()) }

func (i *overlayIterator) Close() error { return cmp.Or(i.Iterator.Close(), i.cursor.Err()) }
