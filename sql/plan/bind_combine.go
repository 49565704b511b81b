package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// Use returns what the view's layout must be able to do.
func (v *View) Use() aggregate.Use {
	switch {
	case len(v.Streams) == 0:
		return aggregate.Retractable
	case v.Sliding != nil:
		return aggregate.Sliced
	}
	return aggregate.Mergeable
}

// A storedAggregate is a call of a materialized view, and the column that has its states.
type storedAggregate struct {
	call   *aggregate.Call
	use    aggregate.Use
	states Var
}

// bindCombine makes each call of combine read the states behind its column of input.
func (b *binder) bindCombine(calls []*aggregate.Call, input Node) error {
	for _, call := range calls {
		if !call.IsCombine() {
			continue
		}
		column, position := asMention(call.Args[0]), 0
		var stored *storedAggregate
		var err error
		if column != nil {
			position, _ = b.positionOf(column)
		}
		if expr.Expr(column) == call.Args[0] {
			stored, err = b.findStates(input, column.Index)
		}
		switch {
		case err != nil:
		case call.Distinct || len(call.Order) > 0:
			err = sql.Errorf(sql.FeatureNotSupported, "combine cannot have DISTINCT or ORDER BY")
		case stored == nil:
			err = sql.Errorf(sql.WrongObjectType, "the argument of combine must be an aggregate column of a materialized view").
				WithDetail("Only a column that is one aggregate, with nothing computed on top, has a state to merge.").
				WithHint("Give the view a column for the bare aggregate, and compute with the result of combine.")
		default:
			err = call.Combine(stored.call, stored.use, stored.states.Ref())
		}
		if err != nil {
			return sql.Locate(err, position)
		}
	}
	return nil
}

// asMention returns the first column in e, or nil.
func asMention(e expr.Expr) *expr.Column { return findColumn(e, func(int) bool { return true }) }

// findStates follows a column down to the aggregate that it is a copy of, and
// makes node yield its states. It returns nil if there is none.
func (b *binder) findStates(node Node, id int) (stored *storedAggregate, err error) {
	if Position(node.Output(), id) < 0 {
		return nil, nil
	}
	switch node := node.(type) {
	case *Scan:
		return b.scanStates(node, id)
	case *CTEScan:
		stored, err = b.findStates(node.CTE.Node, node.CTE.Reads[Position(node.Columns, id)].ID)
		if stored != nil {
			stored.states = b.readOfMember(node, stored.states)
		}
	case *Project:
		if at := Position(node.Vars, id); at >= 0 {
			if column, ok := node.Exprs[at].(*expr.Column); ok {
				id = column.Index
			}
		}
		stored, err = b.findStates(node.Input, id)
	case *Filter, *Barrier, *Expand, *Join, *Apply, *Sort, *Limit, *Window, *With:
		// A With has its own input last.
		for _, input := range slices.Backward(node.Inputs()) {
			if stored == nil && err == nil {
				stored, err = b.findStates(*input, id)
			}
		}
	}
	if stored != nil {
		yield(node, stored.states)
	}
	return stored, err
}

func (b *binder) scanStates(scan *Scan, id int) (*storedAggregate, error) {
	at := Position(scan.all, id) - scan.groupKeys
	if scan.Relation.Kind != catalog.MaterializedView || scan.RowIDs || at < 0 {
		return nil, nil
	}
	view, err := BindStoredView(scan.Relation, b.ctx.Scope.Catalog)
	if err != nil {
		return nil, err
	}
	return &storedAggregate{view.Calls[at], view.Use(), b.hiddenColumns(scan, len(view.Calls), "states", types.Bytea)[at]}, nil
}
