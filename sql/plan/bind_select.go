package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A selection is one SELECT while it is being bound.
type selection struct {
	scope *scope
	// targets has the outputs, and then what is computed only to sort by.
	targets []output
	visible int

	distinct   bool
	distinctOn []int // positions in targets
	order      []orderItem

	grouped   bool
	keys      []expr.Expr
	sets      [][]int
	having    expr.Expr
	calls     []*aggregate.Call
	callVars  []Var
	groupings []groupingCall
	// direct has the arguments of ordered-set aggregates that are one for a group.
	direct []expr.Expr

	definitions []*ast.Window
	windows     []*window
}

// An orderItem sorts by one of a selection's targets.
type orderItem struct {
	target                 int
	descending, nullsFirst bool
	written                ast.Expr
}

func tooComplex() error { return sql.Errorf(sql.StatementTooComplex, "stack depth limit exceeded") }

// bindQuery binds a whole query. outer is the scope around it, or nil.
func (b *binder) bindQuery(q *ast.Select, outer *scope) (*query, error) {
	// Views can nest, and multiply, beyond what the text of one statement does.
	if b.depth >= sql.MaxNesting || b.vars > sql.MaxPlanColumns {
		return nil, tooComplex()
	}
	b.depth++
	defer func() { b.depth-- }()
	return b.bindWith(q.With, ast.Statement(q) == b.top, outer, func(outer *scope) (*query, error) {
		var body *query
		var err error
		switch part := q.Body.(type) {
		case *ast.SelectCore:
			return b.bindSelect(part, q, outer)
		case *ast.Values:
			body, err = b.bindValues(part, outer)
		case *ast.SetOperation:
			body, err = b.bindSetOperation(part, outer)
		}
		if err != nil {
			return nil, err
		}
		return b.orderBody(body, q, outer)
	})
}

func (b *binder) bindSelect(core *ast.SelectCore, q *ast.Select, outer *scope) (*query, error) {
	s := &selection{scope: b.newScope(outer), distinct: core.Distinct, definitions: core.Windows}
	sc := s.scope
	sc.selection, sc.clause = s, inSelect
	node, err := b.bindFrom(nil, core.From, sc)
	if err != nil {
		return nil, err
	}
	if s.targets, err = b.bindTargets(core.Targets, sc); err != nil {
		return nil, err
	}
	s.visible = len(s.targets)
	if node, err = b.bindWhere(node, core.Where, sc); err != nil {
		return nil, err
	}
	if s.having, err = b.bindCondition(core.Having, sc, inHaving, inHaving); err != nil {
		return nil, err
	}
	if err := b.bindOrderBy(s, q.OrderBy); err != nil {
		return nil, err
	}
	if err := b.bindGroupBy(s, core); err != nil {
		return nil, err
	}
	if err := b.bindPredicates(s, core); err != nil {
		return nil, err
	}
	if err := b.bindDistinct(s, core); err != nil {
		return nil, err
	}
	if err := b.checkWindowDefinitions(s); err != nil {
		return nil, err
	}
	return b.assemble(s, node, q)
}

