package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// minPrefetch is the fewest rows that are worth sorting.
const minPrefetch = 16

// A prefetch holds what the statement's snapshot has under the keys of a range of
// new rows. The rows must be handled in their own order, but the store finds
// their keys faster when they are sorted.
type prefetch struct {
	first int
	// answers has one entry for each row from first on, or is empty.
	answers []answer
	wanted  []wantedKey
	bytes   []byte
}

// An answer is a value in prefetch.bytes.
type answer struct {
	start, end int
	found      bool
}

// A wantedKey is a key in prefetch.bytes.
type wantedKey struct {
	// head is the first bytes after the prefix, which mostly decide the order.
	head       uint64
	start, end int
	row        int
}

// prefetch looks up the keys of the rows from first up to end.
func (s *keySpace) prefetch(rows *types.Batch, first, end int) error {
	p := &s.fetched
	p.first, p.answers, p.wanted, p.bytes = first, types.Resized(p.answers, end-first), p.wanted[:0], p.bytes[:0]
	clear(p.answers)
	var key []byte
	for row := first; row < end; row++ {
		if s.excludes(rows, row) {
			key = s.key(key, rows, row)
			var head [8]byte
			copy(head[:], key[len(s.prefix):])
			p.wanted = append(p.wanted, wantedKey{binary.BigEndian.Uint64(head[:]), len(p.bytes), len(p.bytes) + len(key), row})
			p.bytes = append(p.bytes, key...)
		}
	}
	slices.SortFunc(p.wanted, func(a, b wantedKey) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return bytes.Compare(p.bytes[a.start:a.end], p.bytes[b.start:b.end])
	})
	for _, wanted := range p.wanted {
		value, found, err := s.probe.get(p.bytes[wanted.start:wanted.end])
		if err != nil {
			return err
		}
		p.answers[wanted.row-first] = answer{len(p.bytes), len(p.bytes) + len(value), found}
		p.bytes = append(p.bytes, value...)
	}
	return nil
}

// stored returns what the snapshot has under key, which is that of a new row,
// or of none if row is -1.
func (s *keySpace) stored(key []byte, row int) (value []byte, found bool, err error) {
	if p := &s.fetched; row >= 0 && len(p.answers) > 0 {
		answer := p.answers[row-p.first]
		return p.bytes[answer.start:answer.end], answer.found, nil
	}
	return s.probe.get(key)
}

// release ends the lookups for one batch.
func (s *keySpace) release() {
	s.probe.release()
	s.fetched.answers = s.fetched.answers[:0]
}
