package deploy

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// A reader walks the YAML tree of one file, so that each error has its line.
type reader struct {
	path string
	dir  string
	env  func(name string) (string, bool)
}

// A field reads the value of one key.
type field func(entry *ast.MappingValueNode) error

func (r *reader) errorf(at ast.Node, format string, args ...any) error {
	return &Error{r.path, lineOf(at), fmt.Sprintf(format, args...)}
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func hasKey(key string) func(*ast.MappingValueNode) bool {
	return func(entry *ast.MappingValueNode) bool { return keyOf(entry) == key }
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

// fields reads a mapping.
func (r *reader) fields(node ast.Node, fields map[string]field) error {
	entries, mistake := r.entries(node)
	for _, entry := range entries {
		switch read := fields[keyOf(entry)]; {
		case read != nil:
			if err := read(entry); err != nil {
				return err
			}
		case mistake == nil:
			keys := slices.Sorted(maps.Keys(fields))
			mistake = r.errorf(entry.Key, "unknown key %s; the keys here are %s", quoteKey(entry), strings.Join(keys, ", "))
		}
	}
	return mistake
}

var plainKey = regexp.MustCompile(`^[\pL\d_. -]*$`)

// quoteKey does not show a key that may be the rest of a URL, cut off at a comma inside { }.
func quoteKey(entry *ast.MappingValueNode) string {
	if !plainKey.MatchString(keyOf(entry)) {
		return "that is not a plain word (quote a value that has a comma)"
	}
	return strconv.Quote(keyOf(entry))
}

// scalar returns the field that parses a single value.
func scalar[T any](r *reader, into *T, parse func(string) (T, error)) field {
	return func(entry *ast.MappingValueNode) error {
		written, err := plainText(entry.Value)
		if err == nil {
			err = r.parseValue(written, property(into, parse))
		}
		if err != nil {
			return r.errorf(entry.Key, "%s: %v", keyOf(entry), err)
		}
		return nil
	}
}

func plainText(node ast.Node) (string, error) {
	switch node.(type) {
	case nil, *ast.NullNode:
		return "", nil
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return node.GetToken().Value, nil
	default:
		return "", errors.New("expected one plain value")
	}
}

// A setter parses a value, and keeps it.
type setter func(text string) error

func property[T any](into *T, parse func(string) (T, error)) setter {
	return func(text string) (err error) {
		*into, err = parse(text)
		return err
	}
}

// parseValue expands a value and sets it. An error quotes it as it is written,
// since what comes from the environment may be secret.
func (r *reader) parseValue(written string, set setter) error {
	text, err := r.expand(written)
	if err != nil {
		return err
	} else if text == "" {
		return errors.New("the value is empty")
	}
	if err = set(text); err != nil && text != written {
		return errors.New(strings.ReplaceAll(err.Error(), strconv.Quote(text), strconv.Quote(written)))
	}
	return err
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
