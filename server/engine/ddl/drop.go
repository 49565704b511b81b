package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (c *command) drop(s *ast.Drop) error {
	if s.Concurrently {
		return sql.Unsupported("DROP INDEX CONCURRENTLY").WithHint("A plain DROP INDEX holds back neither readers nor inserts into streams.")
	}
	var named []object
	for _, name := range s.Names {
		found, err := c.findToDrop(s.Kind, name)
		if err == nil {
			named = append(named, found)
		} else if err := c.skipIf(s.IfExists && (isMissing(err) || err.Code == sql.UndefinedObject || err.Code == sql.UndefinedFunction), err); err != nil {
			return err
		}
	}
	for _, o := range named {
		if err := c.checkSeparable(o); err != nil {
			return err
		}
	}
	return c.dropObjects(named, s.Cascade)
}

func (c *command) findToDrop(kind ast.ObjectKind, name ast.Name) (object, *sql.Error) {
	if kind == ast.ProcedureObject || kind == ast.TaskObject || kind == ast.FunctionObject {
		return c.routineToDrop(kind, name)
	}
	if kind == ast.SchemaObject {
		if schema := c.catalog.SchemaNamed(name.Name); schema != nil && schema.IsSystem() {
			return object{}, sql.Errorf(sql.DependentObjectsStillExist, "cannot drop schema %s because it is required by the database system", name.Name)
		}
		schema, err := c.findSchema(name.Name)
		if err != nil {
			return object{}, err
		}
		return object{kind: schemaObject, id: schema.ID}, nil
	}
	found, err := c.find(name)
	if err != nil && err.Code == sql.UndefinedTable {
		if err = sql.Errorf(sql.UndefinedTable, `%s "%s" does not exist`, noun(kind), name.Name); kind == ast.IndexObject {
			err.Code = sql.UndefinedObject
		}
	}
	if err != nil {
		return object{}, err
	}
	if err := found.expect(kind); err != nil {
		return object{}, err.WithHint("Use DROP %s to remove %s.", found.kind(), withArticle(found.kind()))
	}
	if err := c.checkDrop(found); err != nil {
		return object{}, err
	}
	if found.index != nil {
		return object{kind: indexObject, relation: found.relation.ID, id: found.index.ID}, nil
	}
	return whole(found.relation.ID), nil
}

// checkSeparable refuses to drop an index or sequence that is part of something else.
func (c *command) checkSeparable(o object) error {
	var part, owner string
	switch relation := c.catalog.Relation(o.relation); {
	case o.kind == indexObject:
		_, index := c.catalog.Index(o.id)
		if index == relation.ExpiryIndex() {
			return sql.Errorf(sql.DependentObjectsStillExist, "cannot drop %s because the TTL of %s requires it", c.describe(o), c.describe(whole(o.relation)))
		}
		if index.Constraint == 0 {
			return nil
		}
		part, owner = "index "+c.qualify(relation.Schema, index.Name), c.describe(o)
	case o.kind == relationObject && c.isIdentitySequence(relation):
		part = c.describe(o)
		owner = c.describe(object{kind: columnObject, relation: relation.Sequence.OwnerRelation, column: relation.Sequence.OwnerColumn})
	default:
		return nil
	}
	return sql.Errorf(sql.DependentObjectsStillExist, "cannot drop %s because %s requires it", part, owner).
		WithHint("You can drop %s instead.", owner)
}

// dropObjects removes objects and their parts. Whatever else depends on them is
// an error, or with cascade goes too.
func (c *command) dropObjects(named []object, cascade bool) error {
	doomed := findDoomed(c.catalog, named)
	others := slices.DeleteFunc(slices.Clone(doomed), func(d *casualty) bool { return d.expected })
	if len(others) > 0 && !cascade {
		return c.dependentsError(named, others)
	}
	for _, d := range doomed {
		if d.kind == schemaObject || d.kind == procedureObject {
			continue
		}
		if err := c.lockWriters(c.catalog.Relation(d.relation)); err != nil {
			return err
		}
	}
	c.reportCascade(others)
	for _, d := range doomed {
		c.remove(d.object)
	}
	return nil
}

func (c *command) dependentsError(named []object, others []*casualty) error {
	message := "cannot drop desired object(s) because other objects depend on them"
	if len(named) == 1 {
		message = fmt.Sprintf("cannot drop %s because other objects depend on it", c.describe(named[0]))
	}
	detail := listCasualties(others, func(d *casualty) string { return c.describe(d.object) + " depends on " + c.describe(d.cause) })
	return &sql.Error{
		Code: sql.DependentObjectsStillExist, Message: message, Detail: detail,
		Hint: "Use DROP ... CASCADE to drop the dependent objects too.",
	}
}

func (c *command) reportCascade(others []*casualty) {
	lines := listCasualties(others, func(d *casualty) string { return "drop cascades to " + c.describe(d.object) })
	switch {
	case len(others) == 1:
		c.notice(sql.Errorf(sql.SuccessfulCompletion, "%s", lines))
	case len(others) > 1:
		c.notice(sql.Errorf(sql.SuccessfulCompletion, "drop cascades to %d other objects", len(others)).WithDetail("%s", lines))
	}
}

// maxListed is how many dependent objects a message names.
const maxListed = 100

func listCasualties(list []*casualty, line func(*casualty) string) string {
	var lines []string
	for _, d := range list[:min(len(list), maxListed)] {
		lines = append(lines, line(d))
	}
	if len(list) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(list)-maxListed))
	}
	return strings.Join(lines, "\n")
}

// remove takes one object out of the catalog, if its relation is still there.
func (c *command) remove(o object) {
	relation := c.catalog.Relation(o.relation)
	switch {
	case o.kind == schemaObject || o.kind == procedureObject:
		c.catalog = c.catalog.Remove(o.id)
		return
	case o.kind == relationObject || relation == nil:
		c.catalog = c.catalog.Remove(o.relation)
		return
	}
	relation = relation.Clone()
	switch at := relation.Position(o.column); {
	case o.kind == policyObject:
		cascadeToPolicy(relation, o.id)
	case o.kind == checkObject:
		relation.Checks = slices.DeleteFunc(relation.Checks, func(check catalog.Check) bool { return check.ID == o.id })
	case o.kind == indexObject:
		relation.Indexes = slices.DeleteFunc(relation.Indexes, func(index *catalog.Index) bool { return index.ID == o.id })
	case o.kind == columnObject:
		relation.Columns = slices.Delete(relation.Columns, at, at+1)
	case at >= 0:
		relation.Columns[at].Default, relation.Columns[at].Sequence = nil, 0
	}
	c.put(relation)
}
