package storage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Replace puts a backup in the place of what a data folder holds. The old content
// goes only once the new is complete. After a crash, IsHalfReplaced may hold.
func Replace(options Options, backup io.Reader) error {
	files, dir := cmp.Or(options.FS, Disk), options.Dir
	lock, err := files.Lock(files.PathJoin(dir, lockFile))
	if err != nil {
		return fmt.Errorf("another weir server is using %s (%w)", dir, err)
	}
	defer lock.Close()
	options.Dir = files.PathJoin(dir, restoringDir)
	if err := removeParts(files, options.Dir, newFormatFile, markFile+".new"); err != nil {
		return err
	}
	if err := stage(options, backup, func(*Store) error { return nil }); err != nil {
		return err
	}
	if err := removeParts(files, dir); err != nil {
		return err
	}
	if err := moveParts(files, options.Dir, dir); err != nil {
		return err
	}
	return files.RemoveAll(options.Dir)
}

// IsHalfReplaced reports whether a crash has left a folder that only Replace can mend.
func IsHalfReplaced(options Options) bool {
	names, _ := cmp.Or(options.FS, Disk).List(options.Dir) // Open reports a folder that it cannot read.
	return slices.Contains(names, restoringDir) && !slices.Contains(names, formatFile)
}

// removeParts empties a folder of all that a store keeps there.
func removeParts(files FS, dir string, more ...string) error {
	err := MakeDir(files, dir, 0o700)
	for _, name := range slices.Backward(slices.Concat(more, []string{scratchDir}, folderParts)) {
		if err == nil {
			err = errors.Join(files.RemoveAll(files.PathJoin(dir, name)), SyncDir(files, dir))
		}
	}
	return err
}
