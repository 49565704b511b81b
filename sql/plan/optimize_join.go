package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
)

// scanRows is the size that every relation is taken to have. Estimates only
// rank the inputs of a join by how far their conditions narrow them.
const scanRows = 1e6

func estimate(node Node) float64 {
	var rows, first float64
	for _, input := range slices.Backward(node.Inputs()) {
		first = estimate(*input)
		rows = max(rows, first)
	}
	switch node := node.(type) {
	case *Values:
		return float64(len(node.Rows))
	case *Scan:
		switch {
		case node.unique:
			return 1
		case len(node.Keys) > 0:
			return scanRows / 1000
		}
		return scanRows
	case *CTEScan, *WorkScan:
		return scanRows / 100
	case *Filter:
		for _, condition := range node.Conditions {
			if operator, _, _, _ := expr.AsComparison(condition); operator == "=" {
				rows /= 30
			}
			rows /= 3
		}
	case *Expand:
		return rows * 100
	case *Limit:
		return min(rows, 100)
	case *Aggregate:
		if len(node.Keys) == 0 {
			return 1
		}
		return rows / 10
	case *Join:
		if node.Kind != Left && node.Kind != Full && len(node.LeftKeys) > 0 {
			return min(first, rows/2)
		}
	}
	return rows
}

func (o *optimizer) pushJoin(join *Join, conditions []expr.Expr) Node {
	left, right := join.Left.Output(), join.Right.Output()
	if join.Kind == Left && slices.ContainsFunc(conditions, func(e expr.Expr) bool { return rejectsNull(e, right) }) {
		join.Kind = Inner
	}
	own, possible := o.simplify(join.Conditions)
	if !possible {
		own = []expr.Expr{expr.Bool(false)}
	}
	var toLeft, toRight []expr.Expr
	switch join.Kind {
	case Inner:
		graph := &joinGraph{optimizer: o, conditions: append(own, conditions...)}
		graph.add(join.Left)
		graph.add(join.Right)
		// In a chain, each join may pass on the columns of all the inputs.
		if o.joined += len(graph.inputs) * max(len(graph.inputs), len(left)+len(right)) / 2; o.joined > sql.MaxPlanColumns {
			o.err = cmp.Or(o.err, tooComplex())
			return join
		}
		return graph.plan()
	case Left:
		conditions, toLeft = partition(conditions, func(e expr.Expr) bool { return readsAny(e, right) })
		own, toRight = partition(own, func(e expr.Expr) bool { return readsAny(e, left) || isVolatile(e) })
	}
	return o.filter(o.join(join.Kind, o.push(join.Left, toLeft), o.push(join.Right, toRight), own), conditions)
}

// rejectsNull reports whether e is known not to be true when all of vars are NULL.
func rejectsNull(e expr.Expr, vars []Var) bool {
	_, left, right, ok := expr.AsComparison(e)
	return ok && slices.ContainsFunc([]expr.Expr{left, right}, func(side expr.Expr) bool {
		column := asColumn(side)
		return column != nil && Position(vars, column.Index) >= 0
	})
}

// join joins two optimized nodes. With no equality to hash, it looks the rows of
// one side up in an index if it can, rather than try every pair.
func (o *optimizer) join(kind JoinKind, left, right Node, conditions []expr.Expr) Node {
	join := link(kind, left, right, conditions)
	switch {
	case len(join.LeftKeys) > 0 || kind == Full || o.maintained || slices.ContainsFunc(conditions, isVolatile):
		return join
	case narrowForEachRow(right, conditions):
	case kind == Inner && narrowForEachRow(left, conditions):
		left, right = right, left
	default:
		return join
	}
	right = filtered(right, conditions)
	return &Apply{Binary: between(left, right), Outer: readsOf(right, left), KeepLeft: kind == Left}
}

