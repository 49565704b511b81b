package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A withClause is a WITH while it is being bound.
type withClause struct {
	recursive bool
	scope     *scope
	// bound lists the members, each after those that it reads.
	bound []*CTE
	// active lists the members that are being bound, innermost last.
	active []*cteBinding
}

// A cteBinding is the name of a member of WITH.
type cteBinding struct {
	written *ast.CommonTable
	with    *withClause
	cte     *CTE
	// outputs are known once the member, or its non-recursive term, is bound.
	outputs []output
	done    bool
	// work is the member's reference to itself, which stands at workPosition.
	work         *WorkScan
	workPosition int
}

func (sc *scope) findCTE(name ast.Name) *cteBinding {
	for ; sc != nil && name.Schema == ""; sc = sc.outer {
		if binding := sc.ctes[name.Name]; binding != nil && (binding.done || binding.with.recursive) {
			return binding
		}
	}
	return nil
}

// bindWith binds a WITH clause, which may be nil, and then the body that it belongs to.
func (b *binder) bindWith(written *ast.With, topLevel bool, outer *scope, body func(*scope) (*query, error)) (*query, error) {
	if written == nil {
		return body(outer)
	}
	// Members that read one another nest as deeply as subqueries do.
	if len(written.Queries) > sql.MaxNesting {
		return nil, tooComplex()
	}
	with := &withClause{recursive: written.Recursive, scope: b.newScope(outer)}
	with.scope.ctes = map[string]*cteBinding{}
	for _, member := range written.Queries {
		if with.scope.ctes[member.Name] != nil {
			return nil, sql.Errorf(sql.DuplicateAlias, "WITH query name \"%s\" specified more than once", member.Name).At(member.Position())
		}
		_, isSelect := member.Query.(*ast.Select)
		if !isSelect && !topLevel {
			return nil, sql.Errorf(sql.FeatureNotSupported, "WITH clause containing a data-modifying statement must be at the top level").At(member.Position())
		}
		with.scope.ctes[member.Name] = &cteBinding{written: member, with: with, cte: &CTE{Name: member.Name, Modifies: !isSelect}}
	}
	for _, member := range written.Queries {
		if err := b.bindCTE(with.scope.ctes[member.Name]); err != nil {
			return nil, err
		}
	}
	q, err := body(with.scope)
	if err != nil {
		return nil, err
	}
	q.node = &With{over(q.node), with.bound}
	return q, nil
}

// bindCTE binds a member, unless one that comes earlier and reads it already has.
func (b *binder) bindCTE(binding *cteBinding) (err error) {
	if binding.done {
		return nil
	}
	with, cte := binding.with, binding.cte
	with.active = append(with.active, binding)
	var q *query
	if union := binding.union(); union != nil && with.recursive {
		q, err = b.bindRecursive(binding, union)
	} else {
		q, err = b.bindStatement(binding.written.Query, with.scope)
	}
	if err != nil {
		return err
	}
	if cte.Branch, err = b.branch(q); err != nil {
		return err
	}
	var volatility expr.Volatility
	cte.outer, volatility = inspect(cte.Node)
	cte.shared = cte.Modifies || binding.written.Materialized || volatility == expr.Volatile || binding.work != nil
	with.active, with.bound, binding.done = with.active[:len(with.active)-1], append(with.bound, cte), true
	return binding.setOutputs(q.outputs, cte.Reads)
}

// union returns the member's query if it has the form that may be recursive.
func (binding *cteBinding) union() *ast.SetOperation {
	if q, ok := binding.written.Query.(*ast.Select); ok {
		if operation, ok := q.Body.(*ast.SetOperation); ok && operation.Operator == ast.Union {
			return operation
		}
	}
	return nil
}

func (binding *cteBinding) setOutputs(outputs []output, vars []Var) error {
	written := binding.written
	if len(written.Columns) > len(outputs) {
		return sql.Errorf(sql.InvalidColumnReference, "WITH query \"%s\" has %d columns available but %d columns specified",
			written.Name, len(outputs), len(written.Columns)).At(written.Position())
	}
	binding.outputs = append([]output{}, outputs...)
	for i := range outputs {
		if binding.outputs[i].value = vars[i].Ref(); i < len(written.Columns) {
			binding.outputs[i].name = written.Columns[i].Name
		}
	}
	return nil
}

// scanCTE binds a reference to a member of WITH.
func (b *binder) scanCTE(binding *cteBinding, position int) (Node, *rangeVar, error) {
	var err error
	isActive := slices.Contains(binding.with.active, binding)
	if isActive {
		err = binding.checkSelfReference(position)
	} else if err = b.bindCTE(binding); err == nil && binding.cte.Modifies && len(binding.outputs) == 0 {
		err = sql.Errorf(sql.FeatureNotSupported, "WITH query \"%s\" does not have a RETURNING clause", binding.cte.Name).At(position)
	}
	if err != nil {
		return nil, nil, err
	}
	vars := make([]Var, len(binding.outputs))
	for i, out := range binding.outputs {
		vars[i] = b.newVarFor(out.name, out.value)
	}
	r := newRange(binding.cte.Name, binding.outputs, vars)
	if isActive {
		binding.work, binding.workPosition = &WorkScan{Base{vars}, binding.cte}, position
		return binding.work, r, nil
	}
	scan := &CTEScan{Base{vars}, binding.cte}
	for _, hidden := range binding.cte.Reads[len(vars):] {
		yield(scan, b.newVar(hidden.Name, hidden.Type))
	}
	binding.cte.readers = append(binding.cte.readers, scan)
	return scan, r, nil
}

