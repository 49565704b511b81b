package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/label"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A Reader is the role that a statement is planned for. With the zero Reader no policy applies.
type Reader struct {
	Role catalog.ID
	// Rights has the present roles, owners and policies, which hold in an old snapshot too.
	Rights *catalog.Catalog
}

// A RowPolicy is what a relation's policies ask of a row, for one role.
type RowPolicy struct {
	// Condition reads Row, which has all the relation's columns.
	Row       []Var
	Condition expr.Expr
}

// readingRole returns the role whose policies apply. An ordinary view reads as its owner.
func (b *binder) readingRole() catalog.ID {
	if b.view == nil {
		return b.reader.Role
	}
	return cmp.Or(b.reader.Rights.Relation(b.view.ID), b.view).Owner
}

// sight returns how much of a relation the statement may see at this point.
func (b *binder) sight(relation *catalog.Relation) catalog.Sight {
	// Only a subscription reads a stream, which takes rows of any label.
	if b.reader.Rights == nil || !b.subscribed && (b.maintained || relation.Kind == catalog.Stream) {
		return catalog.SeesAll
	}
	return b.reader.Rights.Sight(b.readingRole(), relation)
}

// rowPolicy binds the policies of a relation. It returns nil if all rows may be seen.
func (b *binder) rowPolicy(relation *catalog.Relation) (*RowPolicy, error) {
	sight := b.sight(relation)
	if sight == catalog.SeesAll {
		return nil, nil
	}
	if slices.Contains(b.guarded, relation.ID) {
		return nil, sql.Errorf(sql.InvalidObjectDefinition, `infinite recursion detected in policy for relation "%s"`, relation.Name)
	}
	// What a policy mentions takes no privilege on its relation.
	defer func(guarded []catalog.ID, mentions []mention) { b.guarded, b.mentions = guarded, mentions }(b.guarded, b.mentions)
	b.guarded, b.plan.Restricted = append(b.guarded, relation.ID), cmp.Or(b.plan.Restricted, relation)

	bound := &RowPolicy{Row: b.relationVars(relation)}
	if sight == catalog.SeesByPolicy {
		for _, policy := range b.reader.Rights.PoliciesFor(b.readingRole(), relation) {
			condition, err := b.bindStoredPolicy(policy.Using, relation, bound.Row)
			if err != nil {
				return nil, unplaced(err)
			}
			bound.Condition = expr.Or(bound.Condition, condition)
		}
	}
	if bound.Condition == nil {
		bound.Condition = expr.Bool(false)
	}
	return bound, nil
}

func (b *binder) bindStoredPolicy(source *catalog.Source, relation *catalog.Relation, row []Var) (expr.Expr, error) {
	tree, err := parser.ParseExpr(source.SQL)
	if err != nil {
		return nil, err
	}
	ctx, typer, subplans := b.ctx, b.typer, len(b.subplans)
	defer func() { b.ctx, b.typer = ctx, typer }()
	if err := b.setContext(&Context{Scope: ctx.Scope.Catalog.StoredScope(source), Format: ctx.Format, Authorize: ctx.Authorize}); err != nil {
		return nil, err
	}
	condition, err := b.bindPolicy(tree, relation, row, source.SelfName)
	if err != nil {
		return nil, err
	}
	for _, sub := range b.subplans[subplans:] {
		anyNode(sub.Node, func(node Node) bool {
			for _, place := range exprPlaces(node) {
				*place = b.fixLabels(*place)
			}
			return false
		})
	}
	return b.fixLabels(condition), nil
}

func (b *binder) bindPolicy(tree ast.Expr, relation *catalog.Relation, row []Var, name string) (expr.Expr, error) {
	sc := b.newScope(nil)
	sc.ranges = append(sc.ranges, newRelationRange(name, b.ctx.Scope.Self(relation), row))
	return b.bindCondition(tree, sc, "POLICY", "policy expressions")
}

// CheckPolicy binds the condition of a new policy, so that ctx's scope records its names.
func CheckPolicy(condition ast.Expr, relation *catalog.Relation, ctx *Context) error {
	b, err := newBinder(ctx)
	if err != nil {
		return err
	}
	b.reader = Reader{}
	_, err = b.bindPolicy(condition, relation, b.relationVars(relation), relation.Name)
	return err
}

// fixLabels makes each call of visible answer for the role whose policy it is in.
// Otherwise a view would show its owner's expressions whatever its reader may see.
func (b *binder) fixLabels(e expr.Expr) expr.Expr {
	rights, role := b.reader.Rights, b.readingRole()
	return expr.Rewrite(e, func(node expr.Expr) expr.Expr {
		call, ok := node.(*expr.Call)
		if !ok || !slices.Contains(expr.Overloads("visible"), call.Func) {
			return nil
		}
		fixed := *call.Func
		fixed.Impl = func(*expr.Call, *expr.Env) expr.Kernel {
			reader := label.NewReader(rights, role)
			return func(args []*types.Vector, out *types.Vector) error {
				reader.Test(args[0], out.Ints)
				return nil
			}
		}
		return &expr.Call{Func: &fixed, Args: []expr.Expr{b.fixLabels(call.Args[0])}, T: call.T}
	})
}

// restrict returns node without the rows that policies hide. It yields the columns of a relation as row.
func (b *binder) restrict(relation *catalog.Relation, node Node, row []Var) (Node, error) {
	policy, err := b.rowPolicy(relation)
	if policy == nil {
		return node, err
	}
	node = guard(node, relation, substitute(policy.Condition, policy.Row, refs(row)))
	if relation.Kind == catalog.View {
		node = &Barrier{Unary: over(node), Relation: relation}
	}
	return node, nil
}

// checkCopy refuses COPY FROM for a role that policies apply to, as PostgreSQL does.
func (b *binder) checkCopy(relation *catalog.Relation) error {
	if b.sight(relation) != catalog.SeesAll {
		return sql.Errorf(sql.FeatureNotSupported, "COPY FROM not supported with row-level security").WithHint("Use INSERT statements instead.")
	}
	return b.authorize(relation, "INSERT")
}