// narrowForEachRow narrows the scan that node filters, if the conditions of a
// join give it keys or both ends of a range.
func narrowForEachRow(node Node, conditions []expr.Expr) bool {
	if filter, ok := node.(*Filter); ok && !slices.ContainsFunc(filter.Conditions, isVolatile) {
		node = filter.Input
	}
	scan, ok := node.(*Scan)
	if !ok || len(scan.Keys) > 0 || scan.Low != nil && scan.High != nil {
		return false
	}
	for _, p := range scan.paths() {
		if a := scan.match(p, conditions); p.index != nil && (len(a.keys) > 0 || a.low != nil && a.high != nil) {
			scan.Index, scan.Keys, scan.Low, scan.High = p.index, a.keys, a.low, a.high
			return true
		}
	}
	return false
}

// link joins two optimized nodes.
func link(kind JoinKind, left, right Node, conditions []expr.Expr) *Join {
	join := &Join{Binary: between(left, right), Kind: kind}
	if kind == Semi || kind == Anti {
		join.Columns = left.Output()
	}
	for _, condition := range conditions {
		if a, b, ok := joinKeys(condition, left.Output(), right.Output()); ok {
			join.LeftKeys, join.RightKeys = append(join.LeftKeys, a), append(join.RightKeys, b)
		} else {
			join.Conditions = append(join.Conditions, condition)
		}
	}
	if kind != Full {
		join.RightProbe = findProbe(right, join.RightKeys, estimate(left) < scanRows)
	}
	if kind == Inner || kind == Semi {
		join.LeftProbe = findProbe(left, join.LeftKeys, estimate(right) < scanRows)
	}
	return join
}

// joinKeys returns the sides of an equality between a left and a right value.
func joinKeys(e expr.Expr, left, right []Var) (a, b expr.Expr, ok bool) {
	return equalitySides(e, func(a, b expr.Expr) bool {
		return readsAny(a, left) && !readsAny(a, right) && readsAny(b, right) && !readsAny(b, left) && !isVolatile(e)
	})
}

// A joinGraph holds inner joins, whose inputs may be joined in any order.
type joinGraph struct {
	*optimizer
	inputs     []Node
	conditions []expr.Expr
}

func (g *joinGraph) add(node Node) {
	var conditions []expr.Expr
	var inputs []Node
	switch node := node.(type) {
	case *Filter:
		conditions, inputs = node.Conditions, []Node{node.Input}
	case *Join:
		if node.Kind == Inner {
			conditions, inputs = node.Conditions, []Node{node.Left, node.Right}
		}
	}
	conditions, possible := g.simplify(conditions)
	if inputs == nil || !possible || slices.ContainsFunc(conditions, isVolatile) {
		g.inputs = append(g.inputs, node)
		return
	}
	// An inner condition goes first, since it may guard an outer one from an error.
	g.conditions = append(conditions, g.conditions...)
	for _, input := range inputs {
		g.add(input)
	}
}

// A joinEdge is a condition, and the inputs that it reads.
type joinEdge struct {
	condition expr.Expr
	inputs    []int
}

// plan starts with the input that is narrowed most, and adds one at a time.
func (g *joinGraph) plan() Node {
	edges, last := g.pushToInputs()
	joined := make([]bool, len(g.inputs))
	var node Node
	for range g.inputs {
		best, least := -1, math.Inf(1)
		for i := range g.inputs {
			if joined[i] {
				continue
			}
			if cost := growth(node, g.inputs[i], completedBy(edges[i], joined, i)); best < 0 || cost < least {
				best, least = i, cost
			}
		}
		if joined[best] = true; node == nil {
			node = g.inputs[best]
		} else {
			node = g.join(Inner, node, g.inputs[best], completedBy(edges[best], joined, best))
		}
	}
	return filtered(node, last)
}

