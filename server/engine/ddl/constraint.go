package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A constraint points into a relation. At most one field is set.
type constraint struct {
	notNull *catalog.Column
	check   *catalog.Check
	key     *catalog.Index
}

func (c constraint) exists() bool { return c != constraint{} }

func findConstraint(relation *catalog.Relation, name string) constraint {
	for i := range relation.Columns {
		if column := &relation.Columns[i]; column.NotNull && column.NotNullName == name {
			return constraint{notNull: column}
		}
	}
	for i := range relation.Checks {
		if check := &relation.Checks[i]; check.Name == name {
			return constraint{check: check}
		}
	}
	if index := relation.IndexNamed(name); index != nil && index.Constraint != 0 {
		return constraint{key: index}
	}
	return constraint{}
}

// namedConstraint is findConstraint for a statement that needs it to exist.
func namedConstraint(relation *catalog.Relation, name string) (constraint, error) {
	found := findConstraint(relation, name)
	if !found.exists() {
		return found, sql.Errorf(sql.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, relation.Name)
	}
	return found, nil
}

// addPending adds the pending constraints, in the order that gives them the
// names that PostgreSQL would.
func (d *draft) addPending() error {
	order := []ast.ConstraintKind{ast.CheckConstraint, ast.NotNullConstraint, ast.PrimaryKeyConstraint, ast.UniqueConstraint}
	slices.SortStableFunc(d.pending, func(a, b *ast.Constraint) int {
		return slices.Index(order, a.Kind) - slices.Index(order, b.Kind)
	})
	if d.before == nil {
		d.pending = mergeKeys(d.pending)
	}
	for _, pending := range d.pending {
		if err := d.addConstraint(pending); err != nil {
			return err
		}
	}
	d.pending = nil
	return nil
}

// mergeKeys leaves out each UNIQUE that repeats an earlier key, which takes its
// name if it has none.
func mergeKeys(constraints []*ast.Constraint) (merged []*ast.Constraint) {
	type identity struct {
		columns          string
		nullsNotDistinct bool
	}
	keys := map[identity]*ast.Constraint{}
	for _, next := range constraints {
		if next.Kind == ast.PrimaryKeyConstraint || next.Kind == ast.UniqueConstraint {
			id := identity{strings.Join(ast.Names(next.Columns), "\x00"), next.NullsNotDistinct}
			if first := keys[id]; first != nil && next.Kind == ast.UniqueConstraint {
				first.Name = cmp.Or(first.Name, next.Name)
				continue
			}
			next = new(*next) // A prepared statement runs its tree again.
			keys[id] = next
		}
		merged = append(merged, next)
	}
	return merged
}

func (d *draft) addConstraint(def *ast.Constraint) error {
	switch def.Kind {
	case ast.CheckConstraint:
		return d.addCheck(def)
	case ast.NotNullConstraint:
		return d.setNotNull(def.Columns[0].Name, def.Name)
	default:
		return d.addKey(def)
	}
}

// addToPresent is ALTER's addConstraint, whose errors point at nothing in PostgreSQL.
func (d *draft) addToPresent(def *ast.Constraint) error {
	unplaced := *def
	unplaced.Pos = 0
	return d.addConstraint(&unplaced)
}

func (d *draft) addCheck(def *ast.Constraint) (err error) {
	check := catalog.Check{ID: d.newID()}
	if check.Expr, err = d.bindCheck(d.Relation, def.Expr); err != nil {
		return err
	}
	var columns []string
	if used := check.UsedColumns(); len(used) == 1 {
		columns = []string{d.Columns[d.Position(used[0])].Name}
	}
	if check.Name, err = d.constraintName(def.Name, columns, "check"); err != nil {
		return err
	}
	d.Checks = append(d.Checks, check)
	d.sortChecks()
	return nil
}

func (d *draft) sortChecks() {
	slices.SortFunc(d.Checks, func(a, b catalog.Check) int { return strings.Compare(a.Name, b.Name) })
}

