package load

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// defaultMarker asks for a column's default. No value is escaped to it.
const defaultMarker = `\D`

// A rowWriter puts a file's records into the form of COPY's text format.
type rowWriter struct {
	*relation
	speller *speller
	header  []types.Column
	// slots has, for each column of the header, its position in places, or -1.
	slots []int
	// places are the relation's columns that the rows have.
	places []int
	row    []cell
}

// sendRows reads a file cell by cell, and returns the number of rows that the server took.
func (l *Loader) sendRows(ctx context.Context, f *file) (int64, []types.Column, error) {
	rows, err := f.open(false)
	if err != nil {
		return 0, nil, err
	}
	w, out := &rowWriter{relation: l.relation, speller: newSpeller(f.options)}, &sender{Loader: l, file: f}
	w.speller.commaLikely = f.separator == decimalCommaSeparator
	w.speller.lookAheadIn(f, w.typeOf)
	for {
		rec, err := rows.next()
		header := rows.columns()
		if rec == nil || err != nil || len(header) > len(w.header) || out.isFull() {
			// The fault of an earlier row comes first.
			if earlier := out.flush(ctx); earlier != nil {
				err = earlier
			}
		}
		if rec == nil || err != nil {
			return out.taken, header, err
		}
		if len(header) > len(w.header) {
			w.extend(header)
			out.statement = w.statement(f.format == formatJSON)
		}
		fault := rec.fault
		if fault == nil {
			fault = w.fill(rec)
		}
		if fault == nil {
			out.data = w.appendRow(out.data)
			out.endRow(rec)
		} else if err := out.refuse(ctx, rec, fault); err != nil {
			return 0, nil, err
		}
	}
}

func (w *rowWriter) typeOf(name string) types.Type {
	if place := w.place(name); place >= 0 {
		return w.columns[place].Type
	}
	return types.Text.Type()
}

func (w *rowWriter) extend(header []types.Column) {
	for _, c := range header[len(w.header):] {
		place := w.place(c.Name)
		if place >= 0 && !slices.Contains(w.places, place) {
			w.places, w.row = append(w.places, place), append(w.row, cell{})
		}
		w.slots = append(w.slots, slices.Index(w.places, place))
	}
	w.header = header
}

func (w *rowWriter) statement(sparse bool) string {
	// The option takes the server's other cores out of the work.
	if sparse && slices.ContainsFunc(w.places, func(place int) bool { return w.columns[place].hasDefault }) {
		return w.copyInto(w.places, "DEFAULT '"+defaultMarker+"'")
	}
	return w.copyInto(w.places, "FORMAT text")
}

// fill respells a record's cells into the row.
func (w *rowWriter) fill(rec *record) (err error) {
	if len(w.places) == 0 {
		return fmt.Errorf("nothing in the row names a column of %s (%s); --map NAME=COLUMN pairs names", w.name, strings.Join(w.names(), ", "))
	}
	clear(w.row)
	for i, c := range rec.cells {
		slot := w.slots[i]
		if slot < 0 || c.kind == absent {
			continue
		}
		into := &w.columns[w.places[slot]]
		if w.row[slot].kind != absent {
			return fmt.Errorf("the row has two values for column %s", into.Name)
		}
		// Some writers of Parquet do not mark text as such.
		if from := w.header[i].Type; from == types.Bytea.Type() && into.Type.Kind != types.Bytea && c.kind == exact {
			raw, _ := hex.DecodeString(c.text[len(`\x`):]) // It was printed so.
			c.text = string(raw)
		}
		if w.row[slot], err = w.speller.respell(c, into.Type, rec.line); err != nil {
			return err
		}
	}
	return nil
}

var textEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func (w *rowWriter) appendRow(data []byte) []byte {
	for slot, c := range w.row {
		switch {
		case c.kind == absent && w.columns[w.places[slot]].hasDefault:
			c.text = defaultMarker
		case c.kind <= null:
			c.text = `\N`
		case c.kind == exact:
			c.text = textEscapes.Replace(c.text)
		}
		data = append(append(data, c.text...), '\t')
	}
	data[len(data)-1] = '\n'
	return data
}
