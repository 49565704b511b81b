package parser

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A statementRule reads the rest of a statement, after its first word.
type statementRule func(*parser) ast.Statement

// statementRules has every statement but queries and DML.
var statementRules = map[string]statementRule{
	"create":   (*parser).create,
	"alter":    (*parser).alter,
	"drop":     (*parser).drop,
	"comment":  (*parser).comment,
	"refresh":  (*parser).refresh,
	"truncate": (*parser).truncate,
	"backup":   func(*parser) ast.Statement { return &ast.Backup{} },
	"copy":     (*parser).copy,
	"grant":    (*parser).grant,
	"revoke":   (*parser).revoke,

	"begin":     (*parser).begin,
	"start":     (*parser).startTransaction,
	"commit":    (*parser).commit,
	"end":       (*parser).commit,
	"rollback":  (*parser).rollback,
	"abort":     (*parser).rollback,
	"savepoint": (*parser).savepoint,
	"release":   (*parser).releaseSavepoint,

	"set":     (*parser).set,
	"reset":   (*parser).reset,
	"show":    (*parser).show,
	"discard": (*parser).discard,

	"prepare":    (*parser).prepare,
	"execute":    (*parser).execute,
	"deallocate": (*parser).deallocate,
	"declare":    (*parser).declare,
	"fetch":      (*parser).fetch,
	"move":       (*parser).fetch,
	"close":      (*parser).closeCursor,
	"listen":     (*parser).listen,
	"unlisten":   (*parser).unlisten,
	"notify":     (*parser).notify,
	"explain":    (*parser).explain,
	"subscribe":  (*parser).subscribe,
}

var unsupportedStatements = refusals{
	"analyse": "ANALYZE", "analyze": "ANALYZE", "checkpoint": "CHECKPOINT", "cluster": "CLUSTER",
	"do": "DO", "import": "IMPORT FOREIGN SCHEMA", "load": "LOAD", "lock": "LOCK", "reassign": "REASSIGN OWNED",
	"reindex": "REINDEX", "security": "SECURITY LABEL", "vacuum": "VACUUM",

	"dr": "Volt's DR TABLE",
}

func (p *parser) statement() ast.Statement {
	if rule, ok := statementRules[p.token().key]; ok {
		p.advance()
		return rule(p)
	}
	if statement := p.voltStatement(); statement != nil {
		return statement
	}
	p.refuseAny(unsupportedStatements)
	return p.queryOrChange()
}

// preparable reads the query or DML inside another statement.
func (p *parser) preparable() ast.Statement {
	if p.at("subscribe") {
		return p.located(func() ast.Statement { p.advance(); return p.subscribe() })
	}
	return p.located(p.queryOrChange)
}

// unsupportedObjects names the kinds of objects that weir lacks, by their first words.
var unsupportedObjects = func() refusals {
	kinds := refusals{}
	for kind := range strings.SplitSeq("access method,aggregate,cast,collation,constraint trigger,conversion,"+
		"database,default privileges,domain,event trigger,extension,foreign table,function,language,large object,"+
		"operator,owned,procedural language,procedure,publication,routine,rule,server,statistics,subscription,system,"+
		"tablespace,task,text search,transform,trigger,trusted language,type", ",") {
		first, _, _ := strings.Cut(kind, " ")
		kinds[first] = strings.ToUpper(kind)
	}
	return kinds
}()

// objectKind reads the kind of a relation, an index or a schema. It refuses
// the kinds that weir lacks, as objects of verb.
func (p *parser) objectKind(verb string) ast.ObjectKind {
	if kind, ok := objectKinds[p.token().key]; ok {
		if p.advance(); kind == ast.MaterializedViewObject {
			p.expect("view")
		}
		return kind
	}
	p.refuse(verb+" FOREIGN DATA WRAPPER", "foreign", "data")
	if kind, ok := unsupportedObjects[p.token().key]; ok {
		panic(p.unsupported(verb + " " + kind))
	}
	panic(p.syntaxError())
}

var objectKinds = map[string]ast.ObjectKind{
	"table": ast.TableObject, "stream": ast.StreamObject, "view": ast.ViewObject, "materialized": ast.MaterializedViewObject,
	"index": ast.IndexObject, "sequence": ast.SequenceObject, "schema": ast.SchemaObject, "alert": ast.AlertObject,
}

// nameReader returns the reader for the names of a kind of object.
func (p *parser) nameReader(kind ast.ObjectKind) func() ast.Name {
	switch kind {
	case ast.SchemaObject, ast.RoleObject, ast.DatabaseObject, ast.TargetObject:
		return p.unqualifiedName
	}
	return p.qualifiedName
}

// acceptRoleKeyword reads ROLE, USER or GROUP as the object of verb.
func (p *parser) acceptRoleKeyword(verb string) bool {
	if p.at("user", "mapping", "for") || p.at("user", "mapping", "if") {
		panic(p.unsupported(verb + " USER MAPPING"))
	}
	return p.acceptAny("role", "user", "group")
}

func (p *parser) drop() ast.Statement {
	if p.acceptRoleKeyword("DROP") {
		node := &ast.DropRole{IfExists: p.ifExists(), Roles: commaList(p, p.role)}
		node.IfExists = p.lateIfExists(node.IfExists)
		return node
	}
	if statement := p.voltDrop(); statement != nil {
		return statement
	}
	if p.accept("policy") {
		return p.dropPolicy()
	}
	node := &ast.Drop{Kind: p.objectKind("DROP")}
	node.Concurrently = node.Kind == ast.IndexObject && p.accept("concurrently")
	node.IfExists = p.ifExists()
	node.Names = commaList(p, p.nameReader(node.Kind))
	node.IfExists, node.Cascade = p.lateIfExists(node.IfExists), p.cascade()
	return node
}

func (p *parser) comment() ast.Statement {
	p.expect("on")
	node := &ast.Comment{}
	switch pos := p.peek(1).pos(); {
	case p.accept("column"):
		column := columnOf(pos, p.dottedName())
		if column.Relation == "" {
			panic(sql.Errorf(sql.SyntaxError, "column name must be qualified"))
		}
		node.Kind, node.Member = ast.ColumnObject, column.Name
		node.Name = ast.Name{Pos: pos, Schema: column.Schema, Name: column.Relation}
	case p.atAny("constraint", "policy"):
		if node.Kind = ast.PolicyObject; p.advance().key == "constraint" {
			node.Kind = ast.ConstraintObject
		}
		node.Member = p.name()
		p.expect("on")
		node.Name = p.qualifiedName()
	case p.accept("role"):
		node.Kind, node.Name = ast.RoleObject, p.unqualifiedName()
	case p.accept("database"):
		node.Kind, node.Name = ast.DatabaseObject, p.unqualifiedName()
	default:
		node.Kind = p.objectKind("COMMENT ON")
		node.Name = p.nameReader(node.Kind)()
	}
	if p.expect("is"); !p.accept("null") {
		node.Comment = p.stringValue()
	}
	return node
}
