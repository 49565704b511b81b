package ddl

import (
	"slices"
	"strconv"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

func (c *command) createIndex(s *ast.CreateIndex) error {
	found, missing := c.findOwned(s.Relation)
	if missing != nil {
		return missing
	}
	if kind := found.kind(); kind != ast.TableObject && kind != ast.MaterializedViewObject && kind != ast.ViewObject {
		return found.refuse(`cannot create index on relation "%s"`)
	}
	if err := c.requireCreate(found.relation.Schema); err != nil {
		return err
	}
	if err := checkIndexForm(s); err != nil {
		return err
	}
	if err := c.removeExpired(found.relation); err != nil {
		return err
	}
	if found.relation.Kind == catalog.View && (s.Name.Name == "" || c.requireFree(found.relation.Schema, s.Name.Name) == nil) {
		var err error
		if found.relation, err = c.materialize(found.relation); err != nil {
			return err
		}
	}
	d := c.edit(found.relation)
	index, err := d.describeIndex(s)
	if err != nil {
		return err
	}
	if err := d.requireFree(d.Schema, index.Name); err != nil {
		return c.skipIf(s.IfNotExists, err)
	}
	if d.Kind == catalog.MaterializedView {
		if err := d.checkViewIndex(d.Relation, index); err != nil {
			return err
		}
	}
	if err := d.addIndex(index); err != nil {
		return err
	}
	return d.finish()
}

// checkIndexForm refuses every index but a B-tree over plain columns.
func checkIndexForm(s *ast.CreateIndex) error {
	switch s.Method {
	case "", "btree":
	case "hash", "gist", "spgist", "gin", "brin":
		return sql.Unsupported(`index access method "%s"`, s.Method).WithHint("Leave out USING to get an ordered index.")
	default:
		return sql.Errorf(sql.UndefinedObject, `access method "%s" does not exist`, s.Method)
	}
	switch at := slices.IndexFunc(s.Elements, func(e ast.IndexElement) bool { return e.Expr != nil }); {
	case at >= 0:
		return sql.Unsupported("an index on an expression").At(s.Elements[at].Position())
	case s.Where != nil:
		return sql.Unsupported("a partial index").At(ast.Start(s.Where.Expr))
	case len(s.Include) > 0:
		return sql.Unsupported("INCLUDE in an index").At(s.Include[0].Position())
	case s.Concurrently:
		return sql.Unsupported("CREATE INDEX CONCURRENTLY").WithHint("A plain CREATE INDEX holds back neither readers nor inserts into streams.")
	}
	return nil
}

func (d *draft) describeIndex(s *ast.CreateIndex) (*catalog.Index, error) {
	if len(s.Elements) > sql.MaxIndexColumns {
		return nil, errTooManyIndexColumns
	}
	index := &catalog.Index{Name: s.Name.Name, Unique: s.Unique, NullsNotDistinct: s.NullsNotDistinct}
	var names []string
	for _, element := range s.Elements {
		at := d.ColumnNamed(element.Column)
		if at < 0 {
			return nil, sql.Errorf(sql.UndefinedColumn, `column "%s" does not exist`, element.Column)
		}
		index.Columns = append(index.Columns, d.Columns[at].ID)
		index.Order = append(index.Order, catalog.IndexOrder{Descending: element.Descending, NullsFirst: element.NullsFirst})
		name := element.Column
		for n := 1; slices.Contains(names, name); n++ {
			name = element.Column + strconv.Itoa(n)
		}
		names = append(names, name)
	}
	if index.Name == "" {
		index.Name = chooseName(d.Name, names, "idx", d.isRelation)
	}
	return index, nil
}

var errTooManyIndexColumns = sql.Errorf(sql.TooManyColumns, "cannot use more than %d columns in an index", sql.MaxIndexColumns)

// addIndex adds an index whose name is free. finish builds it.
func (d *draft) addIndex(index *catalog.Index) error {
	if len(index.Columns) > sql.MaxIndexColumns {
		return errTooManyIndexColumns
	}
	for _, at := range d.Positions(index.Columns) {
		if err := checkOrdered(d.Columns[at].Type); err != nil {
			return err
		}
	}
	index.ID = d.newID()
	index.Storage = index.ID
	d.Indexes = append(d.Indexes, index)
	d.save()
	return nil
}

func checkOrdered(t types.Type) error {
	if t.Kind != types.JSON {
		return nil
	}
	return sql.Errorf(sql.UndefinedObject, `data type %s has no default operator class for access method "btree"`, t).
		WithHint("Use jsonb, whose values can be compared.")
}

// checkViewIndex admits an index on keys and aggregates of a materialized view.
// Nothing may refuse a commit's rows for their totals, so only the group key can make one unique.
func (c *command) checkViewIndex(relation *catalog.Relation, index *catalog.Index) error {
	view, err := plan.BindStoredView(relation, c.catalog)
	if err != nil {
		return err
	}
	var stored []int
	for _, output := range view.Indexed(relation, index) {
		column, ok := output.(*expr.Column)
		if !ok {
			return sql.Unsupported("an index on a column that a materialized view computes from its aggregates").
				WithHint("Index a column that is a GROUP BY key or an aggregate.")
		}
		stored = append(stored, column.Index)
	}
	for key := 0; index.Unique && key < len(view.Keys); key++ {
		if view.Repeats || !slices.Contains(stored, key) {
			return sql.Unsupported("a unique index that leaves out a GROUP BY key of its materialized view").
				WithHint("Only the whole group key is sure to be unique.")
		}
	}
	return nil
}
