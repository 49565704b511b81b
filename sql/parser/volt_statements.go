package parser

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// The files named volt_* read the dialect of Volt Active Data. Their rules apply
// only where PostgreSQL's grammar allows nothing, so they change the meaning of
// no statement that it accepts.

// voltStatement reads a statement that only Volt has, or returns nil.
func (p *parser) voltStatement() ast.Statement {
	switch pos := p.pos(); {
	case p.accept("call"):
		return p.callProcedure()
	case p.accept("partition", "procedure"):
		return &ast.AlterProcedure{Name: p.qualifiedName(), Partitions: p.procedurePartitions()}
	case p.acceptPhrase("partition", "table"):
		name := p.qualifiedName()
		p.expect("on", "column")
		return alterTable(name, &ast.SetPartitionColumn{Pos: pos, Column: p.ident()})
	case p.acceptPhrase("export", "table"):
		name, action := p.qualifiedName(), &ast.MakeStream{Pos: pos, Target: defaultTarget}
		if p.acceptPhrase("to", "stream") {
			action.Target = p.targetName().Name
		}
		return alterTable(name, action)
	case p.at("load", "classes"), p.at("remove", "classes"):
		panic(refuseJava(pos, strings.ToUpper(p.token().key)+" CLASSES"))
	case p.at("exec"):
		panic(p.unsupported("EXEC as a statement").WithHint("Write CALL name(arguments). `weir sql` reads exec in scripts."))
	}
	return nil
}

// defaultTarget takes the rows of an EXPORT TABLE that names none.
const defaultTarget = "default"

func alterTable(name ast.Name, action ast.AlterAction) ast.Statement {
	return &ast.Alter{Kind: ast.TableObject, Name: name, Actions: []ast.AlterAction{action}}
}

func refuseJava(pos ast.Pos, feature string) *sql.Error {
	return sql.Unsupported("Java (%s)", feature).At(int(pos)).
		WithHint("Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.")
}

// voltChange reads UPSERT or MIGRATE, or returns nil.
func (p *parser) voltChange() ast.Statement {
	if !p.atAny("upsert", "migrate") {
		return nil
	}
	defer p.leave(p.enter(), 2)
	first := p.advance()
	if first.key == "migrate" {
		node := p.delete(nil).(*ast.Delete)
		node.Migrates = true
		return node
	}
	node := p.insert(nil).(*ast.Insert)
	if node.OnConflict != nil {
		panic(errorAt(node.OnConflict.Pos, sql.SyntaxError, "UPSERT cannot have an ON CONFLICT clause"))
	}
	node.OnConflict = &ast.OnConflict{Pos: first.pos(), Overwrites: true}
	return node
}

// voltCreate reads the rest of a CREATE that only Volt has, or returns nil.
func (p *parser) voltCreate(orReplace bool) ast.Statement {
	switch {
	case p.at("procedure"), p.at("compound", "procedure"):
		return p.createProcedure(orReplace)
	case !orReplace && p.acceptPhrase("assumeunique", "index"):
		return p.createIndex(true)
	case p.at("function") && p.peek(2).key == "from":
		panic(refuseJava(p.pos(), "CREATE FUNCTION "+p.peek(1).text+" FROM METHOD"))
	case p.at("aggregate", "function") && p.peek(3).key == "from":
		panic(refuseJava(p.pos(), "CREATE AGGREGATE FUNCTION "+p.peek(2).text+" FROM CLASS"))
	case p.at("task"):
		panic(p.unsupported("CREATE TASK " + p.peek(1).text).
			WithHint("Run CALL from a scheduler such as cron. USING TTL and sliding windows need no task."))
	case p.at("role") && p.peek(2).key == "with" && p.atVoltPermission(3):
		panic(sql.Unsupported("a role with Volt's permissions").At(int(p.peek(3).pos())).
			WithHint("Create the role without WITH, and GRANT what it needs."))
	}
	return nil
}

var voltPermissions = setOf("adhoc admin allproc compoundproc defaultproc defaultprocread sql sqlread sysproc")

// atVoltPermission tells Volt's ADMIN from PostgreSQL's, which a role's name follows.
func (p *parser) atVoltPermission(n int) bool {
	return voltPermissions[p.peek(n).key] && !p.peek(n+1).isLabel()
}

// voltDrop reads the rest of a DROP of what only Volt has, or returns nil. No task
// or function can exist, so with IF EXISTS there is nothing to do.
func (p *parser) voltDrop() ast.Statement {
	if p.atAny("task", "function") && p.peek(2).key == "if" {
		kind := map[string]ast.ObjectKind{"task": ast.TaskObject, "function": ast.FunctionObject}[p.advance().key]
		node := &ast.Drop{Kind: kind, Names: []ast.Name{p.qualifiedName()}, IfExists: true}
		p.expect("if", "exists")
		return node
	}
	if !p.accept("procedure") {
		return nil
	}
	node := &ast.Drop{Kind: ast.ProcedureObject, IfExists: p.ifExists(), Names: commaList(p, p.procedureName)}
	node.IfExists, node.Cascade = p.lateIfExists(node.IfExists), p.cascade()
	return node
}

// lateIfExists reads the IF EXISTS that Volt puts after the name, unless there was one before it.
func (p *parser) lateIfExists(earlier bool) bool { return earlier || p.ifExists() }

// userTable reads USER, which PostgreSQL reserves, as the name of a relation.
func (p *parser) userTable() ast.Name {
	name := ast.Name{Pos: p.advance().pos(), Name: "user"}
	if p.index == 3 && p.tokens[0].key == "create" {
		p.remark(`USER is a reserved word: after FROM and JOIN write "user", since a bare USER there is the current role`)
	}
	return name
}

// remark sends the client a notice about how a clause is read.
func (p *parser) remark(message string) {
	if p.watcher != nil {
		p.watcher.Notice(sql.Errorf(sql.SuccessfulCompletion, "%s", message))
	}
}
