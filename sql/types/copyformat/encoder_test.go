package copyformat

import (
	"testing"

	"github.com/weirdb/weir/sql/types"
)

func TestRowsAreAsOneByOne(t *testing.T) {
	columns := []types.Column{{Type: types.Int8.Type()}, {Type: types.Text.Type()}, {Type: types.Float8.Type()}, {Type: types.Timestamptz.Type()}}
	batch := types.NewBatch(columns[0].Type, columns[1].Type, columns[2].Type, columns[3].Type)
	for ; batch.Len < 3*cellRows+5; batch.Len++ {
		i := int64(batch.Len)
		batch.Columns[0].AppendInt(-i << (i % 56))
		batch.Columns[1].AppendString("a,\t\"b"[:i%6])
		batch.Columns[2].AppendFloat(float64(i) / float64(1+i%8))
		batch.Columns[3].AppendInt(i << (i % 50))
		if i%7 == 0 {
			batch.Columns[i%4].SetNull(batch.Len)
		}
	}
	for _, format := range []Format{Text, CSV, Binary} {
		encoder := NewEncoder(Defaults(format), columns, nil)
		var want []byte
		for i := range batch.Len {
			want = encoder.Row(want, batch, i)
		}
		if got := encoder.Rows(nil, batch); string(got) != string(want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}
