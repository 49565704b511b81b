package http

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/weirdb/weir/export/target"
)

// A sender sends one stream's batches, in order and one at a time. The cursor
// names a batch's last row before it is sent, so that after any failure the
// same rows go again under the same key.
type sender struct {
	*Endpoint
	target.Unbuffered
	source target.Source
	save   func(target.Cursor) error

	// row and state are the cursor, which was last stored at saved.
	row   int64
	state state
	saved time.Time
}

// state is the stored form of target.Cursor.State.
type state struct {
	// Sending is the last row of the batch that may have reached the receiver.
	Sending int64 `json:"sending"`
	// TooLarge says that it was refused for its size, so lower limits may split it.
	TooLarge bool `json:"too_large,omitempty"`
}

func (s *sender) cursor() target.Cursor {
	if s.state.Sending <= s.row {
		return target.Cursor{Row: s.row}
	}
	encoded, _ := json.Marshal(s.state) // It holds only a number and a flag.
	return target.Cursor{Row: s.row, State: encoded}
}

func (s *sender) store() error {
	s.saved = time.Now()
	return s.save(s.cursor())
}

func (s *sender) Open(stored target.Cursor) (target.Cursor, error) {
	s.row, s.state = stored.Row, state{}
	if stored.State != nil {
		if err := json.Unmarshal(stored.State, &s.state); err != nil {
			return stored, fmt.Errorf("read the stored cursor: %w", err)
		}
	}
	return s.cursor(), nil
}

// Deliver encodes each batch while the one before it is under way.
func (s *sender) Deliver(rows *target.Rows) (target.Cursor, error) {
	outcome := make(chan error, 1)
	outcome <- nil
	err := newBatcher(s.Endpoint, rows, s.state, func(b *batch) error {
		if err := <-outcome; err != nil {
			outcome <- err
			return err
		}
		go func() { outcome <- s.send(b) }()
		return nil
	}).run()
	err = cmp.Or(<-outcome, err)
	return s.cursor(), err
}

func (s *sender) send(b *batch) error {
	// Where every batch is one row, its key is the same without an fsync for each.
	known := s.state.Sending == b.last
	if !known && (s.config.BatchRows > 1 || time.Since(s.saved) > target.Turn) {
		s.state, known = state{Sending: b.last}, true
		if err := s.store(); err != nil {
			return err
		}
	}
	status, err := s.post(b)
	if err == nil {
		s.row = b.last
		return nil
	}
	if next := (state{b.last, status == http.StatusRequestEntityTooLarge}); !known || next.TooLarge && !s.state.TooLarge {
		s.state = next
		return cmp.Or(s.store(), err)
	}
	return err
}
