package file

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/storage"
)

// A Folder is a target.Destination that keeps a series of files for each stream.
type Folder struct {
	FS     storage.FS
	Dir    string
	Format Format
	// Naming is nil for weir's own names.
	Naming Naming
	// A file is finished once it is RollEvery old, or has reached RollSize.
	RollEvery time.Duration
	RollSize  int64
	Now       func() time.Time
	Logger    *slog.Logger
}

// Check creates the folder if it is missing.
func (f *Folder) Check() error { return storage.MakeDir(f.FS, f.Dir, 0o755) }

// NewTarget implements target.Destination.
func (f *Folder) NewTarget(source target.Source, save func(target.Cursor) error) target.Target {
	return &fileTarget{Folder: f, source: source, save: save, writeback: storage.Writeback{Evict: true}}
}

// Expire removes the finished files of these sources that were finished before a time.
func (f *Folder) Expire(sources []target.Source, before time.Time) error {
	names, failures := f.FS.List(f.Dir)
	if errors.Is(failures, fs.ErrNotExist) {
		return nil
	}
	for _, name := range names {
		if !slices.ContainsFunc(sources, func(source target.Source) bool { return f.naming().Owns(source, name) }) {
			continue
		}
		path := f.FS.PathJoin(f.Dir, name)
		info, err := f.FS.Stat(path)
		if err == nil && info.ModTime().Before(before) {
			err = f.FS.RemoveAll(path)
		}
		// A consumer may have taken it first.
		if !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

func (f *Folder) naming() Naming {
	if f.Naming == nil {
		return numbered{}
	}
	return f.Naming
}

func (f *Folder) path(name string) string { return f.FS.PathJoin(f.Dir, name) }

func (f *Folder) exists(path string) (bool, error) {
	_, err := f.FS.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

var errTaken = errors.New("already exists and will not be overwritten; move it away")

// claim fails if a name is taken, because files are never overwritten.
func (f *Folder) claim(path string) error {
	taken, err := f.exists(path)
	if taken {
		return fmt.Errorf("%s %w", path, errTaken)
	}
	return err
}
