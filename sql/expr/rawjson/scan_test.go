package rawjson

import (
	"testing"

	"github.com/weirdb/weir/sql/types"
)

// FuzzItems compares the scanner with the parser.
func FuzzItems(f *testing.F) {
	f.Add(` { "a\"}" : [1, {"b": "]\\"}] ,"c":-1.5e3,"d" :{ } , "a":null}`)
	f.Add("[ [],true ,\n\"x,y\",0]")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := types.ParseJSON(text)
		if err != nil {
			return
		}
		if Kind(text) != parsed.Kind || int(Len(text)) != len(parsed.Items) {
			t.Fatalf("a %s of %d items", Kind(text), Len(text))
		}
		i := 0
		for quoted, value := range Items(text) {
			if value != parsed.Items[i].Source {
				t.Errorf("item %d is %q, want %q", i, value, parsed.Items[i].Source)
			}
			if quoted != "" {
				if key, err := Unquote(quoted); err == nil && key != parsed.Keys[i] {
					t.Errorf("key %d is %q, want %q", i, key, parsed.Keys[i])
				}
			}
			i++
		}
	})
}
