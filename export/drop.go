package export

import "github.com/weirdb/weir/storage"

// A place is the end of an outbox at some time: its last row, and its log's Appended.
type place struct{ row, offset int64 }

// Discard gives up the undelivered rows of a route's stream, also those under
// its earlier names and targets. The batch must then be committed with a sync.
func (m *Manager) Discard(batch *storage.Batch, route Route) {
	for _, o := range m.outboxes {
		if o.Generation == route.Generation && o.appended > o.position().Row {
			o.discarding = place{o.appended, o.log.Appended()}
			o.record(batch)
			m.unpublished = append(m.unpublished, o)
		}
	}
}

// toDiscard returns the last discarded row if the cursor is still before it, or else 0.
func (o *outbox) toDiscard() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.discarded.row > o.progress.Row {
		return o.discarded.row
	}
	return 0
}

// dropThrough moves the cursor past a row without delivering, and frees what is behind it.
func (o *outbox) dropThrough(row int64) error {
	if to := o.position(); row > to.Row {
		to.Dropped += row - to.Row
		to.Row = row
		if err := o.advance(to); err != nil {
			return err
		}
	}
	return o.trim()
}

// sweep drops rows from the outboxes of undeclared targets, which have no loop to move their cursors.
func (m *Manager) sweep() {
	for warned := false; ; {
		select {
		case <-m.stopping.Done():
			return
		case <-m.sweeping:
		}
		err := m.dropDiscarded()
		for err == nil && !m.configured.Load() && m.stopping.Err() == nil {
			largest, excess := m.excess()
			if excess <= 0 {
				break
			}
			if !warned {
				m.logger.Warn("no export target has ever been declared, and 1 GiB of rows is waiting; the oldest are dropped")
				warned = true
			}
			// Dropping a little more than needed spares the next commits an fsync each.
			err = largest.unattended(func() error { return largest.dropOldest(min(excess, m.entryBytes) + m.unclaimedBytes/256) })
		}
		if err != nil {
			m.logger.Error("cannot drop rows from an outbox", "error", err)
		}
	}
}

func (m *Manager) dropDiscarded() error {
	for _, o := range m.outboxesOf(nil) {
		if err := o.unattended(func() error { return o.dropThrough(o.toDiscard()) }); err != nil {
			return err
		}
	}
	return nil
}

// unattended does some work unless the outbox's target is declared, or still has a loop.
func (o *outbox) unattended(work func() error) error {
	if o.destination.declared.Load() != nil || !o.destination.attended.TryLock() {
		return nil
	}
	defer o.destination.attended.Unlock()
	return work()
}

// excess returns the largest outbox, and by how much all together exceed unclaimedBytes.
func (m *Manager) excess() (largest *outbox, excess int64) {
	var most int64
	for _, o := range m.outboxesOf(nil) {
		bytes := o.status().BacklogBytes
		if excess += bytes; bytes > most {
			largest, most = o, bytes
		}
	}
	return largest, excess - m.unclaimedBytes
}

// dropOldest drops whole entries of at least so many bytes.
func (o *outbox) dropOldest(bytes int64) error {
	row := uint64(o.position().Row)
	entries := o.log.Read(row, uint64(o.committed.Load()))
	for bytes > 0 && entries.Next() {
		row, bytes = entries.Position(), bytes-entries.Size()
	}
	if err := entries.Close(); err != nil {
		return err
	}
	return o.dropThrough(int64(row))
}

// noteOverflow wakes sweep if more than unclaimedBytes is stored.
func (m *Manager) noteOverflow() {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var total int64
	for _, d := range m.destinations {
		total += d.stored.Load()
	}
	if total > m.unclaimedBytes {
		signal(m.sweeping)
	}
}
