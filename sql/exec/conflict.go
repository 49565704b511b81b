package exec

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// An upserter is the action of INSERT .. ON CONFLICT.
//
// The result must be that of taking the proposed rows one by one. So it works on
// runs in which no row can affect whether another conflicts, and writes each
// run's inserts and updates in their order.
type upserter struct {
	run     *run
	node    *plan.Insert
	builder *RowBuilder
	table   TableWriter
	// updates is nil for DO NOTHING.
	updates *conflictUpdates

	found Conflicts
	// A run's new rows are those of candidates in the given order: first come
	// the ones that it updates, then the proposed ones.
	candidates, rows *types.Batch
	order, replaces  []int32
	change           Change
	// old and new collect what RETURNING reads.
	old, new *types.Batch
}

func (c *compiler) upsert(node *plan.Insert, builder *RowBuilder) *upserter {
	shape := node.Relation.Types()
	u := &upserter{
		run: c.run, node: node, builder: builder,
		candidates: types.NewBatch(shape...), rows: types.NewBatch(shape...),
		old: types.NewBatch(shape...), new: types.NewBatch(shape...),
	}
	if node.Conflict.Values != nil {
		u.found.Stored = types.NewBatch(append(shape, types.Bytea.Type())...)
		u.updates = c.conflictUpdates(node.Conflict, shape)
	}
	return u
}

func (u *upserter) start() (err error) {
	u.table, err = u.run.store.Table(u.node.Relation)
	return err
}

func (u *upserter) apply(input *types.Batch) (written, error) {
	proposed, _, err := u.builder.Build(input, nil)
	if err != nil {
		return written{}, err
	}
	u.old.Reset()
	u.new.Reset()
	done := written{old: u.old.Columns, new: u.new.Columns}
	for first := 0; first < proposed.Len; first += len(u.found.With) {
		end := proposed.Len
		if u.node.Conflict.MovesKeys {
			end = first + 1
		}
		if err := u.table.FindConflicts(proposed, first, end, u.node.Conflict.Arbiters, &u.found); err != nil {
			return written{}, err
		}
		if err := u.resolve(proposed, first); err != nil {
			return written{}, err
		}
		if err := u.write(); err != nil {
			return written{}, err
		}
		done.count += u.rows.Len
	}
	return done, nil
}

// resolve sets rows and replaces to what becomes of the run that starts at first.
func (u *upserter) resolve(proposed *types.Batch, first int) error {
	u.candidates.Reset()
	var updated []int32
	if stored := u.found.Stored; stored != nil && stored.Len > 0 {
		if u.found.Rewritten && !u.node.Conflict.Repeats {
			return sql.Errorf(sql.CardinalityViolation, "ON CONFLICT DO UPDATE command cannot affect row a second time").
				WithHint("Ensure that no rows proposed for insertion within the same command have duplicate constrained values.")
		}
		err := u.builder.guard.require(stored, " (USING expression)")
		if err != nil {
			return err
		}
		if updated, err = u.updates.compute(&u.found, proposed, first, u.candidates); err != nil {
			return err
		}
		if err = u.builder.checkReplacements(u.table, u.candidates); err != nil {
			return err
		}
	}
	u.candidates.AppendRange(proposed, first, first+len(u.found.With))
	u.order, u.replaces = u.order[:0], u.replaces[:0]
	next := 0
	for i, with := range u.found.With {
		switch {
		case with < 0:
			u.order = append(u.order, int32(len(updated)+i))
		case next < len(updated) && updated[next] == with:
			u.order = append(u.order, int32(next))
			next++
		default:
			continue
		}
		u.replaces = append(u.replaces, with)
	}
	u.rows.Gather(u.candidates, u.order)
	return nil
}

func (u *upserter) write() error {
	u.change = Change{Old: u.found.Stored, New: u.rows, Replaces: u.replaces, Vacant: u.node.Conflict.Arbiters}
	if _, err := u.builder.explain(u.table.Apply(&u.change)); err != nil || !u.node.Returns {
		return err
	}
	u.new.AppendRange(u.rows, 0, u.rows.Len)
	for i, column := range u.old.Columns {
		for _, old := range u.replaces {
			if old < 0 {
				column.AppendNull()
			} else {
				column.AppendFrom(u.found.Stored.Columns[i], int(old))
			}
		}
	}
	return nil
}

// conflictUpdates evaluates DO UPDATE.
type conflictUpdates struct {
	where       expr.Evaluator
	shared, set []expr.Evaluator

	// pairs has the columns of the stored rows, then those of the proposed rows,
	// then the shared values.
	pairs            types.Batch
	stored, proposed *types.Batch
	values           types.Batch
	conflicting      []int32
	chosen           []int32
}

func (c *compiler) conflictUpdates(node *plan.Conflict, shape []types.Type) *conflictUpdates {
	u := &conflictUpdates{
		stored: types.NewBatch(shape...), proposed: types.NewBatch(shape...),
		values: types.Batch{Columns: make([]*types.Vector, len(shape))},
	}
	pair := node.Layout[:2*len(shape)]
	if node.Where != nil {
		u.where = c.compile(node.Where, pair)
	}
	for _, value := range node.Shared {
		u.shared = append(u.shared, c.compile(value, pair))
	}
	for _, value := range node.Values {
		u.set = append(u.set, c.compile(value, node.Layout))
	}
	return u
}

// compute appends to into the new form of each stored row that passes WHERE,
// and returns the positions of those rows.
func (u *conflictUpdates) compute(found *Conflicts, proposed *types.Batch, first int, into *types.Batch) ([]int32, error) {
	u.conflicting, u.chosen = u.conflicting[:0], u.chosen[:0]
	for i, with := range found.With {
		if with >= 0 {
			u.conflicting, u.chosen = append(u.conflicting, int32(first+i)), append(u.chosen, with)
		}
	}
	u.pair(found.Stored, proposed)
	if u.where != nil {
		passed, err := u.where.Eval(&u.pairs)
		if err != nil {
			return nil, err
		}
		if u.chosen = expr.TrueRows(passed, u.chosen); len(u.chosen) == 0 {
			return nil, nil
		}
		for i, row := range u.chosen {
			u.conflicting[i] = u.conflicting[row]
		}
		u.conflicting = u.conflicting[:len(u.chosen)]
		u.pair(found.Stored, proposed)
	}
	for _, shared := range u.shared {
		value, err := shared.Eval(&u.pairs)
		if err != nil {
			return nil, err
		}
		u.pairs.Columns = append(u.pairs.Columns, value)
	}
	if err := expr.EvalAll(u.set, &u.pairs, u.values.Columns); err != nil {
		return nil, err
	}
	into.AppendRange(&u.values, 0, len(u.chosen))
	return u.chosen, nil
}

// pair puts each chosen stored row beside the row that conflicts with it.
func (u *conflictUpdates) pair(stored, proposed *types.Batch) {
	u.stored.Gather(stored, u.chosen)
	u.proposed.Gather(proposed, u.conflicting)
	u.pairs.Len = len(u.chosen)
	u.pairs.Columns = append(append(u.pairs.Columns[:0], u.stored.Columns...), u.proposed.Columns...)
}
