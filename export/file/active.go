package file

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/storage"
)

const tailBytes = 256

// create starts an active file at the next row.
func (t *fileTarget) create(rows *target.Rows) error {
	if err := t.Check(); err != nil {
		return err
	}
	start := Start{
		Source: t.source, First: t.row + 1, ShapeSince: rows.ShapeSince, Columns: rows.Columns,
		Time: t.Now(), Extension: t.Format.Extension,
	}
	growing, finished, err := t.freeNames(&start)
	if err != nil {
		return err
	}
	t.state.Active = part{
		First: start.First, Last: t.row, Created: start.Time.UnixMicro(),
		Growing: growing, Finished: finished, Format: t.Format.tag(),
	}
	beside := t.naming().Beside(start)
	for name := range beside {
		if parent := t.FS.PathDir(name); parent != "." && parent == t.FS.PathDir(growing) {
			t.state.Active.Beside = append(t.state.Active.Beside, t.FS.PathBase(name))
		}
	}
	if err := t.save(t.cursor()); err != nil {
		return err
	}
	for name, content := range beside {
		if err := t.writeSmall(t.path(name), content); err != nil {
			return err
		}
	}
	if err := t.makeParent(growing); err != nil {
		return err
	}
	return t.openActive()
}

// freeNames finds the first names for a file that are not taken.
func (t *fileTarget) freeNames(start *Start) (growing, finished string, err error) {
	for ; ; start.Clashes++ {
		taken := finished
		if growing, finished = t.naming().Names(*start); finished == taken {
			return "", "", err
		}
		if err = errors.Join(t.claim(t.path(growing)), t.claim(t.path(finished))); !errors.Is(err, errTaken) {
			return growing, finished, err
		}
	}
}

// makeParent creates the folder of a name that has one of its own.
func (t *fileTarget) makeParent(name string) error {
	if parent := t.FS.PathDir(name); parent != "." {
		return storage.MakeDir(t.FS, t.path(parent), 0o755)
	}
	return nil
}

func (t *fileTarget) syncParent(path string) error { return storage.SyncDir(t.FS, t.FS.PathDir(path)) }

func (t *fileTarget) writeSmall(path string, content []byte) error {
	if err := storage.MakeDir(t.FS, t.FS.PathDir(path), 0o755); err != nil {
		return err
	}
	file, err := t.FS.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close(), t.syncParent(path))
}

func (t *fileTarget) openActive() error {
	path := t.path(t.state.Active.Growing)
	file, err := t.FS.OpenReadWrite(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	t.file, t.length = file, t.state.Active.Length
	// A new file can vanish in a crash until its folder is synced.
	return t.syncParent(path)
}

// resume opens the file that the cursor names, cut back to the cursor.
func (t *fileTarget) resume() error {
	active := t.state.Active
	if active.First == 0 {
		return nil
	}
	path := t.path(active.Growing)
	if active.Length == 0 {
		if err := t.FS.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		t.state.Active = part{}
		if err := t.syncParent(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	intact, err := t.restore(active)
	switch {
	case err != nil:
		return err
	case !intact:
		t.Logger.Warn("an active export file is gone or altered; the next rows go to a new one", "file", path)
	case active.Last == t.row && active.Format == t.Format.tag() && t.Format.NewAssembler == nil:
		return t.openActive()
	}
	return t.closeActive()
}

// restore cuts a file back to its durable content, unless it is gone or no longer holds that.
func (t *fileTarget) restore(p part) (intact bool, err error) {
	path := t.path(p.Growing)
	info, err := t.FS.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (info.IsDir() || info.Size() < p.Length) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	file, err := t.FS.OpenReadWrite(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if tail, err := tailSum(file, p.Length); err != nil || tail != p.Tail {
		return false, err
	}
	// Even with nothing to cut, this sets the modification time that Expire goes by.
	return true, t.cut(file, p.Length)
}

func (t *fileTarget) cut(file vfs.File, length int64) error {
	if err := t.FS.Truncate(file, length); err != nil {
		return err
	}
	return file.Sync()
}

func tailSum(file vfs.File, length int64) (uint32, error) {
	tail := make([]byte, min(length, tailBytes))
	_, err := file.ReadAt(tail, length-int64(len(tail)))
	return crc32.ChecksumIEEE(tail), err
}

// size returns the bytes that the active file has, or is known to get.
func (t *fileTarget) size() int64 {
	if t.assembler != nil {
		return t.length + t.assembler.Held()
	}
	return t.length
}

// append writes to the active file. In a long run, the bytes may be there only after flushBulk.
func (t *fileTarget) append(data []byte) error {
	if head := int(-t.length & (pageBytes - 1)); t.wantsBulk && t.bulk == nil && head < len(data) {
		if err := t.write(data[:head]); err != nil {
			return err
		}
		t.bulk, data = newBulkWriter(t.file, t.length), data[head:]
		t.wantsBulk = t.bulk != nil
	}
	if t.bulk == nil {
		return t.write(data)
	}
	t.length += int64(len(data))
	return t.bulk.append(data)
}

func (t *fileTarget) write(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	offset := t.length
	t.length += int64(len(data))
	if _, err := t.file.WriteAt(data, offset); err != nil {
		return err
	}
	t.writeback.Advance(t.file, t.length)
	return nil
}

func (t *fileTarget) flushBulk() error {
	bulk := t.bulk
	if t.bulk = nil; bulk == nil {
		return nil
	}
	return bulk.flush()
}

// sync makes what is written durable, and moves the cursor in memory past it.
func (t *fileTarget) sync() error {
	if err := t.flushBulk(); err != nil || t.written == t.row {
		return err
	}
	if err := t.writeback.Sync(t.file); err != nil {
		return err
	}
	tail, err := tailSum(t.file, t.length)
	if err == nil {
		err = t.checkInPlace()
	}
	if err != nil {
		return err
	}
	t.row = t.written
	t.state.Active.Last, t.state.Active.Length, t.state.Active.Tail = t.row, t.length, tail
	return nil
}

// checkInPlace fails unless the active name still leads to the open file.
// Writes to a file that was removed succeed, and would be lost.
func (t *fileTarget) checkInPlace() error {
	path := t.path(t.state.Active.Growing)
	named, err := t.FS.Stat(path)
	if err != nil {
		return err
	}
	open, err := t.file.Stat()
	if err == nil && (named.Size() != t.length || open.Size() != t.length || !named.ModTime().Equal(open.ModTime())) {
		return fmt.Errorf("%s was replaced or changed by another program", path)
	}
	return err
}
