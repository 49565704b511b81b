package ddl

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A draft is a private copy of a relation that a command is creating or altering.
type draft struct {
	*command
	*catalog.Relation
	// before is the relation under which the present rows are stored. It is nil
	// while the relation is being created.
	before *catalog.Relation
	// computed holds, for each column whose values must be worked out anew, an
	// expression over the columns of before.
	computed map[catalog.ColumnID]expr.Expr
	// retyped holds the columns whose type has been set.
	retyped map[catalog.ColumnID]bool
	// pending are constraints that wait until all new columns are there.
	pending []*ast.Constraint
	// neighbours caches constraint names for isConstraint.
	neighbours map[string]bool
}

func (c *command) newDraft(kind catalog.Kind, schema *catalog.Schema, name string) *draft {
	d := &draft{command: c, Relation: c.newRelation(kind, schema.ID, name)}
	d.save()
	return d
}

func (c *command) edit(relation *catalog.Relation) *draft {
	return &draft{
		command: c, Relation: relation.Clone(), before: relation,
		computed: map[catalog.ColumnID]expr.Expr{}, retyped: map[catalog.ColumnID]bool{},
	}
}

// save puts the draft as it stands into the command's catalog.
func (d *draft) save() { d.put(d.Clone()) }

// dropParts drops parts of the draft, and whatever depends on them.
func (d *draft) dropParts(cascade bool, parts ...object) error {
	d.save()
	if err := d.dropObjects(parts, cascade); err != nil {
		return err
	}
	d.Relation = d.catalog.Relation(d.ID).Clone()
	return nil
}

// column returns the named column, to be changed in place.
func (d *draft) column(name string) (*catalog.Column, error) {
	if at := d.ColumnNamed(name); at >= 0 {
		return &d.Columns[at], nil
	}
	return nil, noSuchColumn(d.Relation, name)
}

// hasRows reports whether there may be stored rows for a change to apply to.
func (d *draft) hasRows() bool { return d.before != nil && d.Kind == catalog.Table }
