package target

import (
	"errors"
	"io"

	"github.com/weirdb/weir/sql/types"
)

// BlockBytes is the size that a block is filled to: enough to spread the cost
// of a system call, and little enough to stay in the processor's cache.
const BlockBytes = 128 << 10

// Rows is a run of consecutive rows of one shape.
type Rows struct {
	// First is the number of the first row.
	First   int64
	Columns []types.Column
	// Key names the partition column, if there is one.
	Key string
	// ShapeSince is the number of the first row that had these columns.
	ShapeSince int64
	// Bytes estimates the size of the run.
	Bytes int64
	// Next fills a block with the next rows, or returns io.EOF. Any goroutine
	// may call it, one at a time.
	Next func(*Block) error
}

// Take is Next for a target with one goroutine. At the end of the run it gives false, and no error.
func (r *Rows) Take(block *Block) (more bool, err error) {
	if err = r.Next(block); errors.Is(err, io.EOF) {
		return false, nil
	}
	return err == nil, err
}

// NewBatch returns an empty batch with the columns of the run.
func (r *Rows) NewBatch() *types.Batch {
	list := make([]types.Type, len(r.Columns))
	for i, column := range r.Columns {
		list[i] = column.Type
	}
	return types.NewBatch(list...)
}

// A Block is some rows, still encoded, so that blocks can be decoded on all cores.
type Block struct {
	// Data is the memory behind Batches.
	Data    []byte
	Batches [][]byte
	// Origins has one entry for each of Batches.
	Origins []Origin
	// First and Last are the numbers of the rows that Each visits.
	First, Last int64
	// Skip is how many rows of the first batch are already delivered.
	Skip int
}

// An Origin describes the transaction that made a batch.
type Origin struct {
	// Transaction is the number of its last row. One that fills several entries of the outbox has a number for each.
	Transaction int64
	// Time is that of its first row, in microseconds since 1970. It is 0 unless a target had a use for it.
	Time int64
}

// Each decodes one batch after another into scratch, and visits it.
func (b *Block) Each(scratch *types.Batch, visit func(*types.Batch) error) error {
	for i, encoded := range b.Batches {
		if err := scratch.Decode(encoded); err != nil {
			return err
		}
		batch := scratch
		if i == 0 && b.Skip > 0 {
			batch = types.NewBatch(scratch.Types()...)
			batch.AppendRange(scratch, b.Skip, scratch.Len)
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return nil
}
