package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A grouping folds all its input when opened, into a table for each grouping set.
type grouping struct {
	run   *run
	input operator
	sets  []*groupingSet
	// The groups from at on, of the set with this number, have yet to be read.
	set, at int
	groups  []int32
	out     *types.Batch
}

type groupingSet struct {
	table   *aggregate.Table
	folder  *aggregate.Folder
	keyless bool
	columns []groupColumn
}

// A groupColumn is a column of a set's table, or else a constant for the set.
type groupColumn struct {
	at       int
	constant *types.Vector
}

func (c *compiler) aggregate(node *plan.Aggregate) operator {
	layout := node.Input.Output()
	g := &grouping{run: c.run, input: c.operator(node.Input), out: newBatch(node.Columns)}
	keys, calls := c.resolveAll(node.Keys, layout), make([]*aggregate.Call, len(node.Calls))
	for i, call := range node.Calls {
		calls[i] = plan.RewriteCall(call, func(e expr.Expr) expr.Expr { return c.resolve(e, layout) })
	}
	for _, members := range node.Sets {
		var own []expr.Expr
		for _, key := range members {
			own = append(own, keys[key])
		}
		layout := aggregate.NewLayout(own, calls)
		set := &groupingSet{table: layout.NewTable(), folder: layout.NewFolder(c.run.env), keyless: len(own) == 0}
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
	g.set, g.at = 0, 0
	for _, set := range g.sets {
		if set.table.Reset(); set.keyless {
			set.table.AddGroups(1)
		}
	}
	return drain(g.input, g.fold)
}

func (g *grouping) fold(batch *types.Batch) error {
	size := 0
	for _, set := range g.sets {
		if err := set.folder.Fold(set.table, batch); err != nil {
			return err
		}
		size += set.table.Size()
	}
	return g.run.hold(size)
}

func (g *grouping) next() (*types.Batch, error) {
	for g.set < len(g.sets) && g.at == g.sets[g.set].table.Len() {
		g.set, g.at = g.set+1, 0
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

func (g *grouping) close() {}
