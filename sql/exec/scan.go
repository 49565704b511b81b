package exec

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

type scan struct {
	run       *run
	node      *plan.Scan
	keys      []scanKey
	low, high expr.Evaluator
	probe     types.Batch
	probes    probeList

	// joinKeys, while set, are the probes into joinIndex that a join wants.
	joinKeys  *types.Batch
	joinIndex *catalog.Index

	guard       *Guard
	sieve       Sieve
	sieveColumn int

	rows Rows
}

// A scanKey computes the values that one index column may have.
type scanKey struct {
	values    *exprList
	array     bool
	elements  *types.Vector
	collected *types.Vector
}

func (c *compiler) scan(node *plan.Scan) operator {
	s := &scan{run: c.run, node: node, probe: types.Batch{Len: 1, Columns: make([]*types.Vector, len(node.Keys))}}
	for _, key := range node.Keys {
		t := key.Values[0].Type()
		if key.Array {
			t, _ = expr.ElementOf(t)
		}
		s.keys = append(s.keys, scanKey{c.exprList(key.Values, nil), key.Array, types.NewVector(t), types.NewVector(t)})
	}
	if node.Low != nil {
		s.low = c.compile(node.Low.Value, nil)
	}
	if node.High != nil {
		s.high = c.compile(node.High.Value, nil)
	}
	c.scans = append(c.scans, s)
	return s
}

// scanOf returns the latest operator made for node.
func (c *compiler) scanOf(node *plan.Scan) *scan {
	for _, s := range slices.Backward(c.scans) {
		if s.node == node {
			return s
		}
	}
	return nil
}

func (s *scan) open() (err error) {
	node := s.node
	if node.Relation.Kind == catalog.Stream {
		return sql.Errorf(sql.WrongObjectType, "cannot read from stream \"%s\"", node.Relation.Name).
			WithDetail("A stream does not keep its rows.").
			WithHint("Create a materialized view on the stream, and read that.")
	}
	request := Scan{Relation: node.Relation, Columns: node.Positions, RowIDs: node.RowIDs, Index: node.Index, Guard: s.guard, Sieve: s.sieve, SieveColumn: s.sieveColumn}
	if s.joinKeys != nil {
		request.Index, request.Keys = s.joinIndex, s.probes.clean(s.joinKeys)
	} else if err := s.narrow(&request); err != nil {
		return err
	}
	if request.Keys != nil && request.Keys.Len == 0 || request.Low.isNull() || request.High.isNull() {
		return nil
	}
	rows, err := s.run.store.Scan(request)
	if err == nil {
		s.rows = rows
	}
	return err
}

func (b Bound) isNull() bool { return b.Value != nil && b.Value.IsNull(0) }

// narrow sets the keys and bounds of request.
func (s *scan) narrow(request *Scan) (err error) {
	request.Backward = s.node.Backward
	if s.low != nil {
		request.Low.Inclusive = s.node.Low.Inclusive
		if request.Low.Value, err = s.low.Eval(expr.OneRow); err != nil {
			return err
		}
	}
	if s.high != nil {
		request.High.Inclusive = s.node.High.Inclusive
		if request.High.Value, err = s.high.Eval(expr.OneRow); err != nil {
			return err
		}
	}
	if len(s.keys) == 0 {
		return nil
	}
	// The planner lets only one column have several values.
	s.probe.Len = 1
	for i := range s.keys {
		if s.probe.Columns[i], err = s.keys[i].eval(); err != nil {
			return err
		}
		s.probe.Len *= s.probe.Columns[i].Len()
	}
	for i, column := range s.probe.Columns {
		if column.Len() != s.probe.Len {
			s.probe.Columns[i] = s.keys[i].elements
			s.probe.Columns[i].Fill(column, 0, s.probe.Len)
		}
	}
	request.Keys = s.probes.clean(&s.probe)
	return nil
}

func (k *scanKey) eval() (*types.Vector, error) {
	values, err := k.values.eval(expr.OneRow)
	if err != nil {
		return nil, err
	}
	if len(values.Columns) == 1 && !k.array {
		return values.Columns[0], nil
	}
	k.collected.Reset()
	for _, value := range values.Columns {
		if k.array && !value.IsNull(0) {
			k.elements.Reset()
			types.UnpackArray(value.Strings[0], k.elements)
			k.collected.AppendRange(k.elements, 0, k.elements.Len())
		} else if !k.array {
			k.collected.AppendFrom(value, 0)
		}
	}
	return k.collected, nil
}

func (s *scan) next() (*types.Batch, error) {
	for s.rows != nil {
		if err := s.run.canceled(); err != nil {
			return nil, err
		}
		if batch, err := s.rows.Next(); batch == nil || err != nil || batch.Len > 0 {
			return batch, err
		}
	}
	return nil, nil
}

func (s *scan) close() {
	if s.rows != nil {
		s.rows.Close()
		s.rows = nil
	}
}

// A probeList puts keys in the form that Scan.Keys has.
type probeList struct {
	sorter rowSorter
	order  ordering
	out    *types.Batch
}

// clean returns keys in order, without repeats and NULLs.
func (p *probeList) clean(keys *types.Batch) *types.Batch {
	if keys.Len == 1 && !hasNull(keys, 0) {
		return keys
	}
	if p.out == nil {
		p.out = types.NewBatch(keys.Types()...)
		for i := range keys.Columns {
			p.order = append(p.order, sortKey{column: i})
		}
	}
	sorted := p.sorter.sort(keys, p.order)
	kept := sorted[:0]
	for _, row := range sorted {
		if !hasNull(keys, int(row)) && (len(kept) == 0 || p.order.compare(keys, int(row), keys, int(kept[len(kept)-1])) != 0) {
			kept = append(kept, row)
		}
	}
	p.out.Gather(keys, kept)
	return p.out
}
