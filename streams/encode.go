package streams

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// NewQueue returns an empty queue for a derived stream, which the caller discards.
func NewQueue(stream catalog.ID, store *storage.Store) *Queue {
	return &Queue{Stream: stream, store: store, spool: store.NewSpool()}
}

// Discard frees the rows.
func (q *Queue) Discard() { q.spool.Discard() }

// Encode gives out the batches as AddEncoded takes them. Each is valid during the call.
func (q *Queue) Encode(out func(chunk []byte) error) error {
	payload, err := q.spool.Peek()
	if err != nil {
		return err
	}
	return q.store.EachChunk(payload, out)
}
