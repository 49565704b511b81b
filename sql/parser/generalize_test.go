package parser

import (
	"fmt"
	"testing"
)

func TestGeneralize(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT a FROM t WHERE k = 7;":                                    "SELECT a FROM t WHERE k =  $1 ; [{7 32}]",
		"select 1 from t where t.k='it''s'and n=3000000000 limit 1":       "select 1 from t where t.k= $1 and n= $2  limit 1 [{it's 0} {3000000000 64}]",
		"select b or k = 1 from t where (b or k = 2 or b) order by k = 3": " []",
		"select a from t where k = 1 + 2 and true = 't' and k = 1.5":      " []",
		"select a from t where k = 1 and j = $1":                          " []",
		"select a from t where k = 1; select 2":                           " []",
		"delete from t where k = 1":                                       " []",
	} {
		if general, constants := Generalize(text); fmt.Sprint(general, " ", constants) != want {
			t.Errorf("%s gives %s %v", text, general, constants)
		}
	}
}

func FuzzGeneralize(f *testing.F) {
	f.Add("select a from t where t.k = 'it''s' and (b or c) or n = 3 order by 1;")
	f.Fuzz(func(t *testing.T, text string) {
		if general, constants := Generalize(text); constants != nil {
			_, before := Parse(text)
			if _, after := Parse(general); before != nil && after == nil && checkEncoding(text) == nil {
				t.Errorf("%q fails with %v, but %q parses", text, before, general)
			}
		}
	})
}
