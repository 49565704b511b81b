package http

import (
	"bytes"
	"math"
	"time"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// A batch is the rows of one request.
type batch struct {
	first, last, shapeSince int64
	body                    []byte
}

// A batcher cuts the rows of one turn into batches.
type batcher struct {
	*Endpoint
	rows    *target.Rows
	encoder target.Encoder
	emit    func(*batch) error
	// earlier is the batch that has to be made again, if the rows start within it.
	earlier state

	batch
	piece *types.Batch
	// rowBytes is the mean size of the rows last encoded, rounded up.
	rowBytes int64
}

func newBatcher(e *Endpoint, rows *target.Rows, earlier state, emit func(*batch) error) *batcher {
	b := &batcher{Endpoint: e, rows: rows, encoder: e.Format.NewEncoder(rows.Columns), emit: emit, earlier: earlier, piece: rows.NewBatch(), rowBytes: 1}
	b.start(rows.First, nil)
	return b
}

func (b *batcher) start(first int64, body []byte) {
	if b.Format.array {
		body = append(body, '[')
	}
	b.batch = batch{first: first, last: first - 1, shapeSince: b.rows.ShapeSince, body: b.encoder.Header(body)}
}

func (b *batcher) run() error {
	var block target.Block
	scratch, until := b.rows.NewBatch(), time.Now().Add(target.Turn)
	for b.last < max(b.earlier.Sending, b.rows.First) || time.Now().Before(until) {
		more, err := b.rows.Take(&block)
		if err != nil {
			return err
		} else if !more {
			break
		}
		if err := block.Each(scratch, b.add); err != nil {
			return err
		}
	}
	return b.flush()
}

// room returns how many more rows the batch takes, and how many bytes.
func (b *batcher) room() (rows, size int64) {
	rows, size = b.config.BatchRows-(b.last-b.first+1), b.config.BatchSize-int64(len(b.body))
	switch left := b.earlier.Sending - b.last; {
	case b.earlier.Sending < b.first:
		return rows, size
	case b.earlier.TooLarge:
		return min(rows, left), size
	default:
		return left, math.MaxInt64
	}
}

// add encodes as many rows at a time as are likely to fit, and takes them back if they do not.
func (b *batcher) add(rows *types.Batch) error {
	for from := 0; from < rows.Len; {
		most, room := b.room()
		n, before := max(1, min(int64(rows.Len-from), most, room/b.rowBytes)), len(b.body)
		b.body = b.encoder.Rows(b.body, b.slice(rows, from, from+int(n)), b.last+1)
		size := int64(len(b.body) - before)
		b.rowBytes = size/n + 1
		full := n == most
		if size <= room || n == 1 && b.last < b.first {
			from, b.last = from+int(n), b.last+n
		} else {
			b.body, full = b.body[:before], n == 1
		}
		if full {
			if err := b.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batcher) slice(rows *types.Batch, from, end int) *types.Batch {
	if end-from == rows.Len {
		return rows
	}
	b.piece.Reset()
	b.piece.AppendRange(rows, from, end)
	return b.piece
}

// flush emits the batch, if it has a row. Its body is never reused, since the
// transport may still read that after a reply has come.
func (b *batcher) flush() error {
	done := b.batch
	if done.last < done.first {
		return nil
	}
	if b.Format.array {
		joinLines(done.body)
	}
	if b.codec != nil {
		done.body = b.codec.Append(nil, done.body)
		b.start(done.last+1, b.body[:0])
	} else {
		b.start(done.last+1, make([]byte, 0, len(done.body)+len(done.body)/8))
	}
	return b.emit(&done)
}

// joinLines turns the line breaks after "[" into the commas and the end of an array.
func joinLines(body []byte) {
	for rest := body; len(rest) > 0; {
		end := bytes.IndexByte(rest, '\n')
		rest[end], rest = ',', rest[end+1:]
	}
	body[len(body)-1] = ']'
}
