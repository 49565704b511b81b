package exec

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func TestSorterAgreesWithComparison(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	floats := []float64{math.NaN(), math.Inf(-1), math.Inf(1), 0, math.Copysign(0, -1), -1.5, 1e-300}
	var sorter rowSorter
	for range 60 {
		batch := types.NewBatch(types.Int8.Type(), types.Float8.Type(), types.Text.Type(), types.Numeric.Type())
		batch.Len = random.IntN(6 * radixRows)
		for row := range batch.Len {
			batch.Columns[0].AppendInt(random.Int64N(7)<<random.IntN(60) - 3)
			batch.Columns[1].AppendFloat(floats[random.IntN(len(floats))])
			batch.Columns[2].AppendString(strings.Repeat("a", random.IntN(12)) + "bc"[random.IntN(3):])
			batch.Columns[3].AppendDecimal(types.DecimalFromInt(random.Int64N(40) - 20))
			if column := random.IntN(12); column < len(batch.Columns) {
				batch.Columns[column].SetNull(row)
			}
		}
		var order ordering
		for _, column := range random.Perm(4)[:1+random.IntN(4)] {
			order = append(order, sortKey{column, random.IntN(2) == 0, random.IntN(2) == 0})
		}
		want := aggregate.Span(nil, 0, batch.Len)
		slices.SortStableFunc(want, func(i, j int32) int { return order.compare(batch, int(i), batch, int(j)) })
		if !slices.Equal(sorter.sort(batch, order), want) {
			t.Fatalf("%d rows are out of the order %v", batch.Len, order)
		}
	}
}

func TestTopNIsThePrefixOfTheSort(t *testing.T) {
	store := newMemoryStore()
	store.define(catalog.Table, "t", "k id v", 0)
	store.fill("t", randomRows(rand.New(rand.NewPCG(5, 6)), 12000, 4000))
	for _, order := range []string{"k", "k DESC", "v", "v DESC, id", "v NULLS FIRST, k DESC", "id::float8 DESC", "id::text", "id / 7.0"} {
		all := store.rows(t, store.prepare(t, "SELECT id FROM t ORDER BY "+order, &expr.Env{}))
		env := &expr.Env{}
		top := store.prepare(t, "SELECT id FROM t ORDER BY "+order+" LIMIT $1 OFFSET 2", env)
		for _, n := range []int64{0, 1, 10, 3000, math.MaxInt64} {
			env.Params = []*types.Vector{expr.Int(types.Int8, n).Value}
			if !sameRows(store.rows(t, top), all[2:][:min(n, int64(len(all)-2))]) {
				t.Errorf("ORDER BY %s LIMIT %d differs from the whole sort", order, n)
			}
		}
	}
}
