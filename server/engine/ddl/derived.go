package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

func (c *command) createDerived(s *ast.CreateDerivedStream) error {
	schema, err := c.place(s.Name, s.IfNotExists)
	if schema == nil {
		return err
	}
	// It enters the catalog only once it is bound, so it cannot read itself.
	d := &draft{command: c, Relation: c.newRelation(catalog.Stream, schema.ID, s.Name.Name)}
	d.Derivation = &catalog.Derivation{Alert: s.Alert}
	switch {
	case s.Query == nil:
		err = d.defineChanges(s.ChangesOf)
	case s.Alert:
		err = d.defineAlert(s.Query)
	default:
		err = d.defineFromStreams(s.Query, s.Window)
	}
	if err != nil {
		return err
	}
	if err := d.setRouting(s.Partition, s.Target); err != nil {
		return err
	}
	if err := d.lockWriters(d.Relation); err != nil || len(d.Streams) == 0 {
		return err
	}
	if err := d.checkWays(); err != nil {
		return err
	}
	return d.indexJoins()
}

// adoptAfter gives the draft some columns of weir's own, and then those of its query.
func (d *draft) adoptAfter(first, columns []types.Column) error {
	if len(first)+len(columns) == 0 {
		return errNoStreamColumns
	}
	for _, own := range first {
		if slices.ContainsFunc(columns, func(column types.Column) bool { return column.Name == own.Name }) {
			return sql.Errorf(sql.DuplicateColumn, `column "%s" clashes with the one that %s "%s" adds`, own.Name, d.Noun(), d.Name).
				WithHint("Give it another name.")
		}
	}
	return d.adoptColumns(slices.Concat(first, columns), nil)
}

func (d *draft) defineFromStreams(query *ast.Select, window *ast.PredicateWindow) error {
	bound, source, err := d.bindDerived(query, window)
	if err != nil {
		return err
	}
	if window != nil {
		text := func(condition *ast.StoredExpr) string {
			if condition == nil {
				return ""
			}
			return condition.Text
		}
		d.Storage, d.Derivation.Window = d.ID, &catalog.PredicateWindow{Open: text(window.Open), Emit: text(window.Emit), Close: text(window.Close)}
	}
	return d.takeDerived(bound, source, nil)
}

func (d *draft) takeDerived(bound *plan.Derived, source *catalog.Source, first []types.Column) error {
	d.Query, d.Streams = source, bound.Streams
	if err := d.checkSources(source, map[catalog.ID]bool{}); err != nil {
		return err
	}
	return d.adoptAfter(first, bound.Columns)
}

// bindDerived binds a query over streams. window may be nil.
func (c *command) bindDerived(query *ast.Select, window *ast.PredicateWindow) (*plan.Derived, *catalog.Source, error) {
	r, err := c.record(query)
	if err != nil {
		return nil, nil, err
	}
	if window != nil {
		for _, condition := range []*ast.StoredExpr{window.Open, window.Emit, window.Close} {
			if condition == nil {
				continue
			}
			if _, err := c.record(condition.Expr); err != nil {
				return nil, nil, err
			}
		}
	}
	bound, err := plan.BindDerived(query, window, &r.Context)
	return bound, r.source(query.SQL()), err
}

// defineChanges stores a query of all the relation's columns, which makes the stream depend on them.
func (d *draft) defineChanges(name ast.Name) error {
	found, missing := d.find(name)
	if missing != nil {
		return missing.At(name.Position())
	}
	source := found.relation
	if kind := found.kind(); kind != ast.TableObject && kind != ast.MaterializedViewObject {
		return sql.Errorf(sql.WrongObjectType, `"%s" is not a table or a materialized view`, found.name()).At(name.Position())
	}
	statements, err := parser.Parse("SELECT * FROM " + d.qualify(source.Schema, source.Name))
	if err != nil {
		return err
	}
	bound, r, err := d.bindAsOwner(statements[0].(*ast.Select))
	if err != nil {
		return err
	}
	d.Query, d.Derivation.Follows = r, source.ID
	if err := d.checkSources(d.Query, map[catalog.ID]bool{}); err != nil {
		return err
	}
	if err := d.removeExpired(source); err != nil {
		return err
	}
	return d.adoptAfter([]types.Column{{Name: "weir_op", Type: types.Text.Type()}}, bound.Shape())
}

// bindAsOwner is bindQuery with no policy, whose names would be taken for the query's own.
func (c *command) bindAsOwner(query *ast.Select) (*plan.Plan, *catalog.Source, error) {
	r, err := c.record(query)
	if err != nil {
		return nil, nil, err
	}
	r.Reader = plan.Reader{}
	bound, err := plan.Build(query, &r.Context)
	return bound, r.source(query.SQL()), err
}

// defineAlert gives the alert a view of its query to follow, unless the query only picks rows of a stream.
func (d *draft) defineAlert(query *ast.Select) error {
	if bound, source, err := d.bindDerived(query, nil); err == nil {
		return d.takeDerived(bound, source, views.AlertColumns)
	}
	bound, err := d.bindMaterialized(query, plan.BindAlertView)
	if err != nil {
		return err
	}
	if err := d.adoptAfter(views.AlertColumns, bound.columns); err != nil {
		return err
	}
	if err := d.removeExpired(bound.kept.Sources...); err != nil {
		return err
	}
	view := &draft{command: d.command, Relation: d.newRelation(catalog.MaterializedView, d.Schema, d.Name)}
	view.PartOf = d.ID
	if err := view.defineView(&ast.CreateView{}, bound); err != nil {
		return err
	}
	d.Query, d.Storage, d.Derivation.Follows = bound.source, d.ID, view.ID
	d.save()
	return view.startView()
}

// checkWays bounds how often unions can repeat one row on its way to the draft.
func (d *draft) checkWays() error {
	ways := map[catalog.ID]int{}
	for _, stream := range d.catalog.Upstream(d.catalog.Relation(d.ID)) {
		if stream.Derivation == nil || len(stream.Streams) == 0 {
			ways[stream.ID] = 1
			continue
		}
		bound, err := plan.BindStoredDerived(stream, d.catalog)
		if err != nil {
			return err
		}
		for _, scanned := range bound.Scanned() {
			ways[stream.ID] += ways[scanned]
		}
	}
	if ways[d.ID] > sql.MaxStreamWays {
		return sql.Errorf(sql.StatementTooComplex, "rows would reach %s \"%s\" by more than %d ways", d.Noun(), d.Name, sql.MaxStreamWays)
	}
	return nil
}

// maintainedQuery returns the query of the saved draft, which is a materialized view or is derived from streams.
func (d *draft) maintainedQuery() (*plan.View, error) {
	saved := d.catalog.Relation(d.ID)
	if saved.Derivation == nil {
		return plan.BindStoredView(saved, d.catalog)
	}
	derived, err := plan.BindStoredDerived(saved, d.catalog)
	if err != nil {
		return nil, err
	}
	return derived.View, nil
}

// renamePart keeps the name, schema and owner of an alert's view those of the alert.
func (d *draft) renamePart() {
	if d.IsAlert() && d.Derivation.Follows != 0 {
		view := d.catalog.Relation(d.Derivation.Follows).Clone()
		view.Name, view.Schema, view.Owner = d.Name, d.Schema, d.Owner
		d.put(view)
	}
}
