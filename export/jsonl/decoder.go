package jsonl

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/rawjson"
	"github.com/weirdb/weir/sql/types"
)

// A Decoder turns JSON objects into the rows of a batch, on one goroutine. A key
// names its column, other keys are ignored, and a column with no key is NULL. A
// string is read as the text of its column's type, except in a column of JSON.
type Decoder struct {
	// Batch has the rows so far. Its strings may borrow the objects, and its owner resets it.
	Batch *types.Batch

	columns []types.Column
	places  map[string]int
	format  *types.Format
	// whole marks the columns that may take a value's JSON as it is, or need to see its quotes.
	whole []bool
	// values has the place of each column's JSON text in the present object. It is empty for one with no key.
	values []span
	// order and tail are what lay around the values of the last object, since the next one mostly has the same. They borrow last.
	order []knownKey
	tail  string
	last  []byte

	columnar
}

type span struct{ first, end int }

type knownKey struct {
	// lead is all between the value before and this key's.
	lead string
	// place is the key's column, or -1.
	place int
}

// NewDecoder returns a decoder of the given columns.
func NewDecoder(columns []types.Column, format *types.Format) *Decoder {
	d := &Decoder{Batch: types.NewBatch(), columns: columns, places: map[string]int{}, format: format, values: make([]span, len(columns))}
	for c, column := range columns {
		d.Batch.Columns, d.places[column.Name] = append(d.Batch.Columns, types.NewVector(column.Type)), c
		d.whole = append(d.whole, isJSON(column.Type) || column.Type.IsList())
	}
	return d
}

// Append adds the row of one object. After an error the batch is as it was.
func (d *Decoder) Append(object string) error {
	if err := d.findValues(object); err != nil {
		return err
	}
	for c, column := range d.Batch.Columns {
		if err := d.appendValue(column, object[d.values[c].first:d.values[c].end], isJSON(column.Type)); err != nil {
			for _, filled := range d.Batch.Columns[:c] {
				filled.Truncate(d.Batch.Len)
			}
			return within(err, `column "%s"`, d.columns[c].Name)
		}
	}
	d.Batch.Len++
	return nil
}

// within puts a place before the context that an error has.
func within(err error, format string, args ...any) error {
	located, place := *sql.AsError(err), fmt.Sprintf(format, args...)
	if located.Where != "" {
		place += ", " + located.Where
	}
	located.Where = place
	return &located
}

func (d *Decoder) findValues(object string) error {
	if clear(d.values); d.findFlat(object) {
		return nil
	}
	if !json.Valid(types.Bytes(object)) {
		return sql.Errorf(sql.InvalidTextRepresentation, "invalid input syntax for type json")
	}
	if kind := rawjson.Kind(rawjson.Trim(object)); kind != types.JSONObject {
		return sql.Errorf(sql.BadCopyFileFormat, "a row must be a JSON object, not a value of type %s", kind)
	}
	clear(d.values)
	d.last, d.order = append(d.last[:0], object...), d.order[:0]
	object = types.Borrow(d.last)
	at := 0
	for quoted, value := range rawjson.Items(rawjson.Trim(object)) {
		// Only punctuation and white space come before the key, and between it and the value.
		first := at + strings.IndexByte(object[at:], '"') + len(quoted)
		first += strings.IndexByte(object[first:], value[0])
		key := knownKey{object[at:first], d.placeOf(quoted)}
		if d.order, at = append(d.order, key), first+len(value); key.place >= 0 {
			d.values[key.place] = span{first, at}
		}
	}
	d.tail = object[at:]
	return nil
}

func (d *Decoder) placeOf(quoted string) int {
	name, err := rawjson.Unquote(quoted)
	if place, known := d.places[name]; known && err == nil {
		return place
	}
	return -1
}

func (d *Decoder) appendValue(into *types.Vector, value string, nullIsValue bool) (err error) {
	switch {
	case value == "" || value == "null" && !nullIsValue:
		into.AppendNull()
		return nil
	case isJSON(into.Type):
	case value[0] == '"':
		if value, err = rawjson.Unquote(value); err != nil {
			return err
		}
	case value[0] == '[' && into.Type.IsList():
		return d.appendArray(into, value)
	}
	return into.AppendText(value, d.format)
}

func (d *Decoder) appendArray(into *types.Vector, array string) error {
	elements := types.NewVector(into.Type.Element())
	for _, item := range rawjson.Items(array) {
		if err := d.appendValue(elements, item, false); err != nil {
			return err
		}
	}
	into.AppendString(types.PackArray(elements))
	return nil
}

// Exact reports whether every value of a type reads back as it was. The json
// type loses its line breaks and outer spaces, and in an array null becomes NULL.
func Exact(t types.Type) bool { return t.Kind != types.JSON && (t.Kind != types.JSONB || !t.Array) }
