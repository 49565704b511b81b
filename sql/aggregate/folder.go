package aggregate

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Folder adds batches to the tables of one layout. It serves one goroutine.
type Folder struct {
	// Now is what the groups of a timed layout are stamped with.
	Now int64

	keys      []expr.Evaluator
	keyValues []*types.Vector
	feeders   []feeder
	groups    []int32
	all       cells
	slices    sliceFolder
}

// NewFolder returns a folder that evaluates keys and arguments in env.
func (l *Layout) NewFolder(env *expr.Env) *Folder {
	f := &Folder{keys: expr.CompileAll(l.Guarded(l.keys...), env), keyValues: make([]*types.Vector, len(l.keys))}
	for _, in := range l.inputs {
		if in.fedBy == nil {
			f.feeders = append(f.feeders, l.newFeeder(in, env))
		}
	}
	return f
}

// Guarded returns some expressions under the layout's Guard. One that is nil stays so.
func (l *Layout) Guarded(list ...expr.Expr) []expr.Expr {
	if l.Guard == nil {
		return list
	}
	guarded := slices.Clone(list)
	for i, e := range list {
		if e != nil {
			guarded[i] = l.Guard(e)
		}
	}
	return guarded
}

// Fold adds each row to the group of its key. After an error the table holds part of the batch.
func (f *Folder) Fold(t *Table, batch *types.Batch) error {
	if batch.Len == 0 {
		return nil
	}
	if err := expr.EvalAll(f.keys, batch, f.keyValues); err != nil {
		return err
	}
	f.groups = t.Insert(f.keyValues, batch.Len, f.groups)
	return f.FoldInto(t, f.groups, batch)
}

// FoldInto adds row i to groups[i].
func (f *Folder) FoldInto(t *Table, groups []int32, batch *types.Batch) error {
	if t.layout.slicing() != nil {
		f.slices.point(&f.all, t, groups, batch, f.Now)
		defer f.slices.measure()
	} else {
		if t.writing(&f.all, groups); t.layout.timing != nil {
			t.stamp(&f.all, f.Now)
		}
		t.objects.fetchObjects(groups)
	}
	for i := range f.feeders {
		if err := f.feeders[i].feed(t, &f.all, batch); err != nil {
			return err
		}
	}
	return nil
}

// A feeder computes one input and hands it to its states.
type feeder struct {
	*input
	selector *selector
	// evaluators compute the arguments, and then what they are ordered by.
	evaluators []expr.Evaluator
	values     []*types.Vector
	passed     cells
	narrowings [2]narrowing
	rows       []int32
}

func (l *Layout) newFeeder(in *input, env *expr.Env) feeder {
	list := slices.Clone(in.args)
	for _, order := range in.order {
		list = append(list, order.Expr)
	}
	return feeder{
		input: in, selector: newSelector(l.Guarded(in.filter)[0], list, env),
		evaluators: expr.CompileAll(l.Guarded(list...), env), values: make([]*types.Vector, len(list)),
	}
}

func (f *feeder) feed(t *Table, c *cells, batch *types.Batch) error {
	batch, rows, err := f.selector.apply(batch)
	if err != nil || batch.Len == 0 {
		return err
	}
	if batch.Len < len(c.groups) {
		f.passed.subset(c, rows)
		c = &f.passed
	}
	if err := expr.EvalAll(f.evaluators, batch, f.values); err != nil {
		return err
	}
	values := f.values
	if args := values[f.nullable:len(f.args)]; slices.ContainsFunc(args, (*types.Vector).MayHaveNulls) {
		f.rows = rowsWithoutNulls(f.rows, args, batch.Len)
		c, values = f.narrowings[0].keep(c, values, f.rows)
	}
	if f.distinct {
		f.rows = t.staging(f.input).unseen(f.rows, c.groups, values[:len(f.args)])
		c, values = f.narrowings[1].keep(c, values, f.rows)
	}
	if len(f.order) > 0 {
		t.staging(f.input).hold(c.groups, values)
		return nil
	}
	return f.add(c, values)
}

func (in *input) add(c *cells, args []*types.Vector) error {
	for _, s := range in.states {
		if err := s.add(c, args); err != nil {
			return err
		}
	}
	return nil
}

func rowsWithoutNulls(rows []int32, args []*types.Vector, n int) []int32 {
	rows = Span(rows, 0, n)
	for _, arg := range args {
		if !arg.MayHaveNulls() {
			continue
		}
		kept := 0
		for _, row := range rows {
			rows[kept] = row
			kept += int(types.BoolInt(!arg.Nulls[row]))
		}
		rows = rows[:kept]
	}
	return rows
}

// A narrowing holds some of an input's rows.
type narrowing struct {
	cells  cells
	values []*types.Vector
}

func (n *narrowing) keep(c *cells, values []*types.Vector, rows []int32) (*cells, []*types.Vector) {
	if len(rows) == len(c.groups) {
		return c, values
	}
	n.cells.subset(c, rows)
	for i, v := range values {
		if i == len(n.values) {
			n.values = append(n.values, types.NewVector(v.Type))
		}
		n.values[i].Gather(v, rows)
	}
	return &n.cells, n.values
}
