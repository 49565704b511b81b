package expr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

type jsonValue = types.JSONValue

func init() {
	f := jsonFunctions
	f.Define("@>(jsonb, jsonb) bool", PerRow(jsonbContains))
	f.Define("<@(jsonb, jsonb) bool", swapped(PerRow(jsonbContains)))
	f.Define("||(jsonb, jsonb) jsonb", editing(concatenateJSON))
	f.defineEach("text text[]", "-(jsonb, $) jsonb", editing(deleteKeys))
	f.Define("-(jsonb, int4) jsonb", editing(deleteElement))
	f.Define("#-(jsonb, text[]) jsonb", editing(deleteAtPath))
	f.Define("jsonb_set(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool=true) jsonb", editing(setAtPath))
	f.Define("jsonb_insert(jsonb_in jsonb, path text[], replacement jsonb, insert_after bool=false) jsonb", editing(insertAtPath))
	f.Define("jsonb_set_lax(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool=true, "+
		"null_value_treatment text=use_json_null) jsonb", editing(setAtPathLax)).WithNulls()
	f.Define("jsonb_pretty(jsonb) text", Builds(func(dst []byte, r *Row) ([]byte, error) { return appendPretty(dst, r.tree(0), 0), nil }))
}

// tree parses argument k, a jsonb. NULL is taken as JSON's null.
func (r *Row) tree(k int) *jsonValue {
	var value jsonValue
	if !r.IsNull(k) {
		value, _ = types.ParseJSON(r.Text(k)) // A jsonb is valid, and in normal form already.
	}
	return &value
}

// editing adapts a function that changes its first argument.
func editing(edit func(root *jsonValue, r *Row) error) Impl {
	return Builds(func(dst []byte, r *Row) ([]byte, error) {
		root := r.tree(0)
		if err := edit(root, r); err != nil {
			return nil, err
		}
		if depth(root) > sql.MaxNesting {
			return nil, sql.Errorf(sql.StatementTooComplex, "stack depth limit exceeded")
		}
		return root.Append(dst), nil
	})
}

func depth(value *jsonValue) (deepest int) {
	if value.Kind < types.JSONArray {
		return 0
	}
	for i := range value.Items {
		deepest = max(deepest, depth(&value.Items[i]))
	}
	return deepest + 1
}

func jsonbContains(r *Row) (int64, error) {
	outer, inner := r.readTree(0), r.readTree(1)
	if outer.Kind == types.JSONArray && inner.Kind < types.JSONArray {
		inner = &jsonValue{Kind: types.JSONArray, Items: []jsonValue{*inner}}
	}
	return types.BoolInt(contains(outer, inner)), nil
}

