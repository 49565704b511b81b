package views

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// maxPooledBytes keeps one bulk load from holding its memory for later small commits.
const maxPooledBytes = 8 << 20

// A Layer is states that merge into a view's groups or, if Replaces is set, take their place.
type Layer struct {
	Groups   *aggregate.Table
	Replaces bool
	// Rebuilds is set if the layer comes of a rebuild from exported rows.
	Rebuilds bool
	// spilled has the states that came before those in Groups, and did not fit in memory.
	spilled storage.Runs
	// failure is set if states were lost on their way there, so that the layer can be neither read nor committed.
	failure error
}

// Layers has the layers of some views, oldest first, by storage id.
type Layers map[catalog.ID][]Layer

// A Delta is what one transaction does to a view's groups. Whatever can fail
// for a row fails as it is folded, so merging a delta cannot.
type Delta struct {
	View *View
	Layer
	// Unmatched counts the stream rows that an inner join has dropped.
	Unmatched int64

	folding *folding
	// overflow, if set, takes the groups once they are many. If overflowed is set, it takes all further rows too.
	overflow   *overflow
	overflowed bool
	// folded counts the rows that went into the delta's own groups.
	folded int
	// workspace is nil if the delta stays in memory, uncounted.
	workspace *Workspace
	memory    spill.Account
	encoded   []byte
	// asideBytes is its part of Workspace.asideBytes.
	asideBytes int
	// frozen is set once a statement may be reading the groups, which then cannot be recycled.
	frozen bool
	// tapped has the raw rows or the error of a view that IsTap.
	tapped Contribution
}

// NewDelta returns an empty delta, which the caller releases.
func (v *View) NewDelta() *Delta {
	if delta, ok := v.deltas.Get().(*Delta); ok {
		return delta
	}
	return &Delta{View: v, Layer: Layer{Groups: v.Layout.NewDeltaTable()}}
}

// Split returns n deltas that goroutines can fill side by side, in any order.
// d must then absorb them, and be left alone until it does.
func (d *Delta) Split(n int) []*Delta {
	parts, shared := make([]*Delta, n), &overflow{whole: d, table: d.Groups.Share()}
	for i := range parts {
		parts[i] = d.workspace.NewDelta(d.View)
		parts[i].overflow = shared
	}
	return parts
}

// Release recycles the delta.
func (d *Delta) Release() {
	d.memory.Release()
	d.countAside(0)
	if d.releaseFolding(); d.frozen || d.folding != nil || d.Groups.Size() > maxPooledBytes {
		return
	}
	d.Groups.Reset()
	d.Rebuilds, d.overflowed, d.folded = false, false, 0
	d.Replaces, d.Unmatched, d.overflow, d.tapped = false, 0, nil, Contribution{}
	d.spilled, d.failure, d.workspace, d.memory = nil, nil, nil, spill.Account{}
	d.View.deltas.Put(d)
}

// IsEmpty reports whether the delta changes no group.
func (d *Delta) IsEmpty() bool {
	return d.Groups.Len() == 0 && !d.IsSpilled() && d.failure == nil && d.tapped.isEmpty()
}

// Follow adds what a change of the view's sources does to it.
func (d *Delta) Follow(change *Change) error {
	if d.View.IsTap() {
		d.tap(change)
		return nil
	}
	f := d.startFolding(change.Now, change.Before)
	defer d.stopFolding()
	if err := f.input.follow(change, f.fold); err != nil {
		return d.View.named(err)
	}
	return d.View.named(f.settleRemoved())
}

// FollowLate is Follow for rows whose statement has ended. A failure waits for the next read or the commit.
func (d *Delta) FollowLate(change *Change) {
	if d.failure == nil {
		d.failure = d.Follow(change)
	}
}

// Build adds all the rows that the view's sources have in a state.
func (d *Delta) Build(state *State) error { return d.BuildAt(state, 0) }

// BuildAt is Build with the time of a Change.
func (d *Delta) BuildAt(state *State, now int64) error {
	f := d.startFolding(now, nil)
	defer d.stopFolding()
	return d.View.named(f.input.read(state, nil, f.fold))
}

// Absorb merges in a delta of later rows, and releases it. Neither replaces.
func (d *Delta) Absorb(later *Delta) {
	if d.takeSpilled(later); d.Groups.Len() == 0 && d.tapped.isEmpty() {
		d.Groups, later.Groups = later.Groups, d.Groups
		d.frozen, later.frozen = later.frozen, d.frozen
		d.folding, later.folding = later.folding, d.folding
	} else {
		d.Groups.Merge(later.Groups)
	}
	d.Unmatched += later.Unmatched
	d.absorbTapped(later)
	later.Release()
	d.failure = d.relieve()
}

// Freeze returns the delta as it is now, for a statement that reads its own transaction's work.
func (d *Delta) Freeze() Layer {
	d.frozen = true
	layer := d.Layer
	layer.Groups = d.Groups.Freeze()
	return layer
}

// journalHeader is the size of what starts each chunk of a journal entry: the view's storage id, and 1 if it replaces.
const journalHeader = 5

// Journal appends the delta to its commit's journal entry. One that has spilled is left to a Rewrite.
func (d *Delta) Journal(entry *storage.Spool) error {
	if d.failure != nil {
		return d.failure
	}
	if d.IsSpilled() {
		return d.View.named(d.consolidate())
	}
	if d.Groups.Len() == 0 {
		return nil
	}
	if step := d.groupsPerChunk(); d.Groups.Len() > step {
		return d.journalMany(entry, step)
	}
	d.encoded = d.journalChunk(d.encoded, 0, d.Groups.Len())
	return entry.Append(d.encoded)
}

// journalMany encodes each chunk of step groups while the one before it is being written.
func (d *Delta) journalMany(entry *storage.Spool, step int) (err error) {
	var writer sync.WaitGroup
	defer writer.Wait()
	var next, last []byte
	for first := 0; first < d.Groups.Len(); first += step {
		next = d.journalChunk(next, first, min(first+step, d.Groups.Len()))
		if writer.Wait(); err != nil {
			return err
		}
		next, last = last, next
		writer.Go(func() { err = entry.Append(last) })
	}
	writer.Wait()
	return err
}

// journalChunk encodes the groups from first up to end, reusing dst.
func (d *Delta) journalChunk(dst []byte, first, end int) []byte {
	dst = binary.LittleEndian.AppendUint32(dst[:0], uint32(d.View.Relation.Storage))
	dst = append(dst, byte(types.BoolInt(d.Replaces)))
	return d.Groups.Encode(dst, int32(first), int32(end))
}

// ViewOfChunk returns the storage id of the view that a journal chunk is for.
func ViewOfChunk(chunk []byte) (catalog.ID, error) {
	if len(chunk) < journalHeader {
		return 0, fmt.Errorf("%w: a journal chunk names no view", storage.ErrDamaged)
	}
	return catalog.ID(binary.LittleEndian.Uint32(chunk)), nil
}

// keysOf returns an indexed table that has the key of every group in layers, of which none has spilled.
func (v *View) keysOf(layers []Layer) *aggregate.Table {
	if len(layers) == 1 {
		return layers[0].Groups
	}
	keys := v.Layout.NewTable()
	for _, layer := range layers {
		_ = layer.Groups.EachBatch(func(from []int32) error {
			keys.Match(layer.Groups, from, nil, true)
			return nil
		})
	}
	return keys
}
