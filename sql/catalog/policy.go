package catalog

import (
	"cmp"
	"slices"
)

// A Policy shows some roles the rows of a relation that meet a condition.
type Policy struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
	// Roles may hold Public.
	Roles []ID `json:"roles"`
	// Using has the policy's own relation bound under the empty name.
	Using   *Source `json:"using"`
	Comment string  `json:"comment,omitempty"`
}

// PolicyNamed returns the position in Policies of the named policy, or -1.
func (r *Relation) PolicyNamed(name string) int {
	return slices.IndexFunc(r.Policies, func(policy Policy) bool { return policy.Name == name })
}

// HasRowSecurity reports whether the relation itself hides rows, whatever its sources do.
func (r *Relation) HasRowSecurity() bool { return r.RowSecurity || len(r.Policies) > 0 }

// A Sight is how much of a relation a role sees.
type Sight uint8

// The kinds of sight.
const (
	SeesAll Sight = iota
	SeesByPolicy
	SeesNothing
)

// Sight returns how much of a relation a role sees. The relation may be from an
// older catalog: it is held to the owners and policies of this one.
func (c *Catalog) Sight(role ID, relation *Relation) Sight {
	if c.IsSuperuser(role) {
		return SeesAll
	}
	relation = c.latest(relation)
	protected := relation.HasRowSecurity()
	for _, source := range c.beneath(relation) {
		if !source.HasRowSecurity() {
			continue
		}
		// A materialized view is made of every row. If its owner may not see them
		// all, as after a change of owners, they are not the owner's to read or publish.
		if relation.IsMaintained() && !c.Owns(relation.Owner, source.Owner) && !c.Owns(role, source.Owner) {
			return SeesNothing
		}
		protected = true
	}
	if !protected || c.Owns(role, relation.Owner) {
		return SeesAll
	}
	return SeesByPolicy
}

// SeesSources reports whether a role may be shown any value that goes into a
// materialized view. Streams do not count if a writer meets only its own rows of them.
func (c *Catalog) SeesSources(role ID, view *Relation) bool {
	if view = c.latest(view); c.Owns(role, view.Owner) {
		return c.Sight(role, view) == SeesAll
	}
	return !slices.ContainsFunc(c.beneath(view), func(source *Relation) bool {
		return (source.Kind != Stream || source.IsOrdered()) && (!c.Allows(role, source.ACL(), Select) || c.Sight(role, source) != SeesAll)
	})
}

// latest returns a relation as c has it, or else as it is.
func (c *Catalog) latest(relation *Relation) *Relation {
	return cmp.Or(c.Relation(relation.ID), relation)
}

// beneath returns the relations that a view is built on, at any depth.
func (c *Catalog) beneath(view *Relation) []*Relation {
	found := []*Relation{view}
	for i := 0; i < len(found); i++ {
		if found[i].Query == nil {
			continue
		}
		for _, binding := range found[i].Query.Bindings {
			if source := c.Relation(binding.Relation); source != nil && !slices.Contains(found, source) {
				found = append(found, source)
			}
		}
	}
	return found[1:]
}

// PoliciesFor returns those of a relation's present policies that apply to a role.
func (c *Catalog) PoliciesFor(role ID, relation *Relation) []Policy {
	held := append(c.RolesOf(role, Inherit), Public)
	return slices.DeleteFunc(slices.Clone(c.latest(relation).Policies), func(policy Policy) bool {
		return !slices.ContainsFunc(policy.Roles, func(id ID) bool { return slices.Contains(held, id) })
	})
}
