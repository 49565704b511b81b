package storage

import (
	"errors"

	"github.com/cockroachdb/pebble/v2"
)

// A Reader is an ordered set of keys with values.
type Reader interface {
	// Get appends the value of key to dst.
	Get(key, dst []byte) (value []byte, found bool, err error)
	// Iterate returns an iterator over the keys from low up to, but without,
	// high. It copies the bounds, and nil means none.
	Iterate(low, high []byte) Iterator
}

// An Iterator walks keys in order. Each move reports whether it reached a key;
// after false, Err tells a failure from the end. Key and Value are valid until
// the next move.
type Iterator interface {
	// Next moves to the next key, or on a new iterator to the first.
	Next() bool
	// Prev moves to the key before, or on a new iterator to the last. An
	// iterator that moves by Prev makes no other move.
	Prev() bool
	// SeekGE moves to the first key that is not less than key.
	SeekGE(key []byte) bool
	// Find moves to exactly key, which is within the bounds. It uses the bloom
	// filters, and for many keys is cheaper than Get. Next may not follow it.
	Find(key []byte) bool
	Key() []byte
	Value() []byte
	Err() error
	// Close frees the iterator and returns Err.
	Close() error
}

// A Snapshot is a Reader of the store as it was at one moment. It is safe for
// concurrent use.
type Snapshot struct{ pebbleReader }

// Snapshot pins what has been committed so far.
func (s *Store) Snapshot() *Snapshot { return &Snapshot{pebbleReader{s.db.NewSnapshot()}} }

// Close lets the store forget what only this snapshot could see.
func (s *Snapshot) Close() error { return s.source.Close() }

type pebbleReader struct{ source pebble.Reader }

// Get implements Reader.
func (r *pebbleReader) Get(key, dst []byte) (value []byte, found bool, err error) {
	value, closer, err := r.source.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return dst, false, nil
	} else if err != nil {
		return dst, false, readFailure(err)
	}
	dst = append(dst, value...)
	return dst, true, closer.Close()
}

// Iterate implements Reader.
func (r *pebbleReader) Iterate(low, high []byte) Iterator { return r.iterate(low, high) }

func (r *pebbleReader) iterate(low, high []byte) *pebbleIterator {
	// Lookups of absent keys are common: every insert into a table makes one.
	iter, err := r.source.NewIter(&pebble.IterOptions{LowerBound: low, UpperBound: high, UseL6Filters: true})
	return &pebbleIterator{iter: iter, err: err}
}

type pebbleIterator struct {
	iter    *pebble.Iterator
	started bool
	value   []byte
	// err is kept here because Pebble forgets an error at the next seek.
	err error
}

func (i *pebbleIterator) Next() bool {
	if !i.started {
		return i.err == nil && i.moved(i.iter.First())
	}
	return i.err == nil && i.moved(i.iter.Next())
}

func (i *pebbleIterator) Prev() bool {
	if !i.started {
		return i.last()
	}
	return i.err == nil && i.moved(i.iter.Prev())
}

func (i *pebbleIterator) SeekGE(key []byte) bool {
	return i.err == nil && i.moved(i.iter.SeekGE(key))
}

// Find relies on Pebble's default comparer, to which a whole key is a prefix.
func (i *pebbleIterator) Find(key []byte) bool {
	return i.err == nil && i.moved(i.iter.SeekPrefixGE(key))
}

func (i *pebbleIterator) last() bool { return i.err == nil && i.moved(i.iter.Last()) }

func (i *pebbleIterator) moved(valid bool) bool {
	i.started = true
	if !valid {
		i.err = readFailure(i.iter.Error())
		return false
	}
	if i.value, i.err = i.iter.ValueAndErr(); i.err != nil {
		i.err = readFailure(i.err)
	}
	return i.err == nil
}

func (i *pebbleIterator) Key() []byte   { return i.iter.Key() }
func (i *pebbleIterator) Value() []byte { return i.value }
func (i *pebbleIterator) Err() error    { return i.err }

func (i *pebbleIterator) Close() error {
	if i.iter != nil {
		if err := i.iter.Close(); i.err == nil {
			i.err = readFailure(err)
		}
		i.iter = nil
	}
	return i.err
}
