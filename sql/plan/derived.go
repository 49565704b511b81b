package plan

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A Derived is the query of a derived stream. Without a window, the rows of Input
// are the stream's. With one, they go into windows: the Keys are then plain
// columns of Input, and Having and Outputs make a row of each window that emits.
type Derived struct {
	*View
	// Open, Emit and Close read the columns of Input and then the Calls. One that
	// is absent is nil, and one that uses no aggregate is a plain column.
	Open, Emit, Close expr.Expr
}

// A predicateBinding is a WINDOW clause, on its way to the SELECT that it belongs to.
type predicateBinding struct {
	core    *ast.SelectCore
	written *ast.PredicateWindow
	derived *Derived
}

// BindDerived binds the query of a derived stream. window may be nil.
func BindDerived(written *ast.Select, window *ast.PredicateWindow, ctx *Context) (*Derived, error) {
	derived, err := bindDerived(written, window, ctx)
	return derived, Reworded(err, "a derived stream")
}

// Reworded makes the refusal of a materialized view that of something else which is kept up in the same way.
func Reworded(err error, subject string) error {
	if err == nil || sql.AsError(err).Code != sql.FeatureNotSupported {
		return err
	}
	reworded := *sql.AsError(err)
	reworded.Message = strings.NewReplacer("a materialized view", subject, "a view on", subject+" on").Replace(reworded.Message)
	if reworded.Hint == whenReading {
		reworded.Hint = ""
	}
	return &reworded
}

// BindStoredDerived returns the query of a derived stream of cat that reads streams.
func BindStoredDerived(relation *catalog.Relation, cat *catalog.Catalog) (*Derived, error) {
	stored, err := parseStored(relation.Query)
	if err != nil {
		return nil, err
	}
	window, err := parseStoredWindow(relation.Derivation.Window)
	if err != nil {
		return nil, unplaced(err)
	}
	derived, err := BindDerived(stored, window, &Context{Scope: cat.StoredScope(relation.Query)})
	if err != nil {
		return nil, unplaced(err)
	}
	return derived, nil
}

func parseStoredWindow(stored *catalog.PredicateWindow) (window *ast.PredicateWindow, err error) {
	if stored == nil {
		return nil, nil
	}
	parse := func(text string) *ast.StoredExpr {
		if text == "" || err != nil {
			return nil
		}
		condition := &ast.StoredExpr{Text: text}
		condition.Expr, err = parser.ParseExpr(text)
		return condition
	}
	window = &ast.PredicateWindow{Open: parse(stored.Open), Emit: parse(stored.Emit), Close: parse(stored.Close)}
	return window, err
}

func bindDerived(written *ast.Select, window *ast.PredicateWindow, ctx *Context) (*Derived, error) {
	b, err := newBinder(ctx)
	if err != nil {
		return nil, err
	}
	d := &Derived{View: &View{}}
	if b.maintained = true; window != nil {
		if b.predicates, err = startPredicates(d, written, window); err != nil {
			return nil, err
		}
	}
	q, err := b.bindQuery(written, nil)
	if err != nil {
		return nil, err
	}
	rows, err := b.branch(q)
	if err != nil {
		return nil, err
	}
	for i, out := range q.outputs {
		d.Columns = append(d.Columns, types.Column{Name: out.name, Type: rows.Reads[i].Type})
	}
	if window != nil {
		return d, b.finishWindows(d, rows)
	}
	var having expr.Expr
	if _, groups := peel(rows.Node, nil, &having).(*Aggregate); groups {
		return nil, sql.Errorf(sql.FeatureNotSupported, "a derived stream can aggregate only with a WINDOW clause").
			WithHint("Say when a row is due, as in WINDOW CLOSE WHEN count(*) = 100, or use a materialized view.")
	}
	return d, b.setDerivedInput(d, rows)
}

func startPredicates(d *Derived, query *ast.Select, window *ast.PredicateWindow) (*predicateBinding, error) {
	core, ok := query.Body.(*ast.SelectCore)
	switch {
	case !ok:
		return nil, sql.Errorf(sql.SyntaxError, "WINDOW must follow a single SELECT").At(window.Position()).
			WithHint("Put the union in FROM: SELECT .. FROM (.. UNION ALL ..) AS input WINDOW ..")
	case core.Distinct:
		return nil, sql.Unsupported("DISTINCT with a predicate window").At(core.Position()).WithHint("Use GROUP BY.")
	case window.Emit == nil && window.Close == nil:
		return nil, sql.Errorf(sql.InvalidObjectDefinition, "a window with neither EMIT nor CLOSE would never give a row").At(window.Position())
	}
	return &predicateBinding{core, window, d}, nil
}

