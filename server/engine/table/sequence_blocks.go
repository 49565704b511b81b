package table

import (
	"sync"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// blockShare keeps one node from taking all that is left of a short sequence.
const blockShare = 64

// A Ledger changes the stored position of one sequence on all nodes of a cluster.
type Ledger interface {
	// Swap reports false if the record is no longer from. With reset, Resets changes too.
	Swap(from, to []byte, reset bool) (bool, error)
	// Resets returns a number that changes with each setval.
	Resets() uint64
}

// Blocks gives out the values of sequences in a cluster. A node takes a block of values by moving
// the stored position past them, so no two nodes have the same. It is safe for concurrent use.
type Blocks struct {
	store  *storage.Store
	mutex  sync.Mutex
	blocks map[catalog.ID]block
}

type block struct {
	counter
	resets uint64
}

// NewBlocks returns Blocks that have taken none yet.
func NewBlocks(store *storage.Store) *Blocks {
	return &Blocks{store: store, blocks: map[catalog.ID]block{}}
}

func (s *Blocks) stored(sequence *catalog.Relation) (at position, record []byte, err error) {
	record, found, err := s.store.Record(storage.SequenceRecords, uint64(sequence.Storage))
	if !found || err != nil {
		return position{value: sequence.Sequence.First}, nil, err
	}
	at, err = decodePosition(sequence.Storage, record)
	return at, record, err
}

// Next advances a sequence and returns its new value.
func (s *Blocks) Next(sequence *catalog.Relation, ledger Ledger) (value int64, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	b := s.blocks[sequence.Storage]
	if b.spare > 0 && b.options == *sequence.Sequence && b.resets == ledger.Resets() {
		b.value, b.spare = b.value+b.options.Increment, b.spare-1
	} else if b, err = s.take(sequence, ledger, min(max(2*b.block, firstBlock), lastBlock)); err != nil {
		return 0, err
	}
	s.blocks[sequence.Storage] = b
	return b.value, nil
}

// take returns a new block, which is at its first value.
func (s *Blocks) take(sequence *catalog.Relation, ledger Ledger, size uint64) (block, error) {
	for {
		b := block{counter{block: size, options: *sequence.Sequence}, ledger.Resets()}
		at, from, err := s.stored(sequence)
		if err != nil {
			return block{}, err
		}
		if b.position, err = at.next(sequence); err != nil {
			return block{}, err
		}
		b.spare = min(size, stepsLeft(b.value, &b.options)/blockShare)
		to := position{b.value + int64(b.spare)*b.options.Increment, true}
		if swapped, err := ledger.Swap(from, to.encode(), false); swapped || err != nil {
			return b, err
		}
	}
}

// Set is Sequences.Set. Every node gives up its block.
func (s *Blocks) Set(sequence *catalog.Relation, value int64, called bool, ledger Ledger) error {
	err := checkBounds(sequence, value)
	for swapped := false; !swapped && err == nil; {
		var from []byte
		if _, from, err = s.stored(sequence); err == nil {
			swapped, err = ledger.Swap(from, position{value, called}.encode(), true)
		}
	}
	return err
}

// Last returns the stored position of a sequence, which is the end of the last block that any node took.
func (s *Blocks) Last(sequence *catalog.Relation) (value int64, called bool) {
	at, _, _ := s.stored(sequence) // The next nextval reports a damaged record.
	return at.value, at.called
}

// NewDrafts returns Sequences that store nothing, for those that a transaction has yet to commit.
func NewDrafts() *Sequences { return &Sequences{counters: map[catalog.ID]*counter{}} }

// Record returns the stored form of a sequence's position, or nil if it has not been used.
func (s *Sequences) Record(id catalog.ID) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if c := s.counters[id]; c != nil {
		return c.encode()
	}
	return nil
}
