package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A binder resolves the names and types of one statement.
type binder struct {
	ctx   *Context
	typer *expr.Typer
	plan  *Plan
	top   ast.Statement
	// view is the view whose stored text is being bound, or nil.
	view *catalog.Relation
	// maintained is set for the query of a materialized view, which no executor runs.
	maintained bool
	// subscribed is set if that view is a subscription's, to which policies apply.
	subscribed bool
	// predicates is the WINDOW clause of a derived stream, or nil.
	predicates *predicateBinding
	// guarded are the relations whose policies are being bound for reader.
	reader  Reader
	guarded []catalog.ID

	vars, depth int
	mentions    []mention
	subplans    []*Subplan
	// lastSet is the position of the latest call of a set-returning function.
	lastSet int
	// records has the fields of the Vars that are records of a known shape.
	records map[int][]types.Column
	// modifies says that the statement has a Modify.
	modifies bool
}

// A mention is where the text refers to a column, for errors found later.
type mention struct {
	column   *expr.Column
	position int
}

// A query is a bound statement: the outputs are expressions over node's columns.
type query struct {
	node    Node
	outputs []output
}

// An output is one result column. Its value may be a literal or a parameter of
// no type yet, which the reader of the query decides.
type output struct {
	name     string
	value    expr.Expr
	position int
	origin   Origin
}

func (q *query) values() []expr.Expr {
	values := make([]expr.Expr, len(q.outputs))
	for i, out := range q.outputs {
		values[i] = out.value
	}
	return values
}

func newBinder(ctx *Context) (*binder, error) {
	b := &binder{plan: &Plan{}, reader: ctx.Reader}
	return b, b.setContext(ctx)
}

// setContext starts on a text whose names and literals ctx gives their meaning.
func (b *binder) setContext(ctx *Context) error {
	format, err := ctx.Scope.Format(ctx.Format)
	b.ctx, b.typer = ctx, &expr.Typer{Format: format, Params: slices.Clone(ctx.Params)}
	return err
}

func (b *binder) newVar(name string, t types.Type) Var {
	b.vars++
	return Var{ID: b.vars - 1, Type: t, Name: name}
}

// newVarFor returns a Var to hold the values of e.
func (b *binder) newVarFor(name string, e expr.Expr) Var {
	v := b.newVar(name, e.Type())
	if fields := b.fieldsOf(e); fields != nil {
		if b.records == nil {
			b.records = map[int][]types.Column{}
		}
		b.records[v.ID] = fields
	}
	return v
}

// mention returns a reference to v that is known to stand at position.
func (b *binder) mention(v Var, position int) expr.Expr {
	column := &expr.Column{Index: v.ID, T: v.Type, Name: v.Name}
	b.mentions = append(b.mentions, mention{column, position})
	return column
}

// positionOf returns where a reference stands. One that the binder made itself
// is not direct, and stands for the latest mention of its column.
func (b *binder) positionOf(column *expr.Column) (position int, direct bool) {
	for _, m := range b.mentions {
		if m.column == column {
			return m.position, true
		}
		if m.column.Index == column.Index {
			position = m.position
		}
	}
	return position, false
}

// bindStatement binds a query or a change of data, with its WITH clause.
func (b *binder) bindStatement(statement ast.Statement, outer *scope) (*query, error) {
	var with *ast.With
	var bind func(*scope) (*query, error)
	switch s := statement.(type) {
	case *ast.Select:
		return b.bindQuery(s, outer)
	case *ast.Insert:
		with, bind = s.With, func(sc *scope) (*query, error) { return b.bindInsert(s, sc) }
	case *ast.Update:
		with, bind = s.With, func(sc *scope) (*query, error) { return b.bindUpdate(s, sc) }
	case *ast.Delete:
		with, bind = s.With, func(sc *scope) (*query, error) { return b.bindDelete(s, sc) }
	default:
		return nil, sql.Unsupported("a plan for this kind of statement").At(statement.Position())
	}
	b.modifies = true
	return b.bindWith(with, statement == b.top, outer, func(sc *scope) (*query, error) {
		q, err := bind(sc)
		if err != nil {
			return nil, err
		}
		node := q.node
		for project, ok := node.(*Project); ok; project, ok = node.(*Project) {
			node = project.Input
		}
		if modify, ok := node.(*Modify); ok {
			modify.Counted = statement == b.top
		}
		return q, nil
	})
}

