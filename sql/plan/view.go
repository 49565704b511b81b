package plan

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A View is the query of a materialized view on a stream, split into what each
// writer computes and what each reader does. It never changes.
type View struct {
	Stream *catalog.Relation
	// Filter, which may be nil, Keys and Calls read the stream's columns by position.
	Filter expr.Expr
	Keys   []expr.Expr
	Calls  []*aggregate.Call
	// Having, which may be nil, and Outputs read the keys and then the calls.
	Having  expr.Expr
	Outputs []expr.Expr
	Columns []types.Column
}

// storedViews maps a weak pointer to a view's definition to its *View, so that
// a query on the view does not parse that again.
var storedViews sync.Map

// BindStoredView returns the View that a materialized view of cat stands for.
func BindStoredView(relation *catalog.Relation, cat *catalog.Catalog) (*View, error) {
	key := weak.Make(relation)
	if known, ok := storedViews.Load(key); ok && known.(*View).Stream == cat.Relation(relation.Stream) {
		return known.(*View), nil
	}
	stored, err := parseStored(relation.Query)
	if err != nil {
		return nil, err
	}
	view, err := bindView(stored, relation, &Context{Scope: cat.StoredScope(relation.Query)})
	if err != nil {
		return nil, err
	}
	if _, replaced := storedViews.Swap(key, view); !replaced {
		runtime.AddCleanup(relation, storedViews.Delete, any(key))
	}
	return view, nil
}

// BindView binds the query of a materialized view. It refuses one that cannot
// be kept up to date without keeping the stream's rows.
func BindView(written *ast.Select, ctx *Context) (*View, error) {
	return bindView(written, nil, ctx)
}

// bindView binds the query of relation, which is nil while it is being defined.
func bindView(written *ast.Select, relation *catalog.Relation, ctx *Context) (*View, error) {
	b, err := newBinder(ctx)
	if err != nil {
		return nil, err
	}
	b.view = relation
	q, err := b.bindQuery(written, nil)
	if err != nil {
		return nil, err
	}
	rows, err := b.branch(q)
	if err != nil {
		return nil, err
	}
	if len(b.typer.Params) > 0 {
		return nil, sql.Errorf(sql.FeatureNotSupported, "materialized views may not be defined using bound parameters")
	}
	view := &View{Outputs: refs(rows.Reads)}
	for i, out := range q.outputs {
		view.Columns = append(view.Columns, types.Column{Name: out.name, Type: rows.Reads[i].Type})
	}
	groups, input, err := view.takeGrouping(peel(rows.Node, append(placesOf(view.Outputs), &view.Having), &view.Having))
	if err != nil {
		return nil, err
	}
	writers := append(placesOf(view.Keys), &view.Filter)
	for _, call := range view.Calls {
		writers = append(writers, callPlaces(call)...)
	}
	input = peel(input, writers, &view.Filter)
	scan, ok := input.(*Scan)
	if !ok || scan.Relation.Kind != catalog.Stream {
		return nil, unmaintainable(input)
	}
	view.Stream = scan.Relation
	if err := finishExprs(writers, scan.all); err != nil {
		return nil, err
	}
	return view, finishExprs(append(placesOf(view.Outputs), &view.Having), groups)
}

// peel returns the node under any projections and filters. It makes the places
// read that node's columns, and adds the filters to the one that is condition.
func peel(node Node, places []*expr.Expr, condition *expr.Expr) Node {
	// Each projection can double an expression, and one SELECT makes no more than two.
	for projections := 0; projections <= 2; {
		switch n := node.(type) {
		case *Project:
			for _, place := range places {
				*place = substitute(*place, n.Vars, n.Exprs)
			}
			node, projections = n.Input, projections+1
		case *Filter:
			node, *condition = n.Input, expr.And(expr.And(n.Conditions...), *condition)
		default:
			return node
		}
	}
	return node
}

