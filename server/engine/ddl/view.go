package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A viewQuery is the bound query of a view.
type viewQuery struct {
	source  *catalog.Source
	columns []types.Column
	// stream is what a materialized view folds. It is nil for an ordinary view.
	stream *catalog.Relation
}

func (c *command) createView(s *ast.CreateView) error {
	if err := checkViewForm(s); err != nil {
		return err
	}
	query, err := c.bindView(s)
	if err != nil {
		return err
	}
	schema, err := c.creationSchema(s.Name)
	if err != nil {
		return err
	}
	if relation, index := c.catalog.Named(schema.ID, s.Name.Name); relation != nil && s.OrReplace {
		return c.replaceView(target{relation, index}, s, query)
	}
	if err := c.requireFree(schema.ID, s.Name.Name); err != nil {
		return c.skipIf(s.IfNotExists, err)
	}
	kind := catalog.View
	if query.stream != nil {
		kind = catalog.MaterializedView
	}
	d := &draft{command: c, Relation: c.newRelation(kind, schema.ID, s.Name.Name)}
	d.Query = query.source
	if query.stream != nil {
		d.Stream, d.Zone = query.stream.ID, query.source.Zone
	}
	if err := d.adoptColumns(query.columns, s.Columns); err != nil {
		return err
	}
	d.save()
	return c.lockWriters(d.Relation)
}

func checkViewForm(s *ast.CreateView) error {
	switch {
	case s.TTL != nil:
		return sql.Unsupported("USING TTL").At(s.TTL.Position())
	case s.MigrateTo.Name != "":
		return sql.Unsupported("MIGRATE TO TARGET").At(s.MigrateTo.Position())
	case len(s.Options) > 0:
		return sql.Unsupported(`view option "%s"`, s.Options[0].Name).At(s.Options[0].Position())
	case s.NoData:
		return sql.Unsupported("WITH NO DATA on a materialized view").
			WithHint("A view on a stream starts empty, and is kept up to date from then on.")
	}
	return nil
}

func (c *command) bindView(s *ast.CreateView) (query viewQuery, err error) {
	bound, source, err := c.bindQuery(s.Query)
	switch {
	case err != nil:
		return query, err
	case bound.Writes || len(bound.Streams) > 0:
		return query, sql.Errorf(sql.FeatureNotSupported, "views must not contain data-modifying statements in WITH")
	case len(s.Columns) > len(bound.Columns):
		return query, sql.Errorf(sql.SyntaxError, "CREATE VIEW specifies more column names than columns")
	}
	if slices.ContainsFunc(source.Bindings, c.bindsStream) {
		return c.bindStreamView(s.Query)
	}
	if s.Materialized {
		return query, sql.Unsupported("a materialized view that reads no stream").
			WithHint("Use CREATE VIEW for an ordinary view, or CREATE TABLE AS for a copy of the rows.")
	}
	return viewQuery{source: source, columns: bound.Shape()}, nil
}

func (c *command) bindsStream(binding catalog.Binding) bool {
	return c.catalog.Relation(binding.Relation).Kind == catalog.Stream
}

// replaceView gives an ordinary view another query, which may add columns at the end.
func (c *command) replaceView(old target, s *ast.CreateView, query viewQuery) error {
	if err := old.expect(ast.ViewObject); err != nil {
		return err
	}
	if query.stream != nil || old.relation.Kind == catalog.MaterializedView {
		return sql.Unsupported("OR REPLACE of a view on a stream").
			WithHint("Create the new view under another name, or drop the old one first and lose its groups.")
	}
	d := c.edit(old.relation)
	d.Query, d.Columns, d.LastColumn = query.source, nil, 0
	if err := d.adoptColumns(query.columns, s.Columns); err != nil {
		return err
	}
	if err := checkExtends(old.relation.Columns, d.Columns); err != nil {
		return err
	}
	if c.reads(d.Query, d.ID, map[catalog.ID]bool{}) {
		return sql.Errorf(sql.InvalidObjectDefinition, `infinite recursion detected in rules for relation "%s"`, d.Name)
	}
	copy(d.Columns, old.relation.Columns)
	d.save()
	return nil
}

func checkExtends(before, after []catalog.Column) error {
	if len(after) < len(before) {
		return sql.Errorf(sql.InvalidTableDefinition, "cannot drop columns from view")
	}
	for i, old := range before {
		switch next := after[i]; {
		case next.Name != old.Name:
			return sql.Errorf(sql.InvalidTableDefinition, `cannot change name of view column "%s" to "%s"`, old.Name, next.Name).
				WithHint("Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.")
		case next.Type != old.Type:
			return sql.Errorf(sql.InvalidTableDefinition, `cannot change data type of view column "%s" from %s to %s`, old.Name, old.Type, next.Type)
		}
	}
	return nil
}

// reads reports whether a query reads a relation, directly or through views.
func (c *command) reads(query *catalog.Source, relation catalog.ID, seen map[catalog.ID]bool) bool {
	return query != nil && slices.ContainsFunc(query.Bindings, func(binding catalog.Binding) bool {
		if seen[binding.Relation] {
			return false
		}
		seen[binding.Relation] = true
		return binding.Relation == relation || c.reads(c.catalog.Relation(binding.Relation).Query, relation, seen)
	})
}

// refresh has nothing to do, because a materialized view is always up to date.
func (c *command) refresh(s *ast.Refresh) error {
	switch found, err := c.find(s.Name); {
	case err != nil:
		return err
	case found.kind() != ast.MaterializedViewObject:
		return sql.Errorf(sql.FeatureNotSupported, `"%s" is not a materialized view`, found.name())
	case s.Target.Name != "":
		return sql.Unsupported("REFRESH MATERIALIZED VIEW FROM TARGET").At(s.Target.Position())
	case s.NoData:
		return sql.Unsupported("REFRESH MATERIALIZED VIEW WITH NO DATA").WithHint("Use TRUNCATE to reset the view's groups.")
	}
	return nil
}
