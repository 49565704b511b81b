package expr

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// repeatsToParse is how many rows in a run must have the same jsonb before
// parsing it once beats searching its text for each.
const repeatsToParse = 8

// A repeatedJSON follows one argument from row to row.
type repeatedJSON struct {
	text    string
	repeats int
	tree    *jsonValue
}

// repeatedTree returns the tree of argument k, which is 0 or 1, if that is a
// jsonb that many rows share. Otherwise it returns nil. The tree must not be changed.
func (r *Row) repeatedTree(k int) *jsonValue {
	if r.Args[k].Type.Kind != types.JSONB {
		return nil
	}
	seen := &stateOf[[2]repeatedJSON](r)[k]
	if text := r.Text(k); text != seen.text {
		*seen = repeatedJSON{text: text}
	} else if seen.text, seen.repeats = text, seen.repeats+1; seen.repeats == repeatsToParse {
		seen.tree = r.tree(k)
	}
	return seen.tree
}

// readTree is tree for a caller that changes nothing.
func (r *Row) readTree(k int) *jsonValue {
	if tree := r.repeatedTree(k); tree != nil {
		return tree
	}
	return r.tree(k)
}

// fieldText returns the value of a key in a jsonb, or "" if there is none.
func fieldText(object *jsonValue, key string) string {
	if at, found := slices.BinarySearchFunc(object.Keys, key, compareKeys); found {
		return object.Items[at].Source
	}
	return ""
}