// compareKeys gives the order of a jsonb's keys.
func compareKeys(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

func contains(outer, inner *jsonValue) bool {
	switch {
	case outer.Kind != inner.Kind:
		return false
	case inner.Kind == types.JSONNumber:
		return outer.Number().Cmp(inner.Number()) == 0
	case inner.Kind < types.JSONArray:
		return outer.Text == inner.Text
	}
	for i := range inner.Items {
		candidates := outer.Items
		if inner.Kind == types.JSONObject {
			at, found := slices.BinarySearchFunc(outer.Keys, inner.Keys[i], compareKeys)
			candidates = candidates[at : at+int(types.BoolInt(found))]
		}
		if !slices.ContainsFunc(candidates, func(item jsonValue) bool { return contains(&item, &inner.Items[i]) }) {
			return false
		}
	}
	return true
}

func concatenateJSON(root *jsonValue, r *Row) error {
	other := r.tree(1)
	if root.Kind == types.JSONObject && other.Kind == types.JSONObject {
		root.Keys, root.Items = append(root.Keys, other.Keys...), append(root.Items, other.Items...)
		root.SortKeys()
		return nil
	}
	joined := jsonValue{Kind: types.JSONArray}
	for _, part := range []*jsonValue{root, other} {
		if part.Kind == types.JSONArray {
			joined.Items = append(joined.Items, part.Items...)
		} else {
			joined.Items = append(joined.Items, *part)
		}
	}
	*root = joined
	return nil
}

var errDeleteFromScalar = invalidParameter("cannot delete from scalar")

func deleteKeys(root *jsonValue, r *Row) error {
	keys, first, end := r.Args[1], r.Index, r.Index+1
	if keys.Type.Array {
		keys = r.Elements(1)
		first, end = 0, keys.Len()
	}
	doomed := map[string]bool{}
	for i := first; i < end; i++ {
		if !keys.IsNull(i) {
			doomed[keys.Strings[i]] = true
		}
	}
	kept := jsonValue{Kind: root.Kind}
	for i, item := range root.Items {
		if root.Kind == types.JSONObject && !doomed[root.Keys[i]] {
			kept.Keys, kept.Items = append(kept.Keys, root.Keys[i]), append(kept.Items, item)
		} else if root.Kind == types.JSONArray && (item.Kind != types.JSONString || !doomed[item.Text]) {
			kept.Items = append(kept.Items, item)
		}
	}
	if *root = kept; root.Kind < types.JSONArray {
		return errDeleteFromScalar
	}
	return nil
}

func deleteElement(root *jsonValue, r *Row) error {
	switch root.Kind {
	case types.JSONArray:
		elementPlace(root, r.Int(1)).remove()
		return nil
	case types.JSONObject:
		return invalidParameter("cannot delete from object using integer index")
	default:
		return errDeleteFromScalar
	}
}

// A place is where an item is in a container, or where it would be added.
type place struct {
	container *jsonValue
	index     int
	key       string
	exists    bool
}

func elementPlace(array *jsonValue, index int64) place {
	n := int64(len(array.Items))
	if index < 0 {
		index += n
	}
	return place{container: array, index: int(min(max(index, 0), n)), exists: index >= 0 && index < n}
}

func (p place) remove() {
	if !p.exists {
		return
	}
	if p.container.Items = slices.Delete(p.container.Items, p.index, p.index+1); p.container.Kind == types.JSONObject {
		p.container.Keys = slices.Delete(p.container.Keys, p.index, p.index+1)
	}
}

func (p place) add(item *jsonValue) {
	switch c := p.container; {
	case c == nil:
	case c.Kind == types.JSONArray:
		c.Items = slices.Insert(c.Items, p.index, *item)
	default:
		c.Keys, c.Items = append(c.Keys, p.key), append(c.Items, *item)
		c.SortKeys()
	}
}

// followPath finds the place that argument 1 leads to. It has no container if a
// step before the last leads nowhere. The action is for the error about a scalar.
func followPath(root *jsonValue, r *Row, action string) (p place, _ error) {
	if root.Kind < types.JSONArray {
		return p, invalidParameter("cannot %s path in scalar", action)
	}
	path, value := r.Elements(1), root
	for i, step := range path.Strings {
		switch {
		case value == nil:
			return place{}, nil
		case path.IsNull(i):
			return p, sql.Errorf(sql.NullValueNotAllowed, "path element at position %d is null", i+1)
		case value.Kind == types.JSONObject:
			p = place{container: value, index: slices.Index(value.Keys, step), key: step}
			p.exists = p.index >= 0
		case value.Kind == types.JSONArray:
			index, ok := pathIndex(step)
			if !ok {
				return p, sql.Errorf(sql.InvalidTextRepresentation, "path element at position %d is not an integer: \"%s\"", i+1, step)
			}
			p = elementPlace(value, index)
		default:
			return place{}, nil
		}
		if value = nil; p.exists {
			value = &p.container.Items[p.index]
		}
	}
	return p, nil
}

func isEmptyContainer(value *jsonValue) bool {
	return value.Kind >= types.JSONArray && len(value.Items) == 0
}

func deleteAtPath(root *jsonValue, r *Row) error {
	if isEmptyContainer(root) {
		return nil
	}
	p, err := followPath(root, r, "delete")
	p.remove()
	return err
}

func setAtPath(root *jsonValue, r *Row) error {
	if isEmptyContainer(root) && !r.Bool(3) {
		return nil
	}
	p, err := followPath(root, r, "set")
	if p.exists {
		p.container.Items[p.index] = *r.tree(2)
	} else if r.Bool(3) {
		p.add(r.tree(2))
	}
	return err
}

func insertAtPath(root *jsonValue, r *Row) error {
	p, err := followPath(root, r, "set")
	if err == nil && p.exists && p.container.Kind == types.JSONObject {
		return invalidParameter("cannot replace existing key").WithHint("Try using the function jsonb_set to replace key value.")
	}
	if p.exists && r.Bool(3) {
		p.index++
	}
	p.add(r.tree(2))
	return err
}

func setAtPathLax(root *jsonValue, r *Row) error {
	switch treatment := r.Text(4); {
	case r.IsNull(0) || r.IsNull(1) || r.IsNull(3):
		return ErrNull
	case r.IsNull(4):
	case !r.IsNull(2) || treatment == "use_json_null":
		return setAtPath(root, r)
	case treatment == "delete_key":
		return deleteAtPath(root, r)
	case treatment == "return_target":
		return nil
	case treatment == "raise_exception":
		return sql.Errorf(sql.NullValueNotAllowed, "JSON value must not be null")
	}
	return invalidParameter(`null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`)
}

func appendPretty(dst []byte, value *jsonValue, level int) []byte {
	// Past the bound on a value, the caller fails; indenting more only wastes memory.
	if value.Kind < types.JSONArray || len(dst) > sql.MaxValueBytes {
		return value.Append(dst)
	}
	brackets, line, before := bracketsOf(value), "\n"+strings.Repeat("    ", level), ""
	dst = append(dst, brackets[0])
	for i := 0; i < len(value.Items) && len(dst) <= sql.MaxValueBytes; i++ {
		if dst, before = append(dst, before+line+"    "...), ","; value.Kind == types.JSONObject {
			dst = append(types.AppendJSONString(dst, value.Keys[i]), ": "...)
		}
		dst = appendPretty(dst, &value.Items[i], level+1)
	}
	return append(append(dst, line...), brackets[1])
}
