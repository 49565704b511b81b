package export

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Route is a pair of stream and target.
type Route struct {
	Stream string `json:"stream"`
	// Generation is the stream's time of creation, which no other stream shares.
	Generation int64  `json:"generation"`
	Target     string `json:"target"`
	// Era is the catalog's number for the stream as it is now. It goes with the rows, and is no part of the pair.
	Era int `json:"-"`
	// Key names the partition column, if there is one. It too goes with the rows.
	Key string `json:"-"`
}

func (r Route) normal() Route {
	r.Target, r.Era, r.Key = deploy.TargetName(r.Target), 0, ""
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
	// following is its next value for progress, or nil.
	following *progress
	// share stores progress on all nodes of a cluster. It is set while the outbox has a loop there.
	share func(progress) error
	// committed is the last durable row. Delivery never reads past it.
	committed atomic.Int64
	// heldBytes is the part of the log that the target has had, and that is not freed yet.
	heldBytes atomic.Int64
	// live says that a stream has this route now.
	live atomic.Bool
	// evicted asks the loop to finish its file, because the rows that wait for that crowd the backlog.
	evicted atomic.Bool
	// wake tells the loop of any news, and urgent of a backlog that is worth no rest.
	wake, urgent chan struct{}

	// freeing is held to trim the log. While pins is above zero, a History is reading it, and it is not trimmed.
	freeing sync.Mutex
	pins    int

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
	Era     int            `json:"era,omitempty"`
	Key     string         `json:"key,omitempty"`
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
	// Ancestors are the generations that the first rows were delivered under, before a restore.
	Ancestors []ancestor `json:"ancestors,omitempty"`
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
	o.appended = max(int64(o.log.Last()), o.progress.Row, o.discarding.row)
	o.publish()
	o.destination.stored.Add(o.log.Size())
	return o.dropThrough(o.discarded.row)
}

func (o *outbox) append(batch *storage.Batch, rows *Rows) {
	if last := len(o.shapes) - 1; last < 0 || o.shapes[last].Era != rows.route.Era || o.shapes[last].Key != rows.route.Key ||
		!slices.Equal(o.shapes[last].Columns, rows.columns) {
		o.reshape(rows.columns, rows.route)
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
	if o.discarded = o.discarding; o.following != nil {
		o.progress, o.following = *o.following, nil
	}
}

// reshape starts a shape at the next row, and forgets those that are too old for a rebuild and have no row left.
func (o *outbox) reshape(columns []types.Column, route Route) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.shapes) > sql.MaxStreamEras && o.shapes[1].Since <= o.progress.Row+1 {
		o.shapes = o.shapes[1:]
	}
	o.shapes = append(o.shapes, shape{Since: o.appended + 1, Columns: columns, Era: route.Era, Key: route.Key})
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
func (o *outbox) unfinished() bool {
	at := o.position()
	return o.pending() > 0 || at.State != nil || slices.ContainsFunc(at.Ancestors, func(a ancestor) bool { return a.Last > 0 })
}

// save stores a cursor durably.
func (o *outbox) save(cursor target.Cursor) error {
	to := o.position()
	to.Cursor = cursor
	return o.advance(to)
}

func (o *outbox) advance(to progress) error {
	if o.share != nil {
		return o.share(to)
	}
	batch := o.store.NewBatch()
	defer batch.Close()
	batch.SetRecord(storage.CursorRecords, uint64(o.id), encode(to))
	batch.Commit(true)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.progress = to
	return nil
}

// trim frees the entries behind the cursor.
func (o *outbox) trim() error {
	o.freeing.Lock()
	defer o.freeing.Unlock()
	if o.pins > 0 {
		return nil
	}
	freed, err := o.log.Trim(uint64(o.position().Row))
	o.destination.stored.Add(-freed)
	o.heldBytes.Store(max(0, o.heldBytes.Load()-freed))
	return err
}

// pin keeps all rows past the cursor in the log, until unpin.
func (o *outbox) pin() {
	o.freeing.Lock()
	defer o.freeing.Unlock()
	o.pins++
}

func (o *outbox) unpin() error {
	o.freeing.Lock()
	o.pins--
	o.freeing.Unlock()
	return o.trim()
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
