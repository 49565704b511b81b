package views

import (
	"maps"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Graph is the views that a commit maintains in order: those on other views, and those with a TTL or an index.
type Graph struct {
	// followers are the views that are InCascade, each after those that it reads.
	followers         []*View
	expiring, indexed []*View
	// watched has the storage ids whose changes concern any of them.
	watched map[catalog.ID]bool
}

// NewGraph orders the materialized views of a catalog, which compile supplies.
func NewGraph(definitions *catalog.Catalog, compile func(catalog.ID) (*View, error)) (*Graph, error) {
	g, seen := &Graph{watched: map[catalog.ID]bool{}}, map[catalog.ID]bool{}
	var add func(*catalog.Relation) error
	add = func(relation *catalog.Relation) error {
		if relation.Kind != catalog.MaterializedView || seen[relation.ID] || len(relation.Streams) > 0 && relation.TTL == nil && len(relation.Indexes) == 0 {
			return nil
		}
		seen[relation.ID] = true
		view, err := compile(relation.ID)
		if err != nil {
			return err
		}
		if view.InCascade() {
			for _, source := range view.Query.Sources {
				if g.watched[source.Storage] = true; err == nil {
					err = add(source)
				}
			}
			g.followers = append(g.followers, view)
		}
		if relation.TTL != nil {
			g.expiring, g.watched[relation.Storage] = append(g.expiring, view), true
		}
		if len(relation.Indexes) > 0 {
			g.indexed, g.watched[relation.Storage] = append(g.indexed, view), true
		}
		return err
	}
	for relation := range definitions.Relations() {
		if relation.Derivation != nil && relation.Derivation.Follows != 0 {
			g.watched[definitions.Relation(relation.Derivation.Follows).Storage] = true
		}
		if err := add(relation); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Watches reports whether a change of the data with this storage id needs a cascade.
func (g *Graph) Watches(storage catalog.ID) bool { return g.watched[storage] }

// IsEmpty reports whether no change needs a cascade.
func (g *Graph) IsEmpty() bool { return len(g.watched) == 0 }

// A Cascade works out what one transaction does beyond its own deltas. It reads
// no clock and nothing of a connection, so its result follows from its fields.
type Cascade struct {
	Graph *Graph
	// Workspace takes what does not fit in memory. It has no bearing on the result.
	Workspace *Workspace
	// State is that before the transaction, and after Run that after it.
	State *State
	// Layers, Rows and Tables are the transaction's own: its deltas, the rows
	// that it changed in watched tables, and the tables as it leaves them.
	Layers Layers
	Rows   []Rows
	Tables func(exec.Scan) (exec.Rows, error)
	// Committed is the catalog before the transaction. A view or index that it lacks is built whole.
	Committed *catalog.Catalog
	// Now is the time of the commit. EditedAt has the time at which the transaction began to
	// edit each view that it does. What was alive then, it may have taken, so that must not migrate too.
	Now      int64
	EditedAt map[catalog.ID]int64
	// Migrate takes expired rows. It is nil if the cascade only serves the transaction's own reads.
	Migrate func(view *View, rows *types.Batch) error

	// Before and After are the deltas that go before and after the transaction's own. The caller releases them.
	Before, After []*Delta
	// Indexed has the changes to the indexes of views, or is nil.
	Indexed *storage.Changes
	// Late counts the rows that came for expired groups, by view.
	Late map[catalog.ID]int64

	indexMemory spill.Account
	deltas      *[]*Delta
	// touched has all the layers so far, and built the new views that are whole.
	touched Layers
	built   bool
}

// Run computes the deltas.
func (c *Cascade) Run() error {
	earlier := c.State
	c.State = earlier.with(earlier.Layers, c.withCommittedIndexes(earlier.Tables))
	c.deltas, c.touched = &c.Before, maps.Clone(c.Layers)
	if err := c.expireFirst(); err != nil {
		return err
	}
	start := c.State
	c.deltas = &c.After
	if err := c.propagate(&Change{Rows: c.Rows, layers: maps.Clone(c.Layers)}, c.Tables, nil); err != nil {
		return err
	}
	c.built = true
	if err := c.expireLast(start); err != nil {
		return err
	}
	return c.reindex(earlier)
}

// withCommittedIndexes reads a whole table in place of an index that the transaction
// creates, which the tables before it lack. A join drops the rows that it did not ask for.
func (c *Cascade) withCommittedIndexes(tables func(exec.Scan) (exec.Rows, error)) func(exec.Scan) (exec.Rows, error) {
	return func(request exec.Scan) (exec.Rows, error) {
		if request.Index != nil {
			if _, old := c.Committed.Index(request.Index.ID); old == nil || old.Storage != request.Index.Storage {
				request.Index, request.Keys = nil, nil
			}
		}
		return tables(request)
	}
}

// isNew reports whether the transaction creates a view, or gives it new storage.
func (c *Cascade) isNew(view *View) bool {
	old := c.Committed.Relation(view.Relation.ID)
	return old == nil || old.Storage != view.Relation.Storage
}

// propagate moves c.State on by a change, and by all that follows from it. If
// the change is the removal of expired groups, expiring is their view.
func (c *Cascade) propagate(change *Change, tables func(exec.Scan) (exec.Rows, error), expiring *View) error {
	change.Before, change.Now = c.State, c.Now
	change.After = c.State.with(c.State.Layers.plus(change.layers), tables)
	for _, view := range c.Graph.followers {
		seen := change
		if expiring != nil && view.Relation.KeepsExpired {
			seen = change.without(expiring)
		}
		unbuilt := !c.built && c.isNew(view)
		if unbuilt && expiring != nil || !unbuilt && !seen.reaches(view) {
			continue
		}
		delta := c.Workspace.NewDelta(view)
		*c.deltas = append(*c.deltas, delta)
		delta.Rebuilds = seen.rebuilds(view)
		var err error
		switch {
		case unbuilt:
			err = delta.BuildAt(seen.After, c.Now)
		case view.Relation.TTL != nil:
			err = delta.followUnexpired(seen, c.Now, expiring == nil && !delta.Rebuilds)
		default:
			err = delta.Follow(seen)
		}
		if err != nil {
			return err
		}
		if !delta.IsEmpty() {
			added := Layers{view.Relation.Storage: {delta.Layer}}
			change.layers, c.touched = change.layers.plus(added), c.touched.plus(added)
			change.After = change.After.with(change.After.Layers.plus(added), tables)
		}
	}
	c.State = change.After
	return nil
}

// without returns the change as it is to a reader that ignores what happens to one view.
func (c *Change) without(view *View) *Change {
	rest := *c
	rest.layers = maps.Clone(c.layers)
	delete(rest.layers, view.Relation.Storage)
	return &rest
}

func (c *Change) reaches(view *View) bool {
	return slices.ContainsFunc(view.Query.Sources, func(source *catalog.Relation) bool {
		return len(c.layers[source.Storage]) > 0 || slices.ContainsFunc(c.Rows, func(rows Rows) bool { return rows.Relation == source.ID })
	})
}

// plus returns l with later on top. It changes neither.
func (l Layers) plus(later Layers) Layers {
	sum := make(Layers, len(l)+len(later))
	maps.Copy(sum, l)
	for id, layers := range later {
		sum[id] = slices.Concat(sum[id], layers)
	}
	return sum
}
