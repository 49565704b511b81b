package formats

import (
	"math/rand/v2"
	"testing"

	"github.com/weirdb/weir/sql/types"
)

func bids() ([]types.Column, *types.Batch) {
	columns := []types.Column{
		{Name: "item_id", Type: types.Int4.Type()}, {Name: "bidder_id", Type: types.Int8.Type()},
		{Name: "bid_time", Type: types.Timestamp.Type()}, {Name: "price", Type: types.Float8.Type()},
	}
	batch, random := types.NewBatch(columns[0].Type, columns[1].Type, columns[2].Type, columns[3].Type), rand.New(rand.NewPCG(1, 2))
	for ; batch.Len < types.BatchRows; batch.Len++ {
		batch.Columns[0].AppendInt(random.Int64N(1e4))
		batch.Columns[1].AppendInt(random.Int64N(1e6))
		batch.Columns[2].AppendInt(int64(batch.Len/100) * types.MicrosPerSecond)
		batch.Columns[3].AppendFloat(float64(1+random.IntN(1e5)) / 100)
	}
	return columns, batch
}

// BenchmarkRow gives the time for one row at each stage of an export.
func BenchmarkRow(b *testing.B) {
	columns, batch := bids()
	packed, scratch := batch.Pack(nil), types.NewBatch(batch.Types()...)
	stages := map[string]func(dst []byte) []byte{
		"pack":   batch.Pack,
		"unpack": func(dst []byte) []byte { must(b, scratch.Decode(packed)); return dst },
	}
	for kind := range writers {
		format, _ := Find(kind, "")
		encoder := format.NewEncoder(columns)
		stages[kind] = func(dst []byte) []byte { return encoder.Rows(dst, batch, 1) }
	}
	for name, stage := range stages {
		b.Run(name, func(b *testing.B) {
			var dst []byte
			for row := 0; row < b.N; row += batch.Len {
				dst = stage(dst[:0])
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	columns, batch := bids()
	for kind := range writers {
		name, content := write(b, kind, "", columns, batch, 50)
		b.Run(kind, func(b *testing.B) {
			for row := 0; row < b.N; row += 50 * batch.Len {
				must(b, each(name, content, columns, func(*types.Batch) {}))
			}
		})
	}
}
