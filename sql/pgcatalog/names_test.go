package pgcatalog

import (
	"testing"

	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

// FuzzNames reads what regclass and regtype are given. A name that is printed must lead back to itself.
func FuzzNames(f *testing.F) {
	for _, seed := range []string{`a`, ` Weir . "P""q" .T `, `a.b.c.d`, `"`, "numeric(8, 2)[]", "timestamp(3) with time zone"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if types.CheckText(text) != nil {
			return
		}
		_, _ = typeOID(text)
		if _, name, err := splitName(text); err == nil {
			if schema, again, err := splitName(parser.QuoteIdent(name)); err != nil || schema != "" || again != name {
				t.Errorf("%q comes back as %q.%q: %v", name, schema, again, err)
			}
		}
	})
}