func (binding *cteBinding) checkSelfReference(position int) error {
	name, active := binding.cte.Name, binding.with.active
	switch {
	case active[len(active)-1] != binding:
		return sql.Errorf(sql.FeatureNotSupported, "mutual recursion between WITH items is not implemented").At(binding.written.Position())
	case binding.cte.Modifies:
		return sql.Errorf(sql.InvalidRecursion, "recursive query \"%s\" must not contain data-modifying statements", name).At(binding.written.Position())
	case binding.union() == nil:
		return sql.Errorf(sql.InvalidRecursion, "recursive query \"%s\" does not have the form non-recursive-term UNION [ALL] recursive-term", name).
			At(binding.written.Position())
	case binding.outputs == nil:
		return misplacedRecursion(name, "within its non-recursive term").At(position)
	case binding.work != nil:
		return misplacedRecursion(name, "more than once").At(position)
	}
	return nil
}

func misplacedRecursion(name, where string) *sql.Error {
	return sql.Errorf(sql.InvalidRecursion, "recursive reference to query \"%s\" must not appear %s", name, where)
}

// bindRecursive binds a union whose right side may read the member itself.
func (b *binder) bindRecursive(binding *cteBinding, union *ast.SetOperation) (*query, error) {
	written := binding.written.Query.(*ast.Select)
	return b.bindWith(written.With, false, binding.with.scope, func(sc *scope) (*query, error) {
		seed, err := b.bindQuery(union.Left, sc)
		if err != nil {
			return nil, err
		}
		rows, err := b.branch(seed)
		if err != nil {
			return nil, err
		}
		if err := binding.setOutputs(seed.outputs, rows.Reads); err != nil {
			return nil, err
		}
		step, err := b.bindQuery(union.Right, sc)
		if err != nil {
			return nil, err
		}
		pair, outputs, err := b.pair(union, seed, step)
		switch {
		case err != nil:
			return nil, err
		case binding.work == nil:
			return b.orderBody(&query{combine(ast.Union, pair), outputs}, written, sc)
		}
		return &query{&Recursion{pair, binding.cte}, outputs}, b.checkRecursion(binding, written, &pair)
	})
}

func (b *binder) checkRecursion(binding *cteBinding, written *ast.Select, pair *Pair) error {
	name := binding.cte.Name
	switch {
	case len(written.OrderBy) > 0:
		return sql.Errorf(sql.FeatureNotSupported, "ORDER BY in a recursive query is not implemented").At(ast.Start(written.OrderBy[0].Expr))
	case written.Offset != nil:
		return sql.Errorf(sql.FeatureNotSupported, "OFFSET in a recursive query is not implemented").At(ast.Start(written.Offset))
	case written.Limit != nil:
		return sql.Errorf(sql.FeatureNotSupported, "LIMIT in a recursive query is not implemented").At(ast.Start(written.Limit))
	}
	path := pathTo(pair.Right.Node, binding.work)
	if path == nil {
		return misplacedRecursion(name, "within a subquery").At(binding.workPosition)
	}
	for i, node := range path[1:] {
		if err := b.checkAboveRecursion(name, node, path[i]); err != nil {
			return err.At(binding.workPosition)
		}
	}
	for i, out := range binding.outputs {
		if t := out.value.Type(); t != pair.Columns[i].Type {
			return sql.Errorf(sql.DatatypeMismatch, "recursive query \"%s\" column %d has type %s in non-recursive term but type %s overall",
				name, i+1, t, pair.Columns[i].Type).WithHint("Cast the output of the non-recursive term to the correct type.").At(out.position)
		}
	}
	return nil
}

// checkAboveRecursion refuses a node whose result could shrink as input grows.
func (b *binder) checkAboveRecursion(name string, node, input Node) *sql.Error {
	switch node := node.(type) {
	case *Join:
		if node.Kind == Full || node.Kind == Left && input == node.Right {
			return misplacedRecursion(name, "within an outer join")
		}
	case *Apply:
		if node.KeepLeft && input == node.Right {
			return misplacedRecursion(name, "within an outer join")
		}
	case *SetOperation:
		if node.Except && (node.All || input == node.Right.Node) {
			return misplacedRecursion(name, "within EXCEPT")
		}
		if node.All {
			return misplacedRecursion(name, "within INTERSECT")
		}
	case *Aggregate:
		if len(node.Calls) > 0 {
			position, _ := b.positionOf(&expr.Column{Index: node.CallVars[0].ID})
			return sql.Errorf(sql.InvalidRecursion, "aggregate functions are not allowed in a recursive query's recursive term").At(position)
		}
	}
	return nil
}

// pathTo returns the nodes from target up to root, or nil.
func pathTo(root, target Node) []Node {
	if root == target {
		return []Node{root}
	}
	for _, input := range root.Inputs() {
		if path := pathTo(*input, target); path != nil {
			return append(path, root)
		}
	}
	return nil
}
