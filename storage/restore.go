package storage

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/klauspost/compress/zstd"
)

// restoringDir holds a data folder until it is complete. No server opens a folder that has only this.
const restoringDir = "restoring"

// maxBackupWindow is above the zstd window that Write uses, and bounds what a stranger's file can allocate.
const maxBackupWindow = 32 << 20

var errNoBackup = errors.New("it is not a weir backup")

// Restore makes a data folder from a backup. The folder must be missing or empty,
// and stays so if anything fails. Before it is complete, adjust may change the store.
func Restore(options Options, backup io.Reader, adjust func(*Store) error) error {
	files, dir := cmp.Or(options.FS, Disk), options.Dir
	if err := MakeDir(files, dir, 0o700); err != nil {
		return err
	}
	names, err := files.List(dir)
	if names = slices.DeleteFunc(names, func(name string) bool { return name == lostAndFound }); err != nil || len(names) > 0 {
		return cmp.Or(err, fmt.Errorf("%s is not empty; restore into a new folder", dir))
	}
	options.Dir = files.PathJoin(dir, restoringDir)
	if err = stage(options, backup, adjust); err == nil {
		err = moveParts(files, options.Dir, dir)
	}
	return errors.Join(err, files.RemoveAll(options.Dir))
}

// stage loads a backup into a folder of its own.
func stage(options Options, backup io.Reader, adjust func(*Store) error) error {
	store, err := Open(options)
	if err != nil {
		return err
	}
	if err = store.load(backup); err == nil {
		err = adjust(store)
	}
	// The flush also makes the batches durable.
	return errors.Join(err, store.db.Flush(), store.Close())
}

// folderParts are what makes a data folder. It is one only once it has the last.
var folderParts = []string{pebbleDir, segmentDir, markFile, formatFile}

func moveParts(files FS, from, to string) (err error) {
	for _, name := range folderParts {
		if err == nil {
			err = errors.Join(files.Rename(files.PathJoin(from, name), files.PathJoin(to, name)), SyncDir(files, to))
		}
	}
	return err
}

func (s *Store) load(backup io.Reader) error {
	plain, err := zstd.NewReader(backup, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxBackupWindow))
	if err != nil {
		return err
	}
	defer plain.Close()
	archive := tar.NewReader(plain)
	if header, err := archive.Next(); err != nil || header.Name != formatFile {
		return errors.Join(errNoBackup, err)
	}
	if _, err := readFormat(archive); err != nil {
		return err
	}
	var block bytes.Buffer
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			// The checksum is at the very end.
			if _, err = io.Copy(io.Discard, plain); err == nil {
				return SyncDir(s.fs, s.path(segmentDir))
			}
		case err == nil:
			err = s.loadEntry(header, archive, &block)
		}
		if errors.Is(err, ErrDiskFull) {
			return err
		} else if err != nil {
			return fmt.Errorf("the backup is damaged or cut short: %w", err)
		}
	}
}

func (s *Store) loadEntry(header *tar.Header, data io.Reader, block *bytes.Buffer) error {
	if err := s.Admit(header.Size); err != nil {
		return err
	}
	var number uint64
	if _, err := fmt.Sscanf(header.Name, backupFile, &number); err == nil {
		return s.loadSegment(number, data)
	}
	if _, err := fmt.Sscanf(header.Name, backupKeys, &number); err != nil || header.Size > MaxBatchBytes {
		return fmt.Errorf("it holds %q", header.Name)
	}
	block.Reset()
	if _, err := block.ReadFrom(data); err != nil {
		return err
	}
	return s.loadKeys(block.Bytes())
}

func (s *Store) loadKeys(block []byte) error {
	batch := s.NewBatch()
	defer batch.Close()
	for len(block) > 0 {
		var pair [2][]byte
		for i := range pair {
			size, n := binary.Uvarint(block)
			if n <= 0 || size > uint64(len(block)-n) {
				return errors.New("a key runs past its block")
			}
			pair[i], block = block[n:n+int(size)], block[n+int(size):]
		}
		batch.Set(pair[0], pair[1])
	}
	batch.Commit(false)
	return nil
}

func (s *Store) loadSegment(number uint64, data io.Reader) error {
	file, err := s.fs.Create(s.segmentPath(number), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, data)
	return errors.Join(err, file.Sync(), file.Close())
}
