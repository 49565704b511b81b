package deploy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// A reader walks the YAML tree of one file, so that each error has its line.
type reader struct {
	path string
	dir  string
	env  func(name string) (string, bool)
}

// A field reads the value of one key. A nil field is a key that is not supported.
type field func(entry *ast.MappingValueNode) error

func (r *reader) errorf(at ast.Node, format string, args ...any) error {
	return &Error{r.path, at.GetToken().Position.Line, fmt.Sprintf(format, args...)}
}

func keyOf(entry *ast.MappingValueNode) string { return entry.Key.GetToken().Value }

func (r *reader) entries(node ast.Node) ([]*ast.MappingValueNode, error) {
	switch node := node.(type) {
	case nil, *ast.NullNode:
		return nil, nil
	case *ast.MappingNode:
		return node.Values, nil
	case *ast.AnchorNode, *ast.AliasNode:
		return nil, r.errorf(node, "YAML anchors and aliases are not supported")
	default:
		return nil, r.errorf(node, `expected lines of the form "key: value"`)
	}
}

// fields reads a mapping. Unknown keys are reported last, since they may
// belong to a type of target that is not supported.
func (r *reader) fields(node ast.Node, fields map[string]field) error {
	entries, mistake := r.entries(node)
	for _, entry := range entries {
		switch read, known := fields[keyOf(entry)]; {
		case read != nil:
			if err := read(entry); err != nil {
				return err
			}
		case known:
			return r.errorf(entry.Key, "the %s section is not supported", keyOf(entry))
		case mistake == nil:
			keys := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(key string) bool { return fields[key] == nil })
			mistake = r.errorf(entry.Key, "unknown key %q; the keys here are %s", keyOf(entry), strings.Join(keys, ", "))
		}
	}
	return mistake
}

// scalar returns the field that parses a single value.
func scalar[T any](r *reader, into *T, parse func(string) (T, error)) field {
	return func(entry *ast.MappingValueNode) error {
		text, err := r.text(entry.Value)
		if err == nil {
			*into, err = parse(text)
		}
		if err != nil {
			return r.errorf(entry.Key, "%s: %v", keyOf(entry), err)
		}
		return nil
	}
}

func (r *reader) text(node ast.Node) (text string, err error) {
	switch node.(type) {
	case nil, *ast.NullNode:
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		text, err = r.expand(node.GetToken().Value)
	default:
		err = errors.New("expected one plain value")
	}
	if err == nil && text == "" {
		err = errors.New("the value is empty")
	}
	return text, err
}

// expand replaces each ${NAME}. It works on one parsed value, so a variable
// cannot add keys to the file.
func (r *reader) expand(text string) (string, error) {
	var expanded strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		expanded.WriteString(before)
		if !found {
			return expanded.String(), nil
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New(`"${" has no closing "}"`)
		}
		value, set := r.env(name)
		if !set {
			return "", fmt.Errorf("the environment variable %q is not set", name)
		}
		expanded.WriteString(value)
		text = after
	}
}
