package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// keepingStep returns the step for an action that changes how a table keeps or exports its rows.
func (d *draft) keepingStep(action ast.AlterAction) step {
	tablesOnly := []ast.ObjectKind{ast.TableObject}
	switch a := action.(type) {
	case *ast.SetPartitionColumn:
		return step{"PARTITION", lastPass, withRows, func() error { return d.setPartitionColumn(a.Column) }}
	case *ast.SetTTL:
		return step{"USING TTL", lastPass, tablesOnly, func() error { return d.replaceTTL(a.TTL) }}
	case *ast.MakeStream:
		return step{"EXPORT TABLE", lastPass, tablesOnly, func() error { return d.makeStream(a.Target) }}
	}
	return step{name: "of this form"}
}

func (d *draft) setPartitionColumn(name ast.Ident) error {
	column, err := d.column(name.Name)
	if err == nil {
		d.PartitionColumn = column.ID
	}
	return sql.Locate(err, name.Position())
}

// replaceTTL changes a table's TTL. What had expired under the old one is gone by now, and stays so.
func (d *draft) replaceTTL(ttl *ast.TTL) error {
	old, zone := d.ExpiryIndex(), d.Zone
	if old != nil {
		d.Indexes = slices.DeleteFunc(d.Indexes, func(index *catalog.Index) bool { return index == old })
		d.save()
	}
	if err := d.setTableTTL(ttl, ast.Ident{Name: d.Target}); err != nil {
		return err
	}
	if zone != "" {
		d.Zone = zone
	}
	return nil
}

// makeStream turns a table into a stream, if nothing is lost by that.
func (d *draft) makeStream(target string) error {
	refuse := func(why string) error {
		return sql.Errorf(sql.ObjectNotInPrerequisiteState, `cannot make table "%s" a stream, because %s`, d.Name, why)
	}
	if len(d.Indexes) > 0 || d.Target != "" {
		return refuse("it has a key, an index, a TTL or a target")
	}
	if len(d.Columns) == 0 {
		return errNoStreamColumns
	}
	for other := range d.catalog.Relations() {
		if other.Query.Uses(d.ID, 0) {
			return refuse(d.describe(whole(other.ID)) + " reads it")
		}
	}
	if err := d.scanAll(d.before, func(*types.Batch) error { return refuse("it has rows") }); err != nil {
		return err
	}
	d.Kind, d.Storage = catalog.Stream, 0
	return d.setTarget(target)
}

// materialize makes an ordinary view a materialized one, so that it can have an index.
func (c *command) materialize(view *catalog.Relation) (*catalog.Relation, error) {
	if err := c.checkSources(view.Query, map[catalog.ID]bool{}); err != nil {
		return nil, err
	}
	d := c.edit(view)
	d.Kind, d.Storage, d.Zone = catalog.MaterializedView, c.newID(), view.Query.Zone
	d.save()
	kept, err := plan.BindStoredView(d.Relation, d.catalog)
	if err == nil {
		d.Streams = kept.Streams
		err = d.setViewOptions(&ast.CreateView{}, kept)
	}
	if err != nil {
		failure := *sql.AsError(err)
		failure.Position, failure.Where = 0, `materializing view "`+view.Name+`" for an index`
		return nil, &failure
	}
	if err := c.removeExpired(kept.Sources...); err != nil {
		return nil, err
	}
	d.save()
	c.notice(sql.Errorf(sql.SuccessfulCompletion, `view "%s" is now materialized, to hold the index`, view.Name))
	err = d.startView()
	return c.catalog.Relation(view.ID), err
}
