package export

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/storage"
)

// A run reads the rows of one delivery from an outbox.
type run struct {
	ctx     context.Context
	entries *storage.Entries
	// skip is how many rows at the start are already delivered.
	skip int64
	// row is the last row read, and last is where the run ends at the latest.
	row, last int64
	// origin is that of the present entry, which starts after row entryAfter.
	origin     target.Origin
	entryAfter int64
	// bytes is the size of the entries that have been read to their ends.
	bytes int64
}

// next implements target.Rows.Next.
func (r *run) next(block *target.Block) error {
	block.Data, block.Batches, block.Origins, block.Skip = block.Data[:0], block.Batches[:0], block.Origins[:0], 0
	for len(block.Data) < target.BlockBytes && r.ctx.Err() == nil {
		data, err := r.entries.Chunks().Next(block.Data)
		if errors.Is(err, io.EOF) {
			if more, err := r.nextEntry(); err != nil {
				return err
			} else if more {
				continue
			}
			break
		} else if err != nil {
			return err
		}
		rows, batch := splitChunk(data[len(block.Data):])
		if r.row += rows; rows == 0 {
			r.origin.Time, _ = binary.Varint(batch)
		} else if r.row == r.origin.Transaction {
			r.bytes += r.entries.Size()
		}
		if r.skip >= rows {
			r.skip -= rows
			continue
		}
		if len(block.Batches) == 0 {
			block.First = r.row - rows + r.skip + 1
		}
		block.Data, block.Batches = data, append(block.Batches, batch)
		block.Origins, block.Last = append(block.Origins, r.origin), r.row
		block.Skip += int(r.skip)
		r.skip = 0
	}
	if len(block.Batches) == 0 {
		return io.EOF
	}
	return nil
}

func (r *run) nextEntry() (bool, error) {
	if r.row >= r.last || r.bytes >= roundBytes {
		return false, nil
	}
	if !r.entries.Next() {
		return false, errors.Join(fmt.Errorf("%w: the outbox ends before row %d", storage.ErrDamaged, r.row+1), r.entries.Close())
	}
	r.origin, r.entryAfter = target.Origin{Transaction: int64(r.entries.Position())}, r.row
	return true, nil
}

// resume returns the last row that has been handed out, and how many rows of
// its entry the next run has to skip.
func (r *run) resume() (taken, skip int64) {
	if r.skip == 0 && r.row == r.origin.Transaction {
		return r.row, 0
	}
	return r.row + r.skip, r.row + r.skip - r.entryAfter
}

func splitChunk(chunk []byte) (rows int64, batch []byte) {
	count, n := binary.Uvarint(chunk)
	return int64(count), chunk[max(n, 0):]
}

// deliveredOfEntry returns how many rows of the entry after the cursor are
// behind it, which happens when a file filled up within the entry.
func (o *outbox) deliveredOfEntry(cursor int64) (delivered int64, err error) {
	entries := o.log.Read(uint64(cursor), uint64(o.committed.Load()))
	defer func() { err = errors.Join(err, entries.Close()) }()
	if !entries.Next() {
		return 0, nil
	}
	delivered = cursor - int64(entries.Position())
	for chunk := []byte(nil); ; {
		if chunk, err = entries.Chunks().Next(chunk[:0]); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		rows, _ := splitChunk(chunk)
		delivered += rows
	}
	if delivered < 0 {
		return 0, fmt.Errorf("%w: the outbox lacks row %d", storage.ErrDamaged, cursor+1)
	}
	return delivered, nil
}
