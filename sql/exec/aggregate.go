package exec

import (
	"errors"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// A grouping folds all its input when opened, into a table for each grouping set.
type grouping struct {
	run        *run
	input      operator
	sets       []*groupingSet
	inputTypes []types.Type
	// repeatable says that the input may be read a second time.
	repeatable bool
	// The groups from at on, of the set with this number, have yet to be read.
	set, at int
	groups  []int32
	out     *types.Batch
}

type groupingSet struct {
	table   *aggregate.Table
	folder  *aggregate.Folder
	keys    []expr.Expr
	columns []groupColumn
	memory  spill.Account
	// overflow is nil while the table takes new keys.
	overflow *overflow
}

func (s *groupingSet) free() {
	s.table = s.table.Layout().NewTable()
	s.memory.Release()
}

// A groupColumn is a column of a set's table, or else a constant for the set.
type groupColumn struct {
	at       int
	constant *types.Vector
}

func (c *compiler) aggregate(node *plan.Aggregate) operator {
	layout, volatile := node.Input.Output(), c.volatile
	g := &grouping{run: c.run, input: c.operator(node.Input), inputTypes: plan.TypesOf(layout), out: newBatch(node.Columns)}
	keys, calls := c.resolveAll(node.Keys, layout), make([]*aggregate.Call, len(node.Calls))
	for i, call := range node.Calls {
		calls[i] = plan.RewriteCall(call, func(e expr.Expr) expr.Expr { return c.resolve(e, layout) })
	}
	g.repeatable = c.volatile == volatile
	for _, members := range node.Sets {
		var own []expr.Expr
		for _, key := range members {
			own = append(own, keys[key])
		}
		layout := aggregate.NewLayout(own, calls)
		set := &groupingSet{table: layout.NewTable(), folder: layout.NewFolder(c.run.env), keys: own, memory: c.run.account()}
		for _, v := range node.Columns {
			set.columns = append(set.columns, groupColumnOf(node, members, v))
		}
		g.sets = append(g.sets, set)
	}
	return g
}

func groupColumnOf(node *plan.Aggregate, members []int, v plan.Var) groupColumn {
	if call := plan.Position(node.CallVars, v.ID); call >= 0 {
		return groupColumn{at: len(members) + call}
	}
	if at := slices.Index(members, plan.Position(node.KeyVars, v.ID)); at >= 0 {
		return groupColumn{at: at}
	}
	for _, call := range node.Groupings {
		if call.Var.ID == v.ID {
			var mask int64
			for _, key := range call.Keys {
				mask = mask<<1 | types.BoolInt(!slices.Contains(members, key))
			}
			return groupColumn{constant: expr.Int(types.Int4, mask).Value}
		}
	}
	return groupColumn{constant: expr.Null(v.Type).Value}
}

func (g *grouping) open() error {
	g.start()
	err := drain(g.input, g.fold)
	if errors.Is(err, errStatesGrow) {
		g.start()
		for _, set := range g.sets {
			if len(set.keys) > 0 {
				g.overflow(set)
			}
		}
		err = drain(g.input, g.fold)
	}
	for _, set := range g.sets {
		if err == nil && set.overflow != nil {
			err = set.overflow.rows.finish()
		}
	}
	return err
}

func (g *grouping) start() {
	g.close()
	g.set, g.at = 0, 0
	for _, set := range g.sets {
		if set.table.Reset(); len(set.keys) == 0 {
			set.table.AddGroups(1)
		}
	}
}

func (g *grouping) fold(batch *types.Batch) (err error) {
	for i := 0; i < len(g.sets) && err == nil; i++ {
		err = g.foldInto(g.sets[i], batch)
	}
	return err
}

func (g *grouping) foldInto(set *groupingSet, batch *types.Batch) error {
	if set.overflow != nil {
		return g.foldKnown(set, batch)
	}
	if err := set.folder.Fold(set.table, batch); err != nil {
		return err
	}
	if len(set.keys) == 0 {
		return g.run.need(&set.memory, set.table.Size(), groupStates)
	}
	if !g.run.fits(&set.memory, set.table.Size()) {
		g.overflow(set)
	}
	return nil
}

func (g *grouping) next() (*types.Batch, error) {
	for g.set < len(g.sets) && g.at == g.sets[g.set].table.Len() {
		set := g.sets[g.set]
		if g.at = 0; set.overflow != nil {
			if err := g.refill(set); err != nil {
				return nil, err
			}
		}
		if set.overflow == nil || set.table.Len() == 0 {
			g.set++
		}
	}
	if g.set == len(g.sets) {
		return nil, nil
	}
	set := g.sets[g.set]
	g.groups = aggregate.Span(g.groups, g.at, min(g.at+types.BatchRows, set.table.Len()))
	g.out.Len = len(g.groups)
	g.at += g.out.Len
	for i, column := range set.columns {
		if column.constant != nil {
			g.out.Columns[i].Fill(column.constant, 0, g.out.Len)
		} else if err := set.table.Read(g.groups, column.at, g.out.Columns[i], g.run.env); err != nil {
			return nil, err
		}
	}
	return g.out, g.run.canceled()
}

func (g *grouping) close() {
	for _, set := range g.sets {
		if set.overflow != nil {
			set.overflow.rows.close()
		}
		if set.overflow != nil || g.run.heavy && set.table.Size() > retainedBytes {
			set.overflow = nil
			set.free()
		}
	}
}
