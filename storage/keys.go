package storage

import (
	"encoding/binary"
	"errors"
	"slices"
)

// The first byte of a key.
const (
	dataTag     = 'd'
	periodTag   = 'k'
	logTag      = 'l'
	positionTag = 'p'
	recordTag   = 'r'
)

// DataKeyLen is the length of the prefix that DataKey appends.
const DataKeyLen = 5

// DataKey appends the prefix of the keys of one relation or index.
func DataKey(dst []byte, id uint32) []byte {
	return binary.BigEndian.AppendUint32(append(dst, dataTag), id)
}

// PrefixEnd appends the least key above all that start with prefix, which must
// begin with a DataKey or a RecordKey.
func PrefixEnd(dst, prefix []byte) []byte {
	last := len(prefix) - 1
	for prefix[last] == 0xff {
		last--
	}
	return append(append(dst, prefix[:last]...), prefix[last]+1)
}

// PositionKey returns the key of a named position, such as an importer's offset.
func PositionKey(name string) []byte { return append([]byte{positionTag}, name...) }

// A Space is a family of small records, each named by a number.
type Space byte

// The spaces. Their letters are stored.
const (
	EngineRecords   Space = 'e' // the commit number, the checkpoint mark and the like
	CatalogRecords  Space = 'c' // definitions, by object id
	SequenceRecords Space = 'q' // sequence positions, by id
	ExportRecords   Space = 'x' // what holds for all targets
	OutboxRecords   Space = 'o' // the route and shapes of an outbox, by log id
	CursorRecords   Space = 'u' // the cursor of an outbox, by log id
	RewriteRecords  Space = 'w' // the commit that last rewrote a view's rows, by storage id
	VersionRecords  Space = 'v' // in a cluster, the commit that last changed some data or a definition
	ingestRecords   Space = 'i' // the files of a commit that Pebble has yet to take in
	EditRecords     Space = 'm' // the views on streams whose groups have been edited, by object id
	segmentRecords  Space = 's' // the segment files that a log entry names
)

// RecordKey appends the key of a record.
func RecordKey(dst []byte, space Space, id uint64) []byte {
	return binary.BigEndian.AppendUint64(append(dst, recordTag, byte(space)), id)
}

// Record returns a record's latest value.
func (s *Store) Record(space Space, id uint64) (value []byte, found bool, err error) {
	return s.Get(RecordKey(nil, space, id), nil)
}

// Records calls visit for each record of a space, in order. It may keep the value.
func (s *Store) Records(space Space, visit func(id uint64, value []byte) error) error {
	return records(s, space, visit)
}

func records(from Reader, space Space, visit func(id uint64, value []byte) error) error {
	prefix := []byte{recordTag, byte(space)}
	records := from.Iterate(prefix, PrefixEnd(nil, prefix))
	var err error
	for err == nil && records.Next() {
		err = visit(binary.BigEndian.Uint64(records.Key()[len(prefix):]), slices.Clone(records.Value()))
	}
	return errors.Join(err, records.Close())
}
