package aggregate

import (
	"fmt"
	"testing"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func TestKnownGroupsCostNoAllocation(t *testing.T) {
	batch := types.NewBatch(types.Int4.Type(), types.Text.Type(), types.Float8.Type(), types.Timestamptz.Type(), types.Timestamptz.Type())
	for batch.Len = 0; batch.Len < types.BatchRows; batch.Len++ {
		batch.Columns[0].AppendInt(int64(batch.Len % 500))
		batch.Columns[1].AppendString(fmt.Sprintf("%0*d", batch.Len%30, batch.Len%500))
		batch.Columns[2].AppendFloat(float64(batch.Len))
		batch.Columns[3].AppendInt(Always)
		batch.Columns[4].AppendInt(int64(1 + batch.Len%3))
	}
	id, name, price := column(0, types.Int4), column(1, types.Text), column(2, types.Float8)
	calls := []*Call{mustResolve(t, "count"), mustResolve(t, "sum", price), mustResolve(t, "max", price)}
	for kind, layout := range map[string]*Layout{
		"integer": Mergeable.NewLayout([]expr.Expr{id}, calls),
		"text":    Mergeable.NewLayout([]expr.Expr{name, id}, calls),
		"sliding": Sliced.NewTimedLayout([]expr.Expr{id}, calls, true),
	} {
		table, total, folder, encoded := layout.NewDeltaTable(), layout.NewDeltaTable(), layout.NewFolder(testEnv), []byte(nil)
		shared := layout.NewDeltaTable().Share()
		step := func() {
			if folder.Fold(table, batch) != nil || folder.FoldShared(shared, batch) != nil {
				t.Fatal("the rows do not fold")
			}
			if encoded = table.Encode(encoded[:0], 0, int32(table.Len())); layout.slicing() == nil {
				total.Merge(table)
			}
		}
		step()
		// The race detector empties pools at random, so the best of some rounds counts.
		least := testing.AllocsPerRun(1, step)
		for i := 0; i < 200 && least > 0; i++ {
			least = min(least, testing.AllocsPerRun(1, step))
		}
		if least > 1 {
			t.Errorf("%s keys: %g allocations for a batch", kind, least)
		}
	}
}
