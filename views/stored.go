package views

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// stampBytes is the size of the commit number that starts an aggregate row's value.
const stampBytes = 8

// storedRows is a batch of aggregate rows read from disk.
type storedRows struct {
	groups *aggregate.Table
	// stamps holds the number of the last commit in each group.
	stamps []uint64
	all    []int32
}

func (v *View) newStoredRows() *storedRows { return &storedRows{groups: v.Layout.NewTable()} }

func (r *storedRows) reset() {
	r.groups.Reset()
	r.stamps, r.all = r.stamps[:0], r.all[:0]
}

func (r *storedRows) add(value []byte) error {
	if len(value) <= stampBytes {
		return fmt.Errorf("%w: an aggregate row is cut short", storage.ErrDamaged)
	}
	r.all = append(r.all, int32(len(r.stamps)))
	r.stamps = append(r.stamps, binary.LittleEndian.Uint64(value))
	return r.groups.Decode(value[stampBytes:])
}

// readNext replaces r with the next batch of a scan. It is empty at the end.
func (r *storedRows) readNext(rows storage.Iterator) error {
	r.reset()
	for len(r.all) < types.BatchRows && rows.Next() {
		if err := r.add(rows.Value()); err != nil {
			return err
		}
	}
	return rows.Err()
}

// find replaces r with the rows that the disk has for some of a table's groups.
func (r *storedRows) find(view *View, disk storage.Reader, wanted *aggregate.Table, groups []int32) error {
	r.reset()
	if len(groups) == 0 {
		return nil
	}
	keys := view.sortedKeys(wanted, groups)
	rows := view.iterate(disk)
	defer rows.Close()
	for _, item := range keys.items {
		if rows.Find(keys.key(item)) {
			if err := r.add(rows.Value()); err != nil {
				return err
			}
		} else if err := rows.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (v *View) keyPrefix(dst []byte) []byte { return storage.DataKey(dst, uint32(v.Relation.Storage)) }

func (v *View) iterate(disk storage.Reader) storage.Iterator {
	prefix := v.keyPrefix(nil)
	return disk.Iterate(prefix, storage.PrefixEnd(nil, prefix))
}

// A keyList holds the disk keys of some groups.
type keyList struct {
	data  []byte
	items []keyItem
}

type keyItem struct {
	// head is the key's first bytes after the prefix, which settle most comparisons.
	head   uint64
	start  int
	length int32
	group  int32
}

func (l *keyList) key(item keyItem) []byte { return l.data[item.start:][:item.length] }

// sortedKeys returns the keys of some of a table's groups in disk order, in which Pebble reads and writes them fastest.
func (v *View) sortedKeys(table *aggregate.Table, groups []int32) *keyList {
	l := &keyList{items: make([]keyItem, 0, len(groups))}
	for some := range slices.Chunk(groups, types.BatchRows) {
		table.EachKey(some, func(group int32, key []byte) {
			var head [8]byte
			copy(head[:], key)
			start := len(l.data)
			l.data = append(v.keyPrefix(l.data), key...)
			l.items = append(l.items, keyItem{binary.BigEndian.Uint64(head[:]), start, int32(len(l.data) - start), group})
		})
	}
	slices.SortFunc(l.items, func(a, b keyItem) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return bytes.Compare(l.key(a), l.key(b))
	})
	return l
}

// absent returns those of from for which Match gave -1, reusing dst.
func absent(dst, from, matches []int32) []int32 {
	dst = dst[:0]
	for i, match := range matches {
		if match < 0 {
			dst = append(dst, from[i])
		}
	}
	return dst
}
