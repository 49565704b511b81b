package auth

import (
	"math/bits"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// An Editor changes a private copy of an object's grants. It keeps one
// invariant: every grant follows from the owner by a chain of grant options.
type Editor struct {
	catalog.ACL
	roles *catalog.Catalog
}

// Edit starts a change to an ACL. The result is the editor's Grants, which is never nil.
func Edit(roles *catalog.Catalog, acl catalog.ACL) *Editor {
	acl.Grants = append([]catalog.Grant{}, acl.Grants...)
	return &Editor{acl, roles}
}

// Grantor returns the role in whose name user grants or revokes some privileges,
// and those of them for which that role has the option.
func (e *Editor) Grantor(user catalog.ID, wanted catalog.Privileges) (grantor catalog.ID, allowed catalog.Privileges) {
	if e.roles.IsSuperuser(user) {
		return e.Owner, wanted
	}
	grantor = user
	for _, role := range e.roles.RolesOf(user, catalog.Inherit) {
		if _, options := e.HeldBy(role); bits.OnesCount16(uint16(options&wanted)) > bits.OnesCount16(uint16(allowed)) {
			grantor, allowed = role, options&wanted
		}
	}
	return grantor, allowed
}

// Find returns what grantor has given grantee, which may be nothing.
func (e *Editor) Find(grantee, grantor catalog.ID) catalog.Grant {
	if at := e.index(grantee, grantor); at >= 0 {
		return e.Grants[at]
	}
	return catalog.Grant{Grantee: grantee, Grantor: grantor}
}

func (e *Editor) index(grantee, grantor catalog.ID) int {
	return slices.IndexFunc(e.Grants, func(g catalog.Grant) bool { return g.Grantee == grantee && g.Grantor == grantor })
}

// Grant adds to what the grantee has from the grantor.
func (e *Editor) Grant(grant catalog.Grant) error {
	if grant.Options != 0 && e.isCircular(grant) {
		what := "grant options"
		if e.All == catalog.Member {
			what = "ADMIN option"
		}
		return sql.Errorf(sql.InvalidGrantOperation, "%s cannot be granted back to your own grantor", what)
	}
	e.add(grant)
	return nil
}

func (e *Editor) add(grant catalog.Grant) {
	if at := e.index(grant.Grantee, grant.Grantor); at >= 0 {
		e.Grants[at].Privileges |= grant.Privileges
		e.Grants[at].Options |= grant.Options
	} else if grant.Privileges != 0 {
		e.Grants = append(e.Grants, grant)
	}
}

// isCircular reports whether the grantor has its options only thanks to the grantee.
func (e *Editor) isCircular(grant catalog.Grant) bool {
	trial := Edit(e.roles, e.ACL)
	for _, old := range e.Grants {
		if old.Grantee == grant.Grantee {
			trial.remove(old)
		}
	}
	return grant.Options&^trial.options(grant.Grantor) != 0
}

// options returns what a role's own grants can rest on.
func (e *Editor) options(role catalog.ID) catalog.Privileges {
	roles := []catalog.ID{role}
	if e.All != catalog.Member { // An ADMIN option that is only inherited supports no grant.
		roles = e.roles.RolesOf(role, catalog.Inherit)
	}
	_, options := e.HeldBy(roles...)
	return options
}

// Revoke takes privileges, or only options, from what the grantee has from the
// grantor. What the grantee has passed on is an error, or with cascade goes too.
func (e *Editor) Revoke(grant catalog.Grant, cascade bool) error {
	if e.remove(grant) && !cascade {
		return sql.Errorf(sql.DependentObjectsStillExist, "dependent privileges exist").WithHint("Use CASCADE to revoke them too.")
	}
	return nil
}

// remove is Revoke with cascade, and reports whether that was needed.
func (e *Editor) remove(grant catalog.Grant) (cascaded bool) {
	if at := e.index(grant.Grantee, grant.Grantor); at >= 0 {
		had := e.Grants[at].Options
		if e.Grants[at] = without(e.Grants[at], grant.Privileges, grant.Options); e.Grants[at].Options != had {
			cascaded = e.prune()
		}
		e.Grants = slices.DeleteFunc(e.Grants, func(g catalog.Grant) bool { return g.Privileges == 0 })
	}
	return cascaded
}

func without(grant catalog.Grant, privileges, options catalog.Privileges) catalog.Grant {
	if privileges&catalog.Member != 0 {
		privileges |= catalog.Inherit | catalog.SetRole
	}
	grant.Privileges, grant.Options = grant.Privileges&^privileges, grant.Options&^(privileges|options)
	return grant
}

// prune empties what no longer follows from the owner, and reports whether there was
// any. It works outwards from nothing, so that a ring of grants cannot support itself.
func (e *Editor) prune() bool {
	before := e.Grants
	e.Grants = make([]catalog.Grant, len(before))
	for grew := true; grew; {
		grew = false
		for i, grant := range before {
			if supported := without(grant, e.All&^e.options(grant.Grantor), 0); supported != e.Grants[i] {
				e.Grants[i], grew = supported, true
			}
		}
	}
	return !slices.Equal(before, e.Grants)
}

// Transfer returns an object's grants with a new owner in the place of the old one.
func Transfer(grants []catalog.Grant, from, to catalog.ID) []catalog.Grant {
	if len(grants) == 0 {
		return grants
	}
	var merged Editor
	for _, grant := range grants {
		if grant.Grantee == from {
			grant.Grantee = to
		}
		if grant.Grantor == from {
			grant.Grantor = to
		}
		merged.add(grant)
	}
	return merged.Grants
}
