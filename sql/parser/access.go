package parser

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) role() ast.Role {
	role := ast.Role{Pos: p.pos()}
	if p.acceptAny("current_user", "current_role") {
		role.Kind = ast.CurrentUser
		return role
	}
	if p.accept("session_user") {
		role.Kind = ast.SessionUser
		return role
	}
	switch name := p.unreservedWord(); name {
	case "public":
		role.Kind = ast.PublicRole
	case "none":
		panic(errorAt(role.Pos, sql.ReservedName, `role name "none" is reserved`))
	default:
		role.Name = name
	}
	return role
}

func (p *parser) roles() []ast.Role { return commaList(p, p.role) }

// newRoleName reads a name that a role can be given.
func (p *parser) newRoleName() ast.Ident {
	written := p.token().key
	switch role := p.role(); role.Kind {
	case ast.NamedRole:
		return ast.Ident{Pos: role.Pos, Name: role.Name}
	case ast.PublicRole:
		panic(errorAt(role.Pos, sql.ReservedName, `role name "public" is reserved`))
	default:
		panic(errorAt(role.Pos, sql.ReservedName, "%s cannot be used as a role name here", strings.ToUpper(written)))
	}
}

func (p *parser) createRole(login bool) ast.Statement {
	node := &ast.CreateRole{Name: p.newRoleName()}
	p.accept("with")
	for more := true; more; {
		more = p.membershipOption(&node.Options) || p.roleOption(&node.Options)
	}
	if login && node.Options.Login == nil {
		node.Options.Login = &login
	}
	return node
}

func (p *parser) alterRole() ast.Statement {
	const settings = "a setting for a role"
	p.refuse(settings, "all")
	node := &ast.AlterRole{Role: p.role()}
	if p.acceptPhrase("rename", "to") {
		node.RenameTo = p.newRoleName().Name
		return node
	}
	p.refuseAny(refusals{"set": settings, "reset": settings, "in": settings, "add": "ALTER GROUP", "drop": "ALTER GROUP"})
	p.accept("with")
	for more := true; more; {
		more = p.roleOption(&node.Options)
	}
	return node
}

func (p *parser) membershipOption(options *ast.RoleOptions) bool {
	var list *[]ast.Role
	pos := p.pos()
	switch {
	case p.accept("in"):
		p.expectAny("role", "group")
		list = &options.InRoles
	case p.acceptAny("role", "user"):
		list = &options.Members
	case p.accept("admin"):
		list = &options.Admins
	default:
		return false
	}
	if *list != nil {
		panic(conflictingOptions(pos))
	}
	*list = p.roles()
	return true
}

func (p *parser) roleOption(options *ast.RoleOptions) bool {
	t := p.token()
	name, negated := strings.CutPrefix(t.key, "no")
	flag := map[string]**bool{
		"superuser": &options.Superuser, "createdb": &options.CreateDB, "createrole": &options.CreateRole,
		"inherit": &options.Inherit, "login": &options.Login, "replication": &options.Replication, "bypassrls": &options.BypassRLS,
	}[name]
	switch {
	case flag != nil:
		setOnce(flag, new(!negated), p.advance().pos())
	case p.accept("password"), p.acceptPhrase("encrypted", "password"):
		setOnce(&options.Password, new(p.password()), t.pos())
	case p.acceptPhrase("valid", "until"):
		setOnce(&options.ValidUntil, new(p.stringValue()), t.pos())
	case p.acceptPhrase("connection", "limit"):
		setOnce(&options.ConnectionLimit, new(int(p.signedInteger())), t.pos())
	case p.atAny("unencrypted", "sysid"):
		panic(p.unsupported(strings.ToUpper(t.key)))
	case t.isLabel() && t.category == 0:
		panic(errorAt(t.pos(), sql.SyntaxError, `unrecognized role option "%s"`, t.text))
	default:
		return false
	}
	return true
}

// password reads a string or NULL. Its error, unlike others, does not quote the token.
func (p *parser) password() string {
	if p.accept("null") {
		return ""
	}
	if p.token().kind != stringToken {
		panic(errorAt(p.pos(), sql.SyntaxError, "syntax error in password").WithHint("Put the password in single quotes."))
	}
	return p.stringValue()
}

func (p *parser) grant() ast.Statement {
	privileges := p.privileges()
	if p.accept("to") {
		node := &ast.GrantRole{Roles: grantedRoles(privileges), Members: p.roles()}
		for more := p.accept("with"); more; more = p.accept(",") {
			pos, option := p.pos(), p.optionOf(node)
			setOnce(option, new(p.expectAny("option", "true", "false") != "false"), pos)
		}
		p.refuse("GRANTED BY", "granted")
		return node
	}
	node := p.grantObjects(privileges, "to")
	node.GrantOption = p.acceptPhrase("with", "grant", "option")
	p.refuse("GRANTED BY", "granted")
	return node
}

