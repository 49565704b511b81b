package storage

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/cockroachdb/pebble/v2/objstorage"
	"github.com/cockroachdb/pebble/v2/objstorage/objstorageprovider"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// ingestFileBytes bounds what a table file's writer keeps in memory, and what one later compaction has to rewrite.
const ingestFileBytes = 8 << 20

// An Ingestion is writes too many for a Batch, in Pebble's own table files.
//
// The files are synced, then a batch names them, and then Pebble takes them in.
// If a crash comes between, the next start takes them in, before anything else is
// written. So they reach the store together with that batch, or not at all.
type Ingestion struct {
	store    *Store
	segments []uint64
	writer   *sstable.Writer
	err      error
}

// NewIngestion returns an empty ingestion. Whether or not it is committed, end it with Discard.
func (s *Store) NewIngestion() *Ingestion { return &Ingestion{store: s} }

// Write puts or deletes a key that is greater than all before it. Finish returns the first failure.
func (in *Ingestion) Write(key, value []byte, deleted bool) {
	if in.writer == nil && in.err == nil {
		in.startFile()
	}
	switch {
	case in.err != nil:
		return
	case deleted:
		in.err = in.writer.Delete(key)
	default:
		in.err = in.writer.Set(key, value)
	}
	if in.writer.Raw().EstimatedSize() >= ingestFileBytes {
		in.finishFile()
	}
}

// Err returns the first failure so far.
func (in *Ingestion) Err() error { return asDiskFull(in.err) }

// Add writes the changes, but for those under the given data ids.
func (in *Ingestion) Add(changes *Changes, skipped func(id uint32) bool) {
	all := changes.merged()
	for in.err == nil && all.Next() {
		if value, deleted := all.Value(); !skipped(binary.BigEndian.Uint32(all.Key()[1:])) {
			in.Write(all.Key(), value, deleted)
		}
	}
	in.err = cmp.Or(in.err, all.Err())
}

func (in *Ingestion) startFile() {
	s := in.store
	segment := s.lastSegment.Add(1)
	file, err := s.fs.Create(s.segmentPath(segment), vfs.WriteCategoryUnspecified)
	if in.err = err; err == nil {
		in.segments = append(in.segments, segment)
		options := s.pebbleOptions(0)
		options.EnsureDefaults()
		// Level 0 is not compressed, and a file for the last level would hide its deletions.
		in.writer = sstable.NewWriter(admitted{objstorageprovider.NewFileWritable(file), s}, options.MakeWriterOptions(1, s.db.TableFormat()))
	}
}

// finishFile syncs and closes the file.
func (in *Ingestion) finishFile() {
	if in.writer != nil {
		in.err, in.writer = cmp.Or(in.err, in.writer.Close()), nil
	}
}

// admitted keeps a table file out of the disk's reserve.
type admitted struct {
	objstorage.Writable
	store *Store
}

func (a admitted) Write(data []byte) error {
	if err := a.store.Admit(int64(len(data))); err != nil {
		return err
	}
	return a.Writable.Write(data)
}

// Finish makes the files durable, so that a Batch may name them.
func (in *Ingestion) Finish() error {
	if in.finishFile(); in.err == nil {
		in.err = SyncDir(in.store.fs, in.store.path(segmentDir))
	}
	return in.Err()
}

// Discard deletes the files. After a commit, Pebble has links of its own to them.
func (in *Ingestion) Discard() {
	in.finishFile()
	for _, segment := range in.segments {
		in.store.removeSegment(segment)
	}
	in.segments = nil
}

// Ingest adds a finished ingestion, whose writes follow all the batch's own and those
// of earlier ingestions. Nobody else may write those keys until Commit returns.
func (b *Batch) Ingest(in *Ingestion) {
	for _, segment := range in.segments {
		b.ingested = binary.BigEndian.AppendUint64(b.ingested, segment)
	}
	b.ingested = binary.BigEndian.AppendUint64(b.ingested, 0)
	b.SetRecord(ingestRecords, 1, b.ingested)
}

// ingest takes in the files that an ingest record lists, and then deletes that record.
func (s *Store) ingest(record []byte) error {
	var links []string
	for number := range slices.Chunk(record, 8) {
		if len(number) < 8 {
			return fmt.Errorf("%w: the list of files to ingest is cut short", ErrDamaged)
		}
		var err error
		if segment := binary.BigEndian.Uint64(number); segment != 0 {
			// Pebble removes what it takes in, but a crash may make it do so again.
			links = append(links, s.scratchPath())
			if err = vfs.LinkOrCopy(s.fs, s.segmentPath(segment), links[len(links)-1]); errors.Is(err, fs.ErrNotExist) {
				err = damaged(s.segmentPath(segment), "is missing")
			}
		} else if len(links) > 0 {
			err, links = s.db.Ingest(context.Background(), links), nil
		}
		if err != nil {
			return err
		}
	}
	batch := s.NewBatch()
	defer batch.Close()
	batch.DeleteRecord(ingestRecords, 1)
	batch.Commit(true)
	return nil
}

// resumeIngestion finishes a commit that a crash has interrupted.
func (s *Store) resumeIngestion() error {
	record, found, err := s.Record(ingestRecords, 1)
	if !found || err != nil {
		return err
	}
	return s.ingest(record)
}