// bindPredicates binds the WINDOW clause, if core is the SELECT that has it. Unlike
// HAVING, a condition may read any column of the row that has just arrived.
func (b *binder) bindPredicates(s *selection, core *ast.SelectCore) (err error) {
	p := b.predicates
	if p == nil || p.core != core {
		return nil
	}
	bind := func(condition *ast.StoredExpr, construct, clause string) (bound expr.Expr) {
		if condition != nil && err == nil {
			bound, err = b.bindCondition(condition.Expr, s.scope, construct, clause)
		}
		return bound
	}
	s.grouped = true
	p.derived.Open = bind(p.written.Open, "OPEN WHEN", "OPEN WHEN")
	p.derived.Emit = bind(p.written.Emit, "EMIT WHEN", inHaving)
	p.derived.Close = bind(p.written.Close, "CLOSE WHEN", inHaving)
	return err
}

// finishWindows splits a query with a window into what each writer computes, and what the committer does.
func (b *binder) finishWindows(d *Derived, rows Branch) error {
	d.Outputs = refs(rows.Reads)
	readers := append(placesOf(d.Outputs), &d.Having)
	top := peel(rows.Node, readers, &d.Having)
	groups := d.takeGrouping(top)
	if groups == nil {
		return unmaintainable(top)
	}
	if err := finishExprs(readers, groups); err != nil {
		return err
	}
	calls, conditions := groups[len(d.Keys):], []*expr.Expr{&d.Open, &d.Emit, &d.Close}
	early := placesOf(d.Keys)
	for _, condition := range conditions {
		if *condition != nil && !readsAny(*condition, calls) {
			early = append(early, condition)
		}
	}
	node, computed := b.project(d.Input, valuesAt(early))
	for i, place := range early {
		*place = computed[i].Ref()
	}
	places := slices.Concat(placesOf(d.Keys), conditions)
	for _, call := range d.Calls {
		places = append(places, callPlaces(call)...)
	}
	input := Branch{Node: node}
	for _, column := range node.Output() {
		if slices.ContainsFunc(places, func(place *expr.Expr) bool { return readsAny(*place, []Var{column}) }) {
			input.Reads = append(input.Reads, column)
		}
	}
	if err := finishExprs(places, slices.Concat(input.Reads, calls)); err != nil {
		return err
	}
	return b.setDerivedInput(d, input)
}

// setDerivedInput makes Input yield exactly the columns of rows, however it is optimized.
func (b *binder) setDerivedInput(d *Derived, rows Branch) error {
	if err := d.checkInput(rows.Node); err != nil {
		return err
	}
	if b.plan.Locks {
		return sql.Unsupported("a clause such as FOR UPDATE in a derived stream")
	}
	if len(d.Streams) == 0 {
		return sql.Errorf(sql.InvalidObjectDefinition, "a derived stream must read a stream").
			WithHint("To follow a table or a view, use CREATE STREAM .. AS CHANGES OF.")
	}
	columns := slices.Clone(rows.Reads)
	if err := b.optimize(&rows); err != nil {
		return err
	}
	b.ignoreSourceErrors(rows.Node)
	d.Input = &Append{Base{columns}, []Branch{rows}}
	return nil
}

// errDerived is the error for an insert into a derived stream.
func errDerived(relation *catalog.Relation) error {
	return sql.Errorf(sql.WrongObjectType, `cannot insert into %s "%s"`, relation.Noun(), relation.Name).
		WithDetail("It is derived from other relations.").WithHint("Write to those instead.")
}

// Reads reports whether Input needs the column at some position of a relation.
func (v *View) Reads(relation catalog.ID, position int) bool {
	return anyNode(v.Input, func(node Node) bool {
		scan, ok := node.(*Scan)
		return ok && scan.Relation.ID == relation && slices.Contains(scan.Positions, position)
	})
}

// Scanned returns the stream of each scan of one in Input.
func (d *Derived) Scanned() (streams []catalog.ID) {
	anyNode(d.Input, func(node Node) bool {
		if scan, ok := node.(*Scan); ok && scan.Relation.Kind == catalog.Stream {
			streams = append(streams, scan.Relation.ID)
		}
		return false
	})
	return streams
}
