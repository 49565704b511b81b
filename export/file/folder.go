package file

import (
	"errors"
	"io/fs"
	"log/slog"
	"time"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Format turns rows into the bytes of a file.
type Format struct {
	// Extension ends each file's name, and starts with a dot.
	Extension  string
	NewEncoder func(columns []types.Column) Encoder
}

// An Encoder appends the parts of a file to dst. One goroutine uses it.
type Encoder interface {
	Header(dst []byte) []byte
	Row(dst []byte, batch *types.Batch, i int) []byte
	Rows(dst []byte, batch *types.Batch) []byte
}

// A Folder is a target.Destination that keeps a series of files for each stream.
type Folder struct {
	FS     storage.FS
	Dir    string
	Format Format
	// A file is finished once it is RollEvery old, or has reached RollSize.
	RollEvery time.Duration
	RollSize  int64
	Now       func() time.Time
	Logger    *slog.Logger
}

// Check creates the folder if it is missing.
func (f *Folder) Check() error { return storage.MakeDir(f.FS, f.Dir, 0o755) }

// NewTarget implements target.Destination.
func (f *Folder) NewTarget(source target.Source, save func(target.Cursor)) target.Target {
	return &fileTarget{Folder: f, series: seriesName(source), save: save, writeback: storage.Writeback{Evict: true}}
}

// Expire removes the finished files of these sources that were finished before a time.
func (f *Folder) Expire(sources []target.Source, before time.Time) error {
	ours := map[string]bool{}
	for _, source := range sources {
		ours[seriesName(source)] = true
	}
	names, failures := f.FS.List(f.Dir)
	if errors.Is(failures, fs.ErrNotExist) {
		return nil
	}
	for _, name := range names {
		if !ours[f.seriesOf(name)] {
			continue
		}
		path := f.FS.PathJoin(f.Dir, name)
		info, err := f.FS.Stat(path)
		if err == nil && info.ModTime().Before(before) {
			err = f.FS.Remove(path)
		}
		// A consumer may have taken it first.
		if !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

func (f *Folder) exists(path string) (bool, error) {
	_, err := f.FS.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// claim fails if a name is taken, because files are never overwritten.
func (f *Folder) claim(path string) error {
	taken, err := f.exists(path)
	if taken {
		return errors.New(path + " already exists and will not be overwritten; move it away")
	}
	return err
}
