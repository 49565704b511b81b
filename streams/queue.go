package streams

import (
	"errors"
	"io"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// An outlet keeps rows in their order: an export.Rows or a Queue.
type outlet interface {
	Add(*types.Batch) error
	AddEncoded(chunk []byte, rows int) error
}

// A Queue holds what one transaction has for the input of a derived stream whose rows the committer makes.
// Many rows go to a file, which is never synced: only their effects are committed.
type Queue struct {
	Stream  catalog.ID
	store   *storage.Store
	spool   *storage.Spool
	encoded []byte
}

// Add appends a copy of a batch.
func (q *Queue) Add(rows *types.Batch) error {
	return export.EachPiece(rows, func(piece *types.Batch) error {
		q.encoded = export.EncodeBatch(q.encoded[:0], piece)
		return q.AddEncoded(q.encoded, piece.Len)
	})
}

// AddEncoded appends a copy of a batch from export.EncodeBatch.
func (q *Queue) AddEncoded(chunk []byte, _ int) error { return q.spool.Append(chunk) }

// Each decodes the batches into rows, in order, and calls visit after each.
func (q *Queue) Each(rows *types.Batch, visit func(*types.Batch) error) error {
	payload, err := q.spool.Peek()
	if err != nil {
		return err
	}
	chunks := q.store.Chunks(payload)
	defer chunks.Close()
	for {
		if q.encoded, err = chunks.Next(q.encoded[:0]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := rows.Decode(q.encoded); err != nil {
			return err
		}
		if err := visit(rows); err != nil {
			return err
		}
	}
}

// queue returns the transaction's one queue for a derived stream, whichever stream its rows come from.
func (in *Inserts) queue(stream catalog.ID) *Queue {
	for _, q := range in.queues {
		if q.Stream == stream {
			return q
		}
	}
	in.queues = append(in.queues, &Queue{Stream: stream, store: in.store, spool: in.store.NewSpool()})
	return in.queues[len(in.queues)-1]
}

// Queues appends the queues that hold rows. They are valid until Reset.
func (in *Inserts) Queues(list []*Queue) []*Queue {
	for _, q := range in.queues {
		if q.spool.Size() > 0 {
			list = append(list, q)
		}
	}
	return list
}
