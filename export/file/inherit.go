package file

import (
	"errors"
	"io/fs"

	"github.com/weirdb/weir/export/target"
)

// FinishInherited finishes the files that a backup's cursor names, if they are
// just as it says. One that has grown belongs to the server that was backed up, and is left alone.
func (f *Folder) FinishInherited(source target.Source, cursor target.Cursor) error {
	s, err := decodeState(source, cursor)
	if err != nil {
		return err
	}
	t := &fileTarget{Folder: f}
	for _, p := range append(s.Closed, s.Active) {
		if p.First == 0 {
			continue
		}
		switch info, err := f.FS.Stat(f.path(p.Growing)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case p.Length == 0 || info.Size() != p.Length:
			f.Logger.Warn("an active export file has changed since the backup, and is left as it is", "file", f.path(p.Growing))
		default:
			if _, err := t.rename(p); err != nil {
				return err
			}
			if err := t.syncParent(f.path(p.Finished)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
