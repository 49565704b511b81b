package exec

import (
	"time"

	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// An explanation yields the description of a plan, which for ANALYZE it runs first.
type explanation struct {
	plan    *plan.Plan
	root    operator // nil without ANALYZE
	actuals map[plan.Node]*plan.Actual
	lines   *buffer
}

func (c *compiler) explain(p *plan.Plan) operator {
	e := &explanation{plan: p, lines: c.run.newBuffer(p.Types()...)}
	if p.Explain.Analyze {
		c.meters = map[plan.Node]*plan.Actual{}
		e.root, e.actuals = c.branch(p.Root), c.meters
	}
	return e
}

func (e *explanation) open() error {
	for _, actual := range e.actuals {
		*actual = plan.Actual{}
	}
	start := time.Now()
	if e.root != nil {
		if err := drain(e.root, func(*types.Batch) error { return nil }); err != nil {
			return err
		}
	}
	elapsed := time.Since(start)
	lines := e.plan.Describe(e.actuals)
	if options := e.plan.Explain; options.Summary {
		lines = append(lines, "Planning Time: "+plan.Milliseconds(options.Planning)+" ms")
		if options.Analyze {
			lines = append(lines, "Execution Time: "+plan.Milliseconds(elapsed)+" ms")
		}
	}
	e.lines.reset()
	e.lines.Len, e.lines.Columns[0].Strings = len(lines), lines
	return nil
}

func (e *explanation) next() (*types.Batch, error) { return e.lines.read(), nil }
func (e *explanation) close()                      {}

// A meter counts the rows and the time of an operator, with those of its inputs.
type meter struct {
	operator
	actual *plan.Actual
}

// metered returns op, with a meter for node if the plan is being analyzed.
func (c *compiler) metered(node plan.Node, op operator) operator {
	if c.meters == nil {
		return op
	}
	if c.meters[node] == nil {
		c.meters[node] = &plan.Actual{}
	}
	return &meter{op, c.meters[node]}
}

func (m *meter) stop(start time.Time) { m.actual.Time += time.Since(start) }

func (m *meter) open() error {
	defer m.stop(time.Now())
	m.actual.Loops++
	return m.operator.open()
}

func (m *meter) next() (*types.Batch, error) {
	defer m.stop(time.Now())
	batch, err := m.operator.next()
	if batch != nil {
		m.actual.Rows += int64(batch.Len)
	}
	return batch, err
}
