package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
)

func (c *command) createPolicy(s *ast.CreatePolicy) error {
	found, missing := c.findOwned(s.Relation)
	switch {
	case missing != nil:
		return missing
	case !slices.Contains(withColumns, found.kind()):
		return sql.Errorf(sql.WrongObjectType, `"%s" is not a table, a view or a stream`, found.name())
	case found.relation.PolicyNamed(s.Name.Name) >= 0:
		return sql.Errorf(sql.DuplicateObject, `policy "%s" for %s "%s" already exists`, s.Name.Name, noun(found.kind()), found.name())
	}
	roles, err := c.policyRoles(s.Roles)
	if err != nil {
		return err
	}
	r, err := c.record(s.Using.Expr)
	if err != nil {
		return err
	}
	if err := plan.CheckPolicy(s.Using.Expr, found.relation, &r.Context); err != nil {
		return err
	}
	policy := catalog.Policy{ID: c.newID(), Name: s.Name.Name, Roles: roles, Using: r.source(s.Using.Text)}
	policy.Using.SelfName = found.name()
	relation := found.relation.Clone()
	relation.Policies = append(relation.Policies, policy)
	c.put(relation)
	return nil
}

func (c *command) policyRoles(names []ast.Role) (roles []catalog.ID, err error) {
	everybody := []catalog.ID{catalog.Public}
	for _, name := range names {
		if name.Kind == ast.PublicRole {
			return everybody, nil
		}
		role, err := c.role(name)
		if err != nil {
			return nil, err
		}
		roles = append(roles, role.ID)
	}
	if len(roles) == 0 {
		return everybody, nil
	}
	return roles, nil
}

// findPolicy returns a copy of a relation that the user owns, and the place of one of its policies.
func (c *command) findPolicy(relation ast.Name, name string) (*catalog.Relation, int, *sql.Error) {
	found, err := c.findOwned(relation)
	if err != nil {
		return nil, 0, err
	}
	at := found.relation.PolicyNamed(name)
	if at < 0 || found.index != nil {
		return nil, 0, sql.Errorf(sql.UndefinedObject, `policy "%s" for %s "%s" does not exist`, name, noun(found.kind()), found.name())
	}
	return found.relation.Clone(), at, nil
}

func (c *command) dropPolicy(s *ast.DropPolicy) error {
	relation, at, err := c.findPolicy(s.Relation, s.Name.Name)
	if err != nil {
		return c.skipIf(s.IfExists && (isMissing(err) || err.Code == sql.UndefinedObject), err)
	}
	relation.Policies = slices.Delete(relation.Policies, at, at+1)
	c.put(relation)
	return nil
}

func (c *command) commentOnPolicy(s *ast.Comment) error {
	relation, at, err := c.findPolicy(s.Name, s.Member)
	if err != nil {
		return err
	}
	relation.Policies[at].Comment = s.Comment
	c.put(relation)
	return nil
}

// setRowSecurity is ENABLE or DISABLE ROW LEVEL SECURITY.
func (d *draft) setRowSecurity(on bool) error {
	if !on && len(d.Policies) > 0 {
		return sql.Unsupported("DISABLE ROW LEVEL SECURITY on a relation that has policies").WithHint("Drop the policies first.")
	}
	d.RowSecurity = on
	return nil
}

// addPolicies makes each policy of a relation depend on what it reads. It goes with its relation.
func (graph dependencies) addPolicies(relation *catalog.Relation) {
	for _, policy := range relation.Policies {
		self := object{kind: policyObject, relation: relation.ID, id: policy.ID}
		graph.add(dependent{self, true}, whole(relation.ID))
		graph.addSource(self, policy.Using)
	}
}

func policyWithID(relation *catalog.Relation, id catalog.ID) int {
	return slices.IndexFunc(relation.Policies, func(policy catalog.Policy) bool { return policy.ID == id })
}

// cascadeToPolicy removes a policy with something that it reads. That must not lay the relation open.
func cascadeToPolicy(relation *catalog.Relation, id catalog.ID) {
	at := policyWithID(relation, id)
	relation.Policies, relation.RowSecurity = slices.Delete(relation.Policies, at, at+1), true
}

// policiesWhere describes the policies that match.
func (c *command) policiesWhere(match func(catalog.Policy) bool) (names []string) {
	for relation := range c.catalog.Relations() {
		for _, policy := range relation.Policies {
			if match(policy) {
				names = append(names, c.describe(object{kind: policyObject, relation: relation.ID, id: policy.ID}))
			}
		}
	}
	return names
}

func (d *draft) checkUnusedByPolicies(column *catalog.Column) error {
	if users := d.policiesWhere(func(policy catalog.Policy) bool { return policy.Using.Uses(d.ID, column.ID) }); len(users) > 0 {
		return sql.Errorf(sql.FeatureNotSupported, "cannot alter type of a column used in a policy definition").
			WithDetail(`%s depends on column "%s"`, users[0], column.Name)
	}
	return nil
}
