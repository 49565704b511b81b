package expr

import (
	"bytes"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	prints, nulls := (*Function).markPrinting, (*Function).WithNulls
	for name, finish := range map[string]func(builder) Impl{"json": Builds, "jsonb": buildsJSONB} {
		f := jsonFunctions
		f.defineEach(name, "to_$(anyelement) $", finish(toJSON), prints)
		f.defineEach(name, "$_build_array() $", finish(buildArray))
		f.defineEach(name, "$_build_array(...any) $", finish(buildArray), prints, nulls)
		f.defineEach(name, "$_build_object() $", finish(buildObject))
		f.defineEach(name, "$_build_object(...any) $", finish(buildObject), prints, nulls)
		f.defineEach(name, "$_object(text[]) $", finish(objectFromArrays))
		f.defineEach(name, "$_object(text[], text[]) $", finish(objectFromArrays))
		f.defineEach(name, "$_strip_nulls(target $, strip_in_arrays bool=false) $", finish(stripNulls))
	}
	jsonFunctions.Define("array_to_json(anyarray, bool=false) json", Builds(toJSON)).markPrinting()
	jsonFunctions.Define("row_to_json(record, bool=false) json", Builds(toJSON)).markPrinting()
}

type builder = func(dst []byte, r *Row) ([]byte, error)

// buildsJSONB adapts a builder of json to give jsonb.
func buildsJSONB(build builder) Impl {
	return Builds(func(dst []byte, r *Row) ([]byte, error) {
		text, err := build(dst, r)
		if err != nil {
			return nil, err
		}
		value, err := types.ParseJSONB(string(text))
		return value.Append(text[:0]), err
	})
}

func toJSON(dst []byte, r *Row) ([]byte, error) {
	separator := ","
	if r.Has(1) && r.Bool(1) {
		separator = ",\n "
	}
	return appendJSON(dst, r.Args[0], r.Index, &r.Env.Format, separator), nil
}

// AppendJSON appends value i of v, which may be NULL, as to_json gives it.
func AppendJSON(dst []byte, v *types.Vector, i int, format *types.Format) []byte {
	return appendJSON(dst, v, i, format, ",")
}

// appendJSON puts separator between the items of the outermost container.
func appendJSON(dst []byte, v *types.Vector, i int, format *types.Format, separator string) []byte {
	before := ""
	switch {
	case v.IsNull(i):
		return append(dst, "null"...)
	case v.Type.IsList():
		elements := types.NewVector(v.Type.Element())
		elements.AppendElements(v.Strings[i])
		dst = append(dst, '[')
		for k := range elements.Len() {
			dst, before = AppendJSON(append(dst, before...), elements, k, format), separator
		}
		return append(dst, ']')
	case v.Type.Kind == types.Record:
		names, fields := types.UnpackRecord(v.Strings[i])
		dst = append(dst, '{')
		for k, field := range fields {
			dst = append(types.AppendJSONString(append(dst, before...), names[k]), ':')
			dst, before = AppendJSON(dst, field, 0, format), separator
		}
		return append(dst, '}')
	}
	return appendJSONScalar(dst, v, i, format)
}

func appendJSONScalar(dst []byte, v *types.Vector, i int, format *types.Format) []byte {
	start, kind := len(dst), v.Type.Kind
	if kind == types.Bool {
		return append(dst, boolText(v.Ints[i])...)
	}
	dst = v.Text(dst, i, format)
	text := dst[start:]
	switch {
	case kind == types.JSON || kind == types.JSONB || isNumber(kind) && isDigit(text[len(text)-1]):
		return dst
	case kind == types.Timestamp || kind == types.Timestamptz:
		text = isoTimestamp(text)
	}
	return types.AppendJSONString(dst[:start], string(text))
}

// isoTimestamp rewrites a timestamp's text with a T, and with minutes in its offset.
func isoTimestamp(text []byte) []byte {
	text, isBC := bytes.CutSuffix(bytes.Replace(text, []byte(" "), []byte("T"), 1), []byte(" BC"))
	if sign := text[len(text)-len("+00")]; sign == '+' || sign == '-' {
		text = append(text, ":00"...)
	}
	if isBC {
		text = append(text, " BC"...)
	}
	return text
}

