package aggregate

import (
	"math/rand/v2"
	"testing"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func FuzzDecodeSlices(f *testing.F) {
	rows := sampleRows(f, rand.New(rand.NewPCG(5, 6)), 9)
	enter, leave := types.NewVector(types.Timestamptz.Type()), types.NewVector(types.Timestamptz.Type())
	for row := range int64(rows.Len) {
		enter.AppendInt([]int64{Always, 5}[row%2])
		leave.AppendInt(10 + row%3)
	}
	rows.Columns = append(rows.Columns, enter, leave)
	var layouts []*Layout
	for _, call := range sampleCalls(f) {
		for _, use := range []Use{Sliced, Retractable} {
			layout := use.NewTimedLayout([]expr.Expr{sampleKey}, []*Call{call}, true)
			table := foldRows(f, layout, rows, Span(nil, 0, rows.Len))
			f.Add(uint8(len(layouts)), table.Encode(nil, 0, 1))
			layouts = append(layouts, layout)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		layout := layouts[int(which)%len(layouts)]
		decoded, merged := layout.NewDeltaTable(), layout.NewWholeTable()
		if decoded.Decode(data) != nil {
			return
		}
		for _, now := range []int64{6, 11} {
			merged.Merge(decoded)
			decoded.Stamp(Span(nil, 0, decoded.Len()), now)
		}
		if merged.Len() > decoded.Len() || len(merged.Encode(nil, 0, int32(merged.Len()))) < merged.Len() {
			t.Errorf("%d groups became %d", decoded.Len(), merged.Len())
		}
	})
}
