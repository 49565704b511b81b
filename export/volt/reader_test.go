package volt

import (
	"bytes"
	"testing"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql/types"
)

// FuzzReader wants batches of the promised shape from any file, or an error.
func FuzzReader(f *testing.F) {
	shape := []types.Column{
		{Name: "n", Type: types.Numeric.Type()}, {Name: "b", Type: types.Bytea.Type()},
		{Name: "at", Type: types.Timestamptz.Type()}, {Name: "s", Type: types.Text.Type()},
	}
	f.Add(uint8(0), []byte(`"1","2","3","0","0","1","1.500000000000","CAFE","2024-03-01 09:30:00.250","say ""hi"""`+"\n"))
	f.Add(uint8(7), []byte("NULL\tyv4=\tinfinity\ta\n"))
	f.Add(uint8(9), []byte(`'1'|''|'NULL'|'it\'s'`+"\n"))
	f.Fuzz(func(t *testing.T, choice uint8, content []byte) {
		d, columns := &Destination{Config: &deploy.Volt{SkipInternals: choice&1 != 0, Base64: choice&2 != 0}}, shape
		if choice&8 != 0 {
			d.Config.Delimiters = []rune("|'\\\n")
		}
		if !d.Config.SkipInternals {
			columns = append([]types.Column{SequenceColumn}, shape...)
		}
		reader, err := d.NewReader([]string{"a.csv", "a.tsv"}[choice>>2&1], bytes.NewReader(content), shape, columns)
		if err != nil {
			return
		}
		defer reader.Close()
		for batch, _ := reader.Next(); batch != nil; batch, _ = reader.Next() {
			for c, column := range batch.Columns {
				if column.Len() != batch.Len {
					t.Fatalf("column %d has %d values in %d rows", c, column.Len(), batch.Len)
				}
			}
		}
	})
}
