package storage

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// FormatVersion is the version of the data folder that this build writes.
const FormatVersion = 2

const (
	formatFile = "FORMAT"
	formatText = "weir storage format %d\n"
	// newFormatFile marks a folder as ours while it is being set up, and takes
	// the name formatFile once it is complete.
	newFormatFile = "FORMAT.new"
	lockFile      = "LOCK"
	pebbleDir     = "pebble"
	segmentDir    = "segments"
	lostAndFound  = "lost+found"
)

func (s *Store) path(name string) string { return s.fs.PathJoin(s.dir, name) }

// lockFolder takes the folder for this process, unless it belongs to another program.
func (s *Store) lockFolder() error {
	if err := MakeDir(s.fs, s.dir, 0o700); err != nil {
		return err
	}
	names, err := s.fs.List(s.dir)
	if err != nil {
		return err
	}
	ours := slices.Contains(names, formatFile) || slices.Contains(names, newFormatFile)
	for _, name := range names {
		if !ours && name != lockFile && name != lostAndFound {
			return fmt.Errorf("it is not empty and is not a weir data folder (it holds %q), or its %s file is lost; choose a new or empty folder", name, formatFile)
		}
	}
	s.lock, err = s.fs.Lock(s.path(lockFile))
	if _, cannotOpen := errors.AsType[*fs.PathError](err); err != nil && !cannotOpen {
		return fmt.Errorf("another weir server is using it (%w)", err)
	}
	return err
}

// checkFormat returns the folder's version, or 0 if it is not set up, and refuses an unknown one.
func (s *Store) checkFormat() (version int, err error) {
	file, err := s.fs.Open(s.path(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	return readFormat(file)
}

func readFormat(file io.Reader) (version int, err error) {
	if _, err := fmt.Fscanf(io.LimitReader(file, 64), formatText, &version); err != nil || version < 1 {
		return 0, fmt.Errorf("its %s file does not name a weir storage format", formatFile)
	}
	if version > FormatVersion {
		return 0, fmt.Errorf("it has storage format %d, and this weir reads only up to %d; run a newer weir", version, FormatVersion)
	}
	return version, nil
}

// upgrade stamps an older folder before anything that its build would misread is written. Each version only adds to the last.
func (s *Store) upgrade(from int) error {
	s.logger.Info("raising the storage format", "from", from, "to", FormatVersion)
	if err := s.beginSetup(); err != nil {
		return err
	}
	return s.finishSetup()
}

func (s *Store) beginSetup() error {
	file, err := s.fs.OpenReadWrite(s.path(newFormatFile), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, formatText, FormatVersion)
	return errors.Join(err, file.Sync(), file.Close(), SyncDir(s.fs, s.dir))
}

func (s *Store) finishSetup() error {
	if err := s.fs.Rename(s.path(newFormatFile), s.path(formatFile)); err != nil {
		return err
	}
	return SyncDir(s.fs, s.dir)
}
