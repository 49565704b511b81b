package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/expr"
)

// An optimizer rewrites a tree in two passes: push, and then prune.
type optimizer struct {
	// used says, by ID, which Vars are read by the nodes pruned so far.
	used []bool
	// err is the first error of a constant expression.
	err error
	// joined counts the columns of the joins that it has ordered.
	joined int
	// maintained leaves conditions in filters, which a changed row can be put through.
	maintained bool
}

func (b *binder) optimize(root *Branch) error {
	o := &optimizer{used: make([]bool, b.vars), maintained: b.maintained}
	o.branch(root)
	if b.modifies {
		// An Action may hold subqueries that no node shows.
		for _, sub := range slices.Backward(b.subplans) {
			o.subplan(sub)
		}
	}
	return o.err
}

func (o *optimizer) branch(branch *Branch) {
	node := o.push(branch.Node, nil)
	o.useVars(branch.Reads)
	branch.Node = o.prune(node)
}

func (o *optimizer) subplan(sub *Subplan) {
	if !sub.optimized {
		sub.optimized = true
		o.branch(&sub.Branch)
	}
}

func (o *optimizer) fold(e expr.Expr) expr.Expr {
	folded, err := expr.Fold(e)
	if err != nil {
		o.err = cmp.Or(o.err, err)
		return e
	}
	return folded
}

// simplify folds conditions. It reports false if one of them is never true.
func (o *optimizer) simplify(conditions []expr.Expr) (simple []expr.Expr, possible bool) {
	folded := o.fold(expr.And(conditions...))
	for _, condition := range expr.Conjuncts(folded) {
		constant, ok := condition.(*expr.Const)
		if !ok {
			simple = append(simple, factor(condition)...)
		} else if constant.IsNull() || constant.Value.Ints[0] == 0 {
			return nil, false
		}
	}
	return simple, true
}

// factor returns conditions that together mean e. It takes out the equalities
// that every arm of an OR has, so that a join or an index can use them.
func factor(e expr.Expr) []expr.Expr {
	or, ok := e.(*expr.Logic)
	if !ok || !or.Or {
		return []expr.Expr{e}
	}
	has := func(list []expr.Expr, term expr.Expr) bool {
		return slices.ContainsFunc(list, func(other expr.Expr) bool { return expr.Equal(term, other) })
	}
	common, _ := partition(expr.Conjuncts(or.Args[0]), func(term expr.Expr) bool {
		operator, _, _, _ := expr.AsComparison(term)
		return operator == "=" && !isVolatile(term) &&
			!slices.ContainsFunc(or.Args[1:], func(arm expr.Expr) bool { return !has(expr.Conjuncts(arm), term) })
	})
	if len(common) == 0 {
		return []expr.Expr{e}
	}
	arms := make([]expr.Expr, len(or.Args))
	for i, arm := range or.Args {
		_, rest := partition(expr.Conjuncts(arm), func(term expr.Expr) bool { return has(common, term) })
		if arms[i] = expr.And(rest...); len(rest) == 0 {
			return common
		}
	}
	return append(common, expr.Or(arms...))
}

// push returns a node that yields the rows of node that meet the conditions,
// each of which it tests as early as it can. None of them is volatile.
func (o *optimizer) push(node Node, conditions []expr.Expr) Node {
	var early []expr.Expr
	switch node := node.(type) {
	case *Filter:
		return o.pushFilter(node, conditions)
	case *Barrier:
		return o.pushBarrier(node, conditions)
	case *Scan:
		if !o.maintained {
			conditions = chooseIndex(node, conditions)
		}
		return o.filter(node, conditions)
	case *Join:
		return o.pushJoin(node, conditions)
	case *Apply:
		return o.pushApply(node, conditions)
	case *Append:
		return o.pushAppend(node, conditions)
	case *With:
		return o.pushWith(node, conditions)
	case *Sort:
		node.Input = o.push(node.Input, conditions)
		return avoidSort(node, false)
	case *CTEScan:
		if cte := node.CTE; cte.inlined() {
			return o.push(&Project{over(cte.Node, node.Columns...), node.Columns, refs(cte.Reads)}, conditions)
		}
	case *Project:
		early, conditions = pushThrough(conditions, node.Vars, node.Exprs, nil)
	case *Expand:
		early, conditions = partition(conditions, func(e expr.Expr) bool { return !readsAny(e, node.Columns[len(node.Input.Output()):]) })
	case *Distinct:
		early, conditions = partition(conditions, func(e expr.Expr) bool { return readsAmong(e, node, node.Keys) })
	case *Window:
		early, conditions = partition(conditions, func(e expr.Expr) bool { return readsAmong(e, node, keyVars(node.Partition)) })
	case *Aggregate:
		if len(node.Sets) == 1 && len(node.Keys) > 0 {
			early, conditions = pushThrough(conditions, node.KeyVars, node.Keys, node.Columns[len(node.KeyVars):])
		}
	}
	for _, input := range node.Inputs() {
		*input = o.push(*input, early)
	}
	switch node := node.(type) {
	case *Limit:
		o.favorFirstRows(node)
	case *Aggregate:
		if !o.maintained {
			readExtreme(node)
		}
	}
	return o.filter(node, conditions)
}

// fewRows is the greatest LIMIT for which index lookups are taken to beat scans.
const fewRows = 10000

// favorFirstRows makes the input of limit start fast, if it may be slower in all.
func (o *optimizer) favorFirstRows(limit *Limit) {
	count := o.fold(limit.Count)
	if constant, ok := count.(*expr.Const); count == nil || ok && (constant.IsNull() || constant.Value.Ints[0] > fewRows) {
		return
	}
	if sort := limit.TopN(); sort != nil {
		limit.Input = avoidSort(sort, true)
		if scan, ids := scanUnder(sort.Input, []expr.Expr{sort.Keys[0].Var.Ref()}); scan != nil {
			sort.Source, sort.SourceKey = scan, ids[0]
		}
	}
	for node := limit.Input; ; node = *node.Inputs()[0] {
		switch node := node.(type) {
		case *Project:
		case *Join:
			node.Piecewise = node.RightProbe != nil
		default:
			return
		}
	}
}

