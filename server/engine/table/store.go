package table

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// A Store is what the tables of one database share. It is safe for concurrent use.
type Store struct {
	// shared is set if other processes give out write numbers too.
	shared    bool
	lastWrite atomic.Uint64
	cache     *cache
	residents residents
}

// NewStore returns a store that keeps up to cacheBytes of decoded columns and resident rows.
func NewStore(cacheBytes int64) *Store {
	return &Store{cache: newCache(cacheBytes / 2), residents: residents{budget: cacheBytes / 2}}
}

// ShareWriteNumbers says that the tables are a cluster's. A version then names some rows only once it is
// committed, since another node may give out the same number.
func (s *Store) ShareWriteNumbers() { s.shared = true }

// reserve returns the first of n write numbers that are greater than after, and
// that the process gives out only this once.
func (s *Store) reserve(after uint64, n int) uint64 {
	for {
		last := s.lastWrite.Load()
		first := max(last, after) + 1
		if s.lastWrite.CompareAndSwap(last, first+uint64(n)-1) {
			return first
		}
	}
}

// A header sums a table up. It is written with every change to the rows, and is
// committed or rolled back with them.
//
// Since no write number is given out twice, two readers in one process that see
// the same version of a table see the same rows. The cache rests on this.
type header struct {
	// version is the table's latest write number, or 0 if it was never written.
	version uint64
	rows    int64
}

func readHeader(reader storage.Reader, relation *catalog.Relation) (header, error) {
	value, found, err := reader.Get(headerKey(nil, relation), nil)
	if !found || err != nil {
		return header{}, err
	}
	if len(value) != 16 {
		return header{}, damaged(relation)
	}
	return header{binary.BigEndian.Uint64(value), int64(binary.BigEndian.Uint64(value[8:]))}, nil
}

func (h header) encode(dst []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, h.version), uint64(h.rows))
}

// RowCount returns the number of rows in a table, without reading them.
func RowCount(reader storage.Reader, relation *catalog.Relation) (int64, error) {
	h, err := readHeader(reader, relation)
	return h.rows, err
}