// returning puts a RETURNING list, which may be empty, on top of node.
func (b *binder) returning(node Node, sc *scope, targets []ast.Target) (*query, error) {
	defer sc.enter("RETURNING")()
	outputs, err := b.bindTargets(targets, sc)
	if err != nil {
		return nil, err
	}
	return b.computed(&query{node, outputs}), nil
}

// project computes exprs beside the columns of node, and returns a Var for
// each. A nil node stands for one row of no columns.
func (b *binder) project(node Node, exprs []expr.Expr) (Node, []Var) {
	if node == nil {
		node = oneRow()
	}
	project, vars := &Project{}, make([]Var, len(exprs))
	for i, e := range exprs {
		if column, ok := e.(*expr.Column); ok && Position(node.Output(), column.Index) >= 0 {
			vars[i] = varOf(column)
			continue
		}
		vars[i] = b.newVarFor("", e)
		project.Vars, project.Exprs = append(project.Vars, vars[i]), append(project.Exprs, e)
	}
	if len(project.Vars) == 0 {
		return node, vars
	}
	project.Unary = over(node, project.Vars...)
	return project, vars
}

// computed makes every output of q that has a type a column of its node.
func (b *binder) computed(q *query) *query {
	var vars []Var
	q.node, vars = b.project(q.node, slices.DeleteFunc(q.values(), isUntyped))
	for i := range q.outputs {
		if out := &q.outputs[i]; !isUntyped(out.value) {
			out.value, vars = vars[0].Ref(), vars[1:]
		}
	}
	return q
}

func isUntyped(e expr.Expr) bool { return e.Type().Is(types.Unknown) }

// branch returns q's outputs as columns. Those with no type become text.
func (b *binder) branch(q *query) (Branch, error) {
	values := q.values()
	for i := range values {
		var err error
		if values[i], err = b.typer.Known(values[i]); err != nil {
			return Branch{}, sql.Locate(err, q.outputs[i].position)
		}
	}
	node, vars := b.project(q.node, values)
	return Branch{node, vars}, nil
}

func filtered(node Node, conditions []expr.Expr) Node {
	if len(conditions) == 0 {
		return node
	}
	return &Filter{over(node), conditions}
}

// bindWhere filters node by a condition, which may be nil.
func (b *binder) bindWhere(node Node, condition ast.Expr, sc *scope) (Node, error) {
	bound, err := b.bindCondition(condition, sc, "WHERE", "WHERE")
	if err != nil {
		return nil, err
	}
	return filtered(node, expr.Conjuncts(bound)), nil
}

// bindCondition binds a boolean, or nil. Errors about its type name construct,
// and those about what it may hold name clause.
func (b *binder) bindCondition(e ast.Expr, sc *scope, construct, clause string) (expr.Expr, error) {
	if e == nil {
		return nil, nil
	}
	defer sc.enter(clause)()
	return b.bindBoolean(e, sc, construct)
}

// bindScalar binds an expression of the named clause.
func (b *binder) bindScalar(e ast.Expr, sc *scope, clause string) (expr.Expr, error) {
	defer sc.enter(clause)()
	return b.bindExpr(e, sc)
}

// locate is sql.Locate at the start of e, which is found only if it is needed.
func locate(err error, e ast.Expr) error {
	if err == nil {
		return nil
	}
	return sql.Locate(err, ast.Start(e))
}
