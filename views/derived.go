package views

import (
	"slices"
	"sync"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A Derived is a derived stream, ready to work out its rows. It is safe for concurrent use.
type Derived struct {
	// View describes the stream's groups, if it has any. The key of an open window
	// is that of its group, and then its place among the group's, from 0 for the oldest.
	*View
	// Plan is nil if the stream follows the changes of a relation.
	Plan *plan.Derived
	// ranking is set for an alert that has a LIMIT.
	ranking *plan.Ranking
	flows   sync.Pool
}

// CompileDerived binds the stored definition of a derived stream.
func CompileDerived(relation *catalog.Relation, definitions *catalog.Catalog) (*Derived, error) {
	d, layOut := &Derived{View: &View{Relation: relation}}, (*Derived).layOutWindows
	if relation.Derivation.Follows != 0 {
		layOut = (*Derived).layOutRaised
	}
	if err := layOut(d, definitions); err != nil {
		return nil, err
	}
	return d, d.setUp(relation.Query.Zone, definitions)
}

func (d *Derived) layOutWindows(definitions *catalog.Catalog) (err error) {
	if d.Plan, err = plan.BindStoredDerived(d.Relation, definitions); err != nil {
		return err
	}
	d.Query = d.Plan.View
	d.Layout = aggregate.Mergeable.NewLayout(append(slices.Clip(d.Query.Keys), expr.Int(types.Int4, 0)), d.Query.Calls)
	return nil
}

// Env returns what the stream's expressions are evaluated in.
func (d *Derived) Env() *expr.Env { return &d.env }

// Named marks an error as the stream's.
func (d *Derived) Named(err error) error { return d.named(err) }

// Follow gives out, in order, the rows that a change of its streams adds to the stream's input.
func (d *Derived) Follow(change *Change, out func(*types.Batch) error) error {
	input, ok := d.flows.Get().(flow)
	if !ok {
		input = (&flowBuilder{env: &d.env, layout: d.Layout, unmatched: new(int64)}).build(d.Query.Input)
	}
	defer d.flows.Put(input)
	var downstream error
	err := input.follow(change, func(rows *types.Batch, _ bool) error {
		downstream = out(rows)
		return downstream
	})
	if downstream != nil {
		return downstream
	}
	return d.named(err)
}

// Fetch gives each group of wanted, a table of empty states, what it holds in a state.
func (v *View) Fetch(state *State, wanted *aggregate.Table) error {
	var groups []int32
	return v.scan(state, exec.Scan{}, wanted).eachRun(func(found run) error {
		groups = wanted.Match(found.table, found.groups, groups, false)
		wanted.MergeGroups(groups, found.table, found.groups)
		return nil
	})
}

// Lenient compiles an expression so that it is NULL in the rows for which it fails.
func Lenient(e expr.Expr, env *expr.Env) expr.Evaluator {
	return expr.Compile(plan.OrNull(e), env)
}
