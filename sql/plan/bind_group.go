package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// maxCube is the most elements whose subsets are within sql.MaxGroupingSets.
const maxCube = 12

// maxGroupingArgs is the number of bits in the result of GROUPING.
const maxGroupingArgs = 31

// A groupingCall is a call of GROUPING before the keys are known.
type groupingCall struct {
	result  Var
	args    []expr.Expr
	written []ast.Expr
}

func (b *binder) bindGroupBy(s *selection, core *ast.SelectCore) error {
	defer s.scope.enter(inGroupBy)()
	s.grouped, s.sets = len(core.GroupBy) > 0, [][]int{nil}
	for _, item := range core.GroupBy {
		sets, err := b.groupingSets(s, item)
		if err != nil {
			return err
		}
		if s.sets, err = crossSets(s.sets, sets); err != nil {
			return err
		}
	}
	if core.GroupDistinct {
		slices.SortFunc(s.sets, slices.Compare)
		s.sets = slices.CompactFunc(s.sets, slices.Equal)
	}
	return nil
}

func tooManySets() error {
	return sql.Errorf(sql.StatementTooComplex, "too many grouping sets present (maximum %d)", sql.MaxGroupingSets)
}

// crossSets returns the union of each set of a with each of b.
func crossSets(a, b [][]int) (crossed [][]int, err error) {
	if len(a)*len(b) > sql.MaxGroupingSets {
		return nil, tooManySets()
	}
	for _, x := range a {
		for _, y := range b {
			union := slices.Concat(x, y)
			slices.Sort(union)
			crossed = append(crossed, slices.Compact(union))
		}
	}
	return crossed, nil
}

// groupingSets returns the sets of keys that one item of GROUP BY stands for.
func (b *binder) groupingSets(s *selection, item ast.Expr) (sets [][]int, err error) {
	set, ok := item.(*ast.GroupingSet)
	if !ok {
		keys, err := b.groupKeys(s, item)
		return [][]int{keys}, err
	}
	if set.Kind == ast.Cube && len(set.Items) > maxCube {
		return nil, sql.Errorf(sql.TooManyColumns, "CUBE is limited to %d elements", maxCube).At(set.Position())
	}
	if set.Kind != ast.GroupingSets {
		sets = [][]int{nil}
	}
	for _, element := range set.Items {
		inner, err := b.groupingSets(s, element)
		if err != nil {
			return nil, err
		}
		switch set.Kind {
		case ast.Rollup:
			sets = slices.Insert(sets, 0, slices.Concat(sets[0], inner[0]))
		case ast.Cube:
			sets, err = crossSets(sets, append(inner, nil))
		default:
			sets = append(sets, inner...)
		}
		if err != nil || len(sets) > sql.MaxGroupingSets {
			return nil, tooManySets()
		}
	}
	return sets, nil
}

// groupKeys returns the keys of an expression, or of a list in parentheses.
func (b *binder) groupKeys(s *selection, item ast.Expr) (keys []int, err error) {
	if row, ok := item.(*ast.Row); ok && !row.Explicit {
		for _, field := range row.Fields {
			more, err := b.groupKeys(s, field)
			if err != nil {
				return nil, err
			}
			keys = append(keys, more...)
		}
		return keys, nil
	}
	key, err := b.bindGroupKey(s, item)
	if err != nil {
		return nil, locate(err, item)
	}
	at := s.keyOf(key)
	if at < 0 {
		at, s.keys = len(s.keys), append(s.keys, key)
	}
	return []int{at}, nil
}

func (s *selection) keyOf(e expr.Expr) int {
	return slices.IndexFunc(s.keys, func(key expr.Expr) bool { return expr.Equal(key, e) })
}

// bindGroupKey prefers a column of FROM to an output of the same name.
func (b *binder) bindGroupKey(s *selection, item ast.Expr) (key expr.Expr, err error) {
	var local *rangeColumn
	if ref, ok := item.(*ast.ColumnRef); ok && ref.Relation == "" {
		if _, local, err = s.scope.localColumn(ref.Name); err != nil {
			return nil, err
		}
	}
	target := -1
	if local == nil {
		if target, err = s.findTarget(item, inGroupBy); err != nil {
			return nil, err
		}
	}
	if target < 0 {
		if key, err = b.bindExpr(item, s.scope); err == nil {
			err = b.comparable(&key, forEquality)
		}
		return key, err
	}
	value := &s.targets[target].value
	if err := b.refuse(*value, s.isAggregate, sql.GroupingError, "aggregate functions are not allowed in GROUP BY"); err != nil {
		return nil, err
	}
	if err := b.refuse(*value, s.isWindow, sql.WindowingError, "window functions are not allowed in GROUP BY"); err != nil {
		return nil, err
	}
	err = b.comparable(value, forEquality)
	return *value, err
}

// refuse fails at the first column of e that matches.
func (b *binder) refuse(e expr.Expr, match func(id int) bool, code sql.Code, message string) error {
	column := findColumn(e, match)
	if column == nil {
		return nil
	}
	position, _ := b.positionOf(column)
	return sql.Errorf(code, "%s", message).At(position)
}

