package live

import (
	"cmp"
	"encoding/binary"
	"maps"
	"runtime"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// entryBytes is about what an entry takes beside its texts.
const entryBytes = 160

// A result is the rows of a query as its subscriptions know them.
type result struct {
	hub   *Hub
	query *plan.Subscription
	// store is nil for raw rows, and window is nil unless the query shows only some rows.
	store   *views.PrivateStore
	window  *window
	entries map[string]*entry
	// staged are the entries that may have changed since the last mark.
	staged []*entry
	// rowBytes is the memory of the entries, and counted how much of the result's the hub knows of.
	rowBytes, counted int
	lastRow           int64
	lastArrival       uint64

	readers []*Subscription
	// changes are not delivered yet. Those up to marked end in a mark.
	changes []change
	marked  int
	buffer  []byte
}

// An entry is the rows that have one identity: one, unless the query has duplicates.
type entry struct {
	identity, order string
	// values and count are what the view has, and shown how many of those rows the query shows.
	values       string
	count, shown int64
	// sent and rows are the values and the numbers that subscriptions know.
	sent   string
	rows   []int64
	staged bool
	// ranked is set while the window has the entry.
	ranked bool
}

func (e *entry) size() int { return entryBytes + len(e.identity) + len(e.order) + len(e.values) }

func newResult(hub *Hub, view *views.View) *result {
	r := &result{hub: hub, query: view.Private.Plan, entries: map[string]*entry{}}
	if !r.query.Raw() {
		r.store = views.NewPrivateStore(view)
	}
	if r.query.Windowed() {
		r.window = newWindow()
	}
	return r
}

// start computes the result from all that its store has.
func (r *result) start(commit uint64, now int64) error {
	if r.store == nil {
		return nil
	}
	if err := r.advance(now, r.store.Apply); err != nil {
		return err
	}
	if err := r.store.EachGroup(nil, r.put); err != nil {
		return err
	}
	return r.settle(commit)
}

// advance gives merge what time does to the result's view until now, if anything.
func (r *result) advance(now int64, merge func(*views.Delta) error) error {
	if r.store.Due() > now {
		return nil
	}
	delta, err := r.store.Advance(now)
	defer delta.Release()
	if err != nil {
		return err
	}
	return merge(delta)
}

// rebuild makes the result that of a view at a moment, with the fewest changes.
func (r *result) rebuild(view *views.View, at *Moment, now int64) error {
	r.query, r.store = view.Private.Plan, views.NewPrivateStore(view)
	delta := view.NewDelta()
	defer delta.Release()
	if err := delta.BuildAt(at.State, now); err != nil {
		return err
	}
	if err := r.store.Apply(delta); err != nil {
		return err
	}
	for _, e := range r.entries {
		r.empty(e)
	}
	return r.start(at.Commit, now)
}

// apply moves the result on by a delta of its view, which may be nil, and to the time now.
func (r *result) apply(delta *views.Delta, commit uint64, now int64) (err error) {
	if delta != nil {
		err = r.merge(delta)
	}
	if err == nil {
		err = r.advance(now, r.merge)
	}
	if err != nil {
		return err
	}
	return r.settle(commit)
}

// merge stages what a delta does to the entries.
func (r *result) merge(delta *views.Delta) error {
	err := r.store.EachKey(delta, func(keys []*types.Vector, rows int) {
		for row := range rows {
			if e := r.entries[string(r.identity(keys, row))]; e != nil {
				r.empty(e)
			}
		}
	})
	if err == nil {
		err = r.store.Apply(delta)
	}
	if err != nil {
		return err
	}
	return r.store.EachGroup(delta, r.put)
}

// identity returns what names a group, in the result's buffer.
func (r *result) identity(keys []*types.Vector, row int) []byte {
	r.buffer = r.buffer[:0]
	for _, key := range r.query.Identity {
		r.buffer = keys[key].Key(r.buffer, row)
	}
	return r.buffer
}

func (r *result) stage(e *entry) {
	if !e.staged {
		e.staged, r.staged = true, append(r.staged, e)
	}
}

// empty takes an entry's rows away, until put gives them back.
func (r *result) empty(e *entry) {
	r.stage(e)
	if e.count = 0; e.ranked {
		r.window.remove(e)
	}
}

func (r *result) put(groups *views.Groups) error {
	for row := range groups.Len {
		r.putRow(r.identity(groups.Keys, row), groups.Outputs, row, groups.Counts[row])
	}
	return r.account()
}

func (r *result) putRow(identity []byte, outputs []*types.Vector, row int, count int64) {
	e := r.entries[string(identity)]
	if e == nil {
		e = &entry{identity: string(identity)}
		r.entries[e.identity] = e
	} else {
		r.rowBytes -= e.size()
	}
	if r.stage(e); e.count == 0 {
		if r.buffer = encodeRow(r.buffer[:0], outputs[:len(r.query.Columns)], row); e.values != string(r.buffer) {
			e.values = string(r.buffer)
		}
		if r.buffer = r.query.OrderKey(r.buffer[:0], outputs, row); e.order != string(r.buffer) {
			e.order = string(r.buffer)
		}
	}
	e.count += count
	r.rowBytes += e.size()
}

// append adds a transaction's raw rows.
func (r *result) append(c contribution) error {
	for _, chunk := range c.Chunks {
		if r.window == nil {
			r.note(change{addRaw, int32(chunk.Len - 1), r.lastRow + 1, c.commit, types.Borrow(chunk.Data)})
			r.lastRow += int64(chunk.Len)
		} else if err := r.rank(chunk); err != nil {
			return err
		}
	}
	return nil
}

// rank offers raw rows to the window, which keeps only those that it may show.
func (r *result) rank(chunk views.Chunk) error {
	rows := types.NewBatch(expr.TypesOf(r.query.View.Outputs)...)
	if err := rows.Decode(chunk.Data); err != nil {
		return err
	}
	for row := range rows.Len {
		if r.buffer = r.query.OrderKey(r.buffer[:0], rows.Columns, row); r.window.reaches(types.Borrow(r.buffer)) {
			r.lastArrival++
			r.putRow(binary.BigEndian.AppendUint64(r.buffer[:0], r.lastArrival), rows.Columns, row, 1)
		}
	}
	return r.account()
}

// settle turns the staged entries into changes, and ends those with a mark.
func (r *result) settle(commit uint64) error {
	if r.window != nil {
		r.window.show(r)
	}
	for _, e := range r.staged {
		if r.window == nil {
			e.shown = e.count
		}
		r.rowBytes += int(max(min(e.shown, maxCounted), 1)-max(int64(len(e.rows)), 1)) * overheadBytes
	}
	if err := r.account(); err != nil {
		return err
	}
	// Removals come first, so that a reader never holds more than LIMIT rows.
	for _, e := range r.staged {
		for ; int64(len(e.rows)) > e.shown; e.rows = e.rows[:len(e.rows)-1] {
			r.note(change{remove, 0, e.rows[len(e.rows)-1], commit, e.sent})
		}
	}
	for _, e := range r.staged {
		r.send(e, commit)
	}
	clear(r.staged)
	if r.staged = trimmed(r.staged); len(r.changes) > r.marked {
		r.changes = append(r.changes, change{op: mark, commit: commit})
		r.marked = len(r.changes)
	}
	return r.account()
}

// maxCounted keeps the size of an entry's duplicates from overflowing. It is past any limit.
const maxCounted = 1 << 40

// send notes the updates and additions of a staged entry, and drops it if it is empty.
func (r *result) send(e *entry, commit uint64) {
	for i := 0; e.sent != e.values && i < len(e.rows); i++ {
		r.note(change{update, 0, e.rows[i], commit, e.values})
	}
	for int64(len(e.rows)) < e.shown {
		r.lastRow++
		e.rows = append(e.rows, r.lastRow)
		r.note(change{add, 0, r.lastRow, commit, e.values})
	}
	if e.sent, e.staged = e.values, false; e.count == 0 {
		delete(r.entries, e.identity)
		r.rowBytes -= e.size()
	}
}

func (r *result) note(c change) {
	if len(r.readers) > 0 {
		r.changes = append(r.changes, c)
	}
}

// account tells the hub the result's size, and fails if that is past a limit.
func (r *result) account() error {
	size := r.rowBytes
	if r.store != nil {
		size += r.store.Size()
	}
	grown := size - r.counted
	total, limits := r.hub.bytes.Add(int64(grown)), r.hub.limits
	switch r.counted = size; {
	case size > limits.ResultBytes:
		return limits.resultTooLarge()
	case grown > 0 && total > int64(limits.TotalBytes):
		return limits.totalTooLarge()
	}
	return nil
}

// deliver queues the changes up to the last mark.
func (r *result) deliver() {
	if r.marked > 0 {
		news := newBulletin(r.changes[:r.marked], r.query.Columns)
		shared := Encodings{}
		for i, s := range r.readers {
			if i < relayedReaders && s.passOn(news, shared) {
				continue
			}
			s.push(news)
			// Woken all at once, readers would fill the run queues, and writers would wait behind them.
			runtime.Gosched()
		}
	}
	r.changes, r.marked = nil, 0
}

// admit gives a new subscription the present rows.
func (r *result) admit(s *Subscription, commit uint64) {
	entries := slices.DeleteFunc(slices.Collect(maps.Values(r.entries)), func(e *entry) bool { return len(e.rows) == 0 })
	slices.SortFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.identity, b.identity))
	})
	present := make([]change, 0, len(entries)+1)
	for _, e := range entries {
		for _, row := range e.rows {
			present = append(present, change{add, 0, row, commit, e.sent})
		}
	}
	r.readers = append(r.readers, s)
	s.push(newBulletin(append(present, change{op: mark, commit: commit}), r.query.Columns))
}

func (r *result) fail(err error) {
	r.deliver()
	for _, s := range r.readers {
		s.end(err)
	}
	r.free()
}

func (r *result) free() {
	r.hub.bytes.Add(-int64(r.counted))
	r.counted = 0
}

// trimmed empties a buffer, and gives it up if a large change has grown it.
func trimmed[T any](buffer []T) []T {
	if cap(buffer) > types.BatchRows {
		return nil
	}
	return buffer[:0]
}
