package engine

import (
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/storage"
)

const defaultMemory = 1 << 30

// shares is how the memory budget is divided, in bytes.
type shares struct {
	// work is for running statements and open transactions. The others are caches.
	work, groups, tables, blocks int64
}

func divide(memory int64) shares {
	eighth := memory / 8
	return shares{work: 3 * eighth, groups: 3 * eighth, tables: eighth, blocks: eighth}
}

// Budget returns the memory that statements and transactions share.
func (db *Database) Budget() *spill.Budget { return db.budget }

func (db *Database) newSpillFile() spill.File { return spillFile{db.store.NewScratch()} }

// A spillFile gives the failures of a scratch file their SQLSTATE.
type spillFile struct{ *storage.Scratch }

func (f spillFile) Append(chunk []byte) (int64, error) {
	offset, err := f.Scratch.Append(chunk)
	return offset, storageError(err)
}

func (f spillFile) Read(offset int64, size int, buffer []byte) ([]byte, error) {
	chunk, err := f.Scratch.Read(offset, size, buffer)
	return chunk, storageError(err)
}