// orderBody applies ORDER BY and LIMIT to VALUES or to a set operation.
func (b *binder) orderBody(body *query, q *ast.Select, outer *scope) (*query, error) {
	s := &selection{scope: b.newScope(outer), targets: body.outputs, visible: len(body.outputs)}
	s.scope.ranges, s.scope.clause = []*rangeVar{newRange("", body.outputs, body.node.Output())}, "ORDER BY"
	if err := b.bindOrderBy(s, q.OrderBy); err != nil {
		return nil, err
	}
	if _, isSet := q.Body.(*ast.SetOperation); isSet && len(s.targets) > s.visible {
		return nil, sql.Errorf(sql.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
			WithDetail("Only result column names can be used, not expressions or functions.").
			WithHint("Add the expression/function to every SELECT, or move the UNION into a FROM clause.").
			At(s.targets[s.visible].position)
	}
	return b.assemble(s, body.node, q)
}

// assemble puts the steps of s on top of node, which yields the rows after WHERE.
func (b *binder) assemble(s *selection, node Node, q *ast.Select) (*query, error) {
	limit, err := b.bindLimit(q, s.scope)
	if err != nil {
		return nil, err
	}
	if s.grouped = s.grouped || s.having != nil || len(s.calls) > 0 || len(s.groupings) > 0; s.grouped {
		if node, err = b.group(s, node); err != nil {
			return nil, err
		}
	}
	if err := b.bindCombine(s.windowAggregates(), node); err != nil {
		return nil, err
	}
	if err := b.bindLocking(s, q); err != nil {
		return nil, err
	}
	node = b.addWindows(s, node)
	early, late := s.splitTargets(q)
	node = b.compute(node, early)
	columnOf := func(target int) Var { return varOf(s.targets[target].value.(*expr.Column)) }
	var order []SortKey
	for _, item := range s.order {
		order = append(order, SortKey{columnOf(item.target), item.descending, item.nullsFirst})
	}
	var unique []Var
	for _, target := range s.distinctOn {
		unique = append(unique, columnOf(target))
	}
	if s.distinct {
		node = &Distinct{over(node), unique}
	}
	if len(order) > 0 {
		node = &Sort{Unary: over(node), Keys: order}
	}
	if !s.distinct && len(unique) > 0 {
		node = &Distinct{over(node), unique}
	}
	if limit == nil || limit.Offset != nil || slices.ContainsFunc(valuesAt(late), containsSet) {
		node, late = b.compute(node, late), nil
	}
	if limit != nil {
		if limit.Unary, node = over(node), limit; q.WithTies {
			limit.Ties = order
		}
	}
	return &query{b.compute(node, late), s.targets[:s.visible]}, nil
}

func (s *selection) targetPlaces() []*expr.Expr {
	places := make([]*expr.Expr, len(s.targets))
	for i := range s.targets {
		places[i] = &s.targets[i].value
	}
	return places
}

// bindTargets binds a select list or a RETURNING list.
func (b *binder) bindTargets(targets []ast.Target, sc *scope) ([]output, error) {
	outputs := make([]output, 0, len(targets))
	for _, target := range targets {
		expanded, isStar, err := b.expandStar(target.Expr, sc)
		if !isStar {
			var out output
			out, err = b.bindTarget(target, sc)
			outputs = append(outputs, out)
		}
		if err != nil {
			return nil, err
		}
		if outputs = append(outputs, expanded...); len(outputs) > sql.MaxResultColumns {
			return nil, sql.Errorf(sql.TooManyColumns, "target lists can have at most %d entries", sql.MaxResultColumns)
		}
	}
	return outputs, nil
}

func (b *binder) bindTarget(target ast.Target, sc *scope) (out output, err error) {
	if ref, ok := target.Expr.(*ast.ColumnRef); ok {
		out, err = b.bindColumn(ref, sc)
	} else {
		out.value, err = b.bindExpr(target.Expr, sc)
	}
	out.name, out.position = cmp.Or(target.Alias, ast.ColumnName(target.Expr)), ast.Start(target.Expr)
	return out, err
}

// findTarget returns the output that an item of a clause names by its name or
// number, or -1 if the item is an expression of its own.
func (s *selection) findTarget(item ast.Expr, clause string) (found int, err error) {
	found = -1
	switch item := item.(type) {
	case *ast.ColumnRef:
		for i, out := range s.targets[:s.visible] {
			switch {
			case item.Relation != "" || out.name != item.Name:
			case found < 0:
				found = i
			case !expr.Equal(out.value, s.targets[found].value):
				return 0, sql.Errorf(sql.AmbiguousColumn, "%s \"%s\" is ambiguous", clause, item.Name).At(item.Position())
			}
		}
	case *ast.Literal:
		number, err := strconv.ParseInt(item.Text, 10, 32)
		if item.Kind != ast.Integer || err != nil {
			return 0, sql.Errorf(sql.SyntaxError, "non-integer constant in %s", clause).At(item.Position())
		}
		if found = int(number) - 1; found < 0 || found >= s.visible {
			return 0, sql.Errorf(sql.InvalidColumnReference, "%s position %d is not in select list", clause, number).At(item.Position())
		}
	}
	return found, nil
}

// targetFor returns the target that an item of ORDER BY or DISTINCT ON means,
// adding one if need be.
func (b *binder) targetFor(s *selection, item ast.Expr, clause string) (int, error) {
	found, err := s.findTarget(item, clause)
	if found >= 0 || err != nil {
		return found, err
	}
	value, err := b.bindExpr(item, s.scope)
	if err != nil {
		return 0, err
	}
	if found = slices.IndexFunc(s.targets, func(out output) bool { return expr.Equal(out.value, value) }); found >= 0 {
		return found, nil
	}
	s.targets = append(s.targets, output{value: value, position: ast.Start(item)})
	return len(s.targets) - 1, nil
}

// The uses of a type's operators, as errors name them.
const (
	forOrdering = "an ordering"
	forEquality = "an equality"
)

// comparable gives *e a type, and fails if that cannot be sorted or grouped.
func (b *binder) comparable(e *expr.Expr, use string) (err error) {
	if *e, err = b.typer.Known(*e); err != nil {
		return err
	}
	return checkComparable((*e).Type(), use)
}

func checkComparable(t types.Type, use string) error {
	if expr.IsOrdered(t) {
		return nil
	}
	err := sql.Errorf(sql.UndefinedFunction, "could not identify %s operator for type %s", use, t.Plain())
	if use == forOrdering {
		return err.WithHint("Use an explicit ordering operator or modify the query.")
	}
	return err
}

func (b *binder) bindOrderBy(s *selection, items []ast.Order) error {
	for _, item := range items {
		target, err := b.targetFor(s, item.Expr, "ORDER BY")
		if err != nil {
			return err
		}
		if err := b.comparable(&s.targets[target].value, forOrdering); err != nil {
			return locate(err, item.Expr)
		}
		if !s.sortsBy(target) {
			s.order = append(s.order, orderItem{target, item.Descending, item.NullsFirst, item.Expr})
		}
	}
	return nil
}

func (s *selection) sortsBy(target int) bool {
	return slices.ContainsFunc(s.order, func(item orderItem) bool { return item.target == target })
}

func (b *binder) bindDistinct(s *selection, core *ast.SelectCore) error {
	if len(core.DistinctOn) > 0 {
		s.distinct = false
		return b.bindDistinctOn(s, core.DistinctOn)
	}
	if !s.distinct {
		return nil
	}
	for i := range s.targets {
		out := &s.targets[i]
		if i >= s.visible {
			return sql.Errorf(sql.InvalidColumnReference, "for SELECT DISTINCT, ORDER BY expressions must appear in select list").At(out.position)
		}
		if err := b.comparable(&out.value, forEquality); err != nil {
			return sql.Locate(err, out.position)
		}
		s.distinctOn = append(s.distinctOn, i)
	}
	return nil
}

// bindDistinctOn also makes the order start with all the items.
func (b *binder) bindDistinctOn(s *selection, items []ast.Expr) error {
	for _, item := range items {
		target, err := b.targetFor(s, item, "DISTINCT ON")
		if err != nil {
			return err
		}
		if err := b.comparable(&s.targets[target].value, forEquality); err != nil {
			return locate(err, item)
		}
		s.distinctOn = append(s.distinctOn, target)
	}
	other := slices.IndexFunc(s.order, func(item orderItem) bool { return !slices.Contains(s.distinctOn, item.target) })
	for i, target := range s.distinctOn {
		if other >= 0 && !slices.ContainsFunc(s.order[:other], func(item orderItem) bool { return item.target == target }) {
			return sql.Errorf(sql.InvalidColumnReference, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions").At(ast.Start(items[i]))
		}
		if !s.sortsBy(target) {
			s.order = append(s.order, orderItem{target: target})
		}
	}
	return nil
}

// bindLimit returns a Limit with no input yet, or nil.
func (b *binder) bindLimit(q *ast.Select, sc *scope) (limit *Limit, err error) {
	if q.Limit == nil && q.Offset == nil {
		return nil, nil
	}
	if literal, ok := q.Limit.(*ast.Literal); ok && literal.Kind == ast.Null && q.WithTies {
		return nil, sql.Errorf(sql.InvalidRowCountInLimitClause, "row count cannot be null in FETCH FIRST ... WITH TIES clause")
	}
	limit = &Limit{}
	if limit.Offset, err = b.bindConstant(q.Offset, sc, "OFFSET", "OFFSET", types.Int8.Type()); err != nil {
		return nil, err
	}
	limit.Count, err = b.bindConstant(q.Limit, sc, "LIMIT", "LIMIT", types.Int8.Type())
	return limit, err
}

// bindConstant binds an argument, or nil, that may not differ between rows.
// With the zero type it keeps its own.
func (b *binder) bindConstant(e ast.Expr, sc *scope, construct, clause string, t types.Type) (expr.Expr, error) {
	if e == nil {
		return nil, nil
	}
	bound, err := b.bindScalar(e, sc, clause)
	if err == nil && !t.Is(types.Unknown) {
		bound, err = b.typer.Require(construct, bound, t)
	}
	if err != nil {
		return nil, locate(err, e)
	}
	if column := findColumn(bound, func(id int) bool { return sc.owner(id) != nil }); column != nil {
		position, _ := b.positionOf(column)
		return nil, sql.Errorf(sql.InvalidColumnReference, "argument of %s must not contain variables", construct).At(position)
	}
	return bound, nil
}
