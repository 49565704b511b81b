package views

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A joinFlow is an inner or a left join. Its change is that of the left side
// joined to the right side as it was, plus the left side as it is joined to the
// change of the right. A left row's padded form comes and goes with its last match.
type joinFlow struct {
	node  *plan.Join
	sides [2]side
	// remembered has, for each side, its matches before and after a change.
	remembered [2][2]matches
	// condition is what a pair must meet beside equal keys, or nil.
	condition expr.Evaluator
	pairs     *types.Batch
	keep      transform
	// unmatched counts the rows of the side that comes from a stream, if one does.
	unmatched *int64
	streamed  int
	env       *expr.Env

	probing, found []int32
}

// The sides of a join, and the states of a change.
const (
	left, right   = 0, 1
	before, after = 0, 1
)

func (b *flowBuilder) join(node *plan.Join) flow {
	both := slices.Concat(node.Left.Output(), node.Right.Output())
	f := &joinFlow{
		node: node, sides: [2]side{b.side(node.Left, node.LeftKeys), b.side(node.Right, node.RightKeys)},
		pairs: types.NewBatch(plan.TypesOf(both)...), keep: picker(both, node.Output()), unmatched: b.unmatched,
		streamed: slices.IndexFunc([]plan.Node{node.Left, node.Right}, plan.ReadsStream), env: b.env,
	}
	if len(node.Conditions) > 0 {
		f.condition = b.compile([]expr.Expr{expr.And(node.Conditions...)}, both)[0]
	}
	b.joins = append(b.joins, f)
	return f
}

func (f *joinFlow) forget() { f.remembered = [2][2]matches{} }

func (f *joinFlow) follow(change *Change, out sink) error {
	pads := f.node.Kind == plan.Left
	err := f.sides[left].flow.follow(change, func(rows *types.Batch, removed bool) error {
		return f.join(left, rows, change.Before, &f.remembered[right][before], pads, withSign(out, removed))
	})
	if err != nil {
		return err
	}
	var touched *types.Batch
	err = f.sides[right].flow.follow(change, func(rows *types.Batch, removed bool) error {
		if pads {
			keys, err := f.sides[right].keys.of(rows)
			if err != nil {
				return err
			}
			if touched == nil {
				touched = types.NewBatch(keys.Types()...)
			}
			touched.AppendRange(keys, 0, keys.Len)
		}
		return f.join(right, rows, change.After, &f.remembered[left][after], false, withSign(out, removed))
	})
	if touched == nil || err != nil {
		return err
	}
	return f.followPadding(change, distinctRows(touched), out)
}

func withSign(out sink, removed bool) func(*types.Batch) error {
	return func(rows *types.Batch) error { return out(rows, removed) }
}

