package types

import (
	"cmp"
	"slices"
	"strings"
)

// A JSONKind is the type of a JSON value. Kinds are numbered in jsonb's sort order.
type JSONKind uint8

// The kinds of JSON value.
const (
	JSONNull JSONKind = iota
	JSONString
	JSONNumber
	JSONBool
	JSONArray
	JSONObject
)

// String returns the name that json_typeof gives.
func (k JSONKind) String() string {
	return [...]string{"null", "string", "number", "boolean", "array", "object"}[k]
}

// A JSONValue is a parsed json or jsonb value. The zero JSONValue is null.
type JSONValue struct {
	Kind JSONKind
	// Text is the content of a string, the digits of a number, or "true" or "false".
	Text string
	// Items are the elements of an array, or the values of an object.
	Items []JSONValue
	// Keys are the keys of an object, one for each item.
	Keys []string
	// Source is the part of the input that the value was parsed from. The json
	// type's operators return it, since that type keeps its spelling.
	Source string
}

// Field returns the last value that an object has for key, or else nil.
func (j *JSONValue) Field(key string) *JSONValue {
	for i, candidate := range slices.Backward(j.Keys) {
		if candidate == key {
			return &j.Items[i]
		}
	}
	return nil
}

// Number returns the value of a number of a jsonb.
func (j *JSONValue) Number() Decimal {
	d, _ := ParseDecimal(j.Text) // ParseJSONB has checked it.
	return d
}

// SortKeys puts an object's own keys in jsonb's order, shorter ones first, and
// keeps only the last value of a repeated key.
func (j *JSONValue) SortKeys() {
	compare := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	sorted := true
	for i := 1; i < len(j.Keys) && sorted; i++ {
		sorted = compare(j.Keys[i-1], j.Keys[i]) < 0
	}
	if sorted {
		return
	}
	order := make([]int32, len(j.Keys))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compare(j.Keys[a], j.Keys[b]), int(b-a)) })
	order = slices.CompactFunc(order, func(a, b int32) bool { return j.Keys[a] == j.Keys[b] })
	j.Keys, j.Items = appendRows(nil, j.Keys, order), appendRows(nil, j.Items, order)
}

func (j *JSONValue) String() string { return string(j.Append(nil)) }

// Append appends j as jsonb prints it. That is a valid jsonb value if all objects have sorted keys.
func (j *JSONValue) Append(dst []byte) []byte {
	switch j.Kind {
	case JSONNull:
		return append(dst, "null"...)
	case JSONString:
		return AppendJSONString(dst, j.Text)
	case JSONArray:
		return append(j.appendItems(append(dst, '[')), ']')
	case JSONObject:
		return append(j.appendItems(append(dst, '{')), '}')
	default:
		return append(dst, j.Text...)
	}
}

func (j *JSONValue) appendItems(dst []byte) []byte {
	for i := range j.Items {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if j.Kind == JSONObject {
			dst = append(AppendJSONString(dst, j.Keys[i]), ": "...)
		}
		dst = j.Items[i].Append(dst)
	}
	return dst
}

// The characters that JSON escapes with one letter, and those letters.
const (
	jsonEscaped = "\"\\\b\f\n\r\t/"
	jsonEscapes = `"\bfnrt/`
	hexDigits   = "0123456789abcdef"
)

// AppendJSONString appends s as a JSON string.
func AppendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if known := strings.IndexByte(jsonEscaped, c); known >= 0 {
			dst = append(dst, '\\', jsonEscapes[known])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
		}
	}
	return append(dst, '"')
}

func jsonbKey(dst []byte, text string) []byte {
	j, _ := ParseJSONB(text) // A jsonb value is always valid.
	if j.Kind == JSONArray && len(j.Items) == 0 {
		// PostgreSQL sorts an empty array below the scalars, though not inside another value.
		return append(dst, keyEnd)
	}
	return j.appendKey(dst)
}

func (j *JSONValue) appendKey(dst []byte) []byte {
	dst = append(dst, keyValue+byte(j.Kind))
	switch j.Kind {
	case JSONNumber:
		return j.Number().appendKey(dst)
	case JSONArray, JSONObject:
		dst = IntKey(dst, int64(len(j.Items)))
		for i := range j.Items {
			if j.Kind == JSONObject {
				dst = append(append(dst, j.Keys[i]...), keyEnd)
			}
			dst = j.Items[i].appendKey(dst)
		}
		return dst
	default:
		return append(append(dst, j.Text...), keyEnd)
	}
}
