package exec

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// An inserter is the action of an INSERT that has no ON CONFLICT.
type inserter struct {
	run     *run
	builder *RowBuilder
}

func (c *compiler) insert(node *plan.Insert) action {
	builder := NewRowBuilder(node.Target, c.run.env)
	if builder.guard = c.writeGuard(&node.Write); node.Conflict != nil {
		return c.upsert(node, builder)
	}
	return &inserter{run: c.run, builder: builder}
}

func (n *inserter) start() error { return nil }

func (n *inserter) apply(input *types.Batch) (written, error) {
	rows, failing, err := n.builder.Build(input, nil)
	if err != nil {
		return written{}, n.firstError(rows, failing, err)
	}
	_, err = n.builder.Insert(n.run.store, rows)
	return written{count: rows.Len, new: rows.Columns}, err
}

// firstError returns err, which is about the failing row, unless a row before
// that one repeats a key. The statement fails either way.
func (n *inserter) firstError(rows *types.Batch, failing int, err error) error {
	if failing <= 0 || n.builder.target.Relation.Kind != catalog.Table {
		return err
	}
	before := types.NewBatch(rows.Types()...)
	before.AppendRange(rows, 0, failing)
	if _, earlier := n.builder.Insert(n.run.store, before); earlier != nil {
		return earlier
	}
	return err
}

// literals yields the rows of a VALUES list whose constants are already decoded.
type literals struct {
	batches []plan.LiteralBatch
	// computed has an evaluator for each plan.ComputedCell of each batch.
	computed [][]expr.Evaluator
	position int
	// copies holds the rows of a batch that has computed cells.
	copies *types.Batch
	row    types.Batch
}

func newLiterals(batches []plan.LiteralBatch, env *expr.Env) *literals {
	l := &literals{batches: batches, computed: make([][]expr.Evaluator, len(batches))}
	for i, batch := range batches {
		for _, cell := range batch.Computed {
			l.computed[i] = append(l.computed[i], expr.Compile(cell.Value, env))
		}
	}
	return l
}

func (l *literals) open() error {
	l.position = 0
	return nil
}

func (l *literals) next() (*types.Batch, error) {
	if l.position == len(l.batches) {
		return nil, nil
	}
	batch, computed := &l.batches[l.position], l.computed[l.position]
	l.position++
	switch {
	case len(computed) == 0:
		return batch.Rows, nil
	case batch.Rows.Len == 1:
		return l.oneRow(batch, computed)
	default:
		return l.manyRows(batch, computed)
	}
}

// oneRow copies nothing, because each computed value is a whole column.
func (l *literals) oneRow(batch *plan.LiteralBatch, computed []expr.Evaluator) (_ *types.Batch, err error) {
	l.row.Len, l.row.Columns = 1, append(l.row.Columns[:0], batch.Rows.Columns...)
	for i, evaluator := range computed {
		if l.row.Columns[batch.Computed[i].Column], err = evaluator.Eval(expr.OneRow); err != nil {
			return nil, err
		}
	}
	return &l.row, nil
}

func (l *literals) manyRows(batch *plan.LiteralBatch, computed []expr.Evaluator) (*types.Batch, error) {
	if l.copies == nil {
		l.copies = types.NewBatch(batch.Rows.Types()...)
	}
	l.copies.Reset()
	l.copies.AppendRange(batch.Rows, 0, batch.Rows.Len)
	for i, cell := range batch.Computed {
		value, err := computed[i].Eval(expr.OneRow)
		if err != nil {
			return nil, err
		}
		l.copies.Columns[cell.Column].Set(cell.Row, value, 0)
	}
	return l.copies, nil
}

func (l *literals) close() {}
