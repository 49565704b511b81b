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

// A View is the query of a materialized view, split into what each writer
// computes and what each reader does. It never changes.
type View struct {
	// Input holds only scans, filters, projections, inner and left joins, and appends.
	Input Node
	// Sources are the relations that Input scans, and Streams the streams among them.
	Sources []*catalog.Relation
	Streams []catalog.ID
	// Keys and Calls read the columns of Input by position.
	Keys  []expr.Expr
	Calls []*aggregate.Call
	// Repeats is set if the query does not aggregate. Equal rows then form a
	// group, which stands for as many rows as it counts.
	Repeats bool
	// Identity has, in such a view, the keys that name a row while its values change. It may be nil.
	Identity []int
	// Having, which may be nil, Outputs and Age read the keys and then the calls.
	Having  expr.Expr
	Outputs []expr.Expr
	Columns []types.Column
	// Age is the timestamptz that a TTL counts from.
	Age expr.Expr
	// Sliding is set if rows count only for a time. Turns, which read the keys and the calls, are
	// the times at which Having or Outputs change. A last call is then the group's clock.
	Sliding *Sliding
	Turns   []expr.Expr
	// History tells whether another definition can take over this one's states.
	History History

	// Ranking is set in the view of an alert that has a LIMIT. What it sorts by follows the Columns in Outputs.
	Ranking *Ranking

	// subscribed is set for the view of a Subscription, and alerts for that of an alert.
	subscribed, alerts bool
	// defersErrors is set if errors go to readers as a deferrer arranges, and followsTime if time changes a source.
	defersErrors, followsTime bool
	catalog                   weak.Pointer[catalog.Catalog]
}

// storedViews maps a weak pointer to a view's definition to its *View, so that
// a query on the view does not parse that again.
var storedViews sync.Map

// BindStoredView returns the View that a materialized view of cat stands for.
func BindStoredView(relation *catalog.Relation, cat *catalog.Catalog) (*View, error) {
	key, under := weak.Make(relation), weak.Make(cat)
	if known, ok := storedViews.Load(key); ok && known.(*View).catalog == under {
		return known.(*View), nil
	}
	stored, err := parseStored(relation.Query)
	if err != nil {
		return nil, err
	}
	view, err := bindView(stored, relation, relation.PartOf != 0, &Context{Scope: cat.StoredScope(relation.Query)})
	if err != nil {
		return nil, err
	}
	view.catalog = under
	if _, replaced := storedViews.Swap(key, view); !replaced {
		runtime.AddCleanup(relation, storedViews.Delete, any(key))
	}
	return view, nil
}

// Indexed returns the outputs that one of the view's indexes is on.
func (v *View) Indexed(relation *catalog.Relation, index *catalog.Index) (outputs []expr.Expr) {
	for _, position := range relation.Positions(index.Columns) {
		outputs = append(outputs, v.Outputs[position])
	}
	return outputs
}

// BindView binds the query of a materialized view. It refuses one that cannot
// be kept up to date, or not without keeping a stream's rows.
func BindView(written *ast.Select, ctx *Context) (*View, error) {
	return bindView(written, nil, false, ctx)
}

// BindAlertView is BindView for the view that an alert follows.
func BindAlertView(written *ast.Select, ctx *Context) (*View, error) {
	view, err := bindView(written, nil, true, ctx)
	return view, Reworded(err, "an alert")
}

// bindView binds the query of relation, which is nil while it is being defined.
func bindView(written *ast.Select, relation *catalog.Relation, alerts bool, ctx *Context) (*View, error) {
	b, err := newBinder(ctx)
	if err != nil {
		return nil, err
	}
	b.view, b.maintained = relation, true
	rows, columns, err := b.bindResult(written)
	if err != nil {
		return nil, err
	}
	if len(b.typer.Params) > 0 {
		return nil, sql.Errorf(sql.FeatureNotSupported, "materialized views may not be defined using bound parameters")
	}
	if alerts && b.plan.Locks {
		return nil, sql.Unsupported("a clause such as FOR UPDATE in an alert")
	}
	view := &View{Columns: columns, alerts: alerts}
	if alerts {
		if view.Ranking, err = takeAlertRanking(&rows); err != nil {
			return nil, err
		}
	}
	if relation != nil {
		view.Identity = b.identifyView(&rows, relation)
	}
	view.Outputs = refs(rows.Reads)
	if err := b.split(view, rows, relation); err != nil {
		return nil, err
	}
	if relation != nil {
		if err := view.follow(relation); err != nil {
			return nil, err
		}
	}
	return view, b.finishInput(view)
}

// bindResult binds a whole query, and describes its columns.
func (b *binder) bindResult(written *ast.Select) (rows Branch, columns []types.Column, err error) {
	q, err := b.bindQuery(written, nil)
	if err == nil {
		rows, err = b.branch(q)
	}
	for i := 0; err == nil && i < len(q.outputs); i++ {
		columns = append(columns, types.Column{Name: q.outputs[i].name, Type: rows.Reads[i].Type})
	}
	return rows, columns, err
}

