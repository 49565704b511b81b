package expr

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
)

// missing lists PostgreSQL's functions that weir lacks, so that they are
// refused by name rather than reported as misspelt.
//
//go:embed missing.txt
var missing string

func refuseMissing(name string) error {
	switch {
	case registry[name] != nil || !slices.Contains(strings.Fields(missing), name):
		return nil
	case isOperator(name):
		return sql.Unsupported("the operator %s", name)
	}
	return sql.Unsupported("the function %s", name)
}

// A rival is an overload that PostgreSQL has for a type that weir lacks. It takes
// part in resolution, so that an untyped argument is not read as another type
// than PostgreSQL would choose. In its signature, void stands for the type.
type rival struct {
	Signature
	lacking string
}

var rivals = func() map[string][]rival {
	all := map[string][]rival{}
	for lacking, signatures := range map[string][]string{
		"bit":                 {"bit_count(void)", "get_bit(void, int4)", "set_bit(void, int4, int4)"},
		"macaddr":             {"trunc(void)"},
		"point":               {"?|(void, void)"},
		"anyrange":            {"&&(void, void)", "@>(void, anyelement)", "<@(anyelement, void)"},
		"anymultirange":       {"unnest(void)", "@>(void, anyelement)", "<@(anyelement, void)"},
		"time with time zone": {"timezone(time)", "timezone(text, time)", "timezone(interval, time)"},
	} {
		for _, text := range signatures {
			signature := MustParseSignature(text + " void")
			all[signature.Name] = append(all[signature.Name], rival{signature, lacking})
		}
	}
	return all
}()
