package views

import (
	"sync"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A View is a materialized view, ready to fold rows. It is safe for concurrent use.
type View struct {
	Relation *catalog.Relation
	Layout   *aggregate.Layout

	filter expr.Expr
	// env has the view's own time zone, so that no writer's setting changes a bucket.
	env    expr.Env
	deltas sync.Pool
	scans  sync.Pool
}

// Compile binds the stored definition of a materialized view.
func Compile(relation *catalog.Relation, definitions *catalog.Catalog) (*View, error) {
	bound, err := plan.BindStoredView(relation, definitions)
	if err != nil {
		return nil, err
	}
	zone, err := types.LoadZone(relation.Zone)
	if err != nil {
		return nil, err
	}
	return &View{
		Relation: relation,
		Layout:   aggregate.NewLayout(bound.Keys, bound.Calls),
		filter:   bound.Filter,
		env:      expr.Env{Format: types.Format{Zone: zone, ExtraFloatDigits: 1}},
	}, nil
}

// newGroups returns the groups of the view before any row: none, or one if it has no GROUP BY.
func (v *View) newGroups() *aggregate.Table {
	groups := v.Layout.NewTable()
	if v.Layout.KeyColumns() == 0 {
		groups.AddGroups(1)
	}
	return groups
}
