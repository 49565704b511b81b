package file

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/storage"
)

// A fileTarget writes one stream's files. It keeps four rules, which together
// put each row in the files exactly once:
//
//  1. The cursor names a file before that is created, so any other file is
//     somebody else's, and is never touched.
//  2. The cursor moves only after the bytes are synced, and the file is seen to
//     be still in its place. Bytes past the cursor are cut off and written again.
//  3. The cursor says that a file is closed before it gets its finished name,
//     so a consumer that takes it away never causes a repeat.
//  4. An active file that is gone or altered counts as closed, and a new one
//     starts at the cursor. If it comes back, it is finished.
type fileTarget struct {
	*Folder
	series string
	save   func(target.Cursor)

	// row and state are the cursor.
	row   int64
	state state

	// file is the open active file. It holds length bytes, which end with row written.
	file      vfs.File
	writeback storage.Writeback
	length    int64
	written   int64
}

// state is the stored form of target.Cursor.State.
type state struct {
	Active part `json:"active,omitzero"`
	// Closed are the files that still have to get their finished names.
	Closed []part `json:"closed,omitempty"`
}

// A part is the durable content of one file.
type part struct {
	First  int64 `json:"first"`
	Last   int64 `json:"last"`
	Length int64 `json:"length"`
	// Tail is a checksum of the last bytes, which tells this file from a replacement.
	Tail uint32 `json:"tail"`
	// Created is in microseconds since 1970.
	Created int64 `json:"created"`
}

func (t *fileTarget) cursor() target.Cursor {
	if t.state.Active.First == 0 && len(t.state.Closed) == 0 {
		return target.Cursor{Row: t.row}
	}
	encoded, _ := json.Marshal(t.state) // It holds only numbers.
	return target.Cursor{Row: t.row, State: encoded}
}

func (t *fileTarget) Open(stored target.Cursor) (target.Cursor, error) {
	t.row, t.written, t.state = stored.Row, stored.Row, state{}
	if stored.State != nil {
		if err := json.Unmarshal(stored.State, &t.state); err != nil {
			return stored, fmt.Errorf("read the stored cursor: %w", err)
		}
	}
	if err := t.Check(); err != nil {
		return stored, err
	}
	if err := t.resume(); err != nil {
		return stored, err
	}
	return t.cursor(), t.renameClosed()
}

func (t *fileTarget) Deliver(rows *target.Rows) (target.Cursor, error) {
	if t.file != nil {
		// Writing to a file that has been cut short would pad it.
		err := t.checkInPlace()
		if err == nil && (t.state.Active.First < rows.ShapeSince || t.length >= t.RollSize) {
			err = t.Finish()
		}
		if err != nil {
			return target.Cursor{}, err
		}
	}
	if err := t.writeRows(rows); err != nil {
		return target.Cursor{}, err
	}
	err := t.sync()
	return t.cursor(), err
}

func (t *fileTarget) Deadline() time.Time {
	if t.file == nil {
		return time.Time{}
	}
	return time.UnixMicro(t.state.Active.Created).Add(t.RollEvery)
}

func (t *fileTarget) Finish() error {
	if t.file != nil {
		if err := t.sync(); err != nil {
			return err
		}
		t.Close()
		t.closeActive()
	}
	return t.renameClosed()
}

func (t *fileTarget) Close() {
	if t.file == nil {
		return
	}
	// The next Open cuts the file too, but cannot find one that was moved away.
	durable := t.state.Active.Length
	if info, err := t.file.Stat(); err == nil && t.length > durable && info.Size() > durable {
		if err := t.cut(t.file, durable); err != nil {
			t.Logger.Debug("cannot cut an export file back", "error", err)
		}
	}
	_ = t.writeback.Close(t.file) // All that counts is synced.
	t.file = nil
}
