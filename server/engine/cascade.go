package engine

import (
	"runtime/debug"
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// An outcome is what the committer adds to a proposal, or why it rejects it.
type outcome struct {
	derived       []*views.Delta
	migrated      []*export.Rows
	indexed       []*storage.Changes
	late          map[catalog.ID]int64
	rejected      error
	announcements announcements
	// insertions hold the rows that go into derived streams, and borrowed is those of derived that they release.
	insertions []*streams.Inserts
	borrowed   []*views.Delta
}

func (p *proposal) releaseCascade() {
	for _, delta := range p.derived {
		if !slices.Contains(p.borrowed, delta) {
			delta.Release()
		}
	}
	for _, inserts := range p.insertions {
		inserts.Reset()
	}
	for _, rows := range p.migrated {
		rows.Discard()
	}
}

func (p *proposal) needsCascade(graph *views.Graph) bool {
	return len(p.rows)+len(p.queues) > 0 || p.redefined != nil && !graph.IsEmpty() ||
		slices.ContainsFunc(p.deltas, func(delta *views.Delta) bool { return graph.Watches(delta.View.Relation.Storage) })
}

// checkConditions rejects a proposal that those before it have made stale, or a repeat.
func (c *committer) checkConditions(p *proposal) error {
	if err := c.checkShared(p); err != nil {
		return err
	}
	if err := c.checkMoves(p); err != nil {
		return err
	}
	return c.checkRepeat(p)
}

// runCascades does, proposal by proposal, what depends on their order. It leaves
// in c.applied those that are not rejected.
func (c *committer) runCascades() {
	definitions := c.db.state.definitions.Load()
	var pinned *snapshot
	c.applied = c.applied[:0]
	for _, p := range c.group {
		if p.rejected = c.checkConditions(p); p.rejected != nil {
			continue
		}
		under := definitions
		if p.redefined != nil {
			under = p.redefined.definitions
		}
		graph, err := under.graph()
		if p.rejected = err; err == nil && (p.needsCascade(graph) || p.isBulk()) {
			if pinned == nil {
				pinned = c.db.state.pin()
				defer c.db.state.unpin(pinned)
			}
			if p.needsCascade(graph) {
				p.rejected = c.cascade(p, definitions, under, graph, pinned)
			}
			if p.rejected == nil {
				p.rejected = c.settleBulk(p, pinned)
			}
		}
		if p.rejected == nil {
			c.applied, definitions = append(c.applied, p), under
		}
	}
}

func layersOf(into views.Layers, deltas []*views.Delta) views.Layers {
	for _, delta := range deltas {
		into[delta.View.Relation.Storage] = append(into[delta.View.Relation.Storage], delta.Layer)
	}
	return into
}

func (c *committer) cascade(p *proposal, committed, under *definitions, graph *views.Graph, pinned *snapshot) (err error) {
	// It runs users' expressions, and nothing is shared or written yet.
	defer func() {
		if cause := recover(); cause != nil {
			c.db.logger.Error("panic in a cascade", "cause", cause, "stack", string(debug.Stack()))
			err = sql.Errorf(sql.InternalError, "internal error: %v", cause)
		}
	}()
	layers, changes := views.Layers{}, []*storage.Changes{}
	for _, earlier := range c.applied {
		if layersOf(layers, earlier.deltas); earlier.changes != nil {
			changes = append(changes, earlier.changes)
		}
	}
	disk := pinned.disk.Snapshot
	cascade := views.Cascade{
		Graph: graph, Workspace: p.workspace,
		State:  &views.State{Tables: c.db.tableScanner(storage.Overlay(disk, changes...)), View: under.compile, Versions: pinned.views, Disk: disk, Layers: layers},
		Layers: layersOf(views.Layers{}, p.deltas), Rows: p.rows, Now: p.now, EditedAt: p.editedAt,
		Tables:    c.db.tableScanner(storage.Overlay(disk, append(slices.Clone(changes), p.changes)...)),
		Committed: committed.catalog,
	}
	cascade.State.Ordered = p.received != nil
	routes := map[*views.View]*export.Rows{}
	cascade.Migrate = func(view *views.View, rows *types.Batch) error {
		if routes[view] == nil {
			routes[view] = c.db.exports.NewRows(routeOf(view.Relation, under.catalog), views.MigratedColumns(view.Relation))
			p.migrated = append(p.migrated, routes[view])
		}
		return routes[view].Add(rows)
	}
	before := cascade.State
	if err = p.run(&cascade); err == nil {
		err = c.derive(p, under, before, &cascade)
	}
	if p.derived, p.late = slices.Concat(cascade.Before, cascade.After), cascade.Late; err != nil {
		return err
	}
	return c.extend(p, cascade.Before, cascade.After)
}

// run runs one of the proposal's cascades, and keeps its changes to the indexes of views.
func (p *proposal) run(cascade *views.Cascade) error {
	err := cascade.Run()
	if cascade.Indexed != nil {
		p.indexed = append(p.indexed, cascade.Indexed)
	}
	return err
}

// extend puts the results of a cascade into its proposal.
func (c *committer) extend(p *proposal, before, after []*views.Delta) error {
	for _, rows := range p.migrated {
		if err := rows.Finish(); err != nil {
			return err
		}
	}
	p.exports = append(p.exports, p.migrated...)
	before, after = slices.DeleteFunc(before, (*views.Delta).IsEmpty), slices.DeleteFunc(after, (*views.Delta).IsEmpty)
	p.deltas = slices.Concat(before, p.deltas, after)
	if len(before) == 0 {
		return p.writeJournal(after)
	}
	p.entry.Discard()
	return p.writeJournal(p.deltas)
}
