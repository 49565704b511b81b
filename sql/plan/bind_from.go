package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// inDerivedTable is the clause of the scope around a subquery in FROM.
const inDerivedTable = "FROM clause of their own query level"

// A source is a bound item of FROM.
type source struct {
	node   Node
	ranges []*rangeVar
}

// bindFrom joins items to node, which may be nil, and adds their names to sc.
func (b *binder) bindFrom(node Node, items []ast.TableExpr, sc *scope) (Node, error) {
	if len(items) > sql.MaxNesting {
		return nil, tooComplex()
	}
	for _, item := range items {
		right, err := b.bindSource(item, sc.outer, sc.ranges)
		if err != nil {
			return nil, err
		}
		if err := checkNames(sc.ranges, right.ranges); err != nil {
			return nil, err
		}
		if sc.ranges = append(sc.ranges, right.ranges...); node == nil {
			node = right.node
		} else {
			node = newJoin(Inner, node, right.node, nil)
		}
		if err := b.countStep(node); err != nil {
			return nil, err
		}
	}
	if node == nil {
		return oneRow(), nil
	}
	return node, nil
}

// stepColumns is what a step of a plan counts for besides its columns.
const stepColumns = 64

// countStep counts the columns that a step passes on against sql.MaxPlanColumns, by taking IDs for them.
func (b *binder) countStep(node Node) error {
	if b.vars += stepColumns + len(node.Output()); b.vars > sql.MaxPlanColumns {
		return tooComplex()
	}
	return nil
}

// bindSource binds an item of FROM. If it is lateral, it can name the ranges before it.
func (b *binder) bindSource(item ast.TableExpr, outer *scope, before []*rangeVar) (source, error) {
	var node Node
	var r *rangeVar
	var err error
	switch item := item.(type) {
	case *ast.Join:
		return b.bindJoin(item, outer, before)
	case *ast.Table:
		node, r, err = b.bindTable(item, outer)
	case *ast.FunctionTable:
		node, r, err = b.bindFunctionTable(item, &scope{outer: outer, ranges: before, clause: inFrom})
	case *ast.DerivedTable:
		around := &scope{outer: outer, unreachable: before, clause: inDerivedTable}
		if item.Lateral {
			around.ranges, around.unreachable = before, nil
		}
		node, r, err = b.bindDerivedTable(item, around)
	}
	return source{node, []*rangeVar{r}}, err
}

func (b *binder) bindDerivedTable(table *ast.DerivedTable, around *scope) (Node, *rangeVar, error) {
	q, err := b.bindQuery(table.Query, around)
	if err != nil {
		return nil, nil, err
	}
	rows, err := b.branch(q)
	if err != nil {
		return nil, nil, err
	}
	rows = b.separate(rows)
	r := newRange("", q.outputs, rows.Reads)
	return rows.Node, r, r.rename(table.Alias, "table")
}

// separate copies the columns that rows has twice, because a query that reads
// them may group by one and not by the other.
func (b *binder) separate(rows Branch) Branch {
	project := &Project{}
	for i, v := range rows.Reads {
		if Position(rows.Reads[:i], v.ID) >= 0 {
			rows.Reads[i] = b.newVarFor(v.Name, v.Ref())
			project.Vars, project.Exprs = append(project.Vars, rows.Reads[i]), append(project.Exprs, v.Ref())
		}
	}
	if len(project.Vars) > 0 {
		project.Unary, rows.Node = over(rows.Node, project.Vars...), project
	}
	return rows
}

// newRange returns a range with the names of outputs, and vars as their values.
func newRange(name string, outputs []output, vars []Var) *rangeVar {
	r := &rangeVar{name: name, columns: make([]rangeColumn, len(outputs))}
	for i, out := range outputs {
		r.columns[i] = rangeColumn{name: out.name, value: vars[i], origin: out.origin}
	}
	return r
}

