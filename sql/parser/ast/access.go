package ast

// A RoleKind says how a role is named.
type RoleKind uint8

// The ways to name a role.
const (
	NamedRole   RoleKind = iota
	PublicRole           // PUBLIC
	CurrentUser          // CURRENT_USER or CURRENT_ROLE
	SessionUser          // SESSION_USER
)

// A Role refers to a role. Only a NamedRole has a Name.
type Role struct {
	Pos
	Kind RoleKind
	Name string
}

// RoleOptions are those of CREATE ROLE and ALTER ROLE. Nil is "not written".
type RoleOptions struct {
	Superuser, CreateDB, CreateRole, Inherit, Login, Replication, BypassRLS *bool
	// Password is empty for PASSWORD NULL.
	Password        *string
	ValidUntil      *string
	ConnectionLimit *int
	// InRoles, Members and Admins are CREATE's IN ROLE, ROLE and ADMIN.
	InRoles, Members, Admins []Role
}

// CreateRole is CREATE ROLE, GROUP or USER; the last sets Login by default.
// Its text may hold a password.
type CreateRole struct {
	Source
	Name    Ident
	Options RoleOptions
}

// AlterRole is ALTER ROLE or USER, with either Options or RenameTo. Its text
// may hold a password.
type AlterRole struct {
	Source
	Role     Role
	Options  RoleOptions
	RenameTo string
}

// DropRole is DROP ROLE, GROUP or USER.
type DropRole struct {
	Source
	Roles    []Role
	IfExists bool
}

// A Privilege is a privilege's name in lower case, perhaps with columns.
// ALL [PRIVILEGES] is "all".
type Privilege struct {
	Pos
	Name    string
	Columns []Ident
}

// Grant is GRANT or REVOKE of privileges on objects.
type Grant struct {
	Source
	Revoke     bool
	Privileges []Privilege
	// Kind is TableObject if none is written.
	Kind    ObjectKind
	Objects []Name
	// AllInSchema is ON ALL TABLES (or SEQUENCES) IN SCHEMA; Objects are then schemas.
	AllInSchema bool
	Grantees    []Role
	// GrantOption is WITH GRANT OPTION, or REVOKE's GRANT OPTION FOR.
	GrantOption bool
	Cascade     bool
}

// GrantRole is GRANT or REVOKE of membership.
type GrantRole struct {
	Source
	Revoke  bool
	Roles   []Ident
	Members []Role
	// These are the options after WITH, or nil. REVOKE's OPTION FOR sets one to false.
	Admin, Inherit, Set *bool
	Cascade             bool
}

// CreatePolicy is CREATE POLICY. With no Roles it is for everybody.
type CreatePolicy struct {
	Source
	Name     Ident
	Relation Name
	Roles    []Role
	Using    *StoredExpr
}

// DropPolicy is DROP POLICY.
type DropPolicy struct {
	Source
	Name     Ident
	Relation Name
	IfExists bool
}