// pushToInputs optimizes each input with the conditions on it alone. It returns
// the edges of each input, and the conditions that have to wait for all.
func (g *joinGraph) pushToInputs() (edges [][]joinEdge, last []expr.Expr) {
	owners := map[int]int{}
	for i, input := range g.inputs {
		for _, v := range input.Output() {
			owners[v.ID] = i
		}
	}
	own := make([][]expr.Expr, len(g.inputs))
	edges = make([][]joinEdge, len(g.inputs))
	for _, condition := range g.conditions {
		edge := joinEdge{condition: condition}
		for _, id := range expr.ColumnsOf(condition) {
			if i, ok := owners[id]; ok && !slices.Contains(edge.inputs, i) {
				edge.inputs = append(edge.inputs, i)
			}
		}
		switch {
		case isVolatile(condition):
			last = append(last, condition)
		case len(edge.inputs) == 0:
			own[0] = append(own[0], condition)
		case len(edge.inputs) == 1:
			own[edge.inputs[0]] = append(own[edge.inputs[0]], condition)
		default:
			for _, i := range edge.inputs {
				edges[i] = append(edges[i], edge)
			}
		}
	}
	for i, input := range g.inputs {
		g.inputs[i] = g.push(input, own[i])
	}
	return edges, last
}

// completedBy returns the conditions that can be tested once next is joined too.
func completedBy(edges []joinEdge, joined []bool, next int) (conditions []expr.Expr) {
	for _, edge := range edges {
		if !slices.ContainsFunc(edge.inputs, func(i int) bool { return i != next && !joined[i] }) {
			conditions = append(conditions, edge.condition)
		}
	}
	return conditions
}

// growth ranks next by how many rows it may make of each row of node, which is
// nil at the start.
func growth(node, next Node, conditions []expr.Expr) float64 {
	rows := estimate(next)
	var keys []expr.Expr
	for _, condition := range conditions {
		if _, key, ok := joinKeys(condition, node.Output(), next.Output()); ok {
			keys = append(keys, key)
		}
	}
	switch {
	case node == nil || rows <= 1:
		return rows / scanRows
	case len(conditions) == 0:
		return rows * scanRows
	case len(keys) == 0:
		return rows
	}
	if probe := findProbe(next, keys, false); probe != nil && probe.isUnique() {
		return rows / scanRows
	}
	return 1 + rows/scanRows
}

// semiJoin returns a join that filters node as condition does, if that is IN,
// EXISTS or NOT EXISTS and its query can be run once. Otherwise it returns nil.
func (o *optimizer) semiJoin(node Node, condition expr.Expr) Node {
	kind := Semi
	if args := condition.Children(); len(args) == 1 && args[0].Type() == condition.Type() && expr.Equal(condition, expr.Not(args[0])) {
		kind, condition = Anti, args[0]
	}
	sub, ok := condition.(*Subquery)
	if !ok || sub.Plan.optimized || !slices.EqualFunc(sub.Args[:len(sub.Plan.Outer)], refs(sub.Plan.Outer), expr.Equal) {
		return nil
	}
	p := sub.Plan
	right, conditions := p.Node, []expr.Expr(nil)
	switch {
	case p.Kind == ExistsSubquery:
		right, conditions = existenceTest(right)
	case p.Kind == AnySubquery && kind == Semi:
		conditions = expr.Conjuncts(substitute(p.Test, p.Operands, sub.Args[len(p.Outer):]))
	}
	if len(readsOf(right, node)) > 0 || !slices.ContainsFunc(conditions, func(e expr.Expr) bool {
		_, _, ok := joinKeys(e, node.Output(), right.Output())
		return ok
	}) {
		return nil
	}
	p.optimized = true
	conditions, own := partition(conditions, func(e expr.Expr) bool { return readsAny(e, node.Output()) })
	return link(kind, node, o.push(filtered(right, own), nil), conditions)
}

// existenceTest returns the conditions that some row of input has to meet for
// node to yield anything.
func existenceTest(node Node) (input Node, conditions []expr.Expr) {
	for {
		switch n := node.(type) {
		case *Project, *Sort, *Distinct:
			node = *n.Inputs()[0]
		case *Filter:
			return n.Input, n.Conditions
		default:
			return node, nil
		}
	}
}
