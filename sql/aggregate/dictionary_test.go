package aggregate

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql/types"
)

// The keys have every length around a record's, and differ in one byte, wherever that is.
func TestTextKeysAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	index, model := NewIndex([]types.Type{types.Text.Type()}), map[string]int32{}
	for round := range 300 {
		keys := types.NewVector(types.Text.Type())
		for range []int{1, 2, 500}[round%3] {
			key := []byte(strings.Repeat("k", 1+random.IntN([]int{20, 80}[round%2])))
			key[random.IntN(len(key))] = byte('a' + random.IntN(8))
			keys.AppendString(string(key))
		}
		for row, group := range index.Find([]*types.Vector{keys}, keys.Len(), nil) {
			if want, known := model[keys.Strings[row]]; known && group != want || !known && group != -1 {
				t.Fatalf("%q is found in group %d; known: %t, in %d", keys.Strings[row], group, known, want)
			}
		}
		for row, group := range index.Insert([]*types.Vector{keys}, keys.Len(), nil) {
			if _, known := model[keys.Strings[row]]; !known {
				model[keys.Strings[row]] = int32(len(model))
			}
			if want := model[keys.Strings[row]]; group != want {
				t.Fatalf("%q goes to group %d, not %d", keys.Strings[row], group, want)
			}
		}
	}
}

// The hash would hide a comparison that misses a byte.
func TestRecordsCompareEveryByte(t *testing.T) {
	var d dictionary
	for length := inlineBytes + 1; length < 80; length++ {
		text := strings.Repeat("k", length)
		r := d.records.entry(d.lookup(text, true)).record()
		if !d.holds(r, text) || d.holds(r, text+"k") || d.holds(r, text[1:]) {
			t.Errorf("a record of %d bytes is wrong about the length", length)
		}
		for at := range length {
			if d.holds(r, text[:at]+"x"+text[at+1:]) {
				t.Errorf("a record of %d bytes overlooks byte %d", length, at)
			}
		}
	}
}
