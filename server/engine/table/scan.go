package table

import (
	"bytes"
	"sync"

	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// batchBytes ends a batch of wide rows early.
const batchBytes = 8 << 20

// firstRangeRows is the length of the first batch of a range. Later ones grow, so
// a reader that stops early pays for little more than it took.
const firstRangeRows = 4

// Scan reads a table as reader shows it.
func (s *Store) Scan(reader storage.Reader, scan exec.Scan) (exec.Rows, error) {
	whole := scan.Keys == nil && scan.Low.Value == nil && scan.High.Value == nil && !isSecondary(scan.Index)
	if !whole || scan.RowIDs || scan.Backward {
		rows := newScanner(reader, scan)
		var err error
		if rows.single && !isSecondary(scan.Index) {
			rows.resident.tableCopy, err = s.residents.find(reader, scan.Relation)
		}
		return rows, err
	}
	if _, committed := reader.(*storage.Snapshot); s.shared && !committed && len(scan.Columns) > 0 {
		return newScanner(reader, scan), nil
	}
	h, err := readHeader(reader, scan.Relation)
	if err != nil {
		return nil, err
	}
	return s.cache.scan(reader, scan, h), nil
}

// A scanner decodes the rows in a series of key ranges, one for each probe.
type scanner struct {
	scan  exec.Scan
	batch types.Batch
	size  int
	// most is the greatest length of the next batch.
	most int

	// next is the probe after the one being read.
	next, probes int
	// single is set if a probe names at most one key.
	single bool

	// entries are what the ranges refer to. They lead to rows if they are
	// those of a secondary index.
	entries, rows probe
	resident      copyReader
	iterator      storage.Iterator
	inRange       bool
	low, high     []byte
	rowKey        []byte
}

// Scanners are recycled so that a lookup by key allocates next to nothing.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(reader storage.Reader, scan exec.Scan) *scanner {
	s := scanners.Get().(*scanner)
	s.scan, s.next, s.probes, s.single, s.inRange = scan, 0, scan.Probes(), false, false
	if scan.Keys != nil {
		s.single = scan.Index.Unique && len(scan.Keys.Columns) == len(scan.Index.Columns)
	}
	if s.most = types.BatchRows; s.probes == 1 {
		s.most = firstRangeRows
	}
	s.entries.reader, s.entries.prefix = reader, keyPrefix(s.entries.prefix[:0], scan.Relation, scan.Index)
	s.rows.reader, s.rows.prefix = reader, keyPrefix(s.rows.prefix[:0], scan.Relation, nil)

	s.batch.Columns = s.batch.Columns[:0]
	for _, position := range scan.Columns {
		s.addColumn(columnAt(scan.Relation, position).Type)
	}
	if scan.RowIDs {
		s.addColumn(types.Bytea.Type())
	}
	return s
}

// addColumn widens the batch, with the vector that was there before if it fits.
func (s *scanner) addColumn(t types.Type) {
	i := len(s.batch.Columns)
	s.batch.Columns = types.Resized(s.batch.Columns, i+1)
	if old := s.batch.Columns[i]; old == nil || old.Type != t {
		s.batch.Columns[i] = types.NewVector(t)
	}
}

// Next implements exec.Rows.
func (s *scanner) Next() (*types.Batch, error) {
	s.batch.Reset()
	s.size = 0
	for s.batch.Len < s.most && s.size < batchBytes && (s.inRange || s.next < s.probes) {
		if err := s.step(); err != nil {
			return nil, err
		}
	}
	s.most = min(4*s.most, types.BatchRows)
	if s.batch.Len == 0 {
		return nil, nil
	}
	return &s.batch, nil
}

// step moves to the next entry, or to the next probe, and reads what is there.
func (s *scanner) step() error {
	switch {
	case s.inRange && s.scan.Backward:
		s.inRange = s.iterator.Prev()
	case s.inRange:
		s.inRange = s.iterator.Next()
	case s.single:
		s.low = s.probeKey(s.low)
		s.next++
		value, found, err := s.get(s.low)
		if !found || err != nil {
			return err
		}
		return s.read(s.low, value)
	default:
		s.seek()
	}
	if !s.inRange {
		return s.iterator.Err()
	}
	key := s.iterator.Key()
	if s.probes > 1 && bytes.Compare(key, s.high) >= 0 {
		s.inRange = false
		return nil
	}
	return s.read(key, s.iterator.Value())
}

func (s *scanner) get(key []byte) (value []byte, found bool, err error) {
	if s.resident.tableCopy == nil {
		return s.entries.get(key)
	}
	value, found = s.resident.get(key[len(s.entries.prefix):])
	return value, found, nil
}

// seek moves to the start of the next probe's range.
func (s *scanner) seek() {
	s.low, s.high = s.scan.Range(s.probeKey(s.low), s.probeKey(s.high))
	s.next++
	switch {
	case s.scan.Backward:
		s.closeIterator()
		s.iterator = s.entries.reader.Iterate(s.low, s.high)
		s.inRange = s.iterator.Prev()
		return
	case s.iterator != nil:
	case s.probes > 1:
		s.iterator = s.entries.iterate()
	default:
		s.iterator = s.entries.reader.Iterate(s.low, s.high)
	}
	s.inRange = s.iterator.SeekGE(s.low)
}

// probeKey overwrites dst with what the next probe's entries start with.
func (s *scanner) probeKey(dst []byte) []byte {
	row := s.next
	if s.scan.Backward {
		row = s.probes - 1 - row
	}
	return s.scan.AppendProbe(append(dst[:0], s.entries.prefix...), row)
}

// read appends the row that an entry stands for.
func (s *scanner) read(key, value []byte) error {
	if isSecondary(s.scan.Index) {
		s.rowKey = append(append(s.rowKey[:0], s.rows.prefix...), value...)
		row, found, err := s.rows.get(s.rowKey)
		if err != nil {
			return err
		}
		if !found {
			return damaged(s.scan.Relation)
		}
		key, value = s.rowKey, row
	}
	if s.scan.RowIDs {
		s.batch.Columns[len(s.scan.Columns)].AppendString(string(key[len(s.rows.prefix):]))
	}
	s.size += len(value)
	return decodeRow(&s.batch, s.scan.Relation, s.scan.Columns, value)
}

func (s *scanner) closeIterator() {
	if s.iterator != nil {
		s.iterator.Close()
	}
}

// Close implements exec.Rows.
func (s *scanner) Close() {
	s.closeIterator()
	s.entries.release()
	s.rows.release()
	s.scan, s.iterator, s.entries.reader, s.rows.reader = exec.Scan{}, nil, nil, nil
	s.resident.tableCopy = nil
	scanners.Put(s)
}
