package aggregate

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func TestShortcutNumbersKeysInOrderOfArrival(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for name, c := range map[string]struct {
		kind  types.Kind
		key   func(row int) int64
		taken bool
	}{
		"close":    {types.Int4, func(int) int64 { return random.Int64N(3000) - 1000 }, true},
		"widening": {types.Int4, func(row int) int64 { return random.Int64N(int64(100 + row/50)) }, true},
		"highest":  {types.Int8, func(int) int64 { return math.MaxInt64 - random.Int64N(500) }, true},
		"rising":   {types.Int8, func(row int) int64 { return int64(row / 20) }, false},
		"far":      {types.Int8, func(int) int64 { return random.Int64N(5)<<62 + random.Int64N(5) }, false},
	} {
		index := NewIndex([]types.Type{c.kind.Type()})
		for range 2 {
			model := map[any]int32{}
			for batch := range 200 {
				keys, values := types.NewVector(c.kind.Type()), []any{}
				for row := range 1000 {
					keys.Ints = append(keys.Ints, c.key(batch*1000+row))
					values = append(values, keys.Ints[row])
				}
				if batch%30 == 0 {
					keys.AppendNull()
					values = append(values, nil)
				}
				for row, got := range index.Insert([]*types.Vector{keys}, len(values), nil) {
					if _, seen := model[values[row]]; !seen {
						model[values[row]] = int32(len(model))
					}
					if got != model[values[row]] {
						t.Fatalf("%s: %v is in group %d, want %d", name, values[row], got, model[values[row]])
					}
				}
			}
			if taken := index.shortcut.groups != nil; taken != c.taken {
				t.Errorf("%s: the shortcut is taken: %t", name, taken)
			}
			index.Reset()
		}
	}
}

func TestASharedTableCountsEveryRowThroughItsShortcut(t *testing.T) {
	const workers, batches, rows, keys = 3, 100, 1000, 30_000
	keyType := types.Int4.Type()
	table := NewLayout([]expr.Expr{&expr.Column{T: keyType}}, nil).NewDeltaTable()
	shared, counts := table.Share(), [workers][keys]int64{}
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			random, folder := rand.New(rand.NewPCG(2, uint64(worker))), table.layout.NewFolder(&expr.Env{})
			for number := range batches {
				batch := types.NewBatch(keyType)
				for batch.Len = 0; batch.Len < rows; batch.Len++ {
					key := random.Int64N(keys/2 + int64(number)*keys/2/batches)
					batch.Columns[0].AppendInt(key)
					counts[worker][key]++
				}
				if err := folder.FoldShared(shared, batch); err != nil {
					t.Error(err)
				}
			}
		})
	}
	if running.Wait(); table.shortcut.groups == nil {
		t.Error("the shortcut is not taken")
	}
	total := int64(0)
	table.eachInteger(func(group int32, key int64) {
		if total += table.Rows(group); table.Rows(group) != counts[0][key]+counts[1][key]+counts[2][key] {
			t.Fatalf("key %d has %d rows", key, table.Rows(group))
		}
	})
	if total != workers*batches*rows {
		t.Errorf("there are %d rows", total)
	}
}
