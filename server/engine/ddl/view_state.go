package ddl

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
)

// startView readies a saved materialized view whose storage is new.
func (d *draft) startView() error {
	if err := d.lockWriters(d.Relation); err != nil {
		return err
	}
	if err := d.indexJoins(); err != nil || len(d.Streams) > 0 {
		return err
	}
	d.publish()
	return d.txn.BuildView(d.catalog.Relation(d.ID))
}

// indexJoins creates the indexes that let the cost of a change go with its size.
func (d *draft) indexJoins() error {
	for {
		view, err := d.maintainedQuery()
		if err != nil {
			return err
		}
		table, columns := view.MissingIndex()
		if table == nil {
			return nil
		}
		indexed := d.edit(table)
		var names []string
		for _, at := range table.Positions(columns) {
			names = append(names, table.Columns[at].Name)
		}
		index := &catalog.Index{Name: chooseName(table.Name, names, "idx", indexed.isRelation), Columns: columns}
		if err := indexed.addIndex(index); err != nil {
			return err
		}
		if err := indexed.finish(); err != nil {
			return err
		}
		d.notice(sql.Errorf(sql.SuccessfulCompletion, `created index "%s" for a join of %s "%s"`, index.Name, d.Noun(), d.Name))
	}
}

// columnsAreUsed reports whether another object refers to the draft's columns.
func (d *draft) columnsAreUsed() bool {
	return len(findDependencies(d.catalog)[whole(d.ID)]) > 0
}

func (d *draft) dropViewColumn(at int, cascade bool) error {
	view, err := plan.BindStoredView(d.catalog.Relation(d.ID), d.catalog)
	switch {
	case err != nil:
		return err
	case len(d.Columns) == 1:
		return sql.Errorf(sql.InvalidTableDefinition, "a materialized view must have at least one column")
	case !view.Repeats && !slices.ContainsFunc(expr.ColumnsOf(view.Outputs[at]), func(c int) bool { return c >= len(view.Keys) }):
		return sql.Errorf(sql.InvalidTableDefinition, `cannot drop column "%s" because it is not an aggregate`, d.Columns[at].Name)
	}
	d.before = d.catalog.Relation(d.ID)
	if err := d.dropParts(cascade, object{kind: columnObject, relation: d.ID, column: d.Columns[at].ID}); err != nil {
		return err
	}
	return d.carryOver(true)
}

// carryOver gives a redefined materialized view new storage, with all the
// history that the old one has. Only with dropping may an aggregate be left out.
func (d *draft) carryOver(dropping bool) error {
	then := d.catalog.Put(d.before)
	d.Epochs = nil
	d.replaceStorage(d.Relation)
	d.save()
	for _, index := range d.Indexes {
		if err := d.checkViewIndex(d.catalog.Relation(d.ID), index); err != nil {
			return err
		}
	}
	if len(d.before.Streams) == 0 {
		if d.before.KeepsExpired {
			return errHistory(d.before, "it keeps groups that have expired from its source")
		}
		return d.startView()
	}
	old, err := plan.BindStoredView(d.before, then)
	if err != nil {
		return err
	}
	view, err := plan.BindStoredView(d.catalog.Relation(d.ID), d.catalog)
	if err != nil {
		return err
	}
	if err := checkHistory(d.before, old, view, dropping); err != nil {
		return err
	}
	origins, epoch := make([]int, len(view.Calls)), 1+slices.Max(append([]int{0}, d.before.Epochs...))
	for i, call := range view.History.Calls {
		if origins[i] = slices.Index(old.History.Calls, call); origins[i] >= 0 {
			d.Epochs = append(d.Epochs, old.Calls[origins[i]].Epoch)
		} else {
			d.Epochs = append(d.Epochs, epoch)
		}
	}
	d.save()
	if names := columnsReading(d.Relation, view, func(call int) bool { return origins[call] < 0 && !view.Calls[call].IsClock() }); names != "" {
		d.notice(sql.Errorf(sql.SuccessfulCompletion, "new aggregates start empty: %s", names))
	}
	if err := d.startView(); err != nil {
		return err
	}
	d.publish()
	return d.txn.AdoptView(d.catalog.Relation(d.ID), d.before, then, origins)
}

