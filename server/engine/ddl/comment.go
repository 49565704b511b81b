package ddl

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (c *command) comment(s *ast.Comment) error {
	switch s.Kind {
	case ast.SchemaObject:
		schema, err := c.findSchema(s.Name.Name)
		if err != nil {
			return err
		}
		schema.Comment = s.Comment
		c.put(schema)
		return nil
	case ast.RoleObject:
		role, err := c.role(ast.Role{Name: s.Name.Name})
		if err != nil {
			return err
		}
		if err := c.checkManages(role, "alter"); err != nil {
			return err
		}
		role = new(*role)
		role.Comment = s.Comment
		c.put(role)
		return nil
	case ast.PolicyObject:
		return c.commentOnPolicy(s)
	case ast.DatabaseObject, ast.TargetObject:
		return sql.Unsupported("COMMENT ON %s", s.Kind)
	default:
		return c.commentInRelation(s)
	}
}

func (c *command) commentInRelation(s *ast.Comment) error {
	found, missing := c.findOwned(s.Name)
	if missing != nil {
		return missing
	}
	relation := found.relation.Clone()
	comment, err := commentField(found, relation, s)
	if err != nil {
		return err
	}
	*comment = s.Comment
	c.put(relation)
	return nil
}

// commentField returns the place in relation, a copy of found's, that s comments on.
func commentField(found target, relation *catalog.Relation, s *ast.Comment) (*string, error) {
	if s.Kind != ast.ColumnObject && s.Kind != ast.ConstraintObject {
		// A stream is listed as a table, so tools comment on it as one.
		if err := found.expect(s.Kind); err != nil && (s.Kind != ast.TableObject || found.kind() != ast.StreamObject) {
			return nil, err
		}
		if found.index != nil {
			return &relation.IndexNamed(found.index.Name).Comment, nil
		}
		return &relation.Comment, nil
	}
	if found.index != nil || relation.Kind == catalog.Sequence {
		return nil, found.refuse(`cannot set comment on relation "%s"`)
	}
	if s.Kind == ast.ColumnObject {
		if at := relation.ColumnNamed(s.Member); at >= 0 {
			return &relation.Columns[at].Comment, nil
		}
		return nil, noSuchColumn(relation, s.Member)
	}
	switch constraint, err := namedConstraint(relation, s.Member); {
	case err != nil:
		return nil, err
	case constraint.notNull != nil:
		return &constraint.notNull.NotNullComment, nil
	case constraint.key != nil:
		return &constraint.key.ConstraintComment, nil
	default:
		return &constraint.check.Comment, nil
	}
}
