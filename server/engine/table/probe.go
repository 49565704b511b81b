package table

import (
	"bytes"

	"github.com/weirdb/weir/storage"
)

const (
	// pointReads is how many keys a probe reads one by one before an iterator,
	// which is dearer to open and cheaper to move, pays for itself.
	pointReads = 2
	// sortedRun is how many ascending keys make a probe expect more of them.
	sortedRun = 4
	// After maxSeeks keys in a row that are more than a step apart, a probe
	// treats the next sparseKeys as scattered.
	maxSeeks   = 3
	sparseKeys = 128
)

// A probe looks up many keys under one prefix. Scattered keys go through the
// bloom filters. Keys that ascend cost a step each, and those in a gap that the
// iterator has already crossed cost nothing.
type probe struct {
	reader storage.Reader
	prefix []byte
	reads  int
	value  []byte

	iterator storage.Iterator
	// last is the latest key looked up, which ends a run of ascending ones. In
	// a sorted run, the iterator is on the first key from last on, if valid.
	last  []byte
	run   int
	seeks int
	valid bool
}

func (p *probe) iterate() storage.Iterator {
	return p.reader.Iterate(p.prefix, storage.PrefixEnd(nil, p.prefix))
}

// get returns the value under key, which is valid until the next call.
func (p *probe) get(key []byte) (value []byte, found bool, err error) {
	if p.reads++; p.reads <= pointReads {
		p.value, found, err = p.reader.Get(key, p.value[:0])
		return p.value, found, err
	}
	if p.iterator == nil {
		p.iterator = p.iterate()
	}
	if p.run++; bytes.Compare(key, p.last) < 0 {
		p.run = 0
	}
	p.last = append(p.last[:0], key...)
	if p.run < sortedRun {
		found = p.iterator.Find(key)
	} else {
		found = p.advance(key)
	}
	if !found {
		return nil, false, p.iterator.Err()
	}
	return p.iterator.Value(), true, nil
}

// advance moves on to key in a sorted run, and reports whether it is there.
func (p *probe) advance(key []byte) bool {
	if p.run > sortedRun && p.isBefore(key) {
		p.valid = p.iterator.Next()
	}
	if p.run > sortedRun && !p.isBefore(key) {
		p.seeks = 0
	} else {
		p.valid = p.iterator.SeekGE(key)
		if p.seeks++; p.seeks > maxSeeks {
			p.run, p.seeks = -sparseKeys, 0
		}
	}
	return p.valid && bytes.Equal(p.iterator.Key(), key)
}

func (p *probe) isBefore(key []byte) bool {
	return p.valid && bytes.Compare(p.iterator.Key(), key) < 0
}

// release frees the iterator. The probe can be used again.
func (p *probe) release() {
	if p.iterator != nil {
		p.iterator.Close()
	}
	p.iterator, p.reads, p.run = nil, 0, 0
}
