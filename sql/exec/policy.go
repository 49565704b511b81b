package exec

import (
	"errors"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A Guard tells which rows a relation's policies allow.
type Guard struct {
	// Columns are the places of the columns that it reads.
	Columns []int

	relation  *catalog.Relation
	condition expr.Evaluator
	// retries is not set with a subquery, which cannot go on after an error.
	retries bool
	allowed []int32
}

func (c *compiler) guard(relation *catalog.Relation, condition expr.Expr, layout []plan.Var) *Guard {
	resolved := c.resolve(condition, layout)
	return &Guard{
		Columns: expr.ColumnsOf(resolved), relation: relation,
		condition: expr.Compile(resolved, c.run.env), retries: !plan.HasSubquery(condition),
	}
}

// writeGuard returns the guard of a statement's new rows, or nil.
func (c *compiler) writeGuard(write *plan.Write) *Guard {
	if write.Policy == nil {
		return nil
	}
	return c.guard(write.Relation, write.Policy.Condition, write.Policy.Row)
}

// Allowed returns the positions of the rows that may be seen, valid until the next call.
func (g *Guard) Allowed(rows *types.Batch) ([]int32, error) {
	truth, err := g.condition.Eval(rows)
	switch {
	case err == nil:
		g.allowed = expr.TrueRows(truth, g.allowed)
		return g.allowed, nil
	case g.retries && comesFromValues(err):
		return g.oneByOne(rows)
	}
	return nil, withoutValues(err, g.relation)
}

// oneByOne hides each row that makes the condition fail, since the error would tell of it.
func (g *Guard) oneByOne(rows *types.Batch) ([]int32, error) {
	g.allowed = g.allowed[:0]
	one := &types.Batch{Len: 1, Columns: make([]*types.Vector, len(rows.Columns))}
	for _, c := range g.Columns {
		one.Columns[c] = types.NewVector(rows.Columns[c].Type)
	}
	for row := range rows.Len {
		for _, c := range g.Columns {
			one.Columns[c].Fill(rows.Columns[c], row, 1)
		}
		switch truth, err := g.condition.Eval(one); {
		case err != nil && !comesFromValues(err):
			return nil, err
		case err == nil && !truth.IsNull(0) && truth.Ints[0] != 0:
			g.allowed = append(g.allowed, int32(row))
		}
	}
	return g.allowed, nil
}

// comesFromValues reports whether an error is one of cardinality, of data or of size.
func comesFromValues(err error) bool {
	failure, ok := errors.AsType[*sql.Error](err)
	return ok && slices.Contains([]sql.Code{"21", "22", "54"}, failure.Code[:2])
}

// withoutValues leaves only its code to an error that may quote a hidden row.
func withoutValues(err error, relation *catalog.Relation) error {
	if !comesFromValues(err) {
		return err
	}
	return sql.Errorf(sql.AsError(err).Code, `could not compute the visible rows of %s "%s"`, relation.Kind, relation.Name).
		WithDetail("The cause is not shown, because it may concern a hidden row.")
}

// require fails unless all rows may be seen. A nil Guard allows every row.
func (g *Guard) require(rows *types.Batch, clause string) error {
	if g == nil || rows.Len == 0 {
		return nil
	}
	allowed, err := g.Allowed(rows)
	if err == nil && len(allowed) < rows.Len {
		return sql.Errorf(sql.InsufficientPrivilege, `new row violates row-level security policy%s for table "%s"`, clause, g.relation.Name)
	}
	return err
}

type barrier struct {
	operator
	node *plan.Barrier
	// guard is nil for a barrier that encloses a view.
	guard  *Guard
	output *picker
}

func (c *compiler) barrier(node *plan.Barrier) operator {
	layout, condition := node.Input.Output(), expr.And(node.Conditions...)
	b := &barrier{operator: c.operator(node.Input), node: node, output: newPicker(layout, node.Columns)}
	if node.Encloses() {
		return b
	}
	b.guard = c.guard(node.Relation, condition, layout)
	if scan, ok := node.Input.(*plan.Scan); ok && expr.VolatilityOf(condition) != expr.Volatile {
		c.scanOf(scan).guard = b.guard
	}
	return b
}

func (b *barrier) open() error { return b.censor(b.operator.open()) }

func (b *barrier) censor(err error) error {
	if err != nil && b.node.Encloses() {
		return withoutValues(err, b.node.Relation)
	}
	return err
}

func (b *barrier) next() (*types.Batch, error) {
	for {
		batch, err := b.operator.next()
		if batch == nil || err != nil {
			return nil, b.censor(err)
		}
		if b.guard == nil {
			return b.output.all(batch), nil
		}
		allowed, err := b.guard.Allowed(batch)
		if err != nil {
			return nil, err
		}
		if len(allowed) > 0 {
			return b.output.subset(batch, allowed), nil
		}
	}
}

// An evener yields full batches, and then the rest.
type evener struct {
	operator
	out *types.Batch
	// pending is the input's latest batch, of which taken rows are out.
	pending *types.Batch
	taken   int
	ended   bool
}

// evenIfMetered keeps EXPLAIN ANALYZE from showing, by the size of a batch that
// a LIMIT stops at, how many rows were dropped from it.
func (c *compiler) evenIfMetered(input operator, columns []plan.Var) operator {
	if c.meters == nil {
		return input
	}
	return &evener{operator: input, out: newBatch(columns)}
}

func (e *evener) open() error {
	e.pending, e.ended = nil, false
	return e.operator.open()
}

func (e *evener) next() (_ *types.Batch, err error) {
	for e.out.Reset(); e.out.Len < types.BatchRows && !e.ended; {
		if e.pending == nil || e.taken == e.pending.Len {
			if e.pending, err = e.operator.next(); err != nil {
				return nil, err
			}
			e.taken, e.ended = 0, e.pending == nil
			continue
		}
		end := min(e.pending.Len, e.taken+types.BatchRows-e.out.Len)
		e.out.AppendRange(e.pending, e.taken, end)
		e.taken = end
	}
	if e.out.Len == 0 {
		return nil, nil
	}
	return e.out, nil
}
