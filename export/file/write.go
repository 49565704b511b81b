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
	block   target.Block
	batch   *types.Batch
	encoder Encoder
	text    []byte
	count   int // the rows in text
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
	w.batch, w.encoder = r.rows.NewBatch(), t.Format.NewEncoder(r.rows.Columns)
	for {
		turn, done, err := r.take(&w.block)
		if err == nil {
			err = w.format()
		} else if errors.Is(err, io.EOF) {
			err = errRunEnded
		}
		if earlier := <-turn; earlier != nil {
			err = earlier
		} else if err == nil {
			err = t.writeBlock(w)
		}
		if done <- err; err != nil {
			return
		}
	}
}

func (w *worker) format() error {
	w.text, w.count = w.text[:0], 0
	return w.block.Each(w.batch, func(batch *types.Batch) error {
		w.text = w.encoder.Rows(w.text, batch)
		w.count += batch.Len
		return nil
	})
}

func (t *fileTarget) writeBlock(w *worker) error {
	if err := t.ensureFile(w); err != nil {
		return err
	}
	if t.length+int64(len(w.text)) < t.RollSize {
		return t.flush(w)
	}
	// The file fills up within this block, so format it again to find the row.
	w.text, w.count = w.text[:0], 0
	err := w.block.Each(w.batch, func(batch *types.Batch) error {
		for i := range batch.Len {
			if err := t.addRow(w, batch, i); err != nil {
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

// addRow adds one row to the worker's text, and finishes the file if that fills it.
func (t *fileTarget) addRow(w *worker, batch *types.Batch, i int) error {
	if err := t.ensureFile(w); err != nil {
		return err
	}
	w.text = w.encoder.Row(w.text, batch, i)
	w.count++
	if t.length+int64(len(w.text)) < t.RollSize {
		return nil
	}
	if err := t.flush(w); err != nil {
		return err
	}
	return t.Finish()
}

func (t *fileTarget) ensureFile(w *worker) error {
	if t.file != nil {
		return nil
	}
	if err := t.create(); err != nil {
		return err
	}
	return t.append(w.encoder.Header(nil), 0)
}

func (t *fileTarget) flush(w *worker) error {
	text, count := w.text, w.count
	w.text, w.count = w.text[:0], 0
	if count == 0 {
		return nil
	}
	return t.append(text, count)
}
