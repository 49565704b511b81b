package views

import (
	"cmp"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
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
	// maxBytes is sql.MaxDeltaBytes, which tests lower.
	maxBytes int
}

func (v *View) newFolding() *folding {
	if f, ok := v.foldings.Get().(*folding); ok {
		return f
	}
	f := &folding{env: v.env, removed: v.Layout.NewDeltaTable(), maxBytes: sql.MaxDeltaBytes}
	f.folder = v.Layout.NewFolder(&f.env)
	builder := flowBuilder{env: &v.env, unmatched: &f.unmatched, keepsExpired: v.Relation.KeepsExpired, lenient: v.Relation.PartOf != 0}
	f.input = builder.build(v.Query.Input)
	f.joins, f.fold = builder.joins, f.add
	if v.Private != nil && v.Private.Plan.Raw() {
		f.fold = f.keepRaw(v)
	}
	if v.Query.Sliding != nil {
		window, add := newWindow(v.Query.Sliding, &f.env), f.fold
		f.fold = func(rows *types.Batch, removed bool) error { return window.apply(rows, removed, add) }
	}
	return f
}

func (f *folding) add(rows *types.Batch, removed bool) error {
	d := f.delta
	switch {
	case removed:
		return cmp.Or(f.folder.Fold(f.removed, rows), f.check(f.removed.Size()))
	case d.overflow != nil && d.Groups.Len() > privateGroups:
		return cmp.Or(f.folder.FoldShared(d.overflow, rows), f.check(d.overflow.Size()))
	default:
		return cmp.Or(f.folder.Fold(d.Groups, rows), f.check(d.Groups.Size()))
	}
}

func (f *folding) check(bytes int) error {
	if v := f.delta.View; v.Private != nil {
		return v.Private.check(bytes, &v.env)
	}
	if bytes <= f.maxBytes {
		return nil
	}
	return sql.Errorf(sql.OutOfMemory, "out of memory").
		WithDetail("The groups that this transaction changes in \"%s\" take more than %d MiB.", f.delta.View.Relation.Name, f.maxBytes>>20).
		WithHint("Commit the rows in smaller parts.")
}

// startFolding gives the delta a folding, until stopFolding, for a change of a state at some time.
func (d *Delta) startFolding(now int64, state *State) *folding {
	if d.folding == nil {
		d.folding = d.View.newFolding()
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
	for _, join := range f.joins {
		join.forget()
	}
	if f.removed.Len() > 0 {
		f.removed.Reset()
	}
	f.delta, d.folding = nil, nil
	d.View.foldings.Put(f)
}