func (b *binder) bindFunctionTable(table *ast.FunctionTable, sc *scope) (Node, *rangeVar, error) {
	expand, r := &Expand{}, &rangeVar{name: table.Calls[0].Name}
	calls := splitUnnest(table.Calls)
	for _, call := range calls {
		bound, err := b.bindExpr(call, sc)
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(bound.Children(), containsSet) {
			return nil, nil, sql.Errorf(sql.FeatureNotSupported, "set-returning functions must appear at top level of FROM").At(b.lastSet)
		}
		if bound, err = defineColumns(bound, table); err != nil {
			return nil, nil, locate(err, call)
		}
		columns := []types.Column{{Type: bound.Type()}}
		if expr.IsSet(bound) {
			columns = bound.(*expr.Call).Columns()
		}
		set, unnamed := SetCall{Call: bound}, call.Name
		if len(calls) == 1 {
			unnamed, r.scalar = cmp.Or(table.Alias.Name, call.Name), len(columns) == 1 && !table.Ordinality && table.Definitions == nil
		}
		for _, column := range columns {
			v := b.newVar(cmp.Or(column.Name, unnamed), column.Type)
			set.Vars, r.columns = append(set.Vars, v), append(r.columns, rangeColumn{name: v.Name, value: v})
		}
		expand.Calls, expand.Columns = append(expand.Calls, set), append(expand.Columns, set.Vars...)
	}
	if table.Ordinality {
		v := b.newVar("ordinality", types.Int8.Type())
		expand.Ordinality, expand.Columns, r.columns = &v, append(expand.Columns, v), append(r.columns, rangeColumn{name: v.Name, value: v})
	}
	expand.Input = oneRow()
	return expand, r, r.rename(table.Alias, "table")
}

// splitUnnest turns unnest(a, b) into unnest(a), unnest(b).
func splitUnnest(calls []*ast.Call) (split []*ast.Call) {
	for _, call := range calls {
		if call.Name != "unnest" || len(call.Args) < 2 {
			split = append(split, call)
			continue
		}
		for i := range call.Args {
			one := *call
			one.Args = call.Args[i : i+1]
			split = append(split, &one)
		}
	}
	return split
}

// newJoin returns an Apply if right reads the columns of left, and else a Join.
func newJoin(kind JoinKind, left, right Node, conditions []expr.Expr) Node {
	switch {
	case len(readsOf(right, left)) == 0:
		return &Join{Binary: between(left, right), Kind: kind, Conditions: conditions}
	case kind == Inner:
		return filtered(&Apply{Binary: between(left, right), Outer: readsOf(right, left)}, conditions)
	}
	right = filtered(right, conditions)
	return &Apply{Binary: between(left, right), Outer: readsOf(right, left), KeepLeft: true}
}

func (b *binder) bindJoin(join *ast.Join, outer *scope, before []*rangeVar) (joined source, err error) {
	left, err := b.bindSource(join.Left, outer, before)
	if err != nil {
		return joined, err
	}
	right, err := b.bindSource(join.Right, outer, slices.Concat(before, left.ranges))
	if err != nil {
		return joined, err
	}
	if err := cmp.Or(checkNames(left.ranges, right.ranges), b.checkLateral(join, left, right)); err != nil {
		return joined, err
	}
	joined.ranges = slices.Concat(left.ranges, right.ranges)
	using, err := b.bindUsing(join, left, right)
	if err != nil {
		return joined, err
	}
	on, err := b.bindCondition(join.On, &scope{outer: outer, ranges: joined.ranges, unreachable: before}, "JOIN/ON", "JOIN conditions")
	if err != nil {
		return joined, err
	}
	joined.node = b.joinSources(join.Kind, left, right, append(using.conditions, expr.Conjuncts(on)...))
	if err := b.countStep(joined.node); err != nil {
		return joined, err
	}
	if len(using.columns) > 0 {
		if err := b.mergeUsing(&joined, using, join.UsingAlias); err != nil {
			return joined, err
		}
	}
	if join.Alias.Name != "" {
		joined.ranges = []*rangeVar{{columns: visibleColumns(joined.ranges), members: joined.ranges}}
		err = joined.ranges[0].rename(join.Alias, "join expression")
	}
	return joined, err
}

func (b *binder) checkLateral(join *ast.Join, left, right source) error {
	if join.Kind != ast.RightJoin && join.Kind != ast.FullJoin {
		return nil
	}
	for _, v := range readsOf(right.node, left.node) {
		if r := (&scope{ranges: left.ranges}).owner(v.ID); r != nil {
			position, _ := b.positionOf(&expr.Column{Index: v.ID})
			return sql.Errorf(sql.InvalidColumnReference, "invalid reference to FROM-clause entry for table \"%s\"", r.name).
				WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference.").At(position)
		}
	}
	return nil
}

