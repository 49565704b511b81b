package views

import (
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A guardedFlow drops the rows that policies hide from a subscriber.
type guardedFlow struct {
	flow
	guard *exec.StandingGuard
	// state is the identity of the one that the policies' subqueries read, if they have any.
	state         uint64
	hasSubqueries bool
}

func (b *flowBuilder) barrier(node *plan.Barrier) flow {
	keep := picker(node.Input.Output(), node.Output())
	if node.Encloses() {
		return enclosedFlow{b.step(node.Input, keep), node}
	}
	guard, passed := exec.NewStandingGuard(node, b.env), types.NewBatch(plan.TypesOf(node.Output())...)
	step := b.step(node.Input, func(rows *types.Batch) (*types.Batch, error) {
		allowed, err := guard.Allowed(rows)
		if err != nil {
			return nil, err
		}
		rows, _ = keep(rows)
		passed.Gather(rows, allowed)
		return passed, nil
	})
	if source, ok := step.(*stepFlow).input.(*sourceFlow); ok {
		source.guard = guard.Guard
	}
	return &guardedFlow{flow: step, guard: guard, hasSubqueries: plan.HasSubquery(expr.And(node.Conditions...))}
}

func (f *guardedFlow) consult(state *State) {
	if f.hasSubqueries && f.state != state.identity() {
		f.state = state.identity()
		f.guard.ReadWith(state.Scan)
	}
}

func (f *guardedFlow) follow(change *Change, out sink) error {
	f.consult(change.After)
	return f.flow.follow(change, out)
}

func (f *guardedFlow) read(state *State, keys *probe, out sink) error {
	f.consult(state)
	return f.flow.read(state, keys, out)
}

// An enclosedFlow is an ordinary view, whose errors may quote rows that its reader cannot see.
type enclosedFlow struct {
	flow
	node *plan.Barrier
}

func (f enclosedFlow) follow(change *Change, out sink) error {
	return f.censored(out, func(out sink) error { return f.flow.follow(change, out) })
}

func (f enclosedFlow) read(state *State, keys *probe, out sink) error {
	return f.censored(out, func(out sink) error { return f.flow.read(state, keys, out) })
}

// censored runs the view, and leaves as it is only an error of the reader's own.
func (f enclosedFlow) censored(out sink, run func(sink) error) error {
	var own error
	err := run(func(rows *types.Batch, removed bool) error {
		own = out(rows, removed)
		return own
	})
	if err == nil || own != nil {
		return err
	}
	return exec.Censor(err, f.node)
}
