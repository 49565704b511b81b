package views

import (
	"encoding/binary"
	"fmt"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// maxPooledBytes keeps one bulk load from holding its memory for later small commits.
const maxPooledBytes = 8 << 20

// A Delta is what one transaction adds to a view's groups. Whatever can fail
// for a row fails in Fold, so merging a delta cannot.
type Delta struct {
	View *View

	groups   *aggregate.Table
	selector *aggregate.Selector
	folder   *aggregate.Folder
	encoded  []byte
	// frozen is set once a statement may be reading the groups, which then cannot be recycled.
	frozen bool
}

// NewDelta returns an empty delta, which the caller releases.
func (v *View) NewDelta() *Delta {
	if delta, ok := v.deltas.Get().(*Delta); ok {
		return delta
	}
	return &Delta{
		View:     v,
		groups:   v.Layout.NewTable(),
		selector: aggregate.NewSelector(v.filter, v.Layout.Exprs(), &v.env),
		folder:   v.Layout.NewFolder(&v.env),
	}
}

// Release recycles the delta.
func (d *Delta) Release() {
	if !d.frozen && d.groups.Size() <= maxPooledBytes {
		d.groups.Reset()
		d.View.deltas.Put(d)
	}
}

// Fold adds rows that have all the columns of the view's source.
func (d *Delta) Fold(rows *types.Batch) error {
	rows, _, err := d.selector.Select(rows)
	if err != nil {
		return err
	}
	return d.folder.Fold(d.groups, rows)
}

// Absorb merges in a delta of later rows, and releases it.
func (d *Delta) Absorb(later *Delta) {
	if d.groups.Len() == 0 {
		d.groups, later.groups = later.groups, d.groups
		d.frozen, later.frozen = later.frozen, d.frozen
	} else {
		d.groups.Merge(later.groups, nil)
	}
	later.Release()
}

// Freeze returns the groups as they are now, for a statement that reads its own transaction's rows.
func (d *Delta) Freeze() *aggregate.Table {
	d.frozen = true
	return d.groups.Freeze()
}

// journalHeader is the size of the view's storage id, which starts each chunk of a journal entry.
const journalHeader = 4

// Journal appends the delta to its commit's journal entry.
func (d *Delta) Journal(entry *storage.Spool) error {
	for first := 0; first < d.groups.Len(); first += types.BatchRows {
		d.encoded = binary.LittleEndian.AppendUint32(d.encoded[:0], uint32(d.View.Relation.Storage))
		d.encoded = d.groups.Encode(d.encoded, int32(first), int32(min(first+types.BatchRows, d.groups.Len())))
		if err := entry.Append(d.encoded); err != nil {
			return err
		}
	}
	return nil
}

// SplitJournalChunk returns the storage id of the view that a chunk is for, and its groups.
func SplitJournalChunk(chunk []byte) (catalog.ID, []byte, error) {
	if len(chunk) < journalHeader {
		return 0, nil, fmt.Errorf("%w: a journal chunk names no view", storage.ErrDamaged)
	}
	return catalog.ID(binary.LittleEndian.Uint32(chunk)), chunk[journalHeader:], nil
}

// IsEmpty reports whether no row has passed the view's filter.
func (d *Delta) IsEmpty() bool { return d.groups.Len() == 0 }