// optionOf reads the name of a membership's option, and returns its field.
func (p *parser) optionOf(node *ast.GrantRole) **bool {
	return map[string]**bool{"admin": &node.Admin, "inherit": &node.Inherit, "set": &node.Set}[p.expectAny("admin", "inherit", "set")]
}

func (p *parser) revoke() ast.Statement {
	grantOption := p.acceptPhrase("grant", "option", "for")
	membership, roleOption := &ast.GrantRole{Revoke: true}, !grantOption && p.peek(1).key == "option"
	if roleOption {
		*p.optionOf(membership) = new(false)
		p.expect("option", "for")
	}
	privileges := p.privileges()
	if roleOption || !grantOption && p.at("from") {
		p.expect("from")
		membership.Roles, membership.Members = grantedRoles(privileges), p.roles()
		p.refuse("GRANTED BY", "granted")
		membership.Cascade = p.cascade()
		return membership
	}
	node := p.grantObjects(privileges, "from")
	p.refuse("GRANTED BY", "granted")
	node.Revoke, node.GrantOption, node.Cascade = true, grantOption, p.cascade()
	return node
}

// privileges reads privileges or roles; only what follows tells which they are.
func (p *parser) privileges() []ast.Privilege {
	if pos := p.pos(); p.accept("all") {
		p.accept("privileges")
		all := ast.Privilege{Pos: pos, Name: "all", Columns: p.optionalColumns()}
		if !p.at("on") {
			panic(p.syntaxError())
		}
		return []ast.Privilege{all}
	}
	return commaList(p, func() ast.Privilege {
		pos, name := p.pos(), p.wordIf(p.token().isName() || p.atAny("select", "references", "create"))
		return ast.Privilege{Pos: pos, Name: name, Columns: p.optionalColumns()}
	})
}

func grantedRoles(privileges []ast.Privilege) []ast.Ident {
	roles := make([]ast.Ident, len(privileges))
	for i, privilege := range privileges {
		if privilege.Columns != nil {
			panic(sql.Errorf(sql.InvalidGrantOperation, "column names cannot be included in GRANT/REVOKE ROLE"))
		}
		roles[i] = ast.Ident{Pos: privilege.Pos, Name: privilege.Name}
	}
	return roles
}

var grantKinds = map[string]ast.ObjectKind{
	"table": ast.TableObject, "stream": ast.StreamObject, "alert": ast.StreamObject, "sequence": ast.SequenceObject,
	"schema": ast.SchemaObject, "database": ast.DatabaseObject, "target": ast.TargetObject,
}

// grantObjects reads from ON through the roles after preposition.
func (p *parser) grantObjects(privileges []ast.Privilege, preposition string) *ast.Grant {
	node := &ast.Grant{Privileges: privileges}
	p.expect("on")
	// A word such as "schema" is a table's name unless another name follows.
	startsKind := p.peek(1).isUnreserved() || p.at("table")
	switch kind, known := grantKinds[p.token().key]; {
	case p.accept("all"):
		if p.atAny("functions", "procedures", "routines") {
			panic(p.unsupported("a privilege on functions"))
		}
		if p.expectAny("tables", "sequences") == "sequences" {
			node.Kind = ast.SequenceObject
		}
		p.expect("in", "schema")
		node.AllInSchema, node.Objects = true, commaList(p, p.unqualifiedName)
	case startsKind && p.accept("procedure"):
		node.Kind, node.Objects = ast.ProcedureObject, commaList(p, p.procedureName)
	case startsKind && known:
		p.advance()
		node.Kind, node.Objects = kind, commaList(p, p.nameReader(kind))
	case startsKind && (unsupportedObjects[p.token().key] != "" || p.at("parameter")):
		panic(p.unsupported("a privilege on " + strings.ToUpper(p.token().key)))
	default:
		node.Objects = commaList(p, p.qualifiedName)
	}
	p.expect(preposition)
	node.Grantees = commaList(p, func() ast.Role {
		p.accept("group")
		return p.role()
	})
	return node
}

func (p *parser) createPolicy() ast.Statement {
	node := &ast.CreatePolicy{Name: p.ident()}
	p.expect("on")
	node.Relation = p.qualifiedName()
	if p.accept("as") {
		p.refuse("a restrictive policy", "restrictive")
		p.expect("permissive")
	}
	if !p.accept("for", "all") {
		p.refuse("a policy for one command", "for")
	}
	if p.accept("to") {
		node.Roles = p.roles()
	}
	const withCheck = "WITH CHECK in a policy"
	p.refuse(withCheck, "with")
	if p.atStatementEnd() {
		panic(p.unsupported("a policy without USING"))
	}
	p.expect("using")
	node.Using = parenthesized(p, p.storedExpr)
	p.refuse(withCheck, "with")
	return node
}

func (p *parser) dropPolicy() ast.Statement {
	node := &ast.DropPolicy{IfExists: p.ifExists(), Name: p.ident()}
	p.expect("on")
	node.Relation = p.qualifiedName()
	p.cascade() // Nothing depends on a policy, so both mean the same.
	return node
}
