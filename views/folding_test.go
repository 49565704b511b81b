package views

import (
	"errors"
	"testing"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// distinctNumbers returns a view whose one key is the one column of its input.
func distinctNumbers() *View {
	keys := []expr.Expr{&expr.Column{T: types.Int8.Type()}}
	return &View{Relation: &catalog.Relation{Name: "v"}, Query: &plan.View{}, Layout: aggregate.Mergeable.NewLayout(keys, nil)}
}

func TestWaitingDeltaHoldsNoBuffers(t *testing.T) {
	delta := distinctNumbers().NewDelta()
	if err := delta.Follow(&Change{}); err != nil || delta.folding != nil {
		t.Errorf("after folding, the delta holds %p and the error is %v", delta.folding, err)
	}
}

// Rising keys pass through a part's own table, which stays small, on their way to the shared one.
func TestRisingKeysMeetTheLimitOfASubscription(t *testing.T) {
	view, rows := distinctNumbers(), types.NewBatch(types.Int8.Type())
	view.env.Context, view.Private = t.Context(), &Private{MaxBytes: 4 << 20, TooLarge: errors.New("too large")}
	f := &folding{delta: view.NewDelta().Split(1)[0], env: view.env, folder: view.Layout.NewFolder(&view.env)}
	var err error
	for key := int64(0); key < 1_000_000 && err == nil; err = f.add(rows, false) {
		for rows.Reset(); rows.Len < types.BatchRows; rows.Len, key = rows.Len+1, key+1 {
			rows.Columns[0].AppendInt(key)
		}
	}
	if !errors.Is(err, view.Private.TooLarge) {
		t.Errorf("a million keys give %v", err)
	}
}
