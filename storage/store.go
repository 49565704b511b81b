package storage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/sstable"
)

// Options says where and how to open a store. Only Dir is required.
type Options struct {
	Dir string
	FS  FS
	// CacheBytes bounds Pebble's block cache.
	CacheBytes int64
	Logger     *slog.Logger
}

// A Store is an open data folder. It is safe for concurrent use.
//
// As a Reader it shows the latest batch, even before that is synced. Whatever
// a client may see is read through a Snapshot taken after the sync.
type Store struct {
	pebbleReader
	db      *pebble.DB
	fs      FS
	dir     string
	logger  *slog.Logger
	lock    io.Closer
	journal *Log

	lastSegment, lastScratch   atomic.Uint64
	scratchBytes, spilledBytes atomic.Int64
	retired                    retired
	// credit is how much may be admitted before the free space is measured again.
	credit atomic.Int64
	// exhausted says that even the reserve is used up.
	exhausted atomic.Bool

	marks marks
	// damagedFiles has the paths that have been reported.
	damagedFiles sync.Map
	closing      chan struct{}
	watching     sync.WaitGroup
}

// Open opens a data folder, and creates it if it is missing or empty.
func Open(options Options) (*Store, error) {
	s := &Store{fs: options.FS, dir: options.Dir, logger: cmp.Or(options.Logger, slog.Default()), closing: make(chan struct{})}
	if s.fs == nil {
		s.fs = Disk
	}
	if err := s.open(cmp.Or(options.CacheBytes, defaultCacheBytes)); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open data folder %s: %w", s.dir, err), s.Close())
	}
	return s, nil
}

func (s *Store) open(cacheBytes int64) error {
	if err := s.lockFolder(); err != nil {
		return err
	}
	version, err := s.checkFormat()
	exists := version > 0
	if err == nil && !exists {
		err = s.beginSetup()
	}
	if err == nil {
		err = s.openMarks()
	}
	if err != nil {
		return err
	}
	s.removeOptionsFiles()
	options := s.pebbleOptions(cacheBytes)
	options.ErrorIfNotExists = exists
	if s.db, err = pebble.Open(s.path(pebbleDir), options); err != nil {
		return s.openFailure(err)
	}
	s.source = s.db
	s.watching.Go(s.watch)
	if err := errors.Join(s.clearScratch(), s.sweepSegments()); err != nil {
		return err
	}
	if s.journal, err = s.OpenLog(journalID); err != nil || version == FormatVersion {
		return err
	} else if exists {
		return s.upgrade(version)
	}
	return s.finishSetup()
}

func (s *Store) pebbleOptions(cacheBytes int64) *pebble.Options {
	options := &pebble.Options{
		FS: pebbleFS{s.fs, s},
		EventListener: &pebble.EventListener{
			DataCorruption: s.reportDamage,
			// Pebble itself would die of this with nothing but a stack trace.
			WALCreated: func(info pebble.WALCreateInfo) { s.must(info.Err) },
		},
		Logger: pebbleLogger{s.logger},
		// From FormatWALSyncChunks on, Pebble tells a damaged log from its end.
		FormatMajorVersion: pebble.FormatTableFormatV6,
		// Pebble charges its memtables to the cache, a spare one too. If they left no room, each lookup would read a whole Bloom filter.
		CacheSize:                   max(cacheBytes+2*memTableBytes, (maxMemTables+3)*memTableBytes),
		MemTableSize:                memTableBytes,
		MemTableStopWritesThreshold: maxMemTables,
		// Scattered updates make each compaction rewrite a whole table, so six flushes share one.
		L0CompactionThreshold: 12,
		L0StopWritesThreshold: 64,
		MaxManifestFileSize:   1 << 20,
		// Trimmed logs and dropped relations free their space only after a flush.
		FlushDelayDeleteRange: 10 * time.Second,
	}
	for i := range options.Levels {
		level := &options.Levels[i]
		level.FilterPolicy = bloom.FilterPolicy(10)
		level.Compression = func() *sstable.CompressionProfile { return sstable.SnappyCompression }
	}
	// Most of what reaches level 0 is log entries that are about to be trimmed.
	options.Levels[0].Compression = func() *sstable.CompressionProfile { return sstable.NoCompression }
	return options
}

// watch does the upkeep that commits should not pay for.
func (s *Store) watch() {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-s.closing:
			return
		case <-ticker.C:
		}
		s.measureRoom()
		if wasFailing, err := s.marks.failed.Load(), s.marks.store(); err != nil && !wasFailing {
			s.logger.Warn("cannot record what is synced", "error", err)
		}
	}
}

// Close releases the folder. Snapshots and iterators must be closed first.
func (s *Store) Close() error {
	close(s.closing)
	s.watching.Wait()
	var err error
	if s.db != nil {
		err = s.db.Close()
	}
	err = errors.Join(err, s.marks.close())
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
	return err
}

// FS returns the file system that the store is on.
func (s *Store) FS() FS { return s.fs }

// pebbleLogger sends Pebble's messages to the server's log.
type pebbleLogger struct{ log *slog.Logger }

func (l pebbleLogger) Infof(format string, args ...any)  { l.log.Debug(fmt.Sprintf(format, args...)) }
func (l pebbleLogger) Errorf(format string, args ...any) { l.log.Error(fmt.Sprintf(format, args...)) }

// Fatalf never returns, or a failed fsync would look like success. It does not
// panic either, since a caller could recover.
func (l pebbleLogger) Fatalf(format string, args ...any) {
	l.log.Error("stopping, because storage failed", "error", fmt.Sprintf(format, args...))
	os.Exit(1)
}

// must stops the process if a write to Pebble failed.
func (s *Store) must(err error) {
	if err != nil {
		pebbleLogger{s.logger}.Fatalf("%v", err)
	}
}
