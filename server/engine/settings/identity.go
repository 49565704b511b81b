package settings

import "github.com/weirdb/weir/sql/catalog"

// An Identity says who a session acts as. It holds IDs beside the names that
// SHOW prints, since a name can pass to another role.
type Identity struct {
	// User is the role whose privileges apply: SessionUser, except after SET ROLE.
	User, SessionUser catalog.ID
}

// WithSessionUser returns the settings after a login or SET SESSION AUTHORIZATION.
func (v *Values) WithSessionUser(role *catalog.Role) *Values {
	changed := v.WithRole(role, "none").showing(SessionAuthorization, role.Name)
	changed.SessionUser = role.ID
	return changed
}

// WithRole returns the settings after SET ROLE name, which means role.
func (v *Values) WithRole(role *catalog.Role, name string) *Values {
	changed := v.showing(Role, name).showing("is_superuser", OnOff(role.Superuser))
	changed.User = role.ID
	return changed
}

// showing returns a copy in which a setting that needs no parsing has another value.
func (v *Values) showing(name, value string) *Values {
	changed := *v
	changed.shown = append([]string(nil), v.shown...)
	changed.shown[Lookup(name).index] = value
	return &changed
}
