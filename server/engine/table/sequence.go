package table

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A sequence syncs once for a block of values. Blocks double while the server
// runs, so the gap that a crash leaves is in proportion to the values used.
const (
	firstBlock = 32
	lastBlock  = 1 << 16
)

// Sequences gives out the values of a database's sequences. It is safe for
// concurrent use, and no transaction's rollback affects it.
//
// A value is returned only once a position at or past it is on disk, so no crash
// makes a sequence repeat itself.
type Sequences struct {
	store    *storage.Store
	mutex    sync.Mutex
	counters map[catalog.ID]*counter
}

// A position is a sequence's last value, or its next if it is not yet called.
type position struct {
	value  int64
	called bool
}

type counter struct {
	position
	// spare more values are covered by what is on disk, as long as the sequence
	// keeps these options.
	spare, block uint64
	options      catalog.SequenceOptions
}

// OpenSequences loads the positions of the sequences in the committed catalog,
// and deletes any others.
func OpenSequences(store *storage.Store, definitions *catalog.Catalog) (*Sequences, error) {
	s := &Sequences{store: store, counters: make(map[catalog.ID]*counter)}
	live := definitions.StorageIDs()
	slices.Sort(live)
	batch := store.NewBatch()
	defer batch.Close()
	err := store.Records(storage.SequenceRecords, func(id uint64, value []byte) error {
		if _, found := slices.BinarySearch(live, catalog.ID(id)); !found {
			batch.DeleteRecord(storage.SequenceRecords, id)
			return nil
		}
		at, err := decodePosition(catalog.ID(id), value)
		s.counters[catalog.ID(id)] = &counter{position: at}
		return err
	})
	if err != nil {
		return nil, err
	}
	batch.Commit(false)
	return s, nil
}

func (s *Sequences) counter(sequence *catalog.Relation) *counter {
	c := s.counters[sequence.Storage]
	if c == nil {
		c = &counter{position: position{value: sequence.Sequence.First}}
		s.counters[sequence.Storage] = c
	}
	return c
}

// Next advances a sequence and returns its new value.
func (s *Sequences) Next(sequence *catalog.Relation) (int64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c, options := s.counter(sequence), sequence.Sequence
	next, err := c.next(sequence)
	if err != nil {
		return 0, err
	}
	c.position = next
	if c.spare > 0 && c.options == *options {
		c.spare--
		return c.value, nil
	}
	c.block = min(max(2*c.block, firstBlock), lastBlock)
	c.spare, c.options = min(c.block, stepsLeft(c.value, options)), *options
	s.save(map[catalog.ID]position{sequence.Storage: {c.value + int64(c.spare)*options.Increment, true}})
	return c.value, nil
}

func (p position) next(sequence *catalog.Relation) (position, error) {
	switch options := sequence.Sequence; {
	case !p.called:
	case stepsLeft(p.value, options) > 0:
		p.value += options.Increment
	case !options.Cycle:
		return p, exhausted(sequence)
	case options.Increment > 0:
		p.value = options.Min
	default:
		p.value = options.Max
	}
	return position{p.value, true}, nil
}

func (p position) encode() []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(p.value)), byte(types.BoolInt(p.called)))
}

func decodePosition(id catalog.ID, record []byte) (position, error) {
	if len(record) != 9 {
		return position{}, sql.Errorf(sql.DataCorrupted, "the stored position of sequence %d is damaged", id)
	}
	return position{int64(binary.BigEndian.Uint64(record)), record[8] != 0}, nil
}

// stepsLeft returns how many values follow value before the sequence's limit.
func stepsLeft(value int64, options *catalog.SequenceOptions) uint64 {
	if options.Increment > 0 {
		return uint64(max(options.Max, value)-value) / uint64(options.Increment)
	}
	return uint64(value-min(options.Min, value)) / uint64(-options.Increment)
}

func exhausted(sequence *catalog.Relation) error {
	end, limit := "maximum", sequence.Sequence.Max
	if sequence.Sequence.Increment < 0 {
		end, limit = "minimum", sequence.Sequence.Min
	}
	return sql.Errorf(sql.SequenceGeneratorLimitExceeded, "nextval: reached %s value of sequence \"%s\" (%d)", end, sequence.Name, limit)
}

func checkBounds(sequence *catalog.Relation, value int64) error {
	if options := sequence.Sequence; value < options.Min || value > options.Max {
		return sql.Errorf(sql.NumericValueOutOfRange, "setval: value %d is out of bounds for sequence \"%s\" (%d..%d)",
			value, sequence.Name, options.Min, options.Max)
	}
	return nil
}

// Set makes value the last value of a sequence if called, and otherwise its next.
func (s *Sequences) Set(sequence *catalog.Relation, value int64, called bool) error {
	if err := checkBounds(sequence, value); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	to := position{value, called}
	s.counters[sequence.Storage] = &counter{position: to}
	s.save(map[catalog.ID]position{sequence.Storage: to})
	return nil
}

// Last returns a sequence's last value if it is called, and otherwise its next.
func (s *Sequences) Last(sequence *catalog.Relation) (value int64, called bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.counter(sequence)
	return c.value, c.called
}

// Close stores the exact positions, so that a clean restart leaves no gaps.
func (s *Sequences) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	exact := make(map[catalog.ID]position)
	for id, c := range s.counters {
		if c.spare > 0 {
			exact[id], c.spare = c.position, 0
		}
	}
	s.save(exact)
}

func (s *Sequences) save(positions map[catalog.ID]position) {
	if s.store == nil {
		return
	}
	batch := s.store.NewBatch()
	defer batch.Close()
	for id, p := range positions {
		batch.SetRecord(storage.SequenceRecords, uint64(id), p.encode())
	}
	batch.Commit(true)
}
