package views

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
)

// Replace puts rebuilt groups in the place of all that the view has in a state.
// It leaves out those that have expired, and returns their number: they may have
// migrated long ago. To all that follows the view, this is an ordinary change.
func (e *Editor) Replace(state *State, rebuilt *Delta) (expired int, err error) {
	d, view := e.delta, e.delta.View
	d.Rebuilds = true
	err = view.scan(state, exec.Scan{}, nil).eachRun(func(found run) error {
		d.Groups.Stamp(d.Groups.Match(found.table, found.groups, nil, true), e.since)
		return d.relieve()
	})
	if err != nil {
		return 0, err
	}
	alone := &State{Layers: Layers{view.Relation.Storage: {rebuilt.Layer}}}
	err = view.scan(alone, exec.Scan{}, nil).eachRun(func(found run) error {
		if all := len(found.groups); view.Relation.TTL != nil {
			_, found.groups = view.byAge(found, e.since)
			expired += all - len(found.groups)
		}
		groups := d.Groups.Match(found.table, found.groups, nil, true)
		d.Groups.MergeGroups(groups, found.table, found.groups)
		d.Groups.Stamp(groups, e.since)
		return d.relieve()
	})
	return expired, err
}

// ExpiresByAggregate reports whether the view has a TTL that later rows can move,
// so that a group may expire and start again under the same key.
func (v *View) ExpiresByAggregate() bool {
	return v.Relation.TTL != nil && slices.ContainsFunc(expr.ColumnsOf(v.Query.Age), func(c int) bool { return c >= len(v.Query.Keys) })
}

// rebuilds reports whether the change reaches a view from one that is rebuilt.
// Rows for its expired groups are then not late: they have been counted before.
func (c *Change) rebuilds(view *View) bool {
	return slices.ContainsFunc(view.Query.Sources, func(source *catalog.Relation) bool {
		return slices.ContainsFunc(c.layers[source.Storage], func(layer Layer) bool { return layer.Rebuilds })
	})
}
