package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A step is one action of ALTER, ready to run.
type step struct {
	// name is the action's, for messages.
	name  string
	pass  pass
	kinds []ast.ObjectKind
	run   func() error
}

// A pass orders the actions of one statement, as PostgreSQL does whatever order
// they are written in.
type pass uint8

const (
	dropPass pass = iota
	typePass
	columnPass
	constraintPass
	lastPass
)

// The kinds of object that actions apply to.
var (
	withRows    = []ast.ObjectKind{ast.TableObject, ast.StreamObject}
	withColumns = []ast.ObjectKind{ast.TableObject, ast.StreamObject, ast.ViewObject, ast.MaterializedViewObject}
	streamsOnly = []ast.ObjectKind{ast.StreamObject}
	anyKind     = append([]ast.ObjectKind{ast.SequenceObject, ast.IndexObject}, withColumns...)
)

func (c *command) alter(s *ast.Alter) error {
	if s.Kind == ast.SchemaObject {
		return c.alterSchema(s)
	}
	found, err := c.findOwned(s.Name)
	if err != nil {
		if s.IfExists && isMissing(err) {
			return c.skipIf(true, sql.Errorf(sql.UndefinedTable, `relation "%s" does not exist`, s.Name.Name))
		}
		return err
	}
	// ALTER TABLE takes any kind of relation, as in PostgreSQL.
	if err := found.expect(s.Kind); err != nil && s.Kind != ast.TableObject {
		return err
	}
	if err := c.lockWriters(found.relation); err != nil {
		return err
	}
	return c.edit(found.relation).apply(found, s.Actions)
}

func (d *draft) apply(found target, actions []ast.AlterAction) error {
	var steps []step
	for _, action := range actions {
		next := d.step(found, action)
		if !slices.Contains(next.kinds, found.kind()) {
			return found.refuse("ALTER action " + next.name + ` cannot be performed on relation "%s"`)
		}
		if d.Derivation != nil && next.pass != lastPass {
			return sql.Errorf(sql.WrongObjectType, `ALTER action %s cannot be performed on %s "%s"`, next.name, d.Noun(), d.Name).
				WithDetail("Its columns follow from its query.")
		}
		steps = append(steps, next)
	}
	steps = append(steps, step{pass: constraintPass, run: d.addPending})
	slices.SortStableFunc(steps, func(a, b step) int { return int(a.pass) - int(b.pass) })
	for _, next := range steps {
		if err := next.run(); err != nil {
			return err
		}
	}
	d.renamePart()
	if err := d.alterExport(); err != nil {
		return err
	}
	return d.finish()
}

// step returns the step for an action that changes what rows may hold.
func (d *draft) step(found target, action ast.AlterAction) step {
	switch a := action.(type) {
	case *ast.AddColumn:
		return step{"ADD COLUMN", columnPass, withRows, func() error { return d.addColumn(a) }}
	case *ast.DropColumn:
		return step{"DROP COLUMN", dropPass, append([]ast.ObjectKind{ast.MaterializedViewObject}, withRows...), func() error { return d.dropColumn(a) }}
	case *ast.SetType:
		return step{"ALTER COLUMN ... SET DATA TYPE", typePass, withRows, func() error { return d.setType(a) }}
	case *ast.SetDefault:
		when := lastPass
		if a.Default == nil {
			when = dropPass
		}
		return step{"ALTER COLUMN ... SET DEFAULT", when, withColumns, func() error { return d.alterDefault(a) }}
	case *ast.SetNotNull:
		if a.NotNull {
			return step{"ALTER COLUMN ... SET NOT NULL", constraintPass, withRows, func() error { return d.setNotNull(a.Column, "") }}
		}
		return step{"ALTER COLUMN ... DROP NOT NULL", dropPass, withRows, func() error { return d.allowNulls(a.Column) }}
	case *ast.AddIdentity:
		return step{"ALTER COLUMN ... ADD IDENTITY", lastPass, withRows, func() error { return d.addIdentity(a) }}
	case *ast.AlterIdentity:
		return step{"ALTER COLUMN ... SET", lastPass, withRows, func() error { return d.alterIdentity(a) }}
	case *ast.DropIdentity:
		return step{"ALTER COLUMN ... DROP IDENTITY", dropPass, withRows, func() error { return d.dropIdentity(a) }}
	case *ast.AddConstraint:
		return step{"ADD CONSTRAINT", constraintPass, withRows, func() error { return d.addToPresent(a.Constraint) }}
	case *ast.DropConstraint:
		return step{"DROP CONSTRAINT", dropPass, withRows, func() error { return d.dropConstraint(a) }}
	}
	return d.propertyStep(found, action)
}

// propertyStep returns the step for an action that leaves rows alone.
func (d *draft) propertyStep(found target, action ast.AlterAction) step {
	switch a := action.(type) {
	case *ast.Rename:
		return step{"RENAME", lastPass, anyKind, func() error { return d.rename(found, a.To) }}
	case *ast.RenameColumn:
		return step{"RENAME COLUMN", lastPass, withColumns, func() error { return d.renameColumn(a) }}
	case *ast.RenameConstraint:
		return step{"RENAME CONSTRAINT", lastPass, withRows, func() error { return d.renameConstraint(a.From, a.To) }}
	case *ast.SetSchema:
		return step{"SET SCHEMA", lastPass, anyKind, func() error { return d.setSchema(found, a.Schema) }}
	case *ast.SetOwner:
		return step{"OWNER TO", lastPass, anyKind, func() error { return d.setOwner(found, a.Owner) }}
	case *ast.SetRowSecurity:
		return step{"ROW SECURITY", lastPass, withColumns, func() error { return d.setRowSecurity(a.Enable) }}
	case *ast.SetExport:
		return step{"EXPORT", lastPass, streamsOnly, func() error { return d.setTarget(a.Target) }}
	case *ast.DiscardBacklog:
		return step{"DISCARD BACKLOG", lastPass, streamsOnly, func() error { return d.txn.DiscardBacklog(d.before) }}
	case *ast.SetSequenceOptions:
		return step{"SEQUENCE", lastPass, []ast.ObjectKind{ast.SequenceObject}, func() error {
			return d.configureSequence(d.Relation, a.Options)
		}}
	}
	return d.keepingStep(action)
}
