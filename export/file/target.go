package file

import (
	"encoding/json"
	"errors"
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
//
// A file with an Assembler is synced only once, when it has its end. Until then
// the cursor gives it no bytes, so a failure removes it and it is written anew.
type fileTarget struct {
	*Folder
	source target.Source
	save   func(target.Cursor) error

	// row and state are the cursor.
	row   int64
	state state

	// file is the open active file. It holds length bytes, which end with row written.
	file      vfs.File
	writeback storage.Writeback
	length    int64
	written   int64
	// wantsBulk is set during a long run, and bulk while that is being written to the file.
	wantsBulk bool
	bulk      *bulkWriter
	// assembler is set while the active file is of a format that has one.
	assembler Assembler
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
	// Growing and Finished are its paths within the folder, and Format is the tag of its format.
	Growing  string `json:"growing"`
	Finished string `json:"finished"`
	Format   string `json:"format"`
	// Beside names the small files that share a subfolder with it, and move with it.
	Beside []string `json:"beside,omitempty"`
}

// complete fills in what a cursor of storage format 1 leaves out, which knows only CSV.
func (p *part) complete(source target.Source) {
	if p.First != 0 && p.Growing == "" {
		p.Format = ".csv"
		p.Growing, p.Finished = numbered{}.Names(Start{Source: source, First: p.First, Extension: p.Format})
	}
}

func decodeState(source target.Source, cursor target.Cursor) (s state, err error) {
	if cursor.State == nil {
		return s, nil
	}
	if err := json.Unmarshal(cursor.State, &s); err != nil {
		return s, fmt.Errorf("read the stored cursor: %w", err)
	}
	s.Active.complete(source)
	for i := range s.Closed {
		s.Closed[i].complete(source)
	}
	return s, nil
}

func (t *fileTarget) cursor() target.Cursor {
	if t.state.Active.First == 0 && len(t.state.Closed) == 0 {
		return target.Cursor{Row: t.row}
	}
	encoded, _ := json.Marshal(t.state) // It holds only numbers and names.
	return target.Cursor{Row: t.row, State: encoded}
}

func (t *fileTarget) Open(stored target.Cursor) (_ target.Cursor, err error) {
	t.row, t.written = stored.Row, stored.Row
	if t.state, err = decodeState(t.source, stored); err != nil {
		return stored, err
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
		if err == nil && (t.state.Active.First < rows.ShapeSince || t.size() >= t.RollSize) {
			err = t.Finish()
		}
		if err != nil {
			return target.Cursor{}, err
		}
	}
	t.wantsBulk = rows.Bytes >= bulkBytes && t.RollSize >= bulkBytes
	err := errors.Join(t.writeRows(rows), t.flushBulk())
	if t.wantsBulk = false; err != nil {
		return target.Cursor{}, err
	}
	if t.assembler != nil {
		return t.cursor(), nil
	}
	err = t.sync()
	return t.cursor(), err
}

func (t *fileTarget) Deadline() time.Time {
	if t.file == nil {
		return time.Time{}
	}
	return t.naming().Due(time.UnixMicro(t.state.Active.Created), t.RollEvery)
}

func (t *fileTarget) Finish() error {
	if t.assembler != nil {
		if err := t.assembler.End(t.append); err != nil {
			return err
		}
	}
	if t.file != nil {
		if err := t.sync(); err != nil {
			return err
		}
		t.Close()
		if err := t.closeActive(); err != nil {
			return err
		}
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
	t.file, t.assembler = nil, nil
}
