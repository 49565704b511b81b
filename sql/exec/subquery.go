package exec

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

const subqueryRows = "The rows of a subquery under ARRAY, ANY, ALL or NOT IN"

// A subquery is a plan.Subquery with its operators. Its Args are the values for
// the frame, and then the operands of ANY.
type subquery struct {
	plan.Subquery
	*subplan
}

// A subplan computes the result of a subquery, and keeps it while it is valid.
type subplan struct {
	input operator
	frame *frame
	memo  memo
	rows  *buffer
	value *types.Vector
	// quantifier is set for ANY.
	quantifier *quantifier
}

func (c *compiler) subquery(node *plan.Subquery, layout []plan.Var) expr.Expr {
	s := &subquery{Subquery: plan.Subquery{Plan: node.Plan}}
	var vars []plan.Var
	for i, v := range node.Plan.Outer {
		// What a query further out supplies is read from that query's frame, so
		// that the result lasts for as long as that row does.
		if column, ok := node.Args[i].(*expr.Column); !ok || column.Index != v.ID || plan.Position(layout, v.ID) >= 0 {
			vars, s.Args = append(vars, v), append(s.Args, node.Args[i])
		}
	}
	s.Args = c.resolveAll(slices.Concat(s.Args, node.Args[len(node.Plan.Outer):]), layout)
	s.subplan = c.subplan(node, vars)
	return s
}

// A subplanKey is a plan and the innermost frame around it.
type subplanKey struct {
	plan   *plan.Subplan
	around *frame
}

// subplan returns the same operators for all the copies of a subquery, such as
// those in an index range and in its filter, so that they share a result.
func (c *compiler) subplan(node *plan.Subquery, vars []plan.Var) *subplan {
	key := subplanKey{plan: node.Plan}
	if len(c.frames) > 0 {
		key.around = c.frames[len(c.frames)-1]
	}
	if known := c.subplans[key]; known != nil && slices.Equal(known.frame.vars, vars) {
		c.used = append(c.used, known.memo.frames...)
		return known
	}
	s := &subplan{rows: c.newBuffer(node.Plan.Reads), value: types.NewVector(node.Type())}
	s.frame = c.within(vars, func(*frame) {
		s.memo = c.memoize(func() { s.input = c.branch(node.Plan.Branch) })
	})
	if node.Plan.Kind == plan.AnySubquery {
		s.quantifier = c.quantifier(node.Plan, len(vars) == 0)
	}
	if c.subplans == nil {
		c.subplans = map[subplanKey]*subplan{}
	}
	c.subplans[key] = s
	return s
}

func (s *subquery) WithChildren(args []expr.Expr) expr.Expr {
	changed := *s
	changed.Args = args
	return &changed
}

func (s *subquery) String() string { return s.Plan.String() }

func (s *subquery) Same(other expr.Expr) bool {
	same, ok := other.(*subquery)
	return ok && same.subplan == s.subplan
}

func (s *subquery) Evaluator(env *expr.Env) expr.Evaluator {
	args, out := newExprList(s.Args, env), types.NewVector(s.Type())
	var operands types.Batch
	return expr.EvaluatorFunc(func(batch *types.Batch) (*types.Vector, error) {
		values, err := args.eval(batch)
		operands.Len, operands.Columns = batch.Len, values.Columns[len(s.frame.vars):]
		step := batch.Len
		if len(s.frame.vars) > 0 {
			step = 1
		}
		out.Reset()
		for row := 0; row < batch.Len && err == nil; row += step {
			if len(s.frame.vars) > 0 {
				s.frame.set(values.Columns, row)
			}
			err = s.appendResults(out, &operands, row, row+step)
		}
		return out, err
	})
}

// appendResults appends the results for a range of rows that share the frame.
func (s *subquery) appendResults(out *types.Vector, operands *types.Batch, first, end int) error {
	if !s.memo.valid() {
		if err := s.compute(); err != nil {
			return err
		}
		s.memo.keep()
	}
	switch {
	case s.quantifier != nil:
		return s.quantifier.appendResults(out, operands, first, end, &s.rows.Batch)
	case end-first > 1:
		out.Fill(s.value, 0, end-first)
	default:
		out.AppendFrom(s.value, 0)
	}
	return nil
}

