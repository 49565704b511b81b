package aggregate

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A goroutine keeps so many groups for itself. More do not fit its cache.
const privateGroups = 1 << 16

// A SharedTable lets several goroutines fold into one table. Once groups outgrow
// the processor's cache, that beats a table for each: it takes the memory of
// one, nothing is left to merge, and the cache misses still happen side by side.
type SharedTable struct {
	mu    sync.Mutex
	table *Table
	// known has a lock of its own, so that only those who change the table wait for a change.
	knownMu sync.Mutex
	known   knownKeys
	size    atomic.Int64
}

// knownKeys is an index as it was after some change. Keys can be found in it while the next change runs, since they never change.
type knownKeys struct {
	Index
	short places
}

// Share returns the means to fold into t from several goroutines. Nothing else may use t meanwhile.
func (t *Table) Share() *SharedTable {
	return &SharedTable{table: t, known: knownKeys{Index: makeIndex(t.shape, 0)}}
}

// Size returns about how many bytes of memory the table held after its last change.
func (s *SharedTable) Size() int { return int(s.size.Load()) }

// Merge folds in all of src, which may afterwards be reset but not changed.
func (s *SharedTable) Merge(src *Table) {
	s.lock()
	defer s.unlock()
	s.table.Merge(src)
}

// lock starts a change. The first copies all pages that a frozen table shares, so that none moves under those who find keys.
func (s *SharedTable) lock() {
	s.mu.Lock()
	if pages := &s.table.pages; len(pages.sharing.copied) < pages.sharing.frozenPages {
		pages.own(Span(nil, 0, s.table.Len()))
	}
}

// unlock ends a change.
func (s *SharedTable) unlock() {
	defer s.mu.Unlock()
	t := s.table
	t.slots.shared, t.long.slots.shared = true, true
	s.size.Store(int64(t.Size()))
	s.knownMu.Lock()
	defer s.knownMu.Unlock()
	if s.known = (knownKeys{Index: t.Index}); t.shortcut != nil {
		s.known.short = t.shortcut.places
	}
}

func (s *SharedTable) knownKeys() knownKeys {
	s.knownMu.Lock()
	defer s.knownMu.Unlock()
	return s.known
}

// OutgrowsCache reports whether further rows are better folded into a shared table than into t.
// Objects and slices take too long to update under its lock, so their size is no reason.
func (t *Table) OutgrowsCache() bool { return t.Len() > privateGroups }

// HasMovedOn reports whether the batch that f has just folded into t met only the newer half of many groups.
// Keys that rise with time do that, and t is then best emptied into a shared table while it fits the cache.
func (f *Folder) HasMovedOn(t *Table) bool {
	const enoughRows = 256
	older := func(group int32) bool { return group < t.count/2 }
	return t.count > cachedGroups && len(f.groups) >= enoughRows && !slices.ContainsFunc(f.groups, older)
}

// FoldShared is Fold for a shared table. It holds the lock only to add new keys and to update states.
func (f *Folder) FoldShared(s *SharedTable, batch *types.Batch) error {
	if err := expr.EvalAll(f.keys, batch, f.keyValues); err != nil {
		return err
	}
	known := s.knownKeys()
	if known.short.groups == nil || !known.suitsShortcut(f.keyValues, batch.Len) {
		f.groups = known.Find(f.keyValues, batch.Len, f.groups)
	} else {
		f.groups = types.Resized(f.groups, batch.Len)
		known.short.find(f.keyValues[0].Ints, f.groups)
	}
	f.all.entries = known.pages.entries(f.all.entries, f.groups) // only to fetch them before the lock is taken
	s.lock()
	defer s.unlock()
	s.table.shortcutFor(f.keyValues, batch.Len)
	s.table.insertMissing(f.keyValues, f.groups)
	return f.FoldInto(s.table, f.groups, batch)
}
