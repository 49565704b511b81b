package storage

import (
	"errors"
	"io/fs"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// FS is the one way to files, so that tests can fail any step or lose what is
// not synced.
type FS interface {
	vfs.FS
	// Truncate cuts a file from OpenReadWrite to size. Only Sync and Close may follow.
	Truncate(file vfs.File, size int64) error
}

// Disk is the operating system's file system.
var Disk FS = disk{vfs.Default}

type disk struct{ vfs.FS }

func (disk) Truncate(file vfs.File, size int64) error {
	if file, ok := file.(interface{ Truncate(int64) error }); ok {
		return file.Truncate(size)
	}
	return errors.ErrUnsupported
}

// SyncDir makes the creations, renames and removals in a folder durable.
func SyncDir(files FS, dir string) error {
	folder, err := files.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// MakeDir durably creates a folder and its missing parents.
func MakeDir(files FS, dir string, perm fs.FileMode) error {
	info, err := files.Stat(dir)
	parent := files.PathDir(dir)
	switch {
	case err == nil && info.IsDir():
		// Whoever made it may have been killed before this sync. A parent that cannot be synced is not ours.
		_ = SyncDir(files, parent)
		return nil
	case err == nil:
		return &fs.PathError{Op: "open", Path: dir, Err: errors.New("not a directory")}
	case !errors.Is(err, fs.ErrNotExist) || parent == dir:
		return err
	}
	if err := MakeDir(files, parent, perm); err != nil {
		return err
	}
	if err := files.MkdirAll(dir, perm); err != nil {
		return err
	}
	return SyncDir(files, parent)
}
