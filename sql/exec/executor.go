package exec

import (
	"context"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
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
	// heavy says that some operator holds more than retainedBytes.
	heavy bool
}

// canceled returns why the statement was canceled, or nil. Every operator that
// can make batches without asking its input for one calls it for each.
func (r *run) canceled() error {
	if r.ctx.Err() == nil {
		return nil
	}
	return context.Cause(r.ctx)
}

// hold notes that an operator has so many bytes in memory.
func (r *run) hold(bytes int) error {
	if bytes <= retainedBytes {
		return nil
	}
	r.heavy = true
	if bytes > sql.MaxOperatorBytes {
		return sql.Errorf(sql.OutOfMemory, "out of memory").
			WithDetail("One step of the query needs more than %d MiB.", sql.MaxOperatorBytes>>20)
	}
	return nil
}

// An Executor runs one plan, any number of times, on one goroutine at a time.
type Executor struct {
	plan *plan.Plan
	run  run
	root operator
	// finished holds the result of a plan that runs to its end in Open.
	finished *buffer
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
	if e.finished != nil {
		return e.finished.load(e.root)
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
		e.finished = &buffer{Batch: *types.NewBatch(e.plan.Types()...), run: &e.run}
	}
}

// Next returns the next batch of the result, or nil at its end. The batch is
// valid until the next call.
func (e *Executor) Next() (batch *types.Batch, err error) {
	switch {
	case e.ended:
	case e.finished != nil:
		batch = e.finished.read()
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
	if e.run.heavy {
		// Compiling again is cheap beside the work that filled the buffers.
		e.root, e.finished, e.run.heavy = nil, nil, false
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
	for {
		batch, err := input.next()
		if batch == nil || err != nil {
			return err
		}
		if err := consume(batch); err != nil {
			return err
		}
	}
}
