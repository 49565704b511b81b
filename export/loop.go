package export

import (
	"bytes"
	"errors"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/weirdb/weir/export/target"
)

// A loop delivers the rows of one outbox. The cursor moves only after the
// target has made them durable, and the outbox is freed only behind the stored
// cursor. After any failure the target starts again from that cursor.
type loop struct {
	*outbox
	manager  *Manager
	declared *declaration
	logger   *slog.Logger
	target   target.Target
	open     bool
	// taken is the last row that the target has had, which may be past the cursor.
	taken int64
	// skip is how many rows of the first entry to read are already delivered.
	skip int64
	// term is that of the turn in a cluster, and examined the last state of another node that standBy has dealt with.
	term     int64
	examined []byte
}

// notify wakes an outbox's loop, and starts it if need be. An outbox whose
// target is not declared has none.
func (m *Manager) notify(o *outbox) {
	if o.destination.declared.Load() == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.running && m.stopping.Err() == nil {
		o.running = true
		m.workers.Go(func() { m.attend(o) })
	}
	signal(o.wake)
	if o.untakenBytes() >= urgentBytes {
		signal(o.urgent)
	}
}

// attend runs an outbox's loop for one declaration of its target after another.
func (m *Manager) attend(o *outbox) {
	o.destination.attended.RLock()
	defer signal(m.sweeping)
	defer o.destination.attended.RUnlock()
	for declared := m.nextDeclaration(o, nil); declared != nil; declared = m.nextDeclaration(o, declared) {
		l := &loop{outbox: o, manager: m, declared: declared, logger: m.logger.With("stream", o.Stream, "target", o.Target)}
		l.target = declared.NewTarget(o.source(), o.save)
		l.run()
	}
}

// nextDeclaration returns what the loop goes on with, or nil if it ends: its
// target is gone, or its route has no stream and no rows left.
func (m *Manager) nextDeclaration(o *outbox, previous *declaration) *declaration {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch declared := o.destination.declared.Load(); {
	case declared == nil:
		o.failure = m.undeclared(o.Target)
	case declared != previous, m.stopping.Err() == nil && (o.live.Load() || o.committed.Load() > o.progress.Row):
		return declared
	}
	o.running, o.share = false, nil
	return nil
}

func (l *loop) run() {
	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval, retry.RandomizationFactor = minRetry, maxRetry, 0.2
	for l.destination.declared.Load() == l.declared {
		if !l.hasTurn() {
			if !l.standBy() {
				return
			}
			continue
		}
		stopping, wasOpen, started := l.manager.stopping.Err() != nil, l.open, time.Now()
		before := l.position().Row
		err := l.step(stopping || !l.live.Load())
		if l.report(err); l.position().Row > before {
			retry.Reset() // A target that fails now and then is not down.
		}
		switch postponed, asked := errors.AsType[*target.Postponed](err); {
		case stopping && !l.open && (err == nil || !wasOpen):
			return
		case asked:
			// Not even a stop tries again before the receiver is ready.
			if l.wait(nil, time.After(max(time.Until(postponed.Until), retry.NextBackOff()))); l.manager.stopping.Err() != nil {
				return
			}
		case err != nil:
			l.wait(nil, time.After(retry.NextBackOff()))
		case !l.open && !l.live.Load() && l.pending() == 0:
			return
		case l.open:
			retry.Reset()
			l.rest(time.Since(started))
		}
	}
	if err := l.handOver(); err != nil {
		l.logger.Warn("cannot finish with the former export target", "error", err)
	}
}

// handOver finishes with a target that a reload has replaced or removed.
func (l *loop) handOver() error {
	defer l.target.Close()
	if !l.hasTurn() || !l.open && l.position().State == nil {
		return nil
	}
	if err := l.ensureOpen(); err != nil {
		return err
	}
	return l.finish()
}

