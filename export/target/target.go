package target

import (
	"encoding/json"
	"time"
)

// A Cursor says how far delivery is durable.
type Cursor struct {
	// Row is the number of the last row delivered. Rows count from 1.
	Row int64 `json:"row"`
	// State is whatever else the target needs in order to resume. It is nil
	// when nothing is unfinished.
	State json.RawMessage `json:"state,omitempty"`
}

// A Source names one stream. No two streams share a generation.
type Source struct {
	Stream     string
	Generation int64
}

// ShapeGeneration returns a number for one version of the stream's columns, given the first row that had them.
func (s Source) ShapeGeneration(shapeSince int64) int64 { return s.Generation + shapeSince - 1 }

// A Destination is one entry of the deployment file's export section. It is
// safe for concurrent use.
type Destination interface {
	// Check reports why rows could not be delivered now, as far as is cheap to tell.
	Check() error
	// NewTarget returns the target for one stream's rows. It may call save, which
	// stores a cursor durably, before a step that must not be repeated. In a
	// cluster that fails once another node has the target, and the step must then not be taken.
	NewTarget(source Source, save func(Cursor) error) Target
	// Expire removes what was delivered for these sources before a time.
	Expire(sources []Source, before time.Time) error
}

// A Target receives the rows of one stream, from one goroutine. After any
// failure it is closed, and opened again at the stored cursor.
type Target interface {
	// Open returns the cursor to resume from, and drops whatever lies past it.
	Open(stored Cursor) (Cursor, error)
	// Deliver takes a run, which follows the rows taken before or else the cursor.
	// It may stop after any block. It returns the cursor that is durable, which the
	// caller stores. That may lag until Finish, which then saves one of its own.
	Deliver(rows *Rows) (Cursor, error)
	// Deadline returns when Finish is due, or the zero time if nothing is unfinished.
	Deadline() time.Time
	// Finish hands what has been delivered over to consumers.
	Finish() error
	// Close releases what Open took.
	Close()
}
