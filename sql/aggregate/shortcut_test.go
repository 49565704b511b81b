package aggregate

import (
	"math"
	"math/rand/v2"
	"testing"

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
