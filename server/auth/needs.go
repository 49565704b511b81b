package auth

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
)

// Needs lists the privileges that a plan uses. They are collected when it is
// made and checked when it runs, so a role can describe a statement that it may
// not run, as drivers do before a COPY.
type Needs struct {
	list []need
	// The last check that passed was of this user, in these definitions.
	passedIn  *catalog.Catalog
	passedFor catalog.ID
}

type need struct {
	relation  *catalog.Relation
	privilege catalog.Privileges
	// view is the view whose owner must have the privilege, or nil for the user.
	view *catalog.Relation
}

// Add is a plan.Context's Authorize.
func (n *Needs) Add(relation *catalog.Relation, privilege string, view *catalog.Relation) error {
	n.list, n.passedIn = append(n.list, need{relation, catalog.PrivilegeNamed(privilege), view}), nil
	return nil
}

// AddLock is for a plan with a clause such as FOR UPDATE. Where that names no
// relation itself, it applies to those of its subqueries.
func (n *Needs) AddLock() {
	if slices.ContainsFunc(n.list, func(one need) bool { return one.privilege == catalog.Update }) {
		return
	}
	for _, one := range n.list {
		n.list = append(n.list, need{one.relation, catalog.Update, one.view})
	}
}

// Check fails unless user has every privilege. While neither argument changes,
// it costs two comparisons.
func (n *Needs) Check(rights *catalog.Catalog, user catalog.ID) error {
	if n.passedIn == rights && n.passedFor == user {
		return nil
	}
	for _, one := range n.list {
		role := user
		if one.view != nil {
			role = Latest(rights, one.view).Owner
		}
		if rights.IsSuperuser(role) {
			continue
		}
		if err := rights.Require(role, Latest(rights, one.relation).ACL(), one.privilege); err != nil {
			return err
		}
	}
	n.passedIn, n.passedFor = rights, user
	return nil
}

// Checker returns a plan.Context's Authorize for a statement that runs as soon as it is bound.
func Checker(rights *catalog.Catalog, user catalog.ID) func(*catalog.Relation, string, *catalog.Relation) error {
	return func(relation *catalog.Relation, privilege string, view *catalog.Relation) error {
		needs := Needs{list: []need{{relation, catalog.PrivilegeNamed(privilege), view}}}
		return needs.Check(rights, user)
	}
}

// Latest returns a relation with its present owner and grants, which a
// transaction with an old snapshot is held to as well.
func Latest(rights *catalog.Catalog, relation *catalog.Relation) *catalog.Relation {
	return cmp.Or(rights.Relation(relation.ID), relation)
}
