package exec

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// A buffer holds rows in memory, and counts their bytes.
type buffer struct {
	types.Batch
	run    *run
	memory spill.Account
	bytes  int
	// most is the greatest size that has been asked of the budget.
	most   int
	room   int // the rows that the vectors are known to have capacity for
	cursor cursor
}

func (r *run) newBuffer(columns ...types.Type) *buffer {
	return &buffer{Batch: *types.NewBatch(columns...), run: r, memory: r.account()}
}

func (c *compiler) newBuffer(vars []plan.Var) *buffer { return c.run.newBuffer(plan.TypesOf(vars)...) }

func newBatch(vars []plan.Var) *types.Batch { return types.NewBatch(plan.TypesOf(vars)...) }

func (b *buffer) reset() {
	b.Reset()
	b.bytes, b.cursor.at = 0, 0
}

// free is reset, but gives back the memory if there is much. It reports whether it does.
func (b *buffer) free() bool {
	if b.most > retainedBytes {
		b.replace()
		return true
	}
	b.reset()
	b.memory.Release()
	return false
}

// replace empties b by giving it new vectors.
func (b *buffer) replace() {
	b.memory.Release()
	*b = *b.run.newBuffer(b.Types()...)
}

// fits reports whether the rows, with so many more bytes for each, may stay in memory.
func (b *buffer) fits(overhead int) bool {
	bytes := b.bytes + overhead*b.Len
	b.most = max(b.most, bytes)
	return b.run.fits(&b.memory, bytes)
}

// need fails unless the rows, which cannot spill, may stay in memory.
func (b *buffer) need(what string) error {
	b.most = max(b.most, b.bytes)
	return b.run.need(&b.memory, b.bytes, what)
}

// keep appends rows that cannot spill.
func (b *buffer) keep(batch *types.Batch, what string) error {
	b.append(batch)
	return b.need(what)
}

func (b *buffer) append(batch *types.Batch) {
	b.bytes += batch.Footprint(0, batch.Len)
	// Left to append, a large vector would grow by only a quarter at a time.
	if n := b.Len + batch.Len; n > b.room && b.Len > 0 {
		b.room = 2 * n
		for _, column := range b.Columns {
			nulls := column.Nulls
			column.Resize(b.room)
			column.Truncate(b.Len)
			column.Nulls = nulls
		}
	}
	b.AppendRange(batch, 0, batch.Len)
}

// read returns the next batch of b's rows, or nil.
func (b *buffer) read() *types.Batch { return b.cursor.next(&b.Batch) }

// A cursor reads a large batch in pieces, without copying.
type cursor struct {
	at   int
	view view
}

func (c *cursor) next(rows *types.Batch) *types.Batch {
	first := c.at
	if first >= rows.Len {
		return nil
	}
	c.at = min(first+types.BatchRows, rows.Len)
	return c.view.of(rows, first, c.at)
}

// A view is a batch that shares a range of another's rows.
type view struct{ batch *types.Batch }

func (v *view) of(rows *types.Batch, first, end int) *types.Batch {
	if v.batch == nil {
		v.batch = types.NewBatch(rows.Types()...)
	}
	v.batch.Len = end - first
	for i, from := range rows.Columns {
		*v.batch.Columns[i] = types.Vector{
			Type: from.Type, Nulls: part(from.Nulls, first, end),
			Ints: part(from.Ints, first, end), Floats: part(from.Floats, first, end), Strings: part(from.Strings, first, end),
			Decimals: part(from.Decimals, first, end), Spans: part(from.Spans, first, end),
		}
	}
	return v.batch
}

func part[T any](values []T, first, end int) []T {
	if len(values) == 0 {
		return nil
	}
	return values[first:end:end]
}

// A picker takes some columns of a batch, in an order of its own.
type picker struct {
	from   []int
	shared types.Batch
	copied *types.Batch
}

func newPicker(layout, wanted []plan.Var) *picker {
	p := &picker{from: make([]int, len(wanted)), shared: types.Batch{Columns: make([]*types.Vector, len(wanted))}}
	for i, v := range wanted {
		p.from[i] = plan.Position(layout, v.ID)
	}
	return p
}

// all returns the picked columns, sharing their vectors.
func (p *picker) all(batch *types.Batch) *types.Batch {
	p.shared.Len = batch.Len
	for i, from := range p.from {
		p.shared.Columns[i] = batch.Columns[from]
	}
	return &p.shared
}

// subset returns the picked columns of some rows, which are ascending and distinct.
func (p *picker) subset(batch *types.Batch, rows []int32) *types.Batch {
	if len(rows) == batch.Len {
		return p.all(batch)
	}
	return p.gather(batch, rows)
}

// gather returns a copy of the picked columns of the given rows.
func (p *picker) gather(batch *types.Batch, rows []int32) *types.Batch {
	picked := p.all(batch)
	if p.copied == nil {
		p.copied = types.NewBatch(picked.Types()...)
	}
	p.copied.Gather(picked, rows)
	return p.copied
}

// An exprList computes several expressions into a batch.
type exprList struct {
	evaluators []expr.Evaluator
	out        types.Batch
}

func (c *compiler) exprList(list []expr.Expr, layout []plan.Var) *exprList {
	return newExprList(c.resolveAll(list, layout), c.run.env)
}

func newExprList(resolved []expr.Expr, env *expr.Env) *exprList {
	return &exprList{evaluators: expr.CompileAll(resolved, env), out: types.Batch{Columns: make([]*types.Vector, len(resolved))}}
}

func (l *exprList) eval(batch *types.Batch) (*types.Batch, error) {
	l.out.Len = batch.Len
	return &l.out, expr.EvalAll(l.evaluators, batch, l.out.Columns)
}

// hasNull reports whether any column of a row is NULL.
func hasNull(batch *types.Batch, row int) bool {
	for _, column := range batch.Columns {
		if column.IsNull(row) {
			return true
		}
	}
	return false
}

// filled returns n copies of value, reusing values.
func filled[T any](values []T, n int, value T) []T {
	values = types.Resized(values, n)
	for i := range values {
		values[i] = value
	}
	return values
}

// absent stands for a row of NULLs in a list of rows.
const absent = -1

// gatherPadded is Vector.Gather for rows of which some may be absent.
func gatherPadded(out, from *types.Vector, rows []int32) {
	out.Resize(len(rows))
	for i, row := range rows {
		if row == absent {
			out.SetNull(i)
		} else {
			out.Set(i, from, int(row))
		}
	}
}

// appendNulls appends n NULLs.
func appendNulls(out *types.Vector, n int) {
	for range n {
		out.AppendNull()
	}
}
