package exec

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// An expand runs set-returning functions, in step, for each row of its input.
type expand struct {
	run  *run
	rows rowCursor
	sets []*generator
	// made counts the rows made so far from the present input row.
	made       int
	ordinality *types.Vector // may be nil
	added      types.Batch
	widener    widener
}

// A generator yields the rows of one call. A plain expression has one.
type generator struct {
	set    *expr.SetEvaluator
	scalar expr.Evaluator
	// pending has the rows from at up to end that have not been taken yet.
	pending []*types.Vector
	at, end int
	out     []*types.Vector
}

func (c *compiler) expand(node *plan.Expand) operator {
	e, layout := &expand{run: c.run, rows: rowCursor{input: c.operator(node.Input)}}, node.Input.Output()
	var added []plan.Var
	for _, call := range node.Calls {
		g := &generator{pending: make([]*types.Vector, len(call.Vars)), out: newBatch(call.Vars).Columns}
		if expr.IsSet(call.Call) {
			g.set = expr.CompileSet(c.resolve(call.Call, layout).(*expr.Call), c.run.env)
		} else {
			g.scalar = c.compile(call.Call, layout)
		}
		e.sets, added, e.added.Columns = append(e.sets, g), append(added, call.Vars...), append(e.added.Columns, g.out...)
	}
	if node.Ordinality != nil {
		e.ordinality = types.NewVector(node.Ordinality.Type)
		added, e.added.Columns = append(added, *node.Ordinality), append(e.added.Columns, e.ordinality)
	}
	e.widener = newWidener(layout, added, node.Columns)
	return e
}

func (e *expand) open() error {
	e.made = 0
	return e.rows.open()
}

func (e *expand) close() { e.rows.input.close() }

func (e *expand) next() (*types.Batch, error) {
	for {
		fresh, err := e.rows.start()
		if e.rows.batch == nil || err != nil {
			return nil, err
		}
		for i := 0; fresh && i < len(e.sets) && err == nil; i++ {
			err = e.sets[i].load(e.rows.batch)
		}
		for e.added.Reset(); err == nil && e.rows.more(); {
			err = e.step()
		}
		if err != nil {
			return nil, err
		}
		if len(e.rows.picks) > 0 {
			return e.widener.widen(&e.rows, &e.added), e.run.canceled()
		}
	}
}

// step takes as many rows as all the generators that have not ended can give,
// or moves on to the next input row.
func (e *expand) step() error {
	n := 0
	for _, g := range e.sets {
		if e.made == 0 {
			if err := g.start(e.rows.row); err != nil {
				return err
			}
		}
		if err := g.fill(); err != nil {
			return err
		}
		if ready := g.end - g.at; ready > 0 && (n == 0 || ready < n) {
			n = ready
		}
	}
	if n == 0 {
		e.rows.row, e.made = e.rows.row+1, 0
		return nil
	}
	for _, g := range e.sets {
		g.take(n)
	}
	for i := 1; e.ordinality != nil && i <= n; i++ {
		e.ordinality.AppendInt(int64(e.made + i))
	}
	e.made += n
	e.rows.repeat(n)
	return nil
}

func (g *generator) load(batch *types.Batch) (err error) {
	if g.set != nil {
		return g.set.Load(batch)
	}
	g.pending[0], err = g.scalar.Eval(batch)
	return err
}

func (g *generator) start(row int) error {
	if g.set == nil {
		g.at, g.end = row, row+1
		return nil
	}
	g.at, g.end = 0, 0
	return g.set.Start(row)
}

// fill leaves some rows pending, unless the set has ended.
func (g *generator) fill() error {
	if g.at < g.end || g.set == nil {
		return nil
	}
	if len(g.out) == 1 {
		values, err := g.set.NextValues()
		if values != nil {
			g.pending[0], g.at, g.end = values, 0, values.Len()
		}
		return err
	}
	batch, err := g.set.Next()
	if batch != nil {
		g.pending, g.at, g.end = batch.Columns, 0, batch.Len
	}
	return err
}

func (g *generator) take(n int) {
	for i, out := range g.out {
		if g.at == g.end {
			appendNulls(out, n)
		} else {
			out.AppendRange(g.pending[i], g.at, g.at+n)
		}
	}
	g.at = min(g.at+n, g.end)
}