func (o *optimizer) pushFilter(node *Filter, conditions []expr.Expr) Node {
	own, possible := o.simplify(node.Conditions)
	if !possible {
		return &Values{Base: node.Base}
	}
	volatile, movable := partition(own, isVolatile)
	return filtered(o.push(node.Input, append(movable, conditions...)), volatile)
}

// readsAmong reports whether all that e reads of node's columns is in vars.
func readsAmong(e expr.Expr, node Node, vars []Var) bool {
	return findColumn(e, func(id int) bool { return Position(vars, id) < 0 && Position(node.Output(), id) >= 0 }) == nil
}

func keyVars(keys []SortKey) []Var {
	vars := make([]Var, len(keys))
	for i, key := range keys {
		vars[i] = key.Var
	}
	return vars
}

// pushThrough splits off the conditions that can be tested before vars are
// computed as values. They read none of blocked, and no var that costs anything.
func pushThrough(conditions []expr.Expr, vars []Var, values []expr.Expr, blocked []Var) (early, late []expr.Expr) {
	early, late = partition(conditions, func(e expr.Expr) bool {
		return !readsAny(e, blocked) && findColumn(e, func(id int) bool {
			at := Position(vars, id)
			return at >= 0 && asColumn(values[at]) == nil
		}) == nil
	})
	for i, e := range early {
		early[i] = substitute(e, vars, values)
	}
	return early, late
}

// asColumn returns the column whose values and order e has, or nil.
func asColumn(e expr.Expr) *expr.Column {
	column, _ := expr.StripRelabel(e).(*expr.Column)
	return column
}

func (o *optimizer) pushApply(node *Apply, conditions []expr.Expr) Node {
	if expand, ok := node.Right.(*Expand); ok && !node.KeepLeft {
		if values, ok := expand.Input.(*Values); ok && len(values.Rows) == 1 && len(values.Columns) == 0 {
			expand.Unary = over(node.Left, expand.Columns...)
			return o.push(expand, conditions)
		}
	}
	late, early := partition(conditions, func(e expr.Expr) bool { return readsAny(e, node.Right.Output()) })
	node.Left, node.Right = o.push(node.Left, early), o.push(node.Right, nil)
	return o.filter(node, late)
}

func (o *optimizer) pushAppend(node *Append, conditions []expr.Expr) Node {
	late, early := partition(conditions, containsSubquery)
	for i := range node.Branches {
		branch := &node.Branches[i]
		renamed := make([]expr.Expr, len(early))
		for j, e := range early {
			renamed[j] = substitute(e, node.Columns, refs(branch.Reads))
		}
		branch.Node = o.push(branch.Node, renamed)
	}
	return o.filter(node, late)
}

// inlined reports whether the member is planned as part of its one reader.
func (cte *CTE) inlined() bool { return len(cte.readers) == 1 && !cte.shared }

func (o *optimizer) pushWith(node *With, conditions []expr.Expr) Node {
	node.CTEs = slices.DeleteFunc(node.CTEs, func(cte *CTE) bool { return cte.inlined() || len(cte.readers) == 0 && !cte.Modifies })
	for _, cte := range node.CTEs {
		cte.Node = o.push(cte.Node, nil)
	}
	if node.Input = o.push(node.Input, conditions); len(node.CTEs) == 0 {
		return node.Input
	}
	return node
}

// filter tests conditions on a node that has been optimized, with joins where
// those beat testing each row.
func (o *optimizer) filter(node Node, conditions []expr.Expr) Node {
	if len(conditions) == 0 {
		return node
	}
	nested, plain := partition(conditions, containsSubquery)
	node = lookUpOuter(node, plain)
	var rest []expr.Expr
	for _, condition := range nested {
		if join := o.semiJoin(node, condition); join != nil {
			node = join
		} else {
			rest = append(rest, condition)
		}
	}
	return filtered(node, rest)
}

// lookUpOuter filters node. Equality with an outer query's column becomes a join
// with that query's row, which hashes node once for all such rows.
func lookUpOuter(node Node, conditions []expr.Expr) Node {
	local, correlated := partition(conditions, func(e expr.Expr) bool { return readsOnly(e, node.Output()) })
	if len(correlated) == 0 {
		return filtered(node, conditions)
	}
	join := &Join{Binary: between(oneRow(), filtered(node, local))}
	for _, condition := range correlated {
		if outer, own, ok := equalitySides(condition, func(outer, own expr.Expr) bool {
			return !readsAny(outer, node.Output()) && readsOnly(own, node.Output()) && readsAny(own, node.Output())
		}); ok {
			join.LeftKeys, join.RightKeys = append(join.LeftKeys, outer), append(join.RightKeys, own)
		} else {
			join.Conditions = append(join.Conditions, condition)
		}
	}
	if outer, volatility := inspect(node); len(join.LeftKeys) == 0 || len(outer) > 0 || volatility == expr.Volatile {
		return filtered(node, conditions)
	}
	return join
}

// equalitySides returns the sides of an equality, in an order that fits accepts.
func equalitySides(e expr.Expr, fits func(a, b expr.Expr) bool) (a, b expr.Expr, ok bool) {
	operator, a, b, ok := expr.AsComparison(e)
	switch {
	case !ok || operator != "=":
		return nil, nil, false
	case fits(a, b):
		return a, b, true
	}
	return b, a, fits(b, a)
}
