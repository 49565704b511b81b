package jsonl

import (
	"bytes"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// columnar is a decoder's state in Decode. Its slices have an entry for each column of each row.
type columnar struct {
	// text has a copy of the objects, and before and after the bounds of each value in it.
	text          []byte
	before, after []int32
	// odd marks the values that are not simply the text of their type, and oddRows has their rows by column.
	odd     []bool
	oddRows [][]int32
	missing [][]bool

	fields types.Fields
	others []int32
}

// Decode replaces the batch with the rows of some objects, a column at a time.
// After an error, it has the rows before the object at fault.
func (d *Decoder) Decode(objects [][]byte) (err error) {
	d.Batch.Len, err = d.findAll(objects)
	for c := range d.columns {
		if row, failure := d.parseColumn(c); failure != nil {
			d.Batch.Len, err = row, within(failure, `column "%s"`, d.columns[c].Name)
		}
	}
	for c, column := range d.Batch.Columns {
		column.Truncate(d.Batch.Len)
		d.missing[c] = d.missing[c][:min(len(d.missing[c]), d.Batch.Len)]
	}
	return err
}

// Missing says, for each column after Decode, which rows had no key for it. It is empty for a column that all had.
func (d *Decoder) Missing() [][]bool { return d.missing }

// findAll bounds the values of the objects up to the first that is malformed, and returns how many those are.
func (d *Decoder) findAll(objects [][]byte) (rows int, err error) {
	d.text = d.text[:0]
	for _, object := range objects {
		d.text = append(d.text, object...)
	}
	d.text = slices.Grow(d.text, types.FieldPadding)
	width, text := len(d.columns), types.Borrow(d.text)
	size := (len(objects) + 1) * width
	d.before, d.after, d.odd = types.Resized(d.before, size), types.Resized(d.after, size), types.Resized(d.odd, size)
	d.oddRows, d.missing = types.Resized(d.oddRows, width), types.Resized(d.missing, width)
	clear(d.odd)
	for c := range width {
		d.oddRows[c], d.missing[c] = d.oddRows[c][:0], d.missing[c][:0]
	}
	// Two objects may each have half of a character, but neither is then well formed.
	valid, escapes, start := types.InvalidOffset(text) < 0, bytes.IndexByte(d.text, '\\') >= 0, 0
	for row := range objects {
		object := text[start : start+len(objects[row])]
		if !valid {
			if err := types.CheckText(object); err != nil {
				return row, err
			}
		}
		if err := d.findValues(object); err != nil {
			return row, err
		}
		d.bound(row, start, escapes)
		start += len(object)
	}
	return len(objects), nil
}

// bound notes the values of an object that lies at start.
func (d *Decoder) bound(row, start int, escapes bool) {
	at := row * len(d.values)
	for c, value := range d.values {
		first, end := start+value.first, start+value.end
		switch text := d.text[first:end]; {
		case len(text) == 0, d.whole[c], text[0] == 'n', escapes && bytes.IndexByte(text, '\\') >= 0:
			d.odd[at+c], d.oddRows[c] = true, append(d.oddRows[c], int32(row))
		case text[0] == '"':
			first, end = first+1, end-1
		}
		d.before[at+c], d.after[at+c] = int32(first-1), int32(end)
	}
}

// parseColumn fills a column of the batch. With an error it returns the first row at fault.
func (d *Decoder) parseColumn(c int) (faulty int, err error) {
	v, f, width := d.Batch.Columns[c], &d.fields, len(d.columns)
	f.Data, f.Before, f.After, f.Stride, f.Len = d.text, d.before[c:], d.after[c:], width, d.Batch.Len
	d.others, faulty = v.SetCommon(f, d.format, d.others[:0]), f.Len
	for _, other := range d.others {
		if row := int(other); row < faulty && !d.odd[row*width+c] {
			if failure := v.SetText(row, f.Text(row), d.format); failure != nil {
				faulty, err = row, failure
			}
		}
	}
	for _, odd := range d.oddRows[c] {
		if row := int(odd); row < faulty {
			if failure := d.setOdd(c, row, f.Text(row)); failure != nil {
				faulty, err = row, failure
			}
		}
	}
	return faulty, err
}

func (d *Decoder) setOdd(c, row int, value string) error {
	if value == "" {
		if len(d.missing[c]) == 0 {
			d.missing[c] = append(d.missing[c], make([]bool, d.fields.Len)...)
		}
		d.missing[c][row] = true
	}
	// The value is parsed onto the column's end, and moved from there.
	v := d.Batch.Columns[c]
	end := v.Len()
	if err := d.appendValue(v, value, isJSON(v.Type)); err != nil {
		return err
	}
	v.Set(row, v, end)
	v.Truncate(end)
	return nil
}
