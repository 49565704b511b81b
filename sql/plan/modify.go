package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// Write is what the actions of INSERT, UPDATE and DELETE have in common.
type Write struct {
	Relation *catalog.Relation
	// Returns says that the Modify yields a row for each one that it changes.
	// That has the relation's columns three times: as the statement leaves or
	// deletes them, as OLD and as NEW. The columns of FROM or USING follow.
	Returns bool
	// Policy, if set, must allow each new row, and each that ON CONFLICT would update.
	Policy *RowPolicy
	// Migrates says that the rows of a DELETE go to the table's target.
	Migrates bool
}

// writableRelation returns the relation that a statement changes. The action is
// its privilege, and verb words it for errors.
func (b *binder) writableRelation(table *ast.Table, action, verb string) (*catalog.Relation, error) {
	relation, err := b.lookupRelation(table.Name)
	if err != nil {
		return nil, err
	}
	switch kind := relation.Kind; {
	case kind == catalog.Table:
		b.plan.Writes = true
	case relation.Derivation != nil && action == "INSERT":
		return nil, errDerived(relation)
	case kind == catalog.Stream:
		if action == "INSERT" && !slices.Contains(b.plan.Streams, relation.ID) {
			b.plan.Streams = append(b.plan.Streams, relation.ID)
		}
	case kind == catalog.MaterializedView && action != "INSERT" && len(relation.Streams) > 0:
		b.plan.Edits = append(b.plan.Edits, relation.ID)
	case kind == catalog.View:
		return nil, sql.Unsupported("%s on a %s", action, kind)
	case kind == catalog.System:
		return nil, sql.Errorf(sql.InsufficientPrivilege, "cannot %s system relation \"%s\"", verb, relation.Name)
	default:
		return nil, unwritable(relation)
	}
	return relation, b.authorize(relation, action)
}

// A changeBinding is what RETURNING needs to know of a statement.
type changeBinding struct {
	node  *Modify
	write *Write
	scope *scope
	// row has the columns of the changed relation, and joined those of FROM or USING.
	row, joined []Var
	// assigned tells the columns that SET names. It is nil but for UPDATE.
	assigned []bool
}

// finishChange binds RETURNING, and asks for the right to read the relation if
// any clause does.
func (b *binder) finishChange(c changeBinding, returning []ast.Target) (*query, error) {
	q, readable, earlier := &query{node: c.node}, c.row, len(b.mentions)
	if len(returning) > 0 {
		readable = slices.Concat(c.row, b.addVersion(c, "old"), b.addVersion(c, "new"))
		c.write.Returns = true
		c.node.Columns, c.node.Reads = slices.Concat(readable, c.joined), slices.Concat(c.node.Reads, c.joined)
		var err error
		if q, err = b.returning(c.node, c.scope, returning); err != nil {
			return nil, err
		}
	}
	if c.write.Relation.Kind == catalog.MaterializedView {
		if err := b.finishEdit(c, readable, b.mentions[earlier:]); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(b.mentions, func(m mention) bool { return Position(readable, m.column.Index) >= 0 }) {
		return q, b.authorize(c.write.Relation, "SELECT")
	}
	return q, nil
}

// addVersion returns the columns of OLD or NEW, which a relation of that name hides.
func (b *binder) addVersion(c changeBinding, name string) []Var {
	if slices.ContainsFunc(c.scope.ranges, func(r *rangeVar) bool { return r.name == name }) {
		return b.relationVars(c.write.Relation)
	}
	return b.addRelation(c.scope, name, c.write.Relation, true)
}