// followPadding pads the left rows with these keys that have lost their last match, and unpads those that have gained their first.
func (f *joinFlow) followPadding(change *Change, keys *types.Batch, out sink) error {
	candidates := &f.remembered[left][after]
	heads, err := candidates.find(&f.sides[left], change.After, keys, false)
	if err != nil {
		return err
	}
	var affected []int32
	for _, row := range heads {
		for ; row != 0; row = candidates.next[row] {
			affected = append(affected, row)
		}
	}
	rows := types.NewBatch(f.sides[left].columns...)
	for some := range slices.Chunk(affected, types.BatchRows) {
		rows.Gather(candidates.rows, some)
		var states [2]matches
		var matched [2][]bool
		for when, state := range [...]*State{change.Before, change.After} {
			if matched[when], err = f.hasMatch(rows, state, &states[when]); err != nil {
				return err
			}
		}
		for _, gained := range [...]bool{true, false} {
			f.probing = slices.DeleteFunc(aggregate.Span(f.probing, 0, rows.Len), func(row int32) bool {
				return matched[before][row] == gained || matched[after][row] != gained
			})
			f.found = append(f.found[:0], make([]int32, len(f.probing))...)
			if err := f.emit(left, rows, &states[after], withSign(out, gained)); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasMatch tells which left rows have a match in a state.
func (f *joinFlow) hasMatch(rows *types.Batch, state *State, m *matches) ([]bool, error) {
	matched := make([]bool, rows.Len)
	if other := &f.sides[right]; f.condition != nil && other.path != nil {
		m.reset(other, state)
		return matched, f.searchMatches(rows, state, matched)
	}
	return matched, f.eachRun(left, rows, state, m, f.condition == nil, func(int, int) error {
		for _, row := range f.probing {
			matched[row] = true
		}
		return nil
	})
}

// searchMatches is hasMatch for a join with a further condition. It reads the
// right rows of each key only until all left rows with that key have a match.
func (f *joinFlow) searchMatches(rows *types.Batch, state *State, matched []bool) error {
	ours, other := &f.sides[left], &f.sides[right]
	// No key of rows is NULL, so row i is number i+1 in lefts.
	var lefts matches
	lefts.reset(ours, state)
	if err := lefts.add(ours, rows, 0, true); err != nil {
		return err
	}
	lefts.complete = true
	for _, unmatched := range lefts.first {
		key, err := ours.keys.of(lefts.rows.Subset([]int32{unmatched}))
		if err != nil {
			return err
		}
		err = other.flow.read(state, &probe{other.path, key}, func(found *types.Batch, _ bool) error {
			return f.eachRun(right, found, state, &lefts, false, func(int, int) error {
				for _, row := range f.found {
					matched[row-1] = true
				}
				for ; unmatched != 0; unmatched = lefts.next[unmatched] {
					if !matched[unmatched-1] {
						return nil
					}
				}
				return errEnough
			})
		})
		if untilEnough(err) != nil {
			return err
		}
	}
	return nil
}

func (f *joinFlow) read(state *State, keys *probe, out sink) error {
	from, pads := left, f.node.Kind == plan.Left
	if keys != nil && plan.Contains(f.node.Right, keys.path.Scan) {
		// The keys are not NULL, so no padded row has them.
		from, pads = right, false
	}
	var others matches
	return f.sides[from].flow.read(state, keys, func(rows *types.Batch, _ bool) error {
		return f.join(from, rows, state, &others, pads, withSign(out, false))
	})
}

// join gives out rows of one side together with their matches on the other, in the order of rows.
func (f *joinFlow) join(from int, rows *types.Batch, state *State, m *matches, pads bool, out func(*types.Batch) error) error {
	return f.eachRun(from, rows, state, m, false, func(first, end int) error {
		if pads {
			f.pad(first, end)
		} else if from == f.streamed {
			*f.unmatched += int64(end - first - countDistinct(f.probing))
		}
		return f.emit(from, rows, m, out)
	})
}

func countDistinct(sorted []int32) (n int) {
	for i, row := range sorted {
		n += int(types.BoolInt(i == 0 || row != sorted[i-1]))
	}
	return n
}

// eachRun calls visit for runs of rows, with their matching pairs, about a batch of them, in f.probing and f.found.
func (f *joinFlow) eachRun(from int, rows *types.Batch, state *State, m *matches, anyOne bool, visit func(first, end int) error) error {
	keys, err := f.sides[from].keys.of(rows)
	if err != nil {
		return err
	}
	heads, err := m.find(&f.sides[1-from], state, keys, anyOne)
	for first, end := 0, 0; end < rows.Len && err == nil; first = end {
		probing, found := f.probing[:0], f.found[:0]
		for ; end < rows.Len && len(found) < types.BatchRows; end++ {
			for match := heads[end]; match != 0; match = m.next[match] {
				if probing, found = append(probing, int32(end)), append(found, match); anyOne {
					break
				}
			}
		}
		f.probing, f.found = probing, found
		if err = cmp.Or(f.env.Canceled(), f.keepMeeting(from, rows, m)); err == nil {
			err = visit(first, end)
		}
	}
	return err
}

// keepMeeting drops the pairs that fail the condition.
func (f *joinFlow) keepMeeting(from int, rows *types.Batch, m *matches) error {
	if f.condition == nil || len(f.found) == 0 {
		return nil
	}
	truth, err := f.condition.Eval(f.gather(from, rows, m))
	if err != nil {
		return err
	}
	kept := expr.TrueRows(truth, nil)
	for i, pair := range kept {
		f.probing[i], f.found[i] = f.probing[pair], f.found[pair]
	}
	f.probing, f.found = f.probing[:len(kept)], f.found[:len(kept)]
	return nil
}

// pad pairs the rows from first up to end that have no match with the row of NULLs.
func (f *joinFlow) pad(first, end int) {
	last := len(f.probing) - 1
	missing := end - first - countDistinct(f.probing)
	f.probing, f.found = types.Resized(f.probing, last+1+missing), types.Resized(f.found, last+1+missing)
	for row := int32(end - 1); missing > 0; row-- {
		if last < 0 || f.probing[last] != row {
			f.probing[last+missing], f.found[last+missing] = row, 0
			missing--
		}
		for ; last >= 0 && f.probing[last] == row; last-- {
			f.probing[last+missing], f.found[last+missing] = row, f.found[last]
		}
	}
}

func (f *joinFlow) gather(from int, rows *types.Batch, m *matches) *types.Batch {
	width := len(f.sides[left].columns)
	halves := [2][]*types.Vector{f.pairs.Columns[:width], f.pairs.Columns[width:]}
	for i, column := range halves[from] {
		column.Gather(rows.Columns[i], f.probing)
	}
	for i, column := range halves[1-from] {
		column.Gather(m.rows.Columns[i], f.found)
	}
	f.pairs.Len = len(f.found)
	return f.pairs
}

func (f *joinFlow) emit(from int, rows *types.Batch, m *matches, out func(*types.Batch) error) error {
	if len(f.found) == 0 {
		return nil
	}
	joined, err := f.keep(f.gather(from, rows, m))
	if err != nil {
		return err
	}
	return out(joined)
}
