package aggregate

import (
	"sync"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A goroutine keeps so many groups, or bytes of slices, for itself. More do not fit its cache.
const (
	privateGroups     = 1 << 16
	privateSliceBytes = 4 << 20
)

// A SharedTable lets several goroutines fold into one table. Once groups outgrow
// the processor's cache, that beats a table for each: it takes the memory of
// one, nothing is left to merge, and the cache misses still happen side by side.
type SharedTable struct {
	mu    sync.Mutex
	table *Table
}

// Share returns the means to fold into t from several goroutines. Nothing else may use t meanwhile.
func (t *Table) Share() *SharedTable { return &SharedTable{table: t} }

// Size returns about how many bytes of memory the table holds.
func (s *SharedTable) Size() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.table.Size()
}

// Merge folds in all of src, which must not change afterwards.
func (s *SharedTable) Merge(src *Table) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table.Merge(src)
}

// OutgrowsCache reports whether further rows are better folded into a shared table than into t.
// Objects take too long to update under its lock, so their size is no reason.
func (t *Table) OutgrowsCache() bool {
	s := t.layout.slicing()
	return t.Len() > privateGroups || s != nil && s.objects == 0 && t.objects.size() > privateSliceBytes
}

// keys returns the index as it is now, and its shortcut for a batch. Keys can be found in them without the lock, since they never change.
func (s *SharedTable) keys(keys []*types.Vector, n int) (Index, places) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table.slots.shared, s.table.long.slots.shared = true, true
	return s.table.Index, s.table.shortcutFor(keys, n)
}

// FoldShared is Fold for a shared table. It holds the lock only to add new keys and to update states.
func (f *Folder) FoldShared(s *SharedTable, batch *types.Batch) error {
	if err := expr.EvalAll(f.keys, batch, f.keyValues); err != nil {
		return err
	}
	if known, short := s.keys(f.keyValues, batch.Len); short.groups == nil {
		f.groups = known.Find(f.keyValues, batch.Len, f.groups)
	} else {
		f.groups = types.Resized(f.groups, batch.Len)
		short.find(f.keyValues[0].Ints, f.groups)
		f.all.entries = known.pages.entries(f.all.entries, f.groups) // only to fetch them before the lock is taken
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table.insertMissing(f.keyValues, f.groups)
	return f.FoldInto(s.table, f.groups, batch)
}
