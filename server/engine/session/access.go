package session

import (
	"cmp"
	"strings"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// Catalog returns the committed definitions, by which a client is authenticated.
func (r *Registry) Catalog() *catalog.Catalog { return r.db.Catalog() }

// admitRole applies a role's own limits to a new session. The caller holds the mutex.
func (r *Registry) admitRole(role *catalog.Role) error {
	open := 0
	if role.ConnectionLimit != nil {
		for _, other := range r.sessions {
			if other.login.Role == role.ID {
				open++
			}
		}
	}
	return auth.Admit(r.db.Catalog(), role, open)
}

// rights returns the definitions that privileges are checked against.
func (s *Session) rights() *catalog.Catalog {
	if s.txn.engine == nil {
		return s.registry.db.Catalog()
	}
	return s.txn.engine.Rights()
}

// scope resolves names for the current role.
func (s *Session) scope(definitions *catalog.Catalog) *catalog.Scope {
	return definitions.Scope(s.searchPath()).For(s.settings.User)
}

// role returns one of the session's roles. If that has been dropped, the session
// goes on with what everybody may do.
func (s *Session) role(id catalog.ID) *catalog.Role {
	if role := s.rights().Role(id); role != nil {
		return role
	}
	name, _ := s.settings.Get(settings.Role)
	if id == s.settings.SessionUser {
		name, _ = s.settings.Get(settings.SessionAuthorization)
	}
	return &catalog.Role{ID: id, Name: name}
}

// setIdentity is set for SET ROLE and SET SESSION AUTHORIZATION.
func (s *Session) setIdentity(setting, name string, local bool) error {
	role, err := s.assumable(setting, name)
	if err != nil {
		return err
	}
	change := func(values *settings.Values) *settings.Values {
		if setting == settings.Role {
			return values.WithRole(role, name)
		}
		return values.WithSessionUser(role)
	}
	if !local {
		s.txn.lasting = change(s.txn.lasting)
	}
	s.useSettings(change(s.settings))
	return nil
}

// assumable returns the role that a setting names, if the session may act as it.
func (s *Session) assumable(setting, name string) (*catalog.Role, error) {
	rights := s.rights()
	switch role := rights.RoleNamed(name); {
	case setting == settings.Role && name == "none":
		return s.role(s.settings.SessionUser), nil
	case setting == settings.SessionAuthorization && name == s.login.User:
		return cmp.Or(rights.Role(s.login.Role), &catalog.Role{ID: s.login.Role, Name: name}), nil
	case role == nil:
		return nil, sql.Errorf(sql.InvalidParameterValue, `role "%s" does not exist`, name)
	case setting == settings.Role && !rights.HasRole(s.settings.SessionUser, role.ID, catalog.SetRole):
		return nil, sql.Errorf(sql.InsufficientPrivilege, `permission denied to set role "%s"`, name)
	case setting == settings.SessionAuthorization && role.ID != s.login.Role && !rights.IsSuperuser(s.login.Role):
		return nil, sql.Errorf(sql.InsufficientPrivilege, `permission denied to set session authorization "%s"`, name)
	default:
		return role, nil
	}
}

// checkSignal refuses an action, such as "cancel query", on a session of another role.
func (s *Session) checkSignal(target *Session, action string) error {
	rights, user := s.rights(), s.settings.User
	denied := sql.Errorf(sql.InsufficientPrivilege, "permission denied to %s", action)
	switch {
	case rights.IsSuperuser(target.login.Role) && !rights.IsSuperuser(user):
		return denied.WithDetail("Only a superuser may do this to the session of a superuser.")
	case !rights.Owns(user, target.login.Role):
		return denied.WithDetail("Only roles with the privileges of the session's role may do this.")
	}
	return nil
}

// conceal takes out of an error what may quote rows that the role cannot read:
// the words of a failed materialized view, and the detail of a broken constraint.
func (s *Session) conceal(failure *sql.Error) *sql.Error {
	if view, ok := failure.View.(*catalog.Relation); ok && !s.rights().SeesSources(s.settings.User, view) {
		bare := sql.Errorf(failure.Code, `%s "%s" cannot take this change`, view.Noun(), view.Name)
		bare.Where = failure.Where
		return bare.WithHint("The reason may quote rows that you cannot read. The %s's owner is shown it.", strings.TrimPrefix(view.Noun(), "materialized "))
	}
	if failure.Table == "" || failure.Detail == "" {
		return failure
	}
	rights := s.rights()
	for _, schema := range rights.Schemas() {
		relation, _ := rights.Named(schema.ID, failure.Table)
		if relation != nil && cmp.Or(failure.Schema, schema.Name) == schema.Name && rights.Allows(s.settings.User, relation.ACL(), catalog.Select) {
			return failure
		}
	}
	if rights.IsSuperuser(s.settings.User) {
		return failure
	}
	return failure.WithDetail("")
}

// A sequencePass remembers that a role may advance a sequence, so that a default is not checked for each row.
type sequencePass struct {
	rights         *catalog.Catalog
	user, sequence catalog.ID
}

// checkSequence fails unless the role has one of some privileges on a sequence.
func (s *Session) checkSequence(sequence *catalog.Relation, anyOf catalog.Privileges) error {
	rights := s.rights()
	return rights.Require(cmp.Or(s.sequences.lender, s.settings.User), auth.Latest(rights, sequence).ACL(), anyOf)
}

// checkNext is checkSequence for nextval. An identity column's sequence goes with its table.
func (q *sequences) checkNext(sequence *catalog.Relation) error {
	s := q.session
	pass := sequencePass{s.rights(), cmp.Or(q.lender, s.settings.User), sequence.ID}
	if pass == q.passed {
		return nil
	}
	table := pass.rights.Relation(sequence.Sequence.OwnerRelation)
	if !isIdentityOf(table, sequence) || !pass.rights.Allows(pass.user, table.ACL(), catalog.Insert|catalog.Update) {
		if err := s.checkSequence(sequence, catalog.Usage|catalog.Update); err != nil {
			return err
		}
	}
	q.passed = pass
	return nil
}

func isIdentityOf(table, sequence *catalog.Relation) bool {
	if table == nil {
		return false
	}
	at := table.Position(sequence.Sequence.OwnerColumn)
	return at >= 0 && table.Columns[at].Identity != catalog.NoIdentity && table.Columns[at].Sequence == sequence.ID
}
