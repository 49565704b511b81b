package table

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

const (
	// A table becomes resident after one lookup for every lookupShare of its rows,
	// and at least minLookups, with no change. That bounds what an unused copy wastes.
	lookupShare = 64
	minLookups  = 1024
	// copyStep is how many rows each lookup copies meanwhile, so that none waits long.
	copyStep = 512
)

// residents holds hash tables of the rows of tables that are often looked up
// and seldom changed, as reference tables are. A lookup there costs a tenth of one in Pebble.
type residents struct {
	budget int64
	used   atomic.Int64
	tables sync.Map // storage id to *resident
}

// A resident follows the lookups of one table.
type resident struct {
	lookups atomic.Int64
	// ready is a whole copy, and the latest snapshot that is known to match it.
	ready atomic.Pointer[matchedCopy]

	mutex   sync.Mutex
	version uint64
	copy    *tableCopy
	// tooLarge is set if this version does not fit the budget.
	tooLarge bool
}

type matchedCopy struct {
	*tableCopy
	snapshot *storage.Snapshot
}

// A tableCopy maps the row ids of one version of a table to stored rows.
type tableCopy struct {
	ids  *aggregate.Index
	rows []byte
	ends []int
	// next is the key to go on from, and size what the copy counts against the budget.
	next []byte
	size int64
}

// find returns a whole copy of a table as reader shows it, or nil. It counts one lookup.
func (r *residents) find(reader storage.Reader, relation *catalog.Relation) (*tableCopy, error) {
	snapshot, committed := reader.(*storage.Snapshot)
	if !committed {
		return nil, nil
	}
	known, ok := r.tables.Load(relation.Storage)
	if !ok {
		known, _ = r.tables.LoadOrStore(relation.Storage, new(resident))
	}
	table := known.(*resident)
	ready := table.ready.Load()
	if ready != nil && ready.snapshot == snapshot {
		return ready.tableCopy, nil
	}
	if ready == nil && table.lookups.Add(1) < minLookups || !table.mutex.TryLock() {
		return nil, nil
	}
	defer table.mutex.Unlock()
	h, err := readHeader(reader, relation)
	if err != nil {
		return nil, err
	}
	return r.advance(table, snapshot, relation, h)
}

// advance takes a table one step towards being resident, or away from it.
func (r *residents) advance(table *resident, snapshot *storage.Snapshot, relation *catalog.Relation, h header) (*tableCopy, error) {
	switch {
	case h.version < table.version:
		return nil, nil
	case h.version > table.version || table.tooLarge:
		r.drop(table)
		table.tooLarge, table.version = table.tooLarge && h.version == table.version, h.version
		table.lookups.Store(-h.rows / lookupShare)
		return nil, nil
	case table.copy == nil:
		table.copy = &tableCopy{ids: aggregate.NewIndex([]types.Type{types.Bytea.Type()}), next: keyPrefix(nil, relation, nil)}
	}
	c := table.copy
	if c.next != nil {
		before := c.size
		err := c.extend(snapshot, keyPrefix(nil, relation, nil), h.rows, r.budget)
		if table.tooLarge = r.used.Add(c.size-before) > r.budget; table.tooLarge || err != nil {
			r.drop(table)
			return nil, err
		}
	}
	if c.next != nil {
		return nil, nil
	}
	table.ready.Store(&matchedCopy{c, snapshot})
	return c, nil
}

func (r *residents) drop(table *resident) {
	if table.copy != nil {
		r.used.Add(-table.copy.size)
	}
	table.copy = nil
	table.ready.Store(nil)
}

// Forget frees what the store keeps of the data with this storage id, which is gone.
func (s *Store) Forget(id catalog.ID) {
	if known, ok := s.residents.tables.LoadAndDelete(id); ok {
		table := known.(*resident)
		table.mutex.Lock()
		defer table.mutex.Unlock()
		s.residents.drop(table)
		table.tooLarge = true
	}
}

// extend copies the next rows of a table that has total, and clears c.next after the last.
func (c *tableCopy) extend(reader storage.Reader, prefix []byte, total, budget int64) error {
	rows := reader.Iterate(c.next, storage.PrefixEnd(nil, prefix))
	ids, first := &types.Vector{Type: types.Bytea.Type(), Strings: make([]string, 0, copyStep)}, c.ends == nil
	keys := make([]byte, 0, 16*copyStep)
	for c.next = nil; c.next == nil && rows.Next(); {
		if start := len(keys); ids.Len() < copyStep {
			keys, c.rows = append(keys, rows.Key()[len(prefix):]...), append(c.rows, rows.Value()...)
			ids.AppendString(types.Borrow(keys[start:]))
			c.ends = append(c.ends, len(c.rows))
		} else {
			c.next = append(c.next, rows.Key()...)
		}
	}
	c.ids.Insert([]*types.Vector{ids}, ids.Len(), nil)
	// The first rows tell how much room all need, and whether there is so much.
	expected := int64(len(c.rows)) * total / copyStep * 9 / 8
	if c.size = max(c.size, int64(c.ids.Size()+cap(c.rows)+8*cap(c.ends))); first && c.next != nil {
		if c.size = expected + 32*total; c.size <= budget {
			c.rows, c.ends = slices.Grow(c.rows, int(expected)), slices.Grow(c.ends, int(total))
		}
	}
	return rows.Close()
}

// A copyReader looks up rows in a tableCopy, on one goroutine.
type copyReader struct {
	*tableCopy
	id     [1]*types.Vector
	number []int32
}

func (r *copyReader) get(id []byte) (row []byte, found bool) {
	if r.id[0] == nil {
		r.id[0] = &types.Vector{Type: types.Bytea.Type(), Strings: make([]string, 1)}
	}
	r.id[0].Strings[0] = types.Borrow(id)
	r.number = r.ids.Find(r.id[:], 1, r.number)
	switch n := r.number[0]; n {
	case -1:
		return nil, false
	case 0:
		return r.rows[:r.ends[0]], true
	default:
		return r.rows[r.ends[n-1]:r.ends[n]], true
	}
}
