package engine

import (
	"context"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
)

// catchUp commits what time has done to some views, and to their sources, before a statement
// takes its snapshot. So a read does not depend on how far the sweeper has got.
func (t *Txn) catchUp(ctx context.Context, read []catalog.ID) {
	if t.pinned != nil {
		return
	}
	for _, id := range read {
		for _, relation := range t.db.state.definitions.Load().timeSourcesOf(id) {
			// A sweep of a table would wait for this very transaction.
			if relation.Kind != catalog.Table || !t.isWriter {
				t.db.sweeper.sweep(ctx, relation, sweepPause)
			}
		}
	}
}

// timeSourcesOf returns the relations through which time changes what a read of a view
// sees, each after those that it follows. A view's own TTL is not among them: reads apply that.
func (d *definitions) timeSourcesOf(id catalog.ID) []*catalog.Relation {
	if known, ok := d.timeSources.Load(id); ok {
		return known.([]*catalog.Relation)
	}
	relation := d.catalog.Relation(id)
	if relation == nil || relation.Kind != catalog.MaterializedView {
		return nil
	}
	view, err := d.view(id)
	if err != nil {
		return nil // The statement meets that itself.
	}
	var sources []*catalog.Relation
	add := func(source *catalog.Relation) {
		if !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	for i := 0; i < len(view.Query.Sources) && len(relation.Streams) == 0; i++ {
		source := view.Query.Sources[i]
		for _, earlier := range d.timeSourcesOf(source.ID) {
			add(earlier)
		}
		if source.TTL != nil && !relation.KeepsExpired {
			add(source)
		}
	}
	if view.Layout.IsTimed() {
		add(relation)
	}
	d.timeSources.Store(id, sources)
	return sources
}