// step makes one delivery, and finishes the target if that is due. With
// ending, it also finishes and closes a target that has had all its rows.
func (l *loop) step(ending bool) (err error) {
	defer func() {
		if err != nil || ending {
			l.target.Close()
			l.open = false
		}
	}()
	if row := l.toDiscard(); row > 0 {
		l.target.Close()
		l.open = false
		if err := l.dropThrough(row); err != nil {
			return err
		}
	}
	if err := l.ensureOpen(); err != nil {
		return err
	}
	if deadline := l.target.Deadline(); !deadline.IsZero() && !time.Now().Before(deadline) {
		if err := l.finish(); err != nil {
			return err
		}
	}
	if err := l.deliver(); err != nil {
		return err
	}
	ending = ending && (l.untaken() == 0 || l.manager.stopped.Err() != nil)
	if evicted := l.evicted.Swap(false); ending || evicted && l.holdsRows() {
		return l.finish()
	}
	if l.crowded() {
		l.evictOthers()
		return l.finish()
	}
	return nil
}

// evictOthers has the target's other streams finish their files. The rows of an
// idle one would keep the backlog crowded, and so every file of this one tiny.
func (l *loop) evictOthers() {
	for _, other := range l.manager.outboxesOf(l.destination) {
		if other != l.outbox && other.heldBytes.Load() > 0 {
			other.evicted.Store(true)
			signal(other.wake)
		}
	}
}

func (l *loop) holdsRows() bool { return l.taken > l.position().Row }

func (l *loop) finish() error {
	if err := l.target.Finish(); err != nil {
		return err
	}
	return l.trim()
}

// crowded reports whether the rows that wait for Finish are on their way to filling the backlog.
func (l *loop) crowded() bool {
	return l.holdsRows() && l.destination.stored.Load() > min(l.destination.maxBacklog.Load()/2, maxHeldBytes)
}

// untaken returns the number of committed rows that the target has yet to get.
func (l *loop) untaken() int64 { return l.committed.Load() - l.taken }

func (l *loop) ensureOpen() error {
	if l.open {
		return nil
	}
	if err := l.inherit(l.declared.Destination); err != nil {
		return err
	}
	stored := l.position().Cursor
	cursor, err := l.target.Open(stored)
	if err != nil {
		return err
	}
	if cursor.Row != stored.Row {
		if err := l.save(cursor); err != nil {
			return err
		}
	}
	l.open, l.taken = true, cursor.Row
	l.heldBytes.Store(0)
	l.skip, err = l.deliveredOfEntry(cursor.Row)
	return err
}

func (l *loop) deliver() error {
	if l.untaken() == 0 {
		return l.trim()
	}
	row := l.taken
	shape, last := l.shapeOf(row + 1)
	r := &run{ctx: l.declared.left, entries: l.log.Read(uint64(row), uint64(last)), skip: l.skip, row: row - l.skip, last: last}
	r.entryAfter = r.row
	cursor, err := l.target.Deliver(&target.Rows{
		First: row + 1, Columns: shape.Columns, Key: shape.Key, ShapeSince: shape.Since, Bytes: l.untakenBytes(), Next: r.next,
	})
	closeErr := r.entries.Close()
	if err != nil {
		return errors.Join(err, l.trim()) // The target may have saved a cursor on the way.
	}
	l.report(nil)
	l.taken, l.skip = r.resume()
	l.heldBytes.Add(r.bytes)
	if stored := l.position(); cursor.Row != stored.Row || !bytes.Equal(cursor.State, stored.State) {
		err = l.save(cursor)
	}
	return errors.Join(err, closeErr, l.trim())
}

// rest waits until another step is worth its fsyncs.
func (l *loop) rest(worked time.Duration) {
	if l.untakenBytes() < urgentBytes {
		l.wait(l.urgent, time.After(min(max(restFactor*worked, minRest), maxRest)))
	}
	if l.untaken() > 0 || !l.live.Load() {
		return
	}
	var due <-chan time.Time
	if deadline := l.target.Deadline(); !deadline.IsZero() {
		due = time.After(time.Until(deadline))
	}
	l.wait(l.wake, due)
}

func (l *loop) wait(news <-chan struct{}, due <-chan time.Time) {
	select {
	case <-news:
	case <-due:
	case <-l.declared.leaving.Done():
	}
}

// report logs each change between working and failing.
func (l *loop) report(err error) {
	if err == nil {
		if l.setFailure("") {
			l.logger.Info("the export target works again")
		}
		return
	}
	if l.declared.left.Err() != nil {
		l.logger.Info("a delivery was cut short; its rows wait on disk")
		return
	}
	l.destination.failures.Add(1)
	if l.setFailure(err.Error()) {
		l.logger.Warn("the export target is down; rows wait on disk", "error", err)
	}
}
