package copyformat

import (
	"math/rand/v2"
	"testing"

	"github.com/weirdb/weir/sql/types"
)

func TestRowsCostNoAllocation(t *testing.T) {
	const rows = 20_000
	for _, w := range workloads {
		var data, printed []byte
		r, columns := rand.New(rand.NewPCG(1, 2)), columnsOf(w.columns)
		for i := range rows {
			data = append(append(data, w.row(r, i)...), '\n')
		}
		decoder, encoder := NewDecoder(Defaults(CSV), "t", columns, nil), NewEncoder(Defaults(CSV), columns, nil)
		allocations := testing.AllocsPerRun(3, func() {
			if err := loadWith(decoder, data, len(data), chunkBytes, func(batch *types.Batch) { printed = encoder.Rows(printed[:0], batch) }); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > rows/400 {
			t.Errorf("%s: %g allocations to read and print %d rows", w.name, allocations, rows)
		}
	}
}
