package exec

import (
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// An action is the part of a modifier that differs between INSERT, UPDATE and DELETE.
type action interface {
	// start prepares for one execution.
	start() error
	// apply makes the changes that a batch of input asks for.
	apply(input *types.Batch) (written, error)
}

// written is what an action did to some rows. Its batches are valid until the
// next apply, and are set only as far as the statement returns them.
type written struct {
	count int
	// old and new hold the rows before and after, and are nil if there are none.
	old, new []*types.Vector
	// joined holds the columns of FROM or USING.
	joined []*types.Vector
}

// A modifier feeds its input to an action, and yields what RETURNING reads.
type modifier struct {
	run     *run
	input   operator
	action  action
	write   *plan.Write
	counted bool

	nulls  *types.Batch
	output types.Batch
}

func (c *compiler) modify(node *plan.Modify, input operator) operator {
	m := &modifier{run: c.run, input: input, counted: node.Counted}
	switch action := node.Action.(type) {
	case *plan.Insert:
		m.write, m.action = &action.Write, c.insert(action)
		if input == nil {
			m.input = newLiterals(action.Literals, c.run.env)
		}
	case *plan.Update:
		builder := NewRowBuilder(action.Target, c.run.env)
		builder.guard = c.writeGuard(&action.Write)
		m.write, m.action = &action.Write, newRewriter(c.run, &action.Write, builder)
	case *plan.Delete:
		m.write, m.action = &action.Write, newRewriter(c.run, &action.Write, nil)
	}
	return m
}

func (m *modifier) open() error {
	if err := m.action.start(); err != nil {
		return err
	}
	return m.input.open()
}

func (m *modifier) next() (*types.Batch, error) {
	for {
		input, err := m.input.next()
		if input == nil || err != nil {
			return nil, err
		}
		done, err := m.action.apply(input)
		if err != nil {
			return nil, err
		}
		if m.counted {
			m.run.affected += int64(done.count)
		}
		if m.write.Returns && done.count > 0 {
			return m.returned(done), nil
		}
	}
}

// returned lays rows out as plan.Write describes.
func (m *modifier) returned(done written) *types.Batch {
	row := done.new
	switch {
	case done.new == nil:
		row, done.new = done.old, m.nullRows(done.count)
	case done.old == nil:
		done.old = m.nullRows(done.count)
	}
	columns := append(append(m.output.Columns[:0], row...), done.old...)
	m.output = types.Batch{Len: done.count, Columns: append(append(columns, done.new...), done.joined...)}
	return &m.output
}

func (m *modifier) nullRows(n int) []*types.Vector {
	if m.nulls == nil {
		m.nulls = types.NewBatch(m.write.Relation.Types()...)
	}
	for _, column := range m.nulls.Columns {
		column.Reset()
		appendNulls(column, n)
	}
	return m.nulls.Columns
}

func (m *modifier) close() { m.input.close() }
