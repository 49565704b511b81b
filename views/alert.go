package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// The values of an alert's column state.
const (
	raisedState  = "raised"
	clearedState = "cleared"
)

// AlertColumns are those that an alert has before its query's own.
var AlertColumns = []types.Column{{Name: "state", Type: types.Text.Type()}, {Name: "at", Type: types.Timestamptz.Type()}}

// layOutRaised gives an alert its groups: for the identity of each raised row, the time at which it was raised.
// With a ranking they are its leaders, and also hold the rest of those.
func (d *Derived) layOutRaised(definitions *catalog.Catalog) error {
	if d.Relation.IsAlert() {
		followed, err := plan.BindStoredView(definitions.Relation(d.Relation.Derivation.Follows), definitions)
		if err != nil {
			return err
		}
		d.ranking = followed.Ranking
	}
	kept := []types.Type{types.Timestamptz.Type()}
	if d.ranking != nil {
		kept = append(kept, types.Bytea.Type())
	}
	d.Query = &plan.View{Streams: []catalog.ID{d.Relation.ID}, Keys: []expr.Expr{&expr.Column{T: types.Bytea.Type()}}}
	for i, t := range kept {
		call, err := aggregate.Resolve("min", []expr.Expr{&expr.Column{Index: 1 + i, T: t}})
		if err != nil {
			return err
		}
		d.Query.Calls = append(d.Query.Calls, call)
	}
	d.Layout = aggregate.Mergeable.NewLayout(d.Query.Keys, d.Query.Calls)
	return nil
}

func repeated(value expr.Expr, n int) *types.Vector {
	values := types.NewVector(value.Type())
	values.Fill(value.(*expr.Const).Value, 0, n)
	return values
}

func repeatedState(state string, n int) *types.Vector {
	return &types.Vector{Type: types.Text.Type(), Strings: slices.Repeat([]string{state}, n)}
}

// Raise returns the rows of an alert for rows that enter its result at the time now.
func Raise(rows *types.Batch, now int64) *types.Batch {
	return prefixed(rows, repeatedState(raisedState, rows.Len), repeated(expr.Int(types.Timestamptz, now), rows.Len))
}

// alert gives out the rows that are raised and cleared, and returns the change to the times of those that are raised.
func (d *Derived) alert(found *diff, now int64, out func(*types.Batch) error) (*Delta, error) {
	err := found.each(func(ops []op, rows []int32) error {
		states, kept := types.NewVector(types.Text.Type()), rows[:0]
		for i, what := range ops {
			if state := [...]string{rowAdded: raisedState, rowRemoved: clearedState}[what]; state != "" {
				states.AppendString(state)
				kept = append(kept, rows[i])
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return out(prefixed(found.rows.Subset(kept), states, repeated(expr.Int(types.Timestamptz, now), len(kept))))
	})
	if err != nil {
		return nil, err
	}
	delta := d.NewDelta()
	delta.Replaces = true
	return delta, d.noteTimes(delta, found, now)
}

func (d *Derived) noteTimes(delta *Delta, found *diff, now int64) error {
	var raised, cleared []int32
	for _, t := range found.tallies {
		if t.left == 0 {
			raised = append(raised, t.after)
		} else if t.entered == 0 {
			cleared = append(cleared, t.before)
		}
	}
	names := types.NewVector(found.names.Type)
	for rows := range slices.Chunk(cleared, types.BatchRows) {
		names.Gather(found.names, rows)
		delta.Groups.Insert([]*types.Vector{names}, len(rows), nil)
	}
	for rows := range slices.Chunk(raised, types.BatchRows) {
		names.Gather(found.names, rows)
		times := &types.Batch{Len: len(rows), Columns: []*types.Vector{names, repeated(expr.Int(types.Timestamptz, now), len(rows))}}
		if err := d.Layout.NewFolder(&d.env).Fold(delta.Groups, times); err != nil {
			return err
		}
	}
	return nil
}

// Raised gives out the rows of an alert that are raised in a state, with their present values.
func (d *Derived) Raised(state *State, out func(*types.Batch) error) error {
	if d.ranking != nil {
		return d.raisedLeaders(state, out)
	}
	view, err := state.View(d.Relation.Derivation.Follows)
	if err != nil {
		return err
	}
	found := d.newChangeReader(view.Relation)
	if err := found.noteGroups(view, state, nil, false); err != nil {
		return err
	}
	return found.each(func(_ []op, rows []int32) error {
		names, wanted, since := types.NewVector(found.names.Type), d.Layout.NewTable(), types.NewVector(types.Timestamptz.Type())
		names.Gather(found.names, rows)
		groups := wanted.Insert([]*types.Vector{names}, len(rows), nil)
		if err := d.Fetch(state, wanted); err != nil {
			return err
		}
		if err := wanted.Read(groups, 1, since, &d.env); err != nil {
			return err
		}
		return out(prefixed(found.rows.Subset(rows), repeatedState(raisedState, len(rows)), since))
	})
}