// split finds the query's grouping, and makes Outputs and Having read its columns.
func (b *binder) split(v *View, rows Branch, relation *catalog.Relation) (err error) {
	readers := append(placesOf(v.Outputs), &v.Having)
	groups := v.takeGrouping(peel(rows.Node, readers, &v.Having))
	if groups == nil {
		v.takeRows(rows)
	} else if err := finishExprs(readers, v.takeClock(groups)); err != nil {
		return err
	}
	step := int64(0)
	if relation != nil {
		step = relation.Step
	}
	if err := b.slide(v, step); err != nil {
		return err
	}
	if err := v.checkInput(v.Input); err != nil {
		return err
	}
	return v.checkAggregation()
}

// follow applies what the stored definition says beside its query: dropped columns, a zone, epochs and a TTL.
func (v *View) follow(relation *catalog.Relation) (err error) {
	outputs, columns := v.Outputs, v.Columns
	v.Outputs, v.Columns = nil, nil
	for _, column := range relation.Columns {
		v.Outputs, v.Columns = append(v.Outputs, outputs[column.ID-1]), append(v.Columns, columns[column.ID-1])
	}
	for i := 0; v.Ranking != nil && i < len(v.Ranking.Order); i++ {
		key := &v.Ranking.Order[i]
		v.Outputs, key.Output = append(v.Outputs, outputs[key.Output]), len(v.Outputs)
	}
	v.dropUnreadCalls()
	v.defersErrors = relation.DefersErrors
	zone, err := types.LoadZone(relation.Zone)
	if err != nil {
		return err
	}
	v.Turns = findTurns(append(placesOf(v.Outputs), &v.Having))
	// Readers evaluate these, each in a zone of their own.
	for _, place := range append(placesOf(v.Outputs), &v.Having) {
		*place = expr.InZone(*place, zone)
	}
	for i := range min(len(v.Calls), len(relation.Epochs)) {
		v.Calls[i].Epoch = relation.Epochs[i]
	}
	if relation.TTL != nil {
		v.Age, err = ageOf(v.Outputs[relation.Position(relation.TTL.Column)], relation.Zone)
	}
	return err
}

func (v *View) dropUnreadCalls() {
	readers := append(placesOf(v.Outputs), &v.Having)
	read, calls := expr.ColumnsOf(append(slices.Clone(v.Outputs), v.Having)...), v.Calls
	moved := make([]int, len(v.Keys), len(v.Keys)+len(calls))
	for i := range moved {
		moved[i] = i
	}
	v.Calls = nil
	for i, call := range calls {
		if moved = append(moved, len(v.Keys)+len(v.Calls)); slices.Contains(read, len(v.Keys)+i) {
			v.Calls = append(v.Calls, call)
		}
	}
	for _, place := range readers {
		*place = expr.MapColumns(*place, func(column int) int { return moved[column] })
	}
}

// finishInput optimizes Input, and makes the keys and calls read it.
func (b *binder) finishInput(v *View) error {
	v.History = v.describe()
	writers := v.writers()
	input := Branch{Node: v.Input}
	for _, column := range v.Input.Output() {
		if slices.ContainsFunc(writers, func(place *expr.Expr) bool { return readsAny(*place, []Var{column}) }) {
			input.Reads = append(input.Reads, column)
		}
	}
	if err := b.optimize(&input); err != nil {
		return err
	}
	v.Input = input.Node
	switch v.noteTime(b.ctx.Scope.Catalog); {
	case v.defersErrors:
		if err := b.deferErrors(v); err != nil {
			return err
		}
	case !v.subscribed && (v.alerts || len(v.Streams) > 0):
		b.ignoreSourceErrors(v.Input)
	}
	return finishExprs(v.writers(), append(slices.Clip(v.Input.Output()), clock))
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

// takeGrouping sets the keys, the calls and their input from node, and returns
// their Vars. It returns nil if node does not group in a way that can be kept.
func (v *View) takeGrouping(node Node) []Var {
	switch node := node.(type) {
	case *Distinct:
		if !slices.ContainsFunc(append(v.Outputs, v.Having), func(e expr.Expr) bool { return !readsOnly(e, node.Keys) }) {
			v.Keys, v.Input = refs(node.Keys), node.Input
			return node.Keys
		}
	case *Aggregate:
		if len(node.Sets) == 1 && len(node.Groupings) == 0 {
			v.Keys, v.Calls, v.Input = node.Keys, node.Calls, node.Input
			return append([]Var{}, node.Columns...)
		}
	}
	return nil
}

// takeRows makes each column a key. Values that are equal but spelled differently are kept apart by their text.
func (v *View) takeRows(rows Branch) {
	v.Input, v.Keys, v.Having, v.Repeats = rows.Node, refs(rows.Reads), nil, true
	for i, column := range rows.Reads {
		if v.Outputs[i] = (&expr.Column{Index: i, T: column.Type, Name: column.Name}); column.Type.HasSpellings() {
			v.Keys = append(v.Keys, &expr.Cast{Arg: column.Ref(), T: types.Text.Type()})
		}
	}
}

// finishExprs checks and folds expressions, and makes them read layout by position.
func finishExprs(places []*expr.Expr, layout []Var) (err error) {
	for _, place := range places {
		if err := checkRepeatable(*place); err != nil {
			return err
		}
		if *place, err = expr.Fold(expr.MapColumns(*place, func(id int) int { return Position(layout, id) })); err != nil {
			return err
		}
	}
	return nil
}
