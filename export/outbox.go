package export

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Route is a pair of stream and target.
type Route struct {
	Stream string `json:"stream"`
	// Generation is the stream's time of creation, which no other stream shares.
	Generation int64  `json:"generation"`
	Target     string `json:"target"`
}

func (r Route) normal() Route {
	r.Target = deploy.TargetName(r.Target)
	return r
}

func (r Route) source() target.Source {
	return target.Source{Stream: r.Stream, Generation: r.Generation}
}

// An outbox holds the rows of one route until they are delivered. Its log has
// each entry under the number of its last row. Its records stay after the
// stream has left the route, so that a return never repeats a row number.
type outbox struct {
	Route
	id          uint32
	store       *storage.Store
	log         *storage.Log
	destination *destination

	// appended is the last row given a number. Only the committer uses it.
	appended int64
	// discarding is the committer's next value for discarded.
	discarding place
	// committed is the last durable row. Delivery never reads past it.
	committed atomic.Int64
	// heldBytes is the part of the log that the target has had, and that is not freed yet.
	heldBytes atomic.Int64
	// live says that a stream has this route now.
	live atomic.Bool
	// wake tells the loop of any news, and urgent of a backlog that is worth no rest.
	wake, urgent chan struct{}

	mu sync.Mutex
	// shapes is changed only by the committer.
	shapes   []shape
	progress progress
	// discarded is where the last durable DISCARD BACKLOG reached.
	discarded place
	failure   string
	running   bool
}

// A shape is the columns of the rows from one on.
type shape struct {
	Since   int64          `json:"since"`
	Columns []types.Column `json:"columns"`
}

// outboxRecord is stored in storage.OutboxRecords.
type outboxRecord struct {
	Route
	Shapes []shape `json:"shapes"`
	// Discarded is the last row that is not to be delivered.
	Discarded int64 `json:"discarded,omitempty"`
}

// progress is stored in storage.CursorRecords.
type progress struct {
	target.Cursor
	// Dropped counts the rows behind the cursor that were never delivered.
	Dropped int64 `json:"dropped,omitempty"`
}

func encode(record any) []byte {
	encoded, _ := json.Marshal(record) // Records hold nothing that JSON cannot.
	return encoded
}

// load reads what is stored of an outbox besides its record.
func (o *outbox) load() (err error) {
	if o.log, err = o.store.OpenLog(o.id); err != nil {
		return err
	}
	value, found, err := o.store.Record(storage.CursorRecords, uint64(o.id))
	if found {
		err = json.Unmarshal(value, &o.progress)
	}
	if err != nil {
		return fmt.Errorf("read the export cursor of stream %q: %w", o.Stream, err)
	}
	o.appended = max(int64(o.log.Last()), o.progress.Row)
	o.publish()
	o.destination.stored.Add(o.log.Size())
	return o.dropThrough(o.discarded.row)
}

func (o *outbox) append(batch *storage.Batch, rows *Rows) {
	if len(o.shapes) == 0 || !slices.Equal(o.shapes[len(o.shapes)-1].Columns, rows.columns) {
		o.reshape(rows.columns)
		o.record(batch)
	}
	for _, entry := range rows.entries {
		o.appended += entry.rows
		batch.Append(o.log, uint64(o.appended), entry.payload)
		o.destination.stored.Add(entry.payload.Size())
	}
}

func (o *outbox) record(batch *storage.Batch) {
	batch.SetRecord(storage.OutboxRecords, uint64(o.id), encode(outboxRecord{o.Route, o.shapes, o.discarding.row}))
}

// publish shows the loop what the committer has made durable.
func (o *outbox) publish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.committed.Store(o.appended)
	o.discarded = o.discarding
}

// reshape starts a shape at the next row, and forgets those that no row is left of.
func (o *outbox) reshape(columns []types.Column) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.shapes) > 1 && o.shapes[1].Since <= o.progress.Row+1 {
		o.shapes = o.shapes[1:]
	}
	o.shapes = append(o.shapes, shape{Since: o.appended + 1, Columns: columns})
}

// shapeOf returns the shape of a row, and the last committed row that shares it.
func (o *outbox) shapeOf(row int64) (found shape, last int64) {
	last = o.committed.Load()
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range o.shapes {
		if s.Since > row {
			return found, min(last, s.Since-1)
		}
		found = s
	}
	return found, last
}

func (o *outbox) position() progress {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.progress
}

// pending returns the number of committed rows past the cursor.
func (o *outbox) pending() int64 {
	row := o.position().Row
	return o.committed.Load() - row
}

// untakenBytes returns about how much the target has yet to get.
func (o *outbox) untakenBytes() int64 { return o.log.Size() - o.heldBytes.Load() }

// unfinished reports whether the target has anything left to do.
func (o *outbox) unfinished() bool { return o.pending() > 0 || o.position().State != nil }

// save stores a cursor durably.
func (o *outbox) save(cursor target.Cursor) { o.advance(progress{cursor, o.position().Dropped}) }

func (o *outbox) advance(to progress) {
	batch := o.store.NewBatch()
	defer batch.Close()
	batch.SetRecord(storage.CursorRecords, uint64(o.id), encode(to))
	batch.Commit(true)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.progress = to
}

// trim frees the entries behind the cursor.
func (o *outbox) trim() error {
	freed, err := o.log.Trim(uint64(o.position().Row))
	o.destination.stored.Add(-freed)
	o.heldBytes.Store(max(0, o.heldBytes.Load()-freed))
	return err
}

// setFailure records why delivery fails, or "" if it works, and reports whether that is news.
func (o *outbox) setFailure(failure string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	changed := o.failure != failure
	o.failure = failure
	return changed
}

// signal fills a channel of capacity one, without waiting.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
