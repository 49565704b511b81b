package jsonl

import (
	"slices"
	"testing"

	"github.com/weirdb/weir/sql/types"
)

// FuzzFlat requires that a decoder which knows the keys finds what a new one does.
func FuzzFlat(f *testing.F) {
	for _, value := range []string{"1", "-0.50", "01", "1.", "1e5", "-", "nul", "true", `"x"`, `"\""`, "\"\n\"", `"`, "[1]", " 1", "1}", "", `"\u00e9"`, `"\u00g9"`, `"\x"`} {
		f.Add(`{"a":` + value + `,"x":null,"b":` + value + `}`)
	}
	columns := []types.Column{{Name: "a", Type: types.Text.Type()}, {Name: "b", Type: types.JSON.Type()}}
	f.Fuzz(func(t *testing.T, object string) {
		fresh, knowing := NewDecoder(columns, nil), NewDecoder(columns, nil)
		if err := knowing.findValues(`{"a":1,"x":2,"b":3}`); err != nil {
			t.Fatal(err)
		}
		want, got := fresh.findValues(object), knowing.findValues(object)
		if (want == nil) != (got == nil) || want == nil && !slices.Equal(fresh.values, knowing.values) {
			t.Errorf("got %v, %v; want %v, %v", knowing.values, got, fresh.values, want)
		}
		if err := fresh.Append(object); fresh.Batch.Columns[0].Len() != fresh.Batch.Len || (err == nil) != (fresh.Batch.Len == 1) {
			t.Errorf("%d rows after %v", fresh.Batch.Len, err)
		}
	})
}
