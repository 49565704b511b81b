package file

import (
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// maxWorkers bounds the memory of one delivery. More could not write any faster.
const maxWorkers = 8

// A relay shares a run among workers. Each takes a block, formats it, and
// writes it when the worker with the block before is done.
type relay struct {
	rows *target.Rows

	mu sync.Mutex
	// last gets the outcome of all blocks taken so far.
	last  chan error
	ended bool
}

// take fills a block. The caller receives from turn, and then sends to done.
func (r *relay) take(block *target.Block) (turn, done chan error, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err = io.EOF; !r.ended {
		err = r.rows.Next(block)
	}
	r.ended = err != nil
	turn, done = r.last, make(chan error, 1)
	r.last = done
	return turn, done, err
}

// A worker is the buffers of one goroutine of a relay.
type worker struct {
	format  *Format
	encoder target.Encoder
	block   target.Block
	// batch is for decoding, and gathered for rows that are put together anew.
	batch, gathered *types.Batch
	// encoded is what the file is to get for count rows, and spare a second buffer.
	encoded, spare []byte
	count          int
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// writeRows appends a run to the files, formatting it on all cores.
func (t *fileTarget) writeRows(rows *target.Rows) error {
	r := &relay{rows: rows, last: make(chan error, 1)}
	r.last <- nil
	// There is one helper for each core, so that all are busy while a worker waits for its turn.
	var helpers sync.WaitGroup
	for range min(int64(min(runtime.GOMAXPROCS(0), runtime.NumCPU())), maxWorkers-1, rows.Bytes/target.BlockBytes) {
		helpers.Go(func() { t.work(r) })
	}
	t.work(r)
	helpers.Wait()
	if err := <-r.last; !errors.Is(err, errRunEnded) {
		return err
	}
	return nil
}

// errRunEnded tells the end of the run from an io.EOF that reading a file may give.
var errRunEnded = errors.New("the run has ended")

func (t *fileTarget) work(r *relay) {
	w := workers.Get().(*worker)
	defer workers.Put(w)
	w.format, w.encoder = &t.Format, t.Format.NewEncoder(r.rows.Columns)
	w.batch, w.gathered = r.rows.NewBatch(), r.rows.NewBatch()
	for {
		turn, done, err := r.take(&w.block)
		if err == nil {
			err = w.encode()
		} else if errors.Is(err, io.EOF) {
			err = errRunEnded
		}
		if earlier := <-turn; earlier != nil {
			err = earlier
		} else if err == nil {
			err = t.writeBlock(w, r.rows)
		}
		if done <- err; err != nil {
			return
		}
	}
}

func (w *worker) encode() error {
	w.encoded, w.count = w.encoded[:0], 0
	if w.format.NewAssembler != nil {
		// Such a format works by column, and is the smaller the more rows it gets at once.
		w.gathered.Reset()
		err := w.block.Each(w.batch, func(batch *types.Batch) error {
			w.gathered.AppendRange(batch, 0, batch.Len)
			return nil
		})
		w.add(w.gathered, w.block.First)
		return err
	}
	err := w.block.Each(w.batch, func(batch *types.Batch) error {
		w.add(batch, w.block.First+int64(w.count))
		return nil
	})
	if codec := w.format.Compression; codec != nil {
		w.encoded, w.spare = codec.Append(w.spare[:0], w.encoded), w.encoded
	}
	return err
}

func (w *worker) add(batch *types.Batch, first int64) {
	w.encoded = w.encoder.Rows(w.encoded, batch, first)
	w.count += batch.Len
}

func (t *fileTarget) writeBlock(w *worker, rows *target.Rows) error {
	if err := t.ensureFile(w, rows); err != nil {
		return err
	}
	if t.size()+int64(len(w.encoded)) < t.RollSize || t.Format.Compression != nil || t.assembler != nil {
		return t.flush(w)
	}
	// The file fills up within this block, so encode it again to find the row.
	w.encoded, w.count = w.encoded[:0], 0
	err := w.block.Each(w.batch, func(batch *types.Batch) error {
		for i := range batch.Len {
			if err := t.addRow(w, rows, batch, i); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.flush(w)
}

// addRow encodes one more row, and finishes the file if that fills it.
func (t *fileTarget) addRow(w *worker, rows *target.Rows, batch *types.Batch, i int) error {
	if err := t.ensureFile(w, rows); err != nil {
		return err
	}
	w.gathered.Reset()
	w.gathered.AppendRange(batch, i, i+1)
	if w.add(w.gathered, t.written+int64(w.count)+1); t.length+int64(len(w.encoded)) < t.RollSize {
		return nil
	}
	return t.flush(w)
}

func (t *fileTarget) ensureFile(w *worker, rows *target.Rows) error {
	if t.file != nil {
		return nil
	}
	if err := t.create(rows); err != nil {
		return err
	}
	if t.Format.NewAssembler != nil {
		t.assembler = t.Format.NewAssembler(rows.Columns)
	}
	header := w.encoder.Header(nil)
	if codec := t.Format.Compression; codec != nil && len(header) > 0 {
		header = codec.Append(nil, header)
	}
	return t.append(header)
}

// flush hands the worker's rows to the file, and finishes that if it is full.
func (t *fileTarget) flush(w *worker) (err error) {
	encoded, count := w.encoded, w.count
	w.encoded, w.count = w.encoded[:0], 0
	if count == 0 {
		return nil
	}
	if t.written += int64(count); t.assembler != nil {
		err = t.assembler.Add(encoded, t.append)
	} else {
		err = t.append(encoded)
	}
	if err != nil || t.size() < t.RollSize {
		return err
	}
	return t.Finish()
}
