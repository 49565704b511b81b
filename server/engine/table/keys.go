package table

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// The byte after a table's prefix tells its header from its rows. The rest of a
// row's key is its row id: its primary key, or else its first write number.
const (
	headerTag = 0
	rowTag    = 1
)

func headerKey(dst []byte, relation *catalog.Relation) []byte {
	return append(storage.DataKey(dst, uint32(relation.Storage)), headerTag)
}

// keyPrefix appends what the entries of an index start with. For the primary
// key, or no index, the entries are the rows.
func keyPrefix(dst []byte, relation *catalog.Relation, index *catalog.Index) []byte {
	if isSecondary(index) {
		return storage.DataKey(dst, uint32(index.Storage))
	}
	return append(storage.DataKey(dst, uint32(relation.Storage)), rowTag)
}

func isSecondary(index *catalog.Index) bool { return index != nil && !index.Primary }

// A keySpace is the rows of a table or the entries of one secondary index, as a
// writer sees them.
//
// An entry's key is the indexed values and its value is the row id. The id is
// added to the key too, unless the index allows only one row with those values.
type keySpace struct {
	// index is nil for the rows of a table that has no primary key.
	index   *catalog.Index
	columns []int
	prefix  []byte
	probe   probe
	fetched prefetch
}

func newKeySpace(reader storage.Reader, relation *catalog.Relation, index *catalog.Index) *keySpace {
	space := &keySpace{index: index, prefix: keyPrefix(nil, relation, index)}
	if index != nil {
		space.columns = relation.Positions(index.Columns)
	}
	space.probe = probe{reader: reader, prefix: space.prefix}
	return space
}

// key overwrites dst with the prefix and the indexed values of a row.
func (s *keySpace) key(dst []byte, rows *types.Batch, row int) []byte {
	dst = append(dst[:0], s.prefix...)
	for _, column := range s.columns {
		dst = rows.Columns[column].Key(dst, row)
	}
	return dst
}

// excludes reports whether no other row may have the indexed values of this one.
func (s *keySpace) excludes(rows *types.Batch, row int) bool {
	return s.index.Unique && (s.index.NullsNotDistinct ||
		!slices.ContainsFunc(s.columns, func(column int) bool { return rows.Columns[column].IsNull(row) }))
}

// entryKey overwrites dst with the key of a row's entry in a secondary index.
func (s *keySpace) entryKey(dst []byte, rows *types.Batch, row int, id []byte) []byte {
	dst = s.key(dst, rows, row)
	if s.excludes(rows, row) {
		return dst
	}
	return append(dst, id...)
}
