package streams

import (
	"context"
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
	// maxEncodedBytes is how much of its exported rows a job keeps. Long
	// defaults or padding can make them many times the size of its chunk.
	maxEncodedBytes = 2 << 20
)

// A workerPool decodes and folds the chunks of one COPY side by side. Whatever
// depends on order is kept with its job, and the connection's goroutine retires
// the jobs in order: exported rows, the deltas of order-sensitive views, and errors.
type workerPool struct {
	writer  *Writer
	workers []*worker
	queue   chan *job
	stopped chan struct{}
	running sync.WaitGroup
	// jobs is a ring of those from retired up to submitted.
	jobs               []job
	retired, submitted int
	rows               int64
	skips              *copyformat.SkipCounter
}

type worker struct {
	writer  *Writer
	stopped <-chan struct{}
	// job is the one in hand.
	job    *job
	reader *chunkReader
	state  *views.State
	feed   feed
	// deltas has one for each view whose rows may come in any order, and nil for the others.
	deltas []*views.Delta
}

type job struct {
	chunk *copyformat.Chunk
	// done gets true at the job's end. It gets false when the job waits for resume, until its exported rows are taken.
	done   chan bool
	resume chan struct{}

	// deltas has one for each view that the worker's own deltas lack.
	deltas  []*views.Delta
	encoded []byte
	batches []encodedBatch
	chunkResult
}

type encodedBatch struct{ member, end, rows int }

func startWorkers(source copySource, writer *Writer, skips *copyformat.SkipCounter) *workerPool {
	writer.gathering.fold()
	count := min(runtime.GOMAXPROCS(0), runtime.NumCPU(), maxWorkers)
	p := &workerPool{writer: writer, skips: skips, jobs: make([]job, count*jobsPerWorker), queue: make(chan *job, count*jobsPerWorker), stopped: make(chan struct{})}
	for i := range p.jobs {
		p.jobs[i] = job{done: make(chan bool, 2), resume: make(chan struct{}), deltas: make([]*views.Delta, len(writer.deltas))}
	}
	queue, parts := p.queue, make([][]*views.Delta, len(writer.deltas))
	for i, delta := range writer.deltas {
		if !delta.View.NeedsOrder() {
			parts[i] = delta.Split(count)
		}
	}
	for number := range count {
		w := &worker{writer: writer, stopped: p.stopped, reader: source.newReader(), state: source.state, deltas: make([]*views.Delta, len(writer.deltas))}
		w.feed.start(writer.stream)
		for i := range parts {
			if parts[i] != nil {
				w.deltas[i] = parts[i][number]
			}
		}
		p.workers = append(p.workers, w)
		p.running.Go(func() {
			for j := range queue {
				w.run(j)
			}
		})
	}
	return p
}

func (w *worker) run(j *job) {
	w.job = j
	defer func() {
		if cause := recover(); cause != nil {
			j.chunkResult = chunkResult{err: fmt.Errorf("decoding COPY data: %v", cause)}
		}
		j.done <- true
	}()
	j.chunkResult = w.reader.read(j.chunk, func(rows *types.Batch) (int, error) {
		if err := w.feed.insert(rows, w.state, w); err != nil {
			return w.writer.stream.blame(rows, w.state, err)
		}
		return -1, nil
	})
}

func (w *worker) delta(view int) *views.Delta {
	if w.deltas[view] != nil {
		return w.deltas[view]
	}
	if w.job.deltas[view] == nil {
		w.job.deltas[view] = w.writer.stream.Views[view].NewDelta()
	}
	return w.job.deltas[view]
}

func (w *worker) keep(member int, rows *types.Batch) error {
	if w.writer.outlets[member] == nil {
		return nil
	}
	return export.EachPiece(rows, func(piece *types.Batch) error { return w.job.encode(member, piece, w.stopped) })
}

// encode adds rows to those that the job keeps for a member's outlet, and waits if that makes them too many.
func (j *job) encode(member int, rows *types.Batch, stopped <-chan struct{}) error {
	j.encoded = export.EncodeBatch(j.encoded, rows)
	j.batches = append(j.batches, encodedBatch{member, len(j.encoded), rows.Len})
	if len(j.encoded) < maxEncodedBytes {
		return nil
	}
	j.done <- false
	select {
	case <-j.resume:
		return nil
	case <-stopped:
		return context.Canceled
	}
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
	for !<-j.done {
		if err := p.export(j); err != nil {
			return err
		}
		j.resume <- struct{}{}
	}
	p.retired++
	if err := j.check(p.skips); err != nil {
		return err
	}
	p.rows += j.rows
	p.absorb(j.deltas)
	return p.export(j)
}

// export takes the rows that a job has encoded so far.
func (p *workerPool) export(j *job) error {
	start := 0
	for _, batch := range j.batches {
		if err := p.writer.outlets[batch.member].AddEncoded(j.encoded[start:batch.end], batch.rows); err != nil {
			return err
		}
		start = batch.end
	}
	j.encoded, j.batches = j.encoded[:0], j.batches[:0]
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
		p.writer.count(&w.feed)
	}
	return p.rows, nil
}

// stop returns once no worker runs.
func (p *workerPool) stop() {
	if p.queue != nil {
		close(p.stopped)
		close(p.queue)
		p.queue = nil
	}
	p.running.Wait()
}
