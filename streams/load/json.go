package load

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/rawjson"
	"github.com/weirdb/weir/sql/types"
)

// maxKeys bounds the different keys of a file's objects.
const maxKeys = 4 * sql.MaxColumns

var (
	jsonStart    = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	jsonDocument = regexp.MustCompile(`^\s*(\[|\{\s*\n)`)
	errNoObject  = errors.New("the line is not one JSON object")
)

func looksLikeJSON(extension, sample string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson", ".json"}, extension) || jsonStart.MatchString(sample)
}

func checkJSONLines(sample string) error {
	if jsonDocument.MatchString(sample) {
		return errors.New("it is a JSON array or an indented document, not one object a line; jq -c '.[]' turns an array into lines")
	}
	return nil
}

// A jsonTable has a row for each line's object, and a column for each key that it has seen.
type jsonTable struct {
	scanner *bufio.Scanner
	keys    []types.Column
	// places finds a key as it is written.
	places map[string]int
	record record
}

func newJSONTable(text io.Reader) *jsonTable {
	return &jsonTable{places: map[string]int{}, scanner: newScanner(text, func(data []byte, final bool) (int, []byte, error) {
		end := strings.IndexAny(types.Borrow(data), "\r\n")
		if end < 0 {
			end = len(data)
		}
		if next, known := pastLineEnd(types.Borrow(data), end, final); known && next > 0 {
			return next, data[:end], nil
		}
		return 0, nil, nil
	})}
}

func (t *jsonTable) columns() []types.Column { return t.keys }

func (t *jsonTable) next() (*record, error) {
	for rec := &t.record; t.scanner.Scan() && t.scanner.Err() == nil; {
		clear(rec.cells)
		rec.line, rec.raw, rec.fault = rec.line+1, rawjson.Trim(types.Borrow(t.scanner.Bytes())), nil
		switch {
		case rec.raw == "":
			continue
		case rec.raw[0] != '{' || !json.Valid(types.Bytes(rec.raw)):
			rec.fault = errNoObject
			return rec, nil
		}
		return rec, t.readKeys(rec)
	}
	return nil, t.scanner.Err()
}

func (t *jsonTable) readKeys(rec *record) error {
	for key, value := range rawjson.Items(rec.raw) {
		place, known := t.places[key]
		if !known {
			name, err := rawjson.Unquote(key)
			if err != nil {
				return lineError{rec.line, err}
			}
			if place = len(t.keys); place == maxKeys {
				return faultAt(rec.line, "the objects have more than %d different keys", maxKeys)
			}
			t.places[strings.Clone(key)], t.keys = place, append(t.keys, types.Column{Name: strings.Clone(name)})
			rec.cells = append(rec.cells, cell{})
		}
		rec.cells[place] = cell{value, rawJSON}
	}
	return nil
}

// fromJSON returns what a JSON value stands for in a column of some type.
func fromJSON(value string, t types.Type) (cell, error) {
	isJSON := t.Kind == types.JSON || t.Kind == types.JSONB
	switch {
	case value == "null":
		return cell{kind: null}, nil
	case value[0] == '"' && (!isJSON || t.Array):
		text, err := rawjson.Unquote(value)
		return cell{text, quoted}, err
	case value[0] != '[' || !t.Array:
		return cell{value, exact}, nil
	}
	elements, array := types.NewVector(types.Text.Type()), types.NewVector(textArray)
	for _, item := range rawjson.Items(value) {
		element, err := fromJSON(item, t.Element())
		if err != nil {
			return element, err
		}
		if elements.AppendString(element.text); element.kind == null {
			elements.SetNull(elements.Len() - 1)
		}
	}
	array.AppendString(types.PackArray(elements))
	return cell{string(array.Text(nil, 0, nil)), exact}, nil
}

var textArray = types.Type{Kind: types.Text, Array: true}