func checkHistory(relation *catalog.Relation, old, view *plan.View, dropping bool) error {
	isLost := func(call int) bool {
		return !old.Calls[call].IsClock() && !slices.Contains(view.History.Calls, old.History.Calls[call])
	}
	switch {
	case old.History.Rows != view.History.Rows:
		return errHistory(relation, "its source or filter would change")
	case old.History.Keys != view.History.Keys:
		return errHistory(relation, "its group key would change")
	}
	for call := range old.Calls {
		if isLost(call) && !dropping {
			hint := "Keep it in the query, or drop it first with ALTER MATERIALIZED VIEW ... DROP COLUMN."
			if slices.Contains(expr.ColumnsOf(old.Having), len(old.Keys)+call) {
				hint = "Move it from HAVING to a new column, and then drop that with ALTER MATERIALIZED VIEW ... DROP COLUMN."
			}
			return errHistory(relation, "an aggregate is left out").WithDetail("It is in: %s.", columnsReading(relation, old, isLost)).WithHint("%s", hint)
		}
	}
	return nil
}

// columnsReading names the columns, and HAVING, that read one of the chosen calls.
func columnsReading(relation *catalog.Relation, view *plan.View, chosen func(call int) bool) string {
	var names []string
	for i, e := range append(slices.Clone(view.Outputs), view.Having) {
		if !slices.ContainsFunc(expr.ColumnsOf(e), func(c int) bool { return c >= len(view.Keys) && chosen(c-len(view.Keys)) }) {
			continue
		}
		if i < len(relation.Columns) {
			names = append(names, relation.Columns[i].Name)
		} else {
			names = append(names, "HAVING")
		}
	}
	return strings.Join(names, ", ")
}

func errHistory(view *catalog.Relation, why string) *sql.Error {
	return sql.Errorf(sql.InvalidObjectDefinition, `materialized view "%s" would lose its history, because %s`, view.Name, why).
		WithHint("Create a view under another name, or drop this one first if its groups may go.")
}

// rebuildViews builds anew the views whose sources the command has emptied, rewritten or redefined.
func (c *command) rebuildViews(before *catalog.Catalog) error {
	for again := c.catalog != before; again; {
		again = false
		for view := range c.catalog.Relations() {
			if !c.isStale(view, before) || len(view.Streams) > 0 {
				continue
			}
			if view.KeepsExpired {
				return errHistory(view, "it keeps expired groups of a relation that would be emptied or redefined").
					WithHint("Use DELETE to empty that relation, or drop this view first if its groups may go.")
			}
			d := c.edit(view)
			c.replaceStorage(d.Relation)
			again = true
			d.save()
			if err := d.startView(); err != nil {
				return err
			}
		}
	}
	return c.checkStreamJoins(before)
}

// checkStreamJoins makes sure that the views on streams can still join to the relations that the command has redefined.
func (c *command) checkStreamJoins(before *catalog.Catalog) error {
	for view := range c.catalog.Relations() {
		if len(view.Streams) > 0 && c.isStale(view, before) {
			if err := c.edit(view).indexJoins(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *command) isStale(view *catalog.Relation, before *catalog.Catalog) bool {
	old := before.Relation(view.ID)
	if c.catalog == before || view.Kind != catalog.MaterializedView && len(view.Streams) == 0 || old == nil || old.Storage != view.Storage {
		return false
	}
	return slices.ContainsFunc(c.catalog.Sources(view), func(source *catalog.Relation) bool {
		was := before.Relation(source.ID)
		return was == nil || was.Storage != source.Storage || was.Query != source.Query
	})
}