func (s *subquery) compute() error {
	s.value.Reset()
	if s.Plan.Kind == plan.ExistsSubquery {
		return s.computeExists()
	}
	s.rows.reset()
	if err := drain(s.input, s.add); err != nil {
		return err
	}
	switch {
	case s.Plan.Kind == plan.AnySubquery:
		return s.quantifier.prepare(&s.rows.Batch)
	case s.Plan.Kind == plan.ArraySubquery:
		s.value.AppendString(types.PackArray(s.rows.Columns[0]))
	case s.rows.Len == 0:
		s.value.AppendNull()
	default:
		s.value.AppendFrom(s.rows.Columns[0], 0)
	}
	return nil
}

func (s *subquery) add(batch *types.Batch) error {
	if s.Plan.Kind == plan.ScalarSubquery && s.rows.Len+batch.Len > 1 {
		return sql.Errorf(sql.CardinalityViolation, "more than one row returned by a subquery used as an expression")
	}
	return s.rows.keep(batch, subqueryRows)
}

func (s *subquery) computeExists() error {
	defer s.input.close()
	if err := s.input.open(); err != nil {
		return err
	}
	batch, err := s.input.next()
	s.value.AppendBool(batch != nil)
	return err
}

// A quantifier computes `operands op ANY (rows)`.
type quantifier struct {
	run    *run
	frame  *frame
	test   expr.Evaluator
	cursor cursor

	// For equality with rows that many operands share, the rows are hashed.
	set                  *keySet
	operandKeys, rowKeys *exprList
	// anyNull says that a key in set has a NULL.
	anyNull bool
	found   []int32
}

func (c *compiler) quantifier(node *plan.Subplan, shared bool) *quantifier {
	q := &quantifier{run: c.run}
	q.frame = c.within(node.Operands, func(*frame) { q.test = c.compile(node.Test, node.Reads) })
	if shared && len(node.RowKeys) > 0 {
		q.set = c.newKeySet(expr.TypesOf(node.RowKeys))
		q.operandKeys, q.rowKeys = c.exprList(node.OperandKeys, node.Operands), c.exprList(node.RowKeys, node.Reads)
	}
	return q
}

func (q *quantifier) prepare(rows *types.Batch) error {
	if q.set == nil {
		return nil
	}
	q.set.Reset()
	q.anyNull, q.cursor.at = false, 0
	for batch := q.cursor.next(rows); batch != nil; batch = q.cursor.next(rows) {
		keys, err := q.rowKeys.eval(batch)
		if err != nil {
			return err
		}
		for _, column := range keys.Columns {
			q.anyNull = q.anyNull || slices.Contains(column.Nulls, true)
		}
		if err := q.set.keep(keys, subqueryRows); err != nil {
			return err
		}
	}
	return nil
}

func (q *quantifier) appendResults(out *types.Vector, operands *types.Batch, first, end int, rows *types.Batch) (err error) {
	if q.set == nil || rows.Len == 0 {
		for row := first; row < end && err == nil; row++ {
			err = q.search(out, operands, row, rows)
		}
		return err
	}
	keys, err := q.operandKeys.eval(operands)
	if err != nil {
		return err
	}
	q.found = q.set.Find(keys.Columns, keys.Len, q.found)
	for row := first; row < end && err == nil; row++ {
		switch found := q.found[row] != absent; {
		case !hasNull(keys, row) && (found || !q.anyNull):
			out.AppendBool(found)
		case len(keys.Columns) == 1:
			out.AppendNull()
		default:
			// Whether a row with a NULL could be equal depends on its other fields.
			err = q.search(out, operands, row, rows)
		}
	}
	return err
}

// search tests one row of operands against all the rows.
func (q *quantifier) search(out *types.Vector, operands *types.Batch, row int, rows *types.Batch) error {
	q.frame.set(operands.Columns, row)
	q.cursor.at = 0
	unknown := false
	for batch := q.cursor.next(rows); batch != nil; batch = q.cursor.next(rows) {
		results, err := q.test.Eval(batch)
		if err != nil {
			return err
		}
		for i, result := range results.Ints {
			if results.IsNull(i) {
				unknown = true
			} else if result != 0 {
				out.AppendBool(true)
				return q.run.canceled()
			}
		}
	}
	if unknown {
		out.AppendNull()
	} else {
		out.AppendBool(false)
	}
	return q.run.canceled()
}