// setNotNull gives a column a NOT NULL constraint, unless it has one.
func (d *draft) setNotNull(columnName, constraintName string) error {
	column, err := d.column(columnName)
	switch {
	case err != nil:
		return err
	case column.NotNull && constraintName != "" && constraintName != column.NotNullName:
		return sql.Errorf(sql.ObjectNotInPrerequisiteState, `cannot create not-null constraint "%s" on column "%s" of table "%s"`, constraintName, columnName, d.Name).
			WithDetail(`A not-null constraint named "%s" already exists for this column.`, column.NotNullName)
	case column.NotNull:
		return nil
	}
	if column.NotNullName, err = d.constraintName(constraintName, []string{columnName}, "not_null"); err != nil {
		return err
	}
	column.NotNull, column.NotNullID = true, d.newID()
	return nil
}

func (d *draft) dropNotNull(column *catalog.Column) error {
	if column.Identity != catalog.NoIdentity {
		return d.identityError(column)
	}
	if key := d.PrimaryKey(); key != nil && slices.Contains(key.Columns, column.ID) {
		return sql.Errorf(sql.InvalidTableDefinition, `column "%s" is in a primary key`, column.Name)
	}
	column.NotNull, column.NotNullID, column.NotNullName, column.NotNullComment = false, 0, "", ""
	return nil
}

// addKey adds a PRIMARY KEY or UNIQUE constraint, with its index.
func (d *draft) addKey(def *ast.Constraint) (err error) {
	index := &catalog.Index{Unique: true, Primary: def.Kind == ast.PrimaryKeyConstraint, NullsNotDistinct: def.NullsNotDistinct}
	what, label, names := "unique", "key", ast.Names(def.Columns)
	if index.Primary {
		what, label, names = "primary key", "pkey", nil
	}
	switch {
	case d.Kind == catalog.Stream:
		return sql.Unsupported("a %s constraint on a stream", what).
			WithHint("A stream keeps no rows to compare a new one with.").At(def.Position())
	case index.Primary && d.PrimaryKey() != nil:
		return sql.Errorf(sql.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, d.Name).At(def.Position())
	}
	if index.Columns, err = d.keyColumns(def, what); err != nil {
		return err
	}
	if index.Name = def.Name; def.Name == "" {
		index.Name = chooseName(d.Name, names, label, func(name string) bool { return d.isRelation(name) || d.isConstraint(name) })
	}
	if err := d.requireFree(d.Schema, index.Name); err != nil {
		return err
	}
	if _, err := d.constraintName(index.Name, nil, label); err != nil {
		return err
	}
	index.Constraint = d.newID()
	return d.addIndex(index)
}

// keyColumns resolves the columns of a key, and makes a primary key's NOT NULL.
func (d *draft) keyColumns(def *ast.Constraint, what string) (ids []catalog.ColumnID, err error) {
	for _, name := range ast.Names(def.Columns) {
		at := d.ColumnNamed(name)
		switch {
		case at < 0:
			return nil, sql.Errorf(sql.UndefinedColumn, `column "%s" named in key does not exist`, name).At(def.Position())
		case slices.Contains(ids, d.Columns[at].ID):
			return nil, sql.Errorf(sql.DuplicateColumn, `column "%s" appears twice in %s constraint`, name, what).At(def.Position())
		case def.Kind == ast.PrimaryKeyConstraint:
			if err := d.setNotNull(name, ""); err != nil {
				return nil, err
			}
		}
		ids = append(ids, d.Columns[at].ID)
	}
	return ids, nil
}

func (d *draft) dropConstraint(action *ast.DropConstraint) error {
	switch found := findConstraint(d.Relation, action.Name); {
	case found.notNull != nil:
		return d.dropNotNull(found.notNull)
	case found.check != nil:
		return d.dropParts(action.Cascade, object{kind: checkObject, relation: d.ID, id: found.check.ID})
	case found.key != nil:
		return d.dropParts(action.Cascade, object{kind: indexObject, relation: d.ID, id: found.key.ID})
	case action.Implied:
		return nil
	}
	return d.skipIf(action.IfExists, sql.Errorf(sql.UndefinedObject, `constraint "%s" of relation "%s" does not exist`, action.Name, d.Name))
}
