package views

import (
	"testing"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// leavingStore returns a store in which group k has one row, which leaves at the time that leave gives.
func leavingStore(t *testing.T, groups, limit int, leave func(k int64) int64) *Store {
	query := &plan.View{Keys: []expr.Expr{&expr.Column{T: types.Int4.Type()}}, Streams: []catalog.ID{1}, Sliding: new(plan.Sliding)}
	view := &View{Relation: new(catalog.Relation), Query: query, Layout: query.NewLayout()}
	store := NewStore(view, nil)
	store.agenda.limit = limit
	advance(t, store, 0)
	delta, folder := view.NewDelta(), view.Layout.NewFolder(&view.env)
	for k := range int64(groups) {
		row := &types.Batch{Len: 1}
		for _, value := range []*expr.Const{expr.Int(types.Int4, k), expr.Int(types.Timestamptz, aggregate.Always), expr.Int(types.Timestamptz, leave(k))} {
			row.Columns = append(row.Columns, value.Value)
		}
		if err := folder.Fold(delta.Groups, row); err != nil {
			t.Fatal(err)
		}
	}
	if err := store.Apply(delta); err != nil {
		t.Fatal(err)
	}
	return store
}

// advance returns how many groups it has touched.
func advance(t *testing.T, store *Store, now int64) (touched int) {
	for store.Agenda().Next() <= now {
		delta, err := store.Advance(now)
		if err == nil {
			touched, err = touched+delta.Groups.Len(), store.Apply(delta)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return touched
}

func TestAgendaTouchesJustWhatIsDue(t *testing.T) {
	const groups, moments = 5000, 10
	// With the lower limits, even the groups of one moment do not all fit.
	for _, limit := range []int{agendaGroups, 2000, 300} {
		store := leavingStore(t, groups, limit, func(k int64) int64 { return 1 + k*7%moments })
		for now := int64(1); now <= moments; now++ {
			if touched, left := advance(t, store, now), store.Groups(); touched != groups/moments || left != groups-now*groups/moments {
				t.Fatalf("limit %d, time %d: touched %d groups, and %d are left", limit, now, touched, left)
			}
			if listed := store.agenda.keys.Len(); listed > limit {
				t.Fatalf("limit %d: the agenda has %d groups", limit, listed)
			}
		}
		if next := store.Agenda().Next(); next != aggregate.Never {
			t.Errorf("limit %d: an empty view is due at %d", limit, next)
		}
	}
}
