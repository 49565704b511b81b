package export

import (
	"cmp"
	"slices"
	"strings"
)

// A Status is one row of weir_exports.
type Status struct {
	Route
	// CommittedRows is the sum of the three counts after it.
	CommittedRows int64
	DeliveredRows int64
	BacklogRows   int64
	// DroppedRows were discarded, or gave way in a database with no export section.
	DroppedRows  int64
	BacklogBytes int64
	// LastError says why the target is down, and is "" while it works.
	LastError string
}

// Status describes each route that has a stream or a backlog, by stream and target.
func (m *Manager) Status() []Status {
	var list []Status
	for _, o := range m.outboxesOf(nil) {
		if status := o.status(); o.live.Load() || status.BacklogRows > 0 {
			list = append(list, status)
		}
	}
	slices.SortFunc(list, func(a, b Status) int {
		return cmp.Or(strings.Compare(a.Stream, b.Stream), strings.Compare(a.Target, b.Target), cmp.Compare(a.Generation, b.Generation))
	})
	return list
}

func (o *outbox) status() Status {
	o.mu.Lock()
	defer o.mu.Unlock()
	// The cursor follows a discard, and the log the cursor, a moment later.
	settled := max(o.progress.Row, o.discarded.row)
	s := Status{Route: o.Route, CommittedRows: o.committed.Load(), DeliveredRows: o.progress.Row - o.progress.Dropped, LastError: o.failure}
	s.DroppedRows = settled - s.DeliveredRows
	if s.BacklogRows = s.CommittedRows - settled; s.BacklogRows > 0 {
		s.BacklogBytes = min(o.log.Size(), o.log.Appended()-o.discarded.offset)
	}
	return s
}