func (s *selection) isAggregate(id int) bool {
	return s != nil && (Position(s.callVars, id) >= 0 || slices.ContainsFunc(s.groupings, func(g groupingCall) bool { return g.result.ID == id }))
}

func (b *binder) bindGrouping(call *ast.Call, args []expr.Expr, sc *scope) (expr.Expr, error) {
	if len(args) > maxGroupingArgs {
		return nil, sql.Errorf(sql.TooManyArguments, "GROUPING must have fewer than %d arguments", maxGroupingArgs+1)
	}
	s, err := aggregatingLevel(sc, args, "grouping operations")
	if err != nil {
		return nil, err
	}
	for _, known := range s.groupings {
		if slices.EqualFunc(known.args, args, expr.Equal) {
			return b.mention(known.result, call.Position()), nil
		}
	}
	result := b.newVar("grouping", types.Int4.Type())
	s.groupings = append(s.groupings, groupingCall{result, args, call.Args})
	return b.mention(result, call.Position()), nil
}

// group aggregates input, and makes all that is computed later read the groups.
func (b *binder) group(s *selection, input Node) (Node, error) {
	node := &Aggregate{Calls: s.calls, CallVars: s.callVars}
	for _, key := range s.keys {
		node.KeyVars = append(node.KeyVars, b.newKeyVar(key))
	}
	for _, place := range append(append(s.targetPlaces(), &s.having), s.windowPlaces()...) {
		if err := b.readGroups(s, node, place, input); err != nil {
			return nil, err
		}
	}
	for _, place := range placesOf(s.direct) {
		if err := b.readGroups(s, node, place, input); err != nil {
			return nil, sql.AsError(err).WithDetail("Direct arguments of an ordered-set aggregate must use only grouped columns.")
		}
	}
	node.Keys, node.Sets, node.Columns = s.keys, s.sets, slices.Concat(node.KeyVars, node.CallVars)
	for _, call := range s.groupings {
		grouping := Grouping{Var: call.result}
		for i, arg := range call.args {
			if grouping.Keys = append(grouping.Keys, s.keyOf(arg)); grouping.Keys[i] < 0 {
				return nil, sql.Errorf(sql.GroupingError, "arguments to GROUPING must be grouping expressions of the associated query level").
					At(ast.Start(call.written[i]))
			}
		}
		node.Groupings, node.Columns = append(node.Groupings, grouping), append(node.Columns, call.result)
	}
	if err := cmp.Or(b.bindCombine(s.calls, input), b.bindArrival(s.calls, input)); err != nil {
		return nil, err
	}
	node.Input = b.expandSets(input, placesOf(node.Keys))
	return filtered(node, expr.Conjuncts(s.having)), nil
}

func (b *binder) newKeyVar(key expr.Expr) Var {
	if column, ok := key.(*expr.Column); ok {
		return b.newVarFor(column.Name, key)
	}
	return b.newVarFor("", key)
}

// readGroups replaces the keys in *place by the columns of node, and fails if
// any other column of input remains.
func (b *binder) readGroups(s *selection, node *Aggregate, place *expr.Expr, input Node) (err error) {
	whole := *place
	*place = expr.Rewrite(whole, func(e expr.Expr) expr.Expr {
		if _, constant := e.(*expr.Const); constant && e != whole {
			return e
		}
		if at := s.keyOf(e); at >= 0 {
			return node.KeyVars[at].Ref()
		}
		column, ok := e.(*expr.Column)
		if !ok || Position(input.Output(), column.Index) < 0 || err != nil {
			return nil
		}
		if !s.dependsOnKeys(column) {
			err = b.ungrouped(column)
			return nil
		}
		b.ctx.Scope.UseKey(s.scope.owner(column.Index).relation)
		for i := range s.sets {
			s.sets[i] = append(s.sets[i], len(s.keys))
		}
		s.keys, node.KeyVars = append(s.keys, column), append(node.KeyVars, b.newKeyVar(column))
		return node.KeyVars[len(s.keys)-1].Ref()
	})
	return err
}

func (b *binder) ungrouped(column *expr.Column) error {
	position, direct := b.positionOf(column)
	if !direct {
		return sql.Errorf(sql.GroupingError, "subquery uses ungrouped column \"%s\" from outer query", column.Name).At(position)
	}
	return sql.Errorf(sql.GroupingError, "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function", column.Name).At(position)
}

// dependsOnKeys reports whether every set has the primary key of column's table.
func (s *selection) dependsOnKeys(column *expr.Column) bool {
	r := s.scope.owner(column.Index)
	if r == nil || r.relation == nil || r.relation.PrimaryKey() == nil {
		return false
	}
	return !slices.ContainsFunc(r.relation.PrimaryKey().Columns, func(id catalog.ColumnID) bool {
		at := slices.IndexFunc(r.columns, func(c rangeColumn) bool { return c.origin.Number == id })
		if at < 0 {
			return true
		}
		key := s.keyOf(r.columns[at].value.Ref())
		return slices.ContainsFunc(s.sets, func(set []int) bool { return !slices.Contains(set, key) })
	})
}
