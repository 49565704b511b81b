package exec

import (
	"context"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// retainedBytes is the most that an operator may keep between executions.
const retainedBytes = 1 << 20

// An operator yields the rows of one plan node. It is opened anew for every
// execution, and for every outer row if it is part of a subquery.
type operator interface {
	open() error
	// next returns a batch that is not empty, or nil at the end. The batch is
	// valid until the next call.
	next() (*types.Batch, error)
	// close may be called at any time, and more than once.
	close()
}

// A run is what the operators of one Executor share.
type run struct {
	ctx      context.Context
	store    Store
	env      *expr.Env
	affected int64

	// root is the frame that changes with every execution.
	root frame
	// space has the operators' memory and files, and heavy says that one of them holds more than retainedBytes.
	space spill.Workspace
	heavy bool
	// failure is the error of a read from a shelf.
	failure error
}

// canceled returns why the statement was canceled, or nil. Every operator that
// can make batches without asking its input for one calls it for each.
func (r *run) canceled() error {
	if r.ctx.Err() == nil {
		return nil
	}
	return context.Cause(r.ctx)
}

func (r *run) account() spill.Account { return spill.Account{Workspace: &r.space} }

// fits asks for the memory of something that spills if it is refused.
func (r *run) fits(memory *spill.Account, bytes int) bool {
	r.heavy = r.heavy || bytes > retainedBytes
	return memory.Fits(bytes)
}

// need asks for the memory of something that cannot spill.
func (r *run) need(memory *spill.Account, bytes int, what string) error {
	r.heavy = r.heavy || bytes > retainedBytes
	return memory.Need(bytes, what)
}

// An Executor runs one plan, any number of times, on one goroutine at a time.
type Executor struct {
	plan *plan.Plan
	run  run
	root operator
	// finished holds the result of a plan that runs to its end in Open.
	finished *shelf
	cursor   shelfCursor
	ended    bool
}

// New returns an executor for p. The fields of env may change between executions.
func New(p *plan.Plan, env *expr.Env) *Executor {
	return &Executor{plan: p, run: run{env: env}}
}

// Open starts an execution, which Close must end even if Open fails. A plan
// that writes does all its work here, however few of its rows are then read.
func (e *Executor) Open(ctx context.Context, store Store) error {
	if e.root == nil {
		e.compile()
	}
	e.run.ctx, e.run.store, e.run.affected, e.ended = ctx, store, 0, false
	e.run.root.version++
	if memory := e.run.env.Memory; memory != nil {
		e.run.space.Budget = memory.Budget
	}
	if e.finished != nil {
		e.finished.reset()
		e.cursor.at = 0
		return drain(e.root, e.finished.add)
	}
	return e.root.open()
}

func (e *Executor) compile() {
	c := &compiler{run: &e.run}
	if e.plan.Explain != nil {
		e.root = c.explain(e.plan)
	} else {
		e.root = c.branch(e.plan.Root)
	}
	if e.plan.Writes || len(e.plan.Streams)+len(e.plan.Edits) > 0 {
		e.finished = e.run.newShelf(e.plan.Types()...)
	}
}

// Next returns the next batch of the result, or nil at its end. The batch is
// valid until the next call.
func (e *Executor) Next() (batch *types.Batch, err error) {
	switch {
	case e.ended:
	case e.finished != nil:
		batch, err = e.cursor.next(e.finished)
	default:
		batch, err = e.root.next()
	}
	e.ended = batch == nil
	return batch, err
}

// Close ends the execution. It may be called more than once.
func (e *Executor) Close() {
	if e.root == nil {
		return
	}
	e.root.close()
	e.run.ctx, e.run.store, e.ended = nil, nil, true
	if e.run.heavy || e.run.failure != nil || e.run.space.InUse() || e.run.env.Memory.InUse() {
		// Compiling again is cheap beside the work that filled the buffers.
		e.root, e.finished, e.cursor, e.run.heavy, e.run.failure = nil, nil, shelfCursor{}, false, nil
		e.run.space.Clear()
	}
}

// RowsAffected returns how many rows the last INSERT, UPDATE or DELETE changed.
func (e *Executor) RowsAffected() int64 { return e.run.affected }

// drain runs input from start to end, and gives each batch to consume.
func drain(input operator, consume func(*types.Batch) error) error {
	defer input.close()
	if err := input.open(); err != nil {
		return err
	}
	return each(input.next, consume)
}

// each gives consume every batch that next returns.
func each(next func() (*types.Batch, error), consume func(*types.Batch) error) error {
	for {
		batch, err := next()
		if batch == nil || err != nil {
			return err
		}
		if err := consume(batch); err != nil {
			return err
		}
	}
}
