package expr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql/expr/rawjson"
	"github.com/weirdb/weir/sql/types"
)

const jsonFunctions Family = "JSON"

func init() {
	f, both := jsonFunctions, "json jsonb"
	f.defineEach(both, "->($, text) $", selecting(jsonField, asJSON))
	f.defineEach(both, "->>($, text) text", selecting(jsonField, asText))
	f.defineEach(both, "->($, int4) $", selecting(jsonElement, asJSON))
	f.defineEach(both, "->>($, int4) text", selecting(jsonElement, asText))
	f.defineEach(both, "#>($, text[]) $", selecting(jsonPath, asJSON))
	f.defineEach(both, "#>>($, text[]) text", selecting(jsonPath, asText))
	f.defineEach(both, "$_typeof($) text", Fn1(func(value string) string { return rawjson.Kind(value).String() }))
	f.defineEach(both, "$_array_length($) int4", Try1(jsonArrayLength))
	f.defineEach("? jsonb_exists", "$(jsonb, text) bool", PerRow(func(r *Row) (int64, error) { return types.BoolInt(hasKey(r, r.Text(1))), nil }))
	f.defineEach("?| jsonb_exists_any", "$(jsonb, text[]) bool", PerRow(hasKeys(false)))
	f.defineEach("?& jsonb_exists_all", "$(jsonb, text[]) bool", PerRow(hasKeys(true)))
	for _, t := range []string{"json", "jsonb"} {
		f.defineAs(t+"_extract_path("+t+", ...text) "+t, extractPath("#>"))
		f.defineAs(t+"_extract_path_text("+t+", ...text) text", extractPath("#>>"))
		list := func(suffix, columns string, kind types.JSONKind, present func(string) (string, error)) {
			f.DefineSet(t+suffix+"("+t+") setof "+columns, jsonItems(t+suffix, kind, present))
		}
		list("_array_elements", "value "+t, types.JSONArray, asJSON)
		list("_array_elements_text", "value text", types.JSONArray, asText)
		list("_each", "key text, value "+t, types.JSONObject, asJSON)
		list("_each_text", "key text, value text", types.JSONObject, asText)
		list("_object_keys", "text", types.JSONObject, nil)
	}
}

// selecting adapts a function that finds a part of a JSON value, or "" for none.
func selecting(find func(r *Row) (string, error), present func(string) (string, error)) Impl {
	return PerRow(func(r *Row) (string, error) {
		part, err := find(r)
		if part == "" {
			return "", cmp.Or(err, ErrNull)
		}
		return present(part)
	})
}

func asJSON(value string) (string, error) { return value, nil }

func asText(value string) (string, error) {
	switch rawjson.Kind(value) {
	case types.JSONNull:
		return "", ErrNull
	case types.JSONString:
		return rawjson.Unquote(value)
	default:
		return value, nil
	}
}

func (r *Row) isJSONB() bool { return r.Args[0].Type.Kind == types.JSONB }

func jsonField(r *Row) (string, error) {
	if tree := r.repeatedTree(0); tree != nil {
		return fieldText(tree, r.Text(1)), nil
	}
	return rawjson.Field(r.Text(0), r.Text(1), r.isJSONB())
}

func jsonElement(r *Row) (string, error) {
	// jsonb holds a scalar as an array of one, and it shows here.
	if i := r.Int(1); r.isJSONB() && rawjson.Kind(r.Text(0)) < types.JSONArray && (i == 0 || i == -1) {
		return r.Text(0), nil
	}
	if tree, i := r.repeatedTree(0), r.Int(1); tree != nil && tree.Kind == types.JSONArray && i >= 0 && i < int64(len(tree.Items)) {
		return tree.Items[i].Source, nil
	}
	return rawjson.Element(r.Text(0), r.Int(1)), nil
}

// pathIndex reads a step of a path as the index of an element.
func pathIndex(step string) (int64, bool) {
	index, err := strconv.ParseInt(strings.TrimLeft(step, whitespace), 10, 32)
	return index, err == nil
}

