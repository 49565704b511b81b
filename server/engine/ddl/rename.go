package ddl

import (
	"fmt"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (d *draft) rename(found target, to string) error {
	if err := d.requireCreate(d.Schema); err != nil {
		return err
	}
	if err := d.requireFree(d.Schema, to); err != nil {
		return err
	}
	switch {
	case found.index == nil:
		d.Name = to
	case found.index.Constraint != 0:
		return d.renameConstraint(found.index.Name, to)
	default:
		d.IndexNamed(found.index.Name).Name = to
	}
	return nil
}

func (d *draft) renameColumn(action *ast.RenameColumn) error {
	at := d.ColumnNamed(action.From)
	switch {
	case at < 0:
		return sql.Errorf(sql.UndefinedColumn, `column "%s" does not exist`, action.From)
	case d.ColumnNamed(action.To) >= 0:
		return d.duplicateColumn(action.To)
	}
	d.Columns[at].Name = action.To
	return d.checkColumn(action.To, d.Columns[at].Type)
}

func (d *draft) renameConstraint(from, to string) error {
	found, err := namedConstraint(d.Relation, from)
	if err != nil {
		return err
	}
	if err := d.requireFree(d.Schema, to); err != nil && found.key != nil {
		return err
	}
	if _, err := d.constraintName(to, nil, ""); err != nil {
		return err
	}
	switch {
	case found.notNull != nil:
		found.notNull.NotNullName = to
	case found.key != nil:
		found.key.Name = to
	default:
		found.check.Name = to
		d.sortChecks()
	}
	return nil
}

// setSchema moves a relation, with its indexes and the sequences that it owns.
func (d *draft) setSchema(found target, name string) error {
	switch {
	case found.index != nil:
		return sql.Errorf(sql.WrongObjectType, `cannot change schema of index "%s"`, found.name()).
			WithHint("Change the schema of the table instead.")
	case isOwned(d.Relation):
		return d.linkedError(d.Relation, "cannot move an owned sequence into another schema")
	}
	schema, err := d.creationSchema(ast.Name{Schema: name, Name: d.Name})
	if err != nil || schema.ID == d.Schema {
		return err
	}
	names := []string{d.Name}
	for _, index := range d.Indexes {
		names = append(names, index.Name)
	}
	sequences := d.ownedSequences(d.ID)
	for _, sequence := range sequences {
		names = append(names, sequence.Name)
	}
	for _, name := range names {
		if err := d.requireFree(schema.ID, name); err != nil {
			return sql.Errorf(err.Code, `%s in schema "%s"`, err.Message, schema.Name)
		}
	}
	d.changeWithSequences(sequences, func(relation *catalog.Relation) { relation.Schema = schema.ID })
	return nil
}

// setOwner gives away a relation, with the sequences that it owns.
func (d *draft) setOwner(found target, role ast.Role) error {
	owner, err := d.role(role)
	switch {
	case err != nil || owner.ID == d.Owner:
		return err
	case found.index != nil:
		return sql.Errorf(sql.WrongObjectType, `cannot change owner of index "%s"`, found.name()).
			WithHint("Change the ownership of the index's table instead.")
	case isOwned(d.Relation):
		return d.linkedError(d.Relation, fmt.Sprintf(`cannot change owner of sequence "%s"`, d.Name))
	}
	return d.giveTo(owner)
}

func (d *draft) changeWithSequences(sequences []*catalog.Relation, change func(*catalog.Relation)) {
	change(d.Relation)
	for _, sequence := range sequences {
		change(sequence)
		d.put(sequence)
	}
}
