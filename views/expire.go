package views

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
)

// byAge splits some groups into those that are older than the TTL allows and the others.
func (v *View) byAge(found run, now int64) (expired, alive []int32) {
	ages := v.evaluateOrNull(found, v.Query.Age)
	for i, group := range found.groups {
		if !ages.IsNull(i) && ages.Ints[i] <= now-v.Relation.TTL.Micros {
			expired = append(expired, group)
		} else {
			alive = append(alive, group)
		}
	}
	return expired, alive
}

// eachExpired calls visit for the groups that have expired in a state, among those that wanted has, or with nil all.
func (v *View) eachExpired(state *State, wanted *aggregate.Table, now int64, visit func(run) error) error {
	return v.scan(state, exec.Scan{}, wanted).eachRun(func(found run) error {
		found.groups, _ = v.byAge(found, now)
		// The one group of a view with no key is there even when it has nothing to lose.
		if found.groups = slices.DeleteFunc(found.groups, found.table.IsEmpty); len(found.groups) == 0 {
			return nil
		}
		return visit(found)
	})
}

// expireFirst removes the expired groups that the transaction is about to touch, so that no row brings one back.
func (c *Cascade) expireFirst() error {
	for _, view := range c.Graph.expiring {
		now, edited := c.EditedAt[view.Relation.ID]
		if !edited {
			now = c.Now
		}
		if err := c.expire(view, now, func(expired run) error { return c.migrate(view, expired, false) }); err != nil {
			return err
		}
	}
	return nil
}

// expireLast removes the groups that the transaction leaves expired. It began to work on the state start.
func (c *Cascade) expireLast(start *State) error {
	for _, view := range c.Graph.expiring {
		migrate, err := c.migration(view, start)
		if err == nil {
			err = c.expire(view, c.Now, migrate)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// migration returns what to do with the groups that the transaction leaves expired in a view.
func (c *Cascade) migration(view *View, start *State) (func(run) error, error) {
	old := c.Committed.Relation(view.Relation.ID)
	switch {
	case !c.isNew(view):
		return func(expired run) error { return c.migrateChanged(view, expired, start) }, nil
	case old == nil || old.TTL == nil || !view.follows():
		return func(expired run) error { return c.migrate(view, expired, false) }, nil
	}
	// The view is built again from its sources, which still have the rows of groups that left long ago.
	// Only what its earlier form holds is yet to migrate.
	return func(run) error { return nil }, c.migrateRest(old, start)
}

func (c *Cascade) migrateRest(old *catalog.Relation, start *State) error {
	earlier, err := Compile(old, c.Committed)
	if err != nil {
		return err
	}
	return earlier.eachExpired(start, nil, c.Now, func(expired run) error { return c.migrate(earlier, expired, false) })
}

// migrateChanged tells late rows from the groups that were there at the start.
func (c *Cascade) migrateChanged(view *View, expired run, start *State) error {
	keys := view.Layout.NewTable()
	keys.Match(expired.table, expired.groups, nil, true)
	var existing []int32
	err := view.eachGroup(start, keys, func(found run) error {
		existing = append(existing, keys.Match(found.table, found.groups, nil, false)...)
		if view.follows() {
			return c.migrate(view, found, false)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if id := view.Relation.Storage; view.follows() {
		// These expire by their key, so all that the transaction has added to them is late.
		added := &State{Layers: Layers{id: c.State.Layers[id][len(start.Layers[id]):]}}
		return view.eachGroup(added, keys, func(found run) error { return c.migrate(view, found, true) })
	}
	// A group of a stream view that is still there was alive until the transaction changed it.
	var existed groupSet
	existed.add(existing)
	var onTime, late []int32
	for i, group := range expired.groups {
		if existed.has(int32(i)) {
			onTime = append(onTime, group)
		} else {
			late = append(late, group)
		}
	}
	if err := c.migrate(view, run{expired.table, onTime}, false); err != nil {
		return err
	}
	return c.migrate(view, run{expired.table, late}, true)
}

// eachGroup calls visit for those of wanted's groups that have rows in a state.
func (v *View) eachGroup(state *State, wanted *aggregate.Table, visit func(run) error) error {
	return v.scan(state, exec.Scan{}, wanted).eachRun(func(found run) error {
		found.groups = slices.DeleteFunc(found.groups, found.table.IsEmpty)
		return visit(found)
	})
}

// expire removes those touched groups of a view that have expired, after giving them to leave.
func (c *Cascade) expire(view *View, now int64, leave func(run) error) error {
	id := view.Relation.Storage
	if len(c.touched[id]) == 0 {
		return nil
	}
	removal := c.Workspace.NewDelta(view)
	removal.Replaces, *c.deltas = true, append(*c.deltas, removal)
	err := view.eachChanged(c.touched[id], func(changed *aggregate.Table) error {
		return view.eachExpired(c.State, changed, now, func(expired run) error {
			removal.Groups.Match(expired.table, expired.groups, nil, true)
			return cmp.Or(leave(expired), removal.relieve())
		})
	})
	if err != nil || removal.IsEmpty() {
		return err
	}
	return c.propagate(&Change{layers: Layers{id: {removal.Layer}}}, c.State.Tables, view)
}

// followUnexpired is Follow for a view whose groups expire by their key. A group
// that has expired is gone, so a row that leaves it has nothing to be taken from.
// One that enters it is late, if late rows count.
func (d *Delta) followUnexpired(change *Change, now int64, lateRowsCount bool) error {
	f := d.startFolding(now, change.Before)
	defer d.stopFolding()
	f.holdsBack = true
	if err := f.input.follow(change, f.fold); err != nil {
		return d.View.named(err)
	}
	if !lateRowsCount {
		added := d.Groups
		d.Groups = d.View.Layout.NewDeltaTable()
		d.mergeUnexpired(added, now)
	}
	f.removed.Negate()
	d.mergeUnexpired(f.removed, now)
	return nil
}

func (d *Delta) mergeUnexpired(from *aggregate.Table, now int64) {
	_ = from.EachBatch(func(groups []int32) error {
		_, alive := d.View.byAge(run{from, groups}, now)
		d.Groups.MergeGroups(d.Groups.Match(from, alive, nil, true), from, alive)
		return nil
	})
}
