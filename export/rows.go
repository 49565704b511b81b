package export

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// Rows is what one transaction has inserted for one route. One goroutine uses it at a time.
type Rows struct {
	manager *Manager
	route   Route
	columns []types.Column
	// entries is never empty. Each becomes one entry of the outbox.
	entries []entry
	encoded []byte
	// stamp is empty, or the chunk that starts each entry: a count of 0 rows, and the time.
	stamp  []byte
	header [binary.MaxVarintLen64]byte
}

// An entry's chunks are each a count of rows, then an encoded batch.
type entry struct {
	spool   *storage.Spool
	rows    int64
	payload storage.Payload
}

// A Mark is a point in Rows to go back to.
type Mark struct {
	entry      int
	size, rows int64
}

// NewRows returns empty rows of the given shape, which the caller must not
// change. Whether or not they are committed, end them with Discard.
func (m *Manager) NewRows(route Route, columns []types.Column) *Rows {
	r, _ := m.spareRows.Get().(*Rows)
	if r == nil {
		r = &Rows{manager: m, entries: []entry{{spool: m.store.NewSpool()}}}
	}
	r.route, r.columns, r.stamp = route, columns, r.stamp[:0]
	if m.mayShowTimes(route.Target) {
		r.stamp = binary.AppendVarint(append(r.stamp, 0), time.Now().UnixMicro())
	}
	return r
}

// EncodeBatch appends the form of a batch from EachPiece that AddEncoded takes. Any goroutine may call it.
func EncodeBatch(dst []byte, batch *types.Batch) []byte { return batch.Pack(dst) }

// Add appends a copy of a batch.
func (r *Rows) Add(batch *types.Batch) error {
	return EachPiece(batch, func(piece *types.Batch) error {
		r.encoded = EncodeBatch(r.encoded[:0], piece)
		return r.AddEncoded(r.encoded, piece.Len)
	})
}

// AddEncoded appends a copy of one batch of n rows from EncodeBatch.
func (r *Rows) AddEncoded(chunk []byte, n int) error {
	if n == 0 {
		return nil
	}
	if r.last().spool.Size() >= r.manager.entryBytes {
		r.entries = append(r.entries, entry{spool: r.manager.store.NewSpool()})
	}
	if len(r.stamp) > 0 && r.last().rows == 0 {
		if err := r.last().spool.Append(r.stamp); err != nil {
			return err
		}
	}
	r.last().rows += int64(n)
	return r.last().spool.Append(binary.AppendUvarint(r.header[:0], uint64(n)), chunk)
}

func (r *Rows) last() *entry { return &r.entries[len(r.entries)-1] }

// Mark returns the present end, for Truncate.
func (r *Rows) Mark() Mark {
	return Mark{entry: len(r.entries) - 1, size: r.last().spool.Mark(), rows: r.last().rows}
}

// Truncate forgets the rows added since mark.
func (r *Rows) Truncate(mark Mark) {
	for _, later := range r.entries[mark.entry+1:] {
		later.spool.Discard()
	}
	r.entries = slices.Delete(r.entries, mark.entry+1, len(r.entries))
	r.last().spool.Truncate(mark.size)
	r.last().rows = mark.rows
}

// Finish readies the rows for Manager.Append, and syncs those that are in files.
func (r *Rows) Finish() (err error) {
	for i := 0; i < len(r.entries) && err == nil; i++ {
		r.entries[i].payload, err = r.entries[i].spool.Finish()
	}
	return err
}

// Discard frees the rows, and deletes their files unless they were committed.
// They must not be used again.
func (r *Rows) Discard() {
	r.Truncate(Mark{})
	r.last().spool.Discard()
	r.manager.spareRows.Put(r)
}
