package views

import (
	"errors"
	"sync"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A View is a materialized view, ready to fold rows. It is safe for concurrent use.
type View struct {
	Relation *catalog.Relation
	Query    *plan.View
	Layout   *aggregate.Layout
	// Private is set for the view of a subscription.
	Private *Private
	// Clock gives the time for a change that brings none. Only a timed view needs it.
	Clock func() int64

	// env has the view's own time zone, so that no writer's setting changes a bucket.
	env      expr.Env
	deltas   sync.Pool
	foldings sync.Pool
	scans    sync.Pool
}

// Compile binds the stored definition of a materialized view.
func Compile(relation *catalog.Relation, definitions *catalog.Catalog) (*View, error) {
	query, err := plan.BindStoredView(relation, definitions)
	if err != nil {
		return nil, err
	}
	view := &View{Relation: relation, Query: query, Layout: query.NewLayout()}
	return view, view.setUp(relation.Zone, definitions)
}

// setUp says how a view that has its layout evaluates expressions.
func (v *View) setUp(zone string, definitions *catalog.Catalog) (err error) {
	if plan.IsLenient(v.Relation, definitions) {
		v.Layout.Guard = plan.OrNull
	}
	v.env.Format.ExtraFloatDigits = 1
	v.env.Format.Zone, err = types.LoadZone(zone)
	return err
}

// named marks an error as the view's, since the statement that meets it does not mention the view.
func (v *View) named(err error) error {
	failure, ok := errors.AsType[*sql.Error](err)
	if !ok || v.Private != nil {
		return err
	}
	named := *failure
	named.View, named.Where = v.Relation, v.Relation.Noun()+` "`+v.Relation.Name+`"`
	return &named
}

// follows reports whether the view follows the changes of tables or views, and not streams.
func (v *View) follows() bool { return len(v.Query.Streams) == 0 }

// InCascade reports whether the view follows its sources at commit, and not as they are written.
func (v *View) InCascade() bool {
	return v.follows() && (v.Relation.TTL != nil || v.Layout.IsTimed() || v.Query.FollowsViews())
}

// TakesAnyRow reports whether no row can fail the view, and the time at which one is folded makes no difference.
func (v *View) TakesAnyRow() bool {
	return v.Private == nil && !v.Layout.IsTimed() && v.Layout.TakesAnyRow() && isHarmless(v.Query.Input)
}

// isHarmless reports whether a node reads one relation, and computes nothing that can fail.
func isHarmless(node plan.Node) bool {
	switch node := node.(type) {
	case *plan.Filter:
		return expr.AreHarmless(node.Conditions) && isHarmless(node.Input)
	case *plan.Project:
		return expr.AreHarmless(node.Exprs) && isHarmless(node.Input)
	case *plan.Scan:
		return true
	}
	return false
}

// keyed reports whether the view has GROUP BY. Without, its one group is there even when empty.
func (v *View) keyed() bool { return v.Layout.KeyColumns() > 0 }

// newGroups returns the groups of the view before any row.
func (v *View) newGroups() *aggregate.Table {
	groups := v.Layout.NewWholeTable()
	if !v.keyed() {
		groups.AddGroups(1)
	}
	return groups
}
