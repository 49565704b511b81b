package parser

import (
	"strings"
	"testing"
)

// FuzzVolt is FuzzParse with only Volt's forms to start from. It also holds the
// parser and the splitter of scripts to the same idea of where a statement ends.
func FuzzVolt(f *testing.F) {
	for _, c := range readGolden(f, "testdata/trees/volt") {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		checkInvariants(t, input)
		statements, err := Parse(input)
		if err != nil || len(statements) == 0 {
			return
		}
		start, end := NextStatement(input, 0)
		if first, err := Parse(input[start:end]); err != nil || len(first) != 1 || !strings.HasPrefix(input[start:end], statements[0].SQL()) {
			t.Fatalf("%q is cut at %d..%d: %v", input, start, end, err)
		}
	})
}
