package rawjson

import (
	"iter"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// Kind returns the kind of a value.
func Kind(value string) types.JSONKind {
	if value = skipSpace(value); value == "" {
		return types.JSONNull
	}
	switch value[0] {
	case '{':
		return types.JSONObject
	case '[':
		return types.JSONArray
	case '"':
		return types.JSONString
	case 't', 'f':
		return types.JSONBool
	case 'n':
		return types.JSONNull
	}
	return types.JSONNumber
}

// cut splits text after the value that it starts with.
func cut(text string) (value, rest string) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return text[:i], text[i:]
			}
		case ',', ':', ' ', '\t', '\n', '\r':
			if depth == 0 {
				return text[:i], text[i:]
			}
		}
	}
	return text, ""
}

// Trim returns a value without the white space around it.
func Trim(value string) string { return strings.TrimSpace(value) }

// Items yields the keys, still quoted, and the values of an object; or the
// elements of an array, with empty keys. A scalar has none.
func Items(container string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		kind := Kind(container)
		if kind < types.JSONArray {
			return
		}
		var key, value string
		// At each turn, rest starts with the opening bracket or with a comma.
		for rest := skipSpace(container); rest != "" && rest[0] != '}' && rest[0] != ']'; rest = skipSpace(rest) {
			if value, rest = cut(skipSpace(rest[1:])); value == "" {
				return
			}
			if kind == types.JSONObject {
				key = value
				value, rest = cut(skipSpace(skipSpace(rest)[1:]))
			}
			if !yield(key, value) {
				return
			}
		}
	}
}

// Len returns the number of items in a container.
func Len(container string) (n int64) {
	for range Items(container) {
		n++
	}
	return n
}

// Unquote returns the content of a string. It fails on an escape that json
// accepts but text cannot hold, such as \u0000.
func Unquote(quoted string) (string, error) {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1], nil
	}
	value, err := types.ParseJSONB(quoted)
	return value.Text, err
}

// Field returns the value of a key in an object, or "" if there is none. Keys may
// repeat unless unique, and then the last one counts.
func Field(object, sought string, unique bool) (found string, _ error) {
	if Kind(object) != types.JSONObject {
		return "", nil
	}
	for quoted, value := range Items(object) {
		key, err := Unquote(quoted)
		if err != nil {
			return "", err
		}
		if key == sought {
			if found = value; unique {
				break
			}
		}
	}
	return found, nil
}

// Element returns an array's element, counting from 0 or back from -1, or "".
func Element(array string, index int64) string {
	if Kind(array) != types.JSONArray {
		return ""
	}
	if index < 0 {
		index += Len(array)
	}
	for _, element := range Items(array) {
		if index--; index == -1 {
			return element
		}
	}
	return ""
}
