package file

import (
	"errors"
	"io/fs"

	"github.com/weirdb/weir/storage"
)

// maxClosed bounds how many files that have gone missing are still looked for.
const maxClosed = 16

// closeActive stores that the active file gets no more rows.
func (t *fileTarget) closeActive() error {
	closed := append(t.state.Closed, t.state.Active)
	t.state = state{Closed: closed[max(0, len(closed)-maxClosed):]}
	return t.save(t.cursor())
}

// renameClosed gives closed files their finished names, and keeps those that are missing.
func (t *fileTarget) renameClosed() error {
	var missing []part
	for _, closed := range t.state.Closed {
		renamed, err := t.rename(closed)
		if err != nil {
			return err
		}
		if !renamed {
			missing = append(missing, closed)
		}
	}
	if len(missing) == len(t.state.Closed) {
		return nil
	}
	if err := storage.SyncDir(t.FS, t.Dir); err != nil {
		return err
	}
	t.state.Closed = missing
	return t.save(t.cursor())
}

func (t *fileTarget) rename(closed part) (renamed bool, err error) {
	active, finished := t.path(closed.Growing), t.path(closed.Finished)
	intact, err := t.restore(closed)
	if err != nil {
		return false, err
	}
	if !intact {
		return t.exists(finished)
	}
	if err := t.claim(finished); err != nil {
		return false, err
	}
	if err := t.makeParent(closed.Finished); err != nil {
		return false, err
	}
	for _, name := range closed.Beside {
		err := t.FS.Rename(t.FS.PathJoin(t.FS.PathDir(active), name), t.FS.PathJoin(t.FS.PathDir(finished), name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	if err := t.FS.Rename(active, finished); err != nil || t.FS.PathDir(closed.Growing) == "." {
		return true, err
	}
	_ = t.FS.Remove(t.FS.PathDir(active)) // This fails while other files grow in it.
	return true, t.syncParent(finished)
}
