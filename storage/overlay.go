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
	switch {
	case !i.started:
		return i.SeekGE(i.low)
	case i.onChange:
		i.movedCursor(i.cursor.Next())
	case i.hasBase:
		i.hasBase = i.Iterator.Next()
	}
	return i.settle()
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
	i.hasChange = valid && (i.high == nil || bytes.Compare(i.change.key(), i.high) < 0)
}

// settle stops at the lesser of the two keys, and steps over what is replaced or deleted.
func (i *overlayIterator) settle() bool {
	i.onChange = false
	for i.hasChange {
		if i.hasBase {
			order := bytes.Compare(i.Iterator.Key(), i.change.key())
			if order < 0 {
				return true
			}
			if order == 0 {
				i.hasBase = i.Iterator.Next()
			}
		}
		if !i.change.deleted {
			i.onChange = true
			return i.Err() == nil
		}
		i.movedCursor(i.cursor.Next())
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