func jsonPath(r *Row) (_ string, err error) {
	value, path := rawjson.Trim(r.Text(0)), r.Elements(1)
	if slices.Contains(path.Nulls, true) {
		return "", nil
	}
	for _, step := range path.Strings {
		if rawjson.Kind(value) != types.JSONArray {
			if value, err = rawjson.Field(value, step, r.isJSONB()); err != nil {
				return "", err
			}
		} else if index, ok := pathIndex(step); ok {
			value = rawjson.Element(value, index)
		} else {
			return "", nil
		}
	}
	return value, nil
}

func extractPath(op string) func(*Typer, []Expr) (Expr, error) {
	return func(t *Typer, args []Expr) (Expr, error) {
		path, err := t.Array(args[1:], types.Text.ArrayType())
		if err != nil {
			return nil, err
		}
		return t.Operator(op, args[0], path)
	}
}

func jsonArrayLength(value string) (int64, error) {
	switch rawjson.Kind(value) {
	case types.JSONArray:
		return rawjson.Len(value), nil
	case types.JSONObject:
		return 0, invalidParameter("cannot get array length of a non-array")
	default:
		return 0, invalidParameter("cannot get array length of a scalar")
	}
}

// hasKey reports whether the first argument is the string, or has it as a key or an element.
func hasKey(r *Row, sought string) bool {
	if tree := r.repeatedTree(0); tree != nil && tree.Kind == types.JSONObject {
		return fieldText(tree, sought) != ""
	}
	value := r.Text(0)
	matches := func(item string) bool {
		if rawjson.Kind(item) != types.JSONString {
			return false
		}
		text, _ := rawjson.Unquote(item) // A jsonb has no bad escape.
		return text == sought
	}
	for key, element := range rawjson.Items(value) {
		if matches(cmp.Or(key, element)) {
			return true
		}
	}
	return matches(value)
}

func hasKeys(all bool) func(*Row) (int64, error) {
	return func(r *Row) (int64, error) {
		keys := r.Elements(1)
		for i, key := range keys.Strings {
			if !keys.IsNull(i) && hasKey(r, key) != all {
				return types.BoolInt(!all), nil
			}
		}
		return types.BoolInt(all), nil
	}
}

// jsonItems lists a container of the given kind: the keys if it has them, and
// the values unless present is nil.
func jsonItems(function string, kind types.JSONKind, present func(string) (string, error)) Generator {
	return func(r *Row) (Filler, error) {
		if actual := rawjson.Kind(r.Text(0)); actual != kind {
			return nil, notListable(function, actual)
		}
		keys, values := types.NewVector(types.Text.Type()), types.NewVector(types.Text.Type())
		for key, value := range rawjson.Items(r.Text(0)) {
			var err error
			if key != "" {
				err = appendPresented(keys, asText, key)
			}
			if present != nil && err == nil {
				err = appendPresented(values, present, value)
			}
			if err != nil {
				return nil, err
			}
		}
		switch {
		case kind == types.JSONArray:
			return Emit(values), nil
		case present == nil:
			return Emit(keys), nil
		}
		return Emit(keys, values), nil
	}
}

func appendPresented(list *types.Vector, present func(string) (string, error), value string) error {
	text, err := present(value)
	if list.AppendString(text); err != nil {
		return failRow(list, list.Len()-1, err)
	}
	return nil
}

// notListable words the error for a value of the wrong kind as PostgreSQL's function does.
func notListable(function string, actual types.JSONKind) error {
	what := "a scalar"
	if actual >= types.JSONArray {
		what = "an " + actual.String()
	}
	switch {
	case strings.HasPrefix(function, "jsonb_array"):
		return invalidParameter("cannot extract elements from %s", what)
	case strings.HasPrefix(function, "jsonb_each"):
		what = "a non-object"
	case strings.HasPrefix(function, "json_each") && actual == types.JSONArray:
		return invalidParameter("cannot deconstruct an array as an object")
	case strings.HasPrefix(function, "json_each"):
		return invalidParameter("cannot deconstruct a scalar")
	case actual == types.JSONObject:
		what = "a non-array"
	}
	return invalidParameter("cannot call %s on %s", function, what)
}
