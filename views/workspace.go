package views

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Workspace is one transaction's share of the memory, and its file for what does
// not fit. With a nil Workspace all stays in memory.
type Workspace struct {
	memory spill.Workspace
	file   *storage.Scratch
	// kept is the memory of the rows from Keep, which take keptBytes.
	kept      spill.Account
	keptBytes int
	// aside is the memory of the deltas that are set aside, which take asideBytes.
	aside      spill.Account
	asideBytes int
}

// NewWorkspace returns a workspace that serves one transaction after another.
func NewWorkspace(budget *spill.Budget, store *storage.Store) *Workspace {
	w := &Workspace{memory: spill.Workspace{Budget: budget}, file: store.NewScratch()}
	w.kept, w.aside = w.Account(), w.Account()
	return w
}

// Account returns an account for something that grows in the workspace.
func (w *Workspace) Account() spill.Account {
	if w == nil {
		return spill.Account{}
	}
	return spill.Account{Workspace: &w.memory}
}

// Clear ends the transaction. Whatever it has spilled is gone.
func (w *Workspace) Clear() {
	w.memory.Clear()
	w.file.Close()
	w.keptBytes = 0
}

// NewDelta returns an empty delta of a view, which spills when it outgrows its share.
func (w *Workspace) NewDelta(view *View) *Delta {
	d := view.NewDelta()
	if w != nil && view.Private == nil {
		d.workspace, d.memory = w, w.Account()
	}
	return d
}

// Spill moves changes to the workspace's file.
func (w *Workspace) Spill(changes *storage.Changes) error { return changes.Spill(w.file) }

// Keep returns a copy of changed rows of a table, for the cascade.
func (w *Workspace) Keep(table *catalog.Relation, rows Rows) (_ Rows, err error) {
	encoded, bytes := rows.Batch.Encode(nil), rows.Batch.Footprint(0, rows.Batch.Len)
	rows.Batch, rows.Columns = types.NewBatch(rows.Batch.Types()...), table.Columns
	if w.kept.Fits(w.keptBytes + bytes) {
		w.keptBytes += bytes
		return rows, rows.Batch.Decode(encoded)
	}
	rows.spilled = &spilledRows{file: w.file, size: len(encoded)}
	rows.spilled.offset, err = w.file.Append(encoded)
	return rows, err
}

// spilledRows is where the stored form of a batch is.
type spilledRows struct {
	file   *storage.Scratch
	offset int64
	size   int
}

// load returns the rows' batch, from its file if it is in one.
func (r *Rows) load() (*types.Batch, error) {
	if r.spilled == nil {
		return r.Batch, nil
	}
	encoded, err := r.spilled.file.Read(r.spilled.offset, r.spilled.size, nil)
	if err != nil {
		return nil, err
	}
	batch := types.NewBatch(r.Batch.Types()...)
	return batch, batch.Decode(encoded)
}