// takeGrouping sets the keys and calls from node, and returns their Vars and their input.
func (v *View) takeGrouping(node Node) (groups []Var, input Node, err error) {
	switch node := node.(type) {
	case *Distinct:
		if !slices.ContainsFunc(append(v.Outputs, v.Having), func(e expr.Expr) bool { return !readsOnly(e, node.Keys) }) {
			v.Keys = refs(node.Keys)
			return node.Keys, node.Input, nil
		}
	case *Aggregate:
		if len(node.Sets) > 1 || len(node.Groupings) > 0 {
			return nil, nil, sql.Unsupported("a materialized view with grouping sets").
				WithHint("Keep the finest groups in the view, and roll them up when reading it.")
		}
		for _, call := range node.Calls {
			if err := checkMaintainable(call); err != nil {
				return nil, nil, err
			}
		}
		v.Keys, v.Calls = node.Keys, node.Calls
		return node.Columns, node.Input, nil
	case *Scan:
		if node.Relation.Kind == catalog.Stream {
			return nil, nil, sql.Errorf(sql.FeatureNotSupported, "a view on a stream must aggregate its rows").
				WithDetail("A stream does not keep its rows, and this view would have to.").
				WithHint("Use GROUP BY, an aggregate function or DISTINCT. To keep every row, export the stream or use a table.")
		}
	}
	return nil, nil, unmaintainable(node)
}

func checkMaintainable(call *aggregate.Call) error {
	switch {
	case call.KeepsRows():
		return sql.Errorf(sql.FeatureNotSupported, "a view on a stream cannot use %s, which keeps every value", call.Name).
			WithHint("%s", call.SketchHint())
	case call.Distinct:
		return sql.Unsupported("%s(DISTINCT) in a view on a stream", call.Name).
			WithHint("Make the value a key of the view, and aggregate it when reading the view.")
	case len(call.Order) > 0:
		return sql.Unsupported("an aggregate with ORDER BY in a view on a stream")
	}
	return nil
}

// unmaintainable names the step of a query that a materialized view cannot have.
func unmaintainable(node Node) error {
	const whenReading = "Leave it out of the view, and use it in the query that reads the view."
	feature, hint := "a subquery", whenReading
	switch node := node.(type) {
	case *Scan:
		return sql.Unsupported("a materialized view on a %s", node.Relation.Kind).WithHint("Use an ordinary view, or CREATE TABLE AS.")
	case *Values:
		return sql.Unsupported("a materialized view that reads no stream").WithHint("Use an ordinary view, or CREATE TABLE AS.")
	case *Join, *Apply:
		feature, hint = "a join", "Aggregate the stream alone, and join the view when reading it."
	case *Append, *SetOperation:
		feature = "UNION, INTERSECT or EXCEPT"
	case *Sort:
		feature = "ORDER BY"
	case *Limit:
		feature = "LIMIT or OFFSET"
	case *Distinct:
		feature = "DISTINCT ON"
	case *Aggregate:
		feature = "a second level of grouping"
	case *Window:
		feature = "a window function"
	case *Expand:
		feature = "a set-returning function"
	case *With:
		feature = "WITH"
	}
	return sql.Unsupported("%s in a materialized view", feature).WithHint("%s", hint)
}

// finishExprs checks and folds expressions, and makes them read layout by position.
func finishExprs(places []*expr.Expr, layout []Var) (err error) {
	for _, place := range places {
		if containsSubquery(*place) {
			return unmaintainable(nil)
		}
		if changing := findChanging(*place); changing != nil {
			return sql.Errorf(sql.FeatureNotSupported, "a materialized view cannot use %s, whose value changes", changing).
				WithHint("Give the stream a column with that as its default, such as DEFAULT now(), and use the column.")
		}
		if *place, err = expr.Fold(expr.MapColumns(*place, func(id int) int { return Position(layout, id) })); err != nil {
			return err
		}
	}
	return nil
}

// findChanging returns a part of e that depends on when it is computed, or nil.
func findChanging(e expr.Expr) (found expr.Expr) {
	expr.Walk(e, func(node expr.Expr) bool {
		if found == nil && expr.OwnVolatility(node) > expr.Zoned {
			found = node
		}
		return found == nil
	})
	return found
}
