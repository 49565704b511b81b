package storage

import (
	"bytes"

	"github.com/tidwall/btree"
)

// Overlay returns base as it would read after the changes, of which later ones
// win. It follows further changes, but these must not happen between an
// iterator's seek and its Next: scan a Clone of changes that are being written.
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
	if value, deleted, changed := o.changes.Lookup(key); changed {
		return append(dst, value...), !deleted, nil
	}
	return o.base.Get(key, dst)
}

func (o *overlay) Iterate(low, high []byte) Iterator {
	return &overlayIterator{Iterator: o.base.Iterate(low, high), changes: o.changes, low: bytes.Clone(low), high: bytes.Clone(high)}
}

// An overlayIterator merges the changes into the iterator that it embeds.
type overlayIterator struct {
	Iterator
	changes   *Changes
	low, high []byte
	cursor    btree.IterG[change]
	change    change

	started   bool
	backward  bool
	hasBase   bool // the embedded iterator is on a key
	hasChange bool // change is the next one within the bounds
	onChange  bool // the current key is that of change
}

func (i *overlayIterator) SeekGE(key []byte) bool {
	if bytes.Compare(key, i.low) < 0 {
		key = i.low
	}
	i.started, i.hasChange = true, false
	i.hasBase = i.Iterator.SeekGE(key)
	if i.changes.Len() > 0 {
		i.cursor = i.changes.tree.Iter()
		i.movedCursor(i.cursor.Seek(probe(key)))
	}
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
	if i.changes.Len() > 0 {
		if i.cursor = i.changes.tree.Iter(); i.high != nil && i.cursor.Seek(probe(i.high)) {
			i.movedCursor(i.cursor.Prev())
		} else {
			i.movedCursor(i.cursor.Last())
		}
	}
	return i.settle()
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
	if i.onChange = false; i.changes.Len() > 0 {
		i.change, i.onChange = i.changes.tree.Get(probe(key))
	}
	if i.onChange {
		return !i.change.deleted
	}
	return i.Iterator.Find(key)
}

func (i *overlayIterator) movedCursor(valid bool) {
	if valid {
		i.change = i.cursor.Item()
	}
	if i.backward {
		i.hasChange = valid && bytes.Compare(i.change.key(), i.low) >= 0
	} else {
		i.hasChange = valid && (i.high == nil || bytes.Compare(i.change.key(), i.high) < 0)
	}
}

// settle stops at the nearer of the two keys, and steps over what is replaced or deleted.
func (i *overlayIterator) settle() bool {
	i.onChange = false
	for i.hasChange {
		if i.hasBase {
			order := bytes.Compare(i.Iterator.Key(), i.change.key())
			if order == 0 {
				i.stepBase()
			} else if order > 0 == i.backward {
				return true
			}
		}
		if !i.change.deleted {
			i.onChange = true
			return i.Err() == nil
		}
		i.stepChanges()
	}
	return i.hasBase
}

func (i *overlayIterator) Key() []byte {
	if i.onChange {
		return i.change.key()
	}
	return i.Iterator.Key()
}

func (i *overlayIterator) Value() []byte {
	if i.onChange {
		return i.change.value()
	}
	return i.Iterator.Value()
}
