package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A viewQuery is the bound query of a view.
type viewQuery struct {
	source  *catalog.Source
	columns []types.Column
	// kept is nil for an ordinary view.
	kept *plan.View
}

func (c *command) createView(s *ast.CreateView) error {
	if old, _ := c.find(s.Name); s.OrReplace && old.relation != nil && old.relation.Zone != "" {
		// A materialized view keeps the time zone of its creation.
		restore, err := c.useZone(old.relation.Zone)
		if err != nil {
			return err
		}
		defer restore()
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
	if query.kept != nil {
		kind = catalog.MaterializedView
		if err := c.removeExpired(query.kept.Sources...); err != nil {
			return err
		}
	}
	d := &draft{command: c, Relation: c.newRelation(kind, schema.ID, s.Name.Name)}
	if err := d.defineView(s, query); err != nil || query.kept == nil {
		return err
	}
	return d.startView()
}

// defineView gives a draft its query, columns and options.
func (d *draft) defineView(s *ast.CreateView, query viewQuery) error {
	d.Query, d.Columns, d.LastColumn = query.source, nil, 0
	if err := d.adoptColumns(query.columns, s.Columns); err != nil {
		return err
	}
	if query.kept != nil {
		d.Streams, d.Zone = query.kept.Streams, query.source.Zone
		d.DefersErrors = d.PartOf == 0 && query.kept.FollowsViews()
	}
	if err := d.setViewOptions(s, query.kept); err != nil {
		return err
	}
	d.save()
	return nil
}

func (c *command) bindView(s *ast.CreateView) (query viewQuery, err error) {
	bound, source, err := c.bindQuery(s.Query)
	switch {
	case err != nil:
		return query, err
	case bound.Writes || len(bound.Streams)+len(bound.Edits) > 0:
		return query, sql.Errorf(sql.FeatureNotSupported, "views must not contain data-modifying statements in WITH")
	case len(s.Columns) > len(bound.Columns):
		return query, sql.Errorf(sql.SyntaxError, "CREATE VIEW specifies more column names than columns")
	}
	if s.Materialized || slices.ContainsFunc(source.Bindings, c.bindsStream) {
		return c.bindMaterialized(s.Query, plan.BindView)
	}
	return viewQuery{source: source, columns: bound.Shape()}, nil
}

func (c *command) bindsStream(binding catalog.Binding) bool {
	return c.catalog.Relation(binding.Relation).Kind == catalog.Stream
}

// replaceView gives a view another query. An ordinary one may only add columns at the end.
func (c *command) replaceView(old target, s *ast.CreateView, query viewQuery) error {
	if err := c.checkReplace(old, query.source); err != nil {
		return err
	}
	kind := ast.ViewObject
	if query.kept != nil {
		kind = ast.MaterializedViewObject
	}
	if old.kind() != kind {
		return sql.Errorf(sql.WrongObjectType, `"%s" is not %s`, old.name(), withArticle(kind))
	}
	if c.reads(query.source, old.relation.ID, map[catalog.ID]bool{}) {
		return sql.Errorf(sql.InvalidObjectDefinition, `infinite recursion detected in rules for relation "%s"`, old.name())
	}
	d := c.edit(old.relation)
	if err := d.defineView(s, query); err != nil {
		return err
	}
	if query.kept == nil || d.columnsAreUsed() {
		if err := checkExtends(old.relation.Columns, d.Columns); err != nil {
			return err
		}
		copy(d.Columns, old.relation.Columns)
		d.save()
	}
	if query.kept == nil {
		return nil
	}
	return d.carryOver(false)
}

func (c *command) useZone(name string) (restore func(), err error) {
	format := &c.session.Env.Format
	own := format.Zone
	zone, err := types.LoadZone(name)
	if err != nil {
		return nil, err
	}
	format.Zone = zone
	return func() { format.Zone = own }, nil
}

func checkExtends(before, after []catalog.Column) error {
	if len(after) < len(before) {
		return sql.Errorf(sql.InvalidTableDefinition, "cannot drop columns from view")
	}
	for i, old := range before {
		switch next := after[i]; {
		case next.ID != old.ID:
			return sql.Errorf(sql.InvalidTableDefinition, "cannot replace a view that has dropped columns while other objects depend on it")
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
	case s.NoData:
		return sql.Unsupported("REFRESH MATERIALIZED VIEW WITH NO DATA").WithHint("Use TRUNCATE to reset the view's groups.")
	default:
		return c.require(found.relation.ACL(), catalog.Maintain)
	}
}
