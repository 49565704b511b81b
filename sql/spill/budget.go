package spill

import (
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql"
)

const (
	// Allowance is what an account holds without being counted, so that small
	// statements neither touch the budget nor suffer from large ones. Under a
	// tiny budget, what can spill does so sooner, but not below minAllowance.
	Allowance    = 1 << 20
	minAllowance = 32 << 10
	// maxAccount keeps the rows and groups of one account within 32-bit numbers.
	maxAccount = 8 << 30
)

// A File holds chunks until it is closed, which deletes it. It is safe for concurrent use.
type File interface {
	// Append adds a chunk, and returns where it is.
	Append(chunk []byte) (offset int64, err error)
	// Read returns the chunk of that size at an offset, after checking it. It reuses buffer.
	Read(offset int64, size int, buffer []byte) ([]byte, error)
	Close()
}

// A Budget is the memory that all statements and transactions share.
type Budget struct {
	limit, allowance int64
	used             atomic.Int64
	newFile          func() File
}

// NewBudget returns a budget of so many bytes, which spills to the files that newFile makes.
func NewBudget(limit int64, newFile func() File) *Budget {
	return &Budget{limit: limit, allowance: max(minAllowance, min(Allowance, limit/32)), newFile: newFile}
}

// Used returns the bytes that accounts hold.
func (b *Budget) Used() int64 { return b.used.Load() }

// A Workspace owns the memory and the files of one statement or transaction, so
// none outlives it, however it ends. With no Budget, all fits.
//
// Goroutines may share one, but not while it is cleared.
type Workspace struct {
	Budget *Budget

	held atomic.Int64
	// clearings tells an account that its bytes have been given back.
	clearings uint64
	mutex     sync.Mutex
	files     map[File]struct{}
}

// InUse reports whether the workspace holds counted memory or a file.
func (w *Workspace) InUse() bool { return w != nil && (w.held.Load() > 0 || w.files != nil) }

// NewFile returns an empty file, which lasts until CloseFile or Clear.
func (w *Workspace) NewFile() File {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.files == nil {
		w.files = map[File]struct{}{}
	}
	file := w.Budget.newFile()
	w.files[file] = struct{}{}
	return file
}

// CloseFile deletes one of the workspace's files.
func (w *Workspace) CloseFile(file File) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.files, file)
	file.Close()
}

// Clear gives back all memory and deletes all files. The workspace may be used again.
func (w *Workspace) Clear() {
	if !w.InUse() {
		return
	}
	w.Budget.used.Add(-w.held.Swap(0))
	for file := range w.files {
		file.Close()
	}
	w.clearings, w.files = w.clearings+1, nil
}

// An Account is the memory of one thing that grows. It keeps the most that it
// was granted until Release. One goroutine uses it at a time.
type Account struct {
	// Workspace may be nil, and then all fits.
	Workspace *Workspace
	held      int64
	clearings uint64
}

// Fits asks for a total of so many bytes, for something that can spill if it is
// refused. That never gets more than it leaves free, so latecomers find room too,
// and it leaves a quarter of the budget to what cannot spill.
func (a *Account) Fits(bytes int) bool { return a.grow(int64(bytes), true) }

// Need asks for a total of so many bytes, for something that cannot spill.
func (a *Account) Need(bytes int, what string) error {
	if bytes <= Allowance || a.grow(int64(bytes), false) {
		return nil
	}
	return sql.Errorf(sql.OutOfMemory, "out of memory").
		WithDetail("%s must be in memory at once. Statements and transactions share %.1f MiB, and too little of that is free.",
			what, float64(a.Workspace.Budget.limit)/(1<<20)).
		WithHint("Work on fewer or smaller rows at a time, or start the server with a larger --memory.")
}

func (a *Account) grow(bytes int64, spills bool) bool {
	w := a.Workspace
	if w == nil || w.Budget == nil || bytes <= w.Budget.allowance {
		return true
	}
	if a.clearings != w.clearings {
		a.held, a.clearings = 0, w.clearings
	}
	spare := int64(0)
	if spills {
		spare = max(bytes, w.Budget.limit/4)
	}
	for more := bytes - a.held; more > 0; {
		used := w.Budget.used.Load()
		if used+more+spare > w.Budget.limit || bytes > maxAccount {
			return false
		}
		if w.Budget.used.CompareAndSwap(used, used+more) {
			w.held.Add(more)
			a.held, more = bytes, 0
		}
	}
	return true
}

// Release gives back what the account holds.
func (a *Account) Release() {
	if w := a.Workspace; a.held > 0 && a.clearings == w.clearings {
		w.Budget.used.Add(-a.held)
		w.held.Add(-a.held)
	}
	a.held = 0
}
