package views

import (
	"cmp"
	"errors"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// maxRemembered bounds the rows and keys that a join remembers of one side.
const maxRemembered = 1 << 20

// A side is one input of a join.
type side struct {
	flow    flow
	columns []types.Type
	keys    keyer
	// path finds the rows that have given keys. Without one, the whole side is read.
	path   *plan.Probe
	memory *spill.Account
	env    *expr.Env
}

// A keyer computes the join keys of a side's rows.
type keyer struct {
	types      []types.Type
	evaluators []expr.Evaluator
	values     []*types.Vector
}

func (k *keyer) of(rows *types.Batch) (*types.Batch, error) {
	return &types.Batch{Len: rows.Len, Columns: k.values}, expr.EvalAll(k.evaluators, rows, k.values)
}

func (b *flowBuilder) side(node plan.Node, keys []expr.Expr) side {
	return side{
		env: b.env, memory: cmp.Or(b.memory, new(spill.Account)), flow: b.build(node), columns: plan.TypesOf(node.Output()), path: plan.ProbeThrough(node, keys),
		keys: keyer{expr.TypesOf(keys), b.compile(keys, node.Output()), make([]*types.Vector, len(keys))},
	}
}

// matches holds the rows of a side, in one state, for the keys that have been
// asked for. So a bulk load looks each key up once.
type matches struct {
	state    uint64
	index    *aggregate.Index
	complete bool
	// rows starts with a row of NULLs, which pads a left join. Number 0 also ends the chains.
	rows        *types.Batch
	first, next []int32
	groups      []int32
	bytes       int
}

func (m *matches) size() int { return m.bytes + m.index.Size() }

func (m *matches) reset(s *side, state *State) {
	*m = matches{state: state.identity(), index: aggregate.NewIndex(s.keys.types), rows: types.NewBatch(s.columns...), next: []int32{0}}
	for _, column := range m.rows.Columns {
		column.AppendNull()
	}
	m.rows.Len = 1
}

// find returns the first match of each key, or 0. With anyOne, later matches may be missing.
func (m *matches) find(s *side, state *State, keys *types.Batch, anyOne bool) ([]int32, error) {
	if m.state != state.identity() || !m.complete && (m.rows.Len+m.index.Len() > maxRemembered || !s.memory.Fits(m.size())) {
		m.reset(s, state)
	}
	if err := m.fetch(s, state, keys, anyOne); err != nil {
		*m = matches{}
		return nil, err
	}
	for i, group := range m.groups {
		if m.groups[i] = 0; group >= 0 {
			m.groups[i] = m.first[group]
		}
	}
	return m.groups, nil
}

// errEnough ends a read early.
var errEnough = errors.New("enough is read")

func untilEnough(err error) error {
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// fetch sets m.groups to the number of each key, after reading the rows of those that are new.
func (m *matches) fetch(s *side, state *State, keys *types.Batch, anyOne bool) error {
	if s.path == nil || m.complete {
		if !m.complete {
			if err := s.flow.read(state, nil, func(rows *types.Batch, _ bool) error { return m.add(s, rows, 0, true) }); err != nil {
				return err
			}
		}
		m.complete, m.groups = true, m.index.Find(keys.Columns, keys.Len, m.groups)
		return nil
	}
	known := int32(m.index.Len())
	m.groups = m.index.Insert(keys.Columns, keys.Len, m.groups)
	if int(known) == m.index.Len() {
		return nil
	}
	m.first = append(m.first, make([]int32, m.index.Len()-len(m.first))...)
	fresh := firstSeen(nil, m.groups, known, keys.Columns)
	together := max(1, len(fresh))
	if anyOne {
		together = 1
	}
	// The reads below compute keys too, perhaps into the vectors that hold these.
	wanted := types.NewBatch(keys.Types()...)
	wanted.AppendRange(keys, 0, keys.Len)
	for rows := range slices.Chunk(fresh, together) {
		some := types.NewBatch(keys.Types()...)
		some.AppendRows(wanted, rows)
		err := s.flow.read(state, &probe{s.path, some}, func(found *types.Batch, _ bool) error {
			if err := m.add(s, found, known, false); err != nil || !anyOne || m.first[m.groups[rows[0]]] == 0 {
				return err
			}
			return errEnough
		})
		if untilEnough(err) != nil {
			return err
		}
	}
	return nil
}

// add keeps the rows whose keys are numbered from known on. With insert, any key is taken.
func (m *matches) add(s *side, rows *types.Batch, known int32, insert bool) error {
	keys, err := s.keys.of(rows)
	if err = cmp.Or(err, s.env.Canceled()); err != nil {
		return err
	}
	var groups, kept []int32
	if insert {
		groups = m.index.Insert(keys.Columns, keys.Len, nil)
		m.first = append(m.first, make([]int32, m.index.Len()-len(m.first))...)
	} else {
		groups = m.index.Find(keys.Columns, keys.Len, nil)
	}
	for row, group := range groups {
		if group >= known && !hasNull(keys.Columns, row) {
			kept, m.next = append(kept, int32(row)), append(m.next, m.first[group])
			m.first[group] = int32(len(m.next) - 1)
		}
	}
	m.rows.AppendRows(rows, kept)
	m.bytes += m.rows.Footprint(m.rows.Len-len(kept), m.rows.Len)
	return s.memory.Need(m.size(), "The rows that a view's join reads from a side with no index on its keys, or for one batch of keys,")
}
