package engine

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views"
)

// maxChangeBytes is the most that table changes take of a batch, however much memory there is.
const maxChangeBytes = storage.MaxBatchBytes / 2

// fewSavepoints is how many savepoints are worth spilling along with the changes that follow them.
const fewSavepoints = 8

// bulk is the part of a proposal that is too large for a batch and for the journal.
type bulk struct {
	workspace  *views.Workspace
	ingestions []*storage.Ingestion
	rewrites   []*views.Rewrite
}

// changesMemory is what a transaction's table changes take of the budget.
type changesMemory struct {
	present, saved spill.Account
	// savedBytes counts the changes that were spilled, but that savepoints keep in memory.
	savedBytes int
}

// relieveChanges spills the transaction's table changes unless they fit.
func (t *Txn) relieveChanges() error {
	// The commit copies them into a batch.
	m := &t.changesMemory
	m.present.Workspace = t.workspace.Account().Workspace
	if err := t.changes.Err(); err != nil || t.changes.Size() < maxChangeBytes && m.present.Fits(t.changes.Memory()+int(t.changes.Size())) {
		return storageError(err)
	}
	if err := t.workspace.Spill(t.changes); err != nil {
		return storageError(err)
	}
	// Savepoints share the changes that were in memory when they were made.
	var holders []*storage.Changes
	for i := len(t.savepoints) - 1; i >= 0 && !t.savepoints[i].relieved; i-- {
		saved := &t.savepoints[i]
		if saved.relieved = true; saved.changes != nil && saved.changes.Memory() > 0 {
			holders = append(holders, saved.changes)
		}
	}
	if len(holders) > fewSavepoints {
		m.saved.Workspace, m.savedBytes = m.present.Workspace, m.savedBytes+holders[0].Memory()
		return m.saved.Need(m.savedBytes, "What many open savepoints can roll back to")
	}
	for _, saved := range holders {
		if err := t.workspace.Spill(saved); err != nil {
			return storageError(err)
		}
	}
	return nil
}

func isSpilled(delta *views.Delta) bool { return delta.IsSpilled() }

// isBulk reports whether the transaction has spilled. Its files end with it, so nobody may build on it until it is published.
func (p *proposal) isBulk() bool {
	return p.changes.IsSpilled() || slices.ContainsFunc(p.deltas, isSpilled)
}

func (p *proposal) newIngestion(store *storage.Store) *storage.Ingestion {
	p.ingestions = append(p.ingestions, store.NewIngestion())
	return p.ingestions[len(p.ingestions)-1]
}

// ingest writes changes to files for the commit to name.
func (p *proposal) ingest(store *storage.Store, changes *storage.Changes) error {
	out := p.newIngestion(store)
	out.Add(changes, func(id uint32) bool {
		return p.redefined != nil && slices.Contains(p.redefined.dropped, catalog.ID(id))
	})
	return out.Finish()
}

// settleBulk writes to files the views that a proposal changes with spilled deltas, and the indexes of views if those have spilled.
func (c *committer) settleBulk(p *proposal, pinned *snapshot) error {
	for _, delta := range p.deltas {
		if delta.IsSpilled() && !p.rewritten(delta.View) {
			if err := c.rewrite(p, delta.View, pinned); err != nil {
				return err
			}
		}
	}
	if !slices.ContainsFunc(p.indexed, (*storage.Changes).IsSpilled) {
		return nil
	}
	// Later changes must win, so none may stay in the batch.
	for _, entries := range p.indexed {
		if err := p.ingest(c.db.store, entries); err != nil {
			return err
		}
	}
	return nil
}

func (p *proposal) rewritten(view *views.View) bool {
	return slices.ContainsFunc(p.rewrites, func(r *views.Rewrite) bool { return r.View.Relation.Storage == view.Relation.Storage })
}

func (c *committer) rewrite(p *proposal, view *views.View, pinned *snapshot) error {
	s := &c.db.state
	s.mu.Lock()
	rewrite := views.NewRewrite(view, s.stores[view.Relation.Storage])
	s.mu.Unlock()
	layers := views.Layers{}
	for _, earlier := range c.applied {
		layersOf(layers, earlier.deltas)
	}
	p.rewrites = append(p.rewrites, rewrite)
	out := p.newIngestion(c.db.store)
	state := &views.State{Versions: pinned.views, Disk: pinned.disk.Snapshot, Layers: layersOf(layers, p.deltas)}
	return cmp.Or(rewrite.Write(state, p.commit, out), out.Finish())
}

// applyChanges adds a proposal's changes of tables and indexes to the batch, but for those in files.
func (c *committer) applyChanges(p *proposal) {
	if p.changes != nil && !p.changes.IsSpilled() {
		c.batch.Apply(p.changes)
	}
	if !slices.ContainsFunc(p.indexed, (*storage.Changes).IsSpilled) {
		for _, entries := range p.indexed {
			c.batch.Apply(entries)
		}
	}
}

// commitBulk commits the batch so far with a proposal's files, since those that follow it may write the same keys.
func (c *committer) commitBulk(p *proposal) {
	for _, files := range p.ingestions {
		c.batch.Ingest(files)
	}
	for _, rewrite := range p.rewrites {
		c.batch.SetRecord(storage.RewriteRecords, uint64(rewrite.View.Relation.Storage), binary.LittleEndian.AppendUint64(nil, p.commit))
	}
	setNumber(c.batch, commitRecord, p.commit)
	c.batch.Commit(true)
}

// replaceStores gives the views that a proposal has rewritten their new stores. It is called with mu held.
func (s *state) replaceStores(p *proposal, disk storage.Reader) {
	for _, rewrite := range p.rewrites {
		groups := rewrite.Store(disk)
		if s.stores[rewrite.View.Relation.Storage] = groups; groups.Agenda() != nil {
			s.alarm.ringBy(groups.Agenda().Next())
		}
		s.measureCache()
	}
}

func (p *proposal) discardBulk() {
	for _, files := range p.ingestions {
		files.Discard()
	}
}
