package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A project computes columns and picks from those and its input's.
type project struct {
	operator
	computed *exprList // may be nil
	wider    types.Batch
	output   *picker
}

func (c *compiler) project(node *plan.Project) operator {
	layout := node.Input.Output()
	return &project{
		operator: c.operator(node.Input),
		computed: c.exprList(node.Exprs, layout),
		output:   newPicker(slices.Concat(layout, node.Vars), node.Columns),
	}
}

func (p *project) next() (*types.Batch, error) {
	batch, err := p.operator.next()
	if batch == nil || err != nil {
		return nil, err
	}
	if p.computed == nil {
		return p.output.all(batch), nil
	}
	computed, err := p.computed.eval(batch)
	if err != nil {
		return nil, err
	}
	return p.output.all(beside(&p.wider, batch, computed)), nil
}

// beside makes out the columns of left followed by those of right.
func beside(out, left, right *types.Batch) *types.Batch {
	out.Len, out.Columns = left.Len, append(append(out.Columns[:0], left.Columns...), right.Columns...)
	return out
}

type filter struct {
	operator
	condition expr.Evaluator
	rows      []int32
	output    *picker
}

func (c *compiler) filter(node *plan.Filter) operator {
	layout := node.Input.Output()
	return &filter{
		operator:  c.operator(node.Input),
		condition: c.compile(expr.And(node.Conditions...), layout),
		output:    newPicker(layout, node.Columns),
	}
}

func (f *filter) next() (*types.Batch, error) {
	for {
		batch, err := f.operator.next()
		if batch == nil || err != nil {
			return nil, err
		}
		passed, err := f.condition.Eval(batch)
		if err != nil {
			return nil, err
		}
		if f.rows = expr.TrueRows(passed, f.rows); len(f.rows) > 0 {
			return f.output.subset(batch, f.rows), nil
		}
	}
}

type values struct {
	run  *run
	rows []*exprList
	at   int
	out  *types.Batch
}

func (c *compiler) values(node *plan.Values) operator {
	v := &values{run: c.run, out: newBatch(node.Columns)}
	for _, row := range node.Rows {
		v.rows = append(v.rows, c.exprList(row, nil))
	}
	return v
}

func (v *values) open() error { v.at = 0; return nil }
func (v *values) close()      {}

func (v *values) next() (*types.Batch, error) {
	if v.at == len(v.rows) {
		return nil, nil
	}
	for v.out.Reset(); v.at < len(v.rows) && v.out.Len < types.BatchRows; v.at++ {
		row, err := v.rows[v.at].eval(expr.OneRow)
		if err != nil {
			return nil, err
		}
		v.out.AppendRange(row, 0, 1)
	}
	return v.out, v.run.canceled()
}
