package file

import (
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"github.com/weirdb/weir/export/target"
)

// stampGrain is how far a file's time may be behind the clock that it was written by.
const stampGrain = time.Second

// FinishLeft finishes the files that another node's cursor calls closed, as far as they are in this folder.
// That node has not found them in its own, and has gone on from their last durable rows.
func (f *Folder) FinishLeft(source target.Source, state json.RawMessage) error {
	s, err := decodeState(source, target.Cursor{State: state})
	if err != nil {
		return err
	}
	t := &fileTarget{Folder: f}
	for _, p := range s.Closed {
		switch info, err := f.FS.Stat(f.path(p.Growing)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case info.ModTime().Add(stampGrain).Before(time.UnixMicro(p.Created)):
			// None of this file was durable, so the other node has written the same rows under the same name.
		default:
			if _, err := t.rename(p); err != nil {
				return err
			}
		}
	}
	return nil
}
