package views

import (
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