func buildArray(dst []byte, r *Row) (_ []byte, err error) {
	dst = append(dst, '[')
	before := ""
	for k := 0; r.Has(k) && err == nil; k++ {
		dst, before = AppendJSON(append(dst, before...), r.Args[k], r.Index, &r.Env.Format), ", "
		err = checkSize(int64(len(dst)))
	}
	return append(dst, ']'), err
}

var errNullKey = sql.Errorf(sql.NullValueNotAllowed, "null value not allowed for object key")

// AppendJSONMember appends key i and value j to dst, which holds an object up to
// its opening brace or its last member.
func AppendJSONMember(dst []byte, keys *types.Vector, i int, values *types.Vector, j int, format *types.Format) ([]byte, error) {
	switch t := keys.Type; {
	case keys.IsNull(i):
		return nil, errNullKey
	case t.IsList() || t.Kind == types.Record || t.Kind == types.JSON || t.Kind == types.JSONB:
		return nil, invalidParameter("key value must be scalar, not array, composite, or json")
	case len(dst) > 1:
		dst = append(dst, ", "...)
	}
	start := len(dst)
	if dst = appendJSONScalar(dst, keys, i, format); dst[start] != '"' {
		dst = types.AppendJSONString(dst[:start], string(dst[start:]))
	}
	dst = AppendJSON(append(dst, " : "...), values, j, format)
	return dst, checkSize(int64(len(dst)))
}

func buildObject(dst []byte, r *Row) (_ []byte, err error) {
	if len(r.Args)%2 != 0 {
		return nil, invalidParameter("argument list must have even number of elements").
			WithHint("The arguments must consist of alternating keys and values.")
	}
	dst = append(dst, '{')
	for k := 0; r.Has(k) && err == nil; k += 2 {
		dst, err = AppendJSONMember(dst, r.Args[k], r.Index, r.Args[k+1], r.Index, &r.Env.Format)
		// jsonb_build_object has a code of its own for this.
		if r.IsNull(k) && r.result.Kind == types.JSONB {
			err = invalidParameter("argument %d: key must not be null", k+1)
		}
	}
	return append(dst, '}'), err
}

// objectFromArrays takes keys and values from two arrays, or in turn from one.
func objectFromArrays(dst []byte, r *Row) (_ []byte, err error) {
	keys, values, step := r.Elements(0), r.Elements(len(r.Args)-1), 3-len(r.Args)
	switch {
	case keys.Len() != values.Len():
		return nil, sql.Errorf(sql.ArraySubscriptError, "mismatched array dimensions")
	case keys.Len()%step != 0:
		return nil, sql.Errorf(sql.ArraySubscriptError, "array must have even number of elements")
	}
	dst = append(dst, '{')
	for i := 0; i < keys.Len() && err == nil; i += step {
		dst, err = AppendJSONMember(dst, keys, i, values, i+step-1, nil)
	}
	return append(dst, '}'), err
}

func stripNulls(dst []byte, r *Row) ([]byte, error) {
	value, err := types.ParseJSON(r.Text(0))
	return appendWithoutNulls(dst, &value, r.Bool(1)), err
}

func appendWithoutNulls(dst []byte, value *types.JSONValue, inArrays bool) []byte {
	if value.Kind < types.JSONArray {
		return value.Append(dst)
	}
	brackets, before, isObject := bracketsOf(value), "", value.Kind == types.JSONObject
	dst = append(dst, brackets[0])
	for i := range value.Items {
		if value.Items[i].Kind == types.JSONNull && (isObject || inArrays) {
			continue
		}
		if dst, before = append(dst, before...), ","; isObject {
			dst = append(types.AppendJSONString(dst, value.Keys[i]), ':')
		}
		dst = appendWithoutNulls(dst, &value.Items[i], inArrays)
	}
	return append(dst, brackets[1])
}

func bracketsOf(container *types.JSONValue) string {
	if container.Kind == types.JSONObject {
		return "{}"
	}
	return "[]"
}
