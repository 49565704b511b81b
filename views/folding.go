package views

import (
	"cmp"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// A folding is the means to compute a delta. Its buffers outweigh most deltas,
// so a delta borrows one only while it folds, and open transactions and their
// savepoints cost little more than their groups.
type folding struct {
	// delta is the borrower.
	delta  *Delta
	input  flow
	joins  []*joinFlow
	folder *aggregate.Folder
	// env is the view's, with the time of the change in hand.
	env expr.Env
	// removed has the rows that leave, until they are negated.
	removed   *aggregate.Table
	unmatched int64
	// fold is the method add, bound once.
	fold sink
	// holdsBack keeps both removed and the delta in memory, for a caller that has yet to sift them.
	holdsBack bool
	// removedMemory is that of removed, and joinMemory that of the rows which joins remember.
	removedMemory, joinMemory spill.Account
}

func (v *View) newFolding() *folding {
	if f, ok := v.foldings.Get().(*folding); ok {
		return f
	}
	f := &folding{env: v.env, removed: v.Layout.NewDeltaTable()}
	f.folder = v.Layout.NewFolder(&f.env)
	builder := flowBuilder{env: &f.env, unmatched: &f.unmatched, memory: &f.joinMemory, keepsExpired: v.Relation.KeepsExpired, layout: v.Layout}
	f.input = builder.build(v.Query.Input)
	f.joins, f.fold = builder.joins, f.add
	if v.Private != nil && v.Private.Plan.Raw() {
		f.fold = f.keepRaw(v)
	}
	if v.Query.Sliding != nil {
		window, add := newWindow(v.Query.Sliding, v.Layout, &f.env), f.fold
		f.fold = func(rows *types.Batch, removed bool) error { return window.apply(rows, removed, add) }
	}
	return f
}

func (f *folding) add(rows *types.Batch, removed bool) error {
	d := f.delta
	into := d.Groups
	if removed {
		into = f.removed
	} else if d.overflows(rows.Len) {
		return cmp.Or(d.overflow.fold(f.folder, rows), f.checkPrivate(d.overflow.size))
	}
	if err := cmp.Or(f.folder.Fold(into, rows), f.checkPrivate(into.Size)); err != nil {
		return err
	}
	switch {
	case f.holdsBack:
		return f.removedMemory.Need(d.Groups.Size()+f.removed.Size(), "The groups that one commit changes in a view that has a TTL and reads no stream")
	case !removed && d.overflow != nil && f.folder.HasMovedOn(into):
		return cmp.Or(d.passOn(), f.checkPrivate(d.overflow.size))
	case !removed:
		return d.relieve()
	case f.removedMemory.Fits(spillCost(f.removed.Size())):
		return nil
	}
	return f.settleRemoved()
}

// checkPrivate applies the limits of a subscription's view, whose deltas do not spill.
func (f *folding) checkPrivate(size func() int) error {
	if v := f.delta.View; v.Private != nil {
		return v.Private.check(size(), &f.env)
	}
	return nil
}

// settleRemoved takes the rows that have left out of the delta.
func (f *folding) settleRemoved() error {
	if f.removed.Len() == 0 {
		return nil
	}
	f.removed.Negate()
	f.delta.Groups.Merge(f.removed)
	if f.removed.Reset(); !f.removedMemory.Fits(spillCost(f.removed.Size())) {
		f.removed = f.removed.Emptied()
	}
	return f.delta.relieve()
}

// startFolding gives the delta a folding, until stopFolding, for a change of a state at some time.
func (d *Delta) startFolding(now int64, state *State) *folding {
	if d.folding == nil {
		d.folding = d.View.newFolding()
		d.folding.removedMemory, d.folding.joinMemory = d.workspace.Account(), d.workspace.Account()
		d.folding.env.Memory = d.memory.Workspace
	}
	if d.folding.delta = d; d.View.Layout.IsTimed() {
		now = d.View.timeOf(now, state)
		d.folding.env.StatementTime, d.folding.folder.Now = now, now
	}
	return d.folding
}

// stopFolding gives the folding back, unless its joins remember matches for the next rows.
func (d *Delta) stopFolding() {
	f := d.folding
	d.Unmatched, f.unmatched = d.Unmatched+f.unmatched, 0
	if len(f.joins) == 0 {
		d.releaseFolding()
	}
}

// releaseFolding leaves a large delta its folding, whose buffers point into its groups.
func (d *Delta) releaseFolding() {
	f := d.folding
	if f == nil || d.Groups.Size()+f.removed.Size() > maxPooledBytes {
		return
	}
	if f.forgetJoins(); f.removed.Len() > 0 {
		f.removed.Reset()
	}
	f.removedMemory.Release()
	f.delta, f.holdsBack, d.folding = nil, false, nil
	d.View.foldings.Put(f)
}

func (f *folding) forgetJoins() {
	for _, join := range f.joins {
		join.forget()
	}
	f.joinMemory.Release()
}
