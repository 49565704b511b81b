package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// A sink takes rows that enter a result, or leave it if removed is set.
type sink func(rows *types.Batch, removed bool) error

// A flow computes one node of a view's input. Unlike a query's operators it is
// driven from below, by a change, and keeps the order of the rows that changed.
// It serves one goroutine.
type flow interface {
	// follow gives out what a change adds to the node's rows and takes from them.
	follow(change *Change, out sink) error
	// read gives out the node's rows in a state. With a probe, it may leave out those that have none of its keys.
	read(state *State, keys *probe, out sink) error
}

// A probe asks for the rows that have some values in some columns. None is NULL.
type probe struct {
	path *plan.Probe
	keys *types.Batch
}

type flowBuilder struct {
	env *expr.Env
	// unmatched counts the stream rows that inner joins drop.
	unmatched    *int64
	joins        []*joinFlow
	keepsExpired bool
	// memory is that of the rows which joins remember. It may be nil.
	memory *spill.Account
	// layout guards the expressions, if the view is lenient.
	layout *aggregate.Layout
}

func (b *flowBuilder) build(node plan.Node) flow {
	switch node := node.(type) {
	case *plan.Scan:
		return &sourceFlow{node: node, keepsExpired: b.keepsExpired}
	case *plan.Filter:
		return b.step(node.Input, b.filter(node.Conditions, node.Input.Output(), node.Output()))
	case *plan.Barrier:
		return b.barrier(node)
	case *plan.Project:
		return b.step(node.Input, b.project(node))
	case *plan.Join:
		return b.join(node)
	case *plan.Append:
		var branches unionFlow
		for _, branch := range node.Branches {
			branches = append(branches, b.step(branch.Node, picker(branch.Node.Output(), branch.Reads)))
		}
		return branches
	default:
		// The planner leaves nothing else but the empty result of a condition that is never true.
		return unionFlow{}
	}
}

// A transform makes a batch of another, row by row. Its result is valid until the next call.
type transform func(rows *types.Batch) (*types.Batch, error)

type stepFlow struct {
	input flow
	apply transform
	// following and reading hold the sink of the call in progress, so that a call allocates nothing.
	following, reading relay
}

type relay struct {
	to sink
	in sink
}

func (b *flowBuilder) step(input plan.Node, apply transform) flow {
	f := &stepFlow{input: b.build(input), apply: apply}
	for _, r := range []*relay{&f.following, &f.reading} {
		r.in = func(rows *types.Batch, removed bool) error {
			rows, err := f.apply(rows)
			if err != nil || rows.Len == 0 {
				return err
			}
			return r.to(rows, removed)
		}
	}
	return f
}

func (f *stepFlow) follow(change *Change, out sink) error {
	f.following.to = out
	return f.input.follow(change, f.following.in)
}

func (f *stepFlow) read(state *State, keys *probe, out sink) error {
	f.reading.to = out
	return f.input.read(state, keys, f.reading.in)
}

func (b *flowBuilder) compile(list []expr.Expr, columns []plan.Var) []expr.Evaluator {
	evaluators := make([]expr.Evaluator, len(list))
	for i, e := range b.layout.Guarded(list...) {
		evaluators[i] = expr.Compile(expr.MapColumns(e, func(id int) int { return plan.Position(columns, id) }), b.env)
	}
	return evaluators
}

func positions(have, want []plan.Var) []int {
	list := make([]int, len(want))
	for i, v := range want {
		list[i] = plan.Position(have, v.ID)
	}
	return list
}

// pick makes into some of the columns of rows, without copying them.
func pick(into, rows *types.Batch, columns []int) *types.Batch {
	into.Len, into.Columns = rows.Len, into.Columns[:0]
	for _, column := range columns {
		into.Columns = append(into.Columns, rows.Columns[column])
	}
	return into
}

func picker(have, want []plan.Var) transform {
	picked, columns := new(types.Batch), positions(have, want)
	return func(rows *types.Batch) (*types.Batch, error) { return pick(picked, rows, columns), nil }
}

func (b *flowBuilder) filter(conditions []expr.Expr, have, want []plan.Var) transform {
	condition, columns := b.compile([]expr.Expr{expr.And(conditions...)}, have)[0], positions(have, want)
	picked, passed := new(types.Batch), types.NewBatch(plan.TypesOf(want)...)
	var kept []int32
	return func(rows *types.Batch) (*types.Batch, error) {
		truth, err := condition.Eval(rows)
		if err != nil {
			return nil, err
		}
		pick(picked, rows, columns)
		if kept = expr.TrueRows(truth, kept); len(kept) == rows.Len {
			return picked, nil
		}
		passed.Gather(picked, kept)
		return passed, nil
	}
}

func (b *flowBuilder) project(node *plan.Project) transform {
	have := node.Input.Output()
	values, keep := b.compile(node.Exprs, have), picker(slices.Concat(have, node.Vars), node.Output())
	wide := &types.Batch{Columns: make([]*types.Vector, len(have)+len(values))}
	return func(rows *types.Batch) (*types.Batch, error) {
		wide.Len = rows.Len
		if err := expr.EvalAll(values, rows, wide.Columns[copy(wide.Columns, rows.Columns):]); err != nil {
			return nil, err
		}
		return keep(wide)
	}
}

type unionFlow []flow

func (f unionFlow) follow(change *Change, out sink) (err error) {
	for i := 0; i < len(f) && err == nil; i++ {
		err = f[i].follow(change, out)
	}
	return err
}

func (f unionFlow) read(state *State, _ *probe, out sink) (err error) {
	for i := 0; i < len(f) && err == nil; i++ {
		err = f[i].read(state, nil, out)
	}
	return err
}