func (b *binder) joinSources(kind ast.JoinKind, left, right source, conditions []expr.Expr) Node {
	switch kind {
	case ast.LeftJoin:
		return newJoin(Left, left.node, b.paddable(right), conditions)
	case ast.RightJoin:
		return newJoin(Left, right.node, b.paddable(left), conditions)
	case ast.FullJoin:
		return newJoin(Full, b.paddable(left), b.paddable(right), conditions)
	}
	return newJoin(Inner, left.node, right.node, conditions)
}

// paddable adds a column that tells the rows of s from an outer join's padding.
// Only a reference to a whole row reads it.
func (b *binder) paddable(s source) Node {
	node, vars := b.project(s.node, []expr.Expr{expr.Bool(true)})
	for _, r := range s.ranges {
		r.present = cmp.Or(r.present, &vars[0])
	}
	return node
}

// visibleColumns returns the columns that a bare star stands for.
func visibleColumns(ranges []*rangeVar) (columns []rangeColumn) {
	for _, r := range ranges {
		if !r.qualifiedOnly {
			columns = append(columns, r.columns...)
		}
	}
	return columns
}

// usingColumns is a bound USING list.
type usingColumns struct {
	conditions []expr.Expr
	// columns are the merged columns, which take values.
	columns []rangeColumn
	values  []expr.Expr
}

func (b *binder) bindUsing(join *ast.Join, left, right source) (using usingColumns, err error) {
	if !join.Natural && len(join.Using) == 0 {
		return using, nil
	}
	sides := [2]*rangeVar{{columns: visibleColumns(left.ranges)}, {columns: visibleColumns(right.ranges)}}
	names := ast.Names(join.Using)
	for _, column := range sides[0].columns {
		if found, err := sides[1].column(column.name); join.Natural && column.name != "" && (found != nil || err != nil) {
			names = append(names, column.name)
		}
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return using, sql.Errorf(sql.DuplicateColumn, "column name \"%s\" appears more than once in USING clause", name)
		}
		var pair [2]*rangeColumn
		for side, word := range [2]string{"left", "right"} {
			if pair[side], err = sides[side].column(name); err != nil {
				return using, sql.Errorf(sql.AmbiguousColumn, "common column name \"%s\" appears more than once in %s table", name, word)
			}
			if pair[side] == nil {
				return using, sql.Errorf(sql.UndefinedColumn, "column \"%s\" specified in USING clause does not exist in %s table", name, word)
			}
			pair[side].use()
		}
		if err := b.addUsing(&using, join.Kind, pair); err != nil {
			return using, err
		}
	}
	return using, nil
}

func (b *binder) addUsing(using *usingColumns, kind ast.JoinKind, pair [2]*rangeColumn) error {
	operands := refs([]Var{pair[0].value, pair[1].value})
	equal, err := b.typer.Operator("=", operands[0], operands[1])
	if err != nil {
		return err
	}
	values, common, err := b.typer.Unify("JOIN/USING", operands)
	if err != nil {
		return err
	}
	side := types.BoolInt(kind == ast.RightJoin || kind == ast.InnerJoin && values[0] != operands[0] && values[1] == operands[1])
	value, column := values[side], rangeColumn{name: pair[0].name}
	if kind == ast.FullJoin {
		value = &expr.Coalesce{Args: values, T: common}
	} else if value == operands[side] {
		column.origin = pair[side].origin
	}
	using.conditions, using.columns, using.values = append(using.conditions, equal), append(using.columns, column), append(using.values, value)
	return nil
}

// mergeUsing puts the merged columns first, in the place of both their halves.
func (b *binder) mergeUsing(joined *source, using usingColumns, alias string) error {
	var vars []Var
	joined.node, vars = b.project(joined.node, using.values)
	for i, v := range vars {
		using.columns[i].value = v
	}
	rest := slices.DeleteFunc(visibleColumns(joined.ranges), func(c rangeColumn) bool {
		return slices.ContainsFunc(using.columns, func(merged rangeColumn) bool { return merged.name == c.name })
	})
	for _, r := range joined.ranges {
		r.qualifiedOnly = true
	}
	added := []*rangeVar{{columns: slices.Concat(using.columns, rest)}, {name: alias, columns: using.columns, qualifiedOnly: true}}
	err := checkNames(joined.ranges, added)
	joined.ranges = append(joined.ranges, added...)
	return err
}
