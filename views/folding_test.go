package views

import (
	"testing"

	"github.com/weirdb/weir/sql"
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

func TestDeltaIsBounded(t *testing.T) {
	f := distinctNumbers().NewDelta().startFolding(0, nil)
	f.maxBytes = 1 << 20
	rows := types.NewBatch(types.Int8.Type())
	for n := range int64(f.maxBytes) {
		rows.Reset()
		rows.Columns[0].AppendInt(n)
		rows.Len = 1
		if err := f.fold(rows, false); err != nil {
			if sql.AsError(err).Code != sql.OutOfMemory || n < 10_000 {
				t.Fatalf("group %d: %v", n, err)
			}
			return
		}
	}
	t.Fatalf("the delta has grown to %d bytes", f.delta.Groups.Size())
}
