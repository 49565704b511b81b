package streams

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
	"github.com/weirdb/weir/views"
)

const (
	// maxWorkers is more than one connection can feed.
	maxWorkers = 8
	// jobsPerWorker lets the others go on while one worker is off the processor.
	jobsPerWorker = 8
)

// A workerPool decodes and folds the chunks of one COPY side by side. Whatever
// depends on order is kept with its job, and the connection's goroutine retires
// the jobs in order: exported rows, the deltas of order-sensitive views, and errors.
type workerPool struct {
	writer  *Writer
	workers []*worker
	queue   chan *job
	running sync.WaitGroup
	// jobs is a ring of those from retired up to submitted.
	jobs               []job
	retired, submitted int
	rows               int64
}

type worker struct {
	reader *chunkReader
	state  *views.State
	feed   feed
	// deltas has one for each view whose rows may come in any order, and nil for the others.
	deltas []*views.Delta
}

type job struct {
	chunk *copyformat.Chunk
	done  chan struct{}

	// deltas has one for each view that the worker's own deltas lack.
	deltas  []*views.Delta
	encoded []byte
	batches []encodedBatch
	rows    int64
	err     error
}

type encodedBatch struct{ end, rows int }

func startWorkers(source copySource, writer *Writer) *workerPool {
	count := min(runtime.GOMAXPROCS(0), maxWorkers)
	p := &workerPool{writer: writer, jobs: make([]job, count*jobsPerWorker), queue: make(chan *job, count*jobsPerWorker)}
	for i := range p.jobs {
		p.jobs[i] = job{done: make(chan struct{}, 1), deltas: make([]*views.Delta, len(writer.deltas))}
	}
	queue, parts := p.queue, make([][]*views.Delta, len(writer.deltas))
	for i, delta := range writer.deltas {
		if !delta.View.Layout.NeedsOrder() {
			parts[i] = delta.Split(count)
		}
	}
	for number := range count {
		w := &worker{reader: source.newReader(), state: source.state, deltas: make([]*views.Delta, len(writer.deltas))}
		for i := range parts {
			if parts[i] != nil {
				w.deltas[i] = parts[i][number]
			}
		}
		p.workers = append(p.workers, w)
		p.running.Go(func() {
			for j := range queue {
				w.run(j, writer)
			}
		})
	}
	return p
}

func (w *worker) run(j *job, writer *Writer) {
	defer func() {
		if cause := recover(); cause != nil {
			j.err = fmt.Errorf("decoding COPY data: %v", cause)
		}
		j.done <- struct{}{}
	}()
	j.encoded, j.batches = j.encoded[:0], j.batches[:0]
	j.rows, j.err = w.reader.read(j.chunk, func(rows *types.Batch) (int, error) {
		change := w.feed.of(writer.stream, rows, w.state)
		for i, delta := range w.deltas {
			if delta == nil {
				if j.deltas[i] == nil {
					j.deltas[i] = writer.stream.Views[i].NewDelta()
				}
				delta = j.deltas[i]
			}
			if err := delta.Follow(change); err != nil {
				return -1, err
			}
		}
		if writer.exported != nil {
			j.encoded = export.EncodeBatch(j.encoded, rows)
			j.batches = append(j.batches, encodedBatch{len(j.encoded), rows.Len})
		}
		return -1, nil
	})
}

// submit queues a chunk, and retires the jobs that are done. It waits only if the ring is full.
func (p *workerPool) submit(chunk *copyformat.Chunk) error {
	j := &p.jobs[p.submitted%len(p.jobs)]
	j.chunk = chunk
	p.submitted++
	p.queue <- j
	for p.retired < p.submitted && (p.submitted-p.retired == len(p.jobs) || len(p.oldest().done) > 0) {
		if err := p.retire(); err != nil {
			return err
		}
	}
	return nil
}

func (p *workerPool) oldest() *job { return &p.jobs[p.retired%len(p.jobs)] }

func (p *workerPool) retire() error {
	j := p.oldest()
	<-j.done
	p.retired++
	if j.err != nil {
		return j.err
	}
	p.rows += j.rows
	p.absorb(j.deltas)
	start := 0
	for _, batch := range j.batches {
		if err := p.writer.exported.AddEncoded(j.encoded[start:batch.end], batch.rows); err != nil {
			return err
		}
		start = batch.end
	}
	return nil
}

func (p *workerPool) absorb(deltas []*views.Delta) {
	for i, delta := range deltas {
		if delta != nil {
			p.writer.deltas[i].Absorb(delta)
		}
	}
	clear(deltas)
}

// finish moves all the rows into the writer, and returns their number.
func (p *workerPool) finish() (int64, error) {
	for p.retired < p.submitted {
		if err := p.retire(); err != nil {
			return 0, err
		}
	}
	p.stop()
	for _, w := range p.workers {
		p.absorb(w.deltas)
	}
	p.writer.rows += p.rows
	return p.rows, nil
}

// stop returns once no worker runs.
func (p *workerPool) stop() {
	if p.queue != nil {
		close(p.queue)
		p.queue = nil
	}
	p.running.Wait()
}
