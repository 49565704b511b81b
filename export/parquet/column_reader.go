package parquet

import (
	"encoding/json"
	"errors"
	"io"

	lib "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A columnReader reads the values, or the lists of values, of one column.
type columnReader struct {
	name  string
	index int
	// In a list, elementLevel is the definition level from which an entry is an element.
	isList       bool
	elementLevel int
	format       *types.Format
	// decode appends a value to stored, which has the type that the file gives it.
	decode decoder
	stored *types.Vector

	pages  lib.Pages
	page   lib.Page
	values lib.ValueReader
	// waiting is the part of buffer that is yet to be read, and position is the place of its first entry in the chunk.
	buffer, waiting []lib.Value
	position        int64
	misfits         map[int64]string
}

func newColumnReader(node *lib.Column, column types.Column, format *types.Format) (*columnReader, error) {
	r := &columnReader{name: column.Name, format: format, buffer: make([]lib.Value, types.BatchRows)}
	for {
		if node.Repeated() {
			r.isList, r.elementLevel = true, node.MaxDefinitionLevel()
		}
		if node.Leaf() || len(node.Columns()) != 1 {
			break
		}
		node = node.Columns()[0]
	}
	switch {
	case !node.Leaf() || node.MaxRepetitionLevel() > 1 || node.Depth() > 1 && !r.isList:
		return nil, sql.Unsupported(`the nested Parquet column "%s"`, column.Name)
	case r.isList && !column.Type.Array:
		return nil, sql.Errorf(sql.DatatypeMismatch, `column "%s" is of type %s, but the file has lists`, column.Name, column.Type)
	}
	var kind types.Kind
	kind, r.decode = decoderOf(node.Type())
	r.index, r.stored = node.Index(), types.NewVector(kind.Type())
	return r, nil
}

func (r *columnReader) start(chunk lib.ColumnChunk, meta format.ColumnMetaData) error {
	r.close()
	r.pages, r.waiting, r.position, r.misfits = chunk.Pages(), nil, 0, nil
	for _, entry := range meta.KeyValueMetadata {
		if entry.Key != misfitsKey {
			continue
		}
		var all misfits
		if err := json.Unmarshal([]byte(entry.Value), &all); err != nil {
			return err
		}
		r.misfits = map[int64]string{}
		for text, positions := range all {
			for _, position := range positions {
				r.misfits[position] = text
			}
		}
	}
	return nil
}

func (r *columnReader) close() {
	if r.pages != nil {
		lib.Release(r.page)
		_ = r.pages.Close() // It only reads.
	}
	r.pages, r.page, r.values = nil, nil, nil
}

// fill makes sure that some entries are waiting, or returns io.EOF at the end of the chunk.
func (r *columnReader) fill() (err error) {
	for len(r.waiting) == 0 {
		if r.values == nil {
			lib.Release(r.page)
			if r.page, err = r.pages.ReadPage(); err != nil {
				return err
			}
			r.values = r.page.Values()
		}
		n, err := r.values.ReadValues(r.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if r.waiting = r.buffer[:n]; n == 0 {
			r.values = nil
		}
	}
	return nil
}

// read appends so many rows to an empty vector.
func (r *columnReader) read(into *types.Vector, rows int) error {
	if r.isList {
		return r.readLists(into, rows)
	}
	for into.Len() < rows {
		if err := r.fill(); err != nil {
			return err
		}
		if err := r.take(into, min(rows-into.Len(), len(r.waiting))); err != nil {
			return err
		}
	}
	return nil
}

func (r *columnReader) readLists(into *types.Vector, rows int) error {
	elements := types.NewVector(into.Type.Element())
	for range rows {
		if err := r.fill(); err != nil {
			return err
		}
		elements.Reset()
		level := r.waiting[0].DefinitionLevel()
		if level < r.elementLevel {
			r.skip(1)
		} else if err := r.readElements(elements); err != nil {
			return err
		}
		if level < r.elementLevel-1 {
			into.AppendNull()
		} else {
			into.AppendString(types.PackArray(elements))
		}
	}
	return nil
}

// readElements reads the list that the waiting entries start with. It may span pages.
func (r *columnReader) readElements(elements *types.Vector) error {
	for n := 1; ; n = 0 {
		for n < len(r.waiting) && r.waiting[n].RepetitionLevel() > 0 {
			n++
		}
		if err := r.take(elements, n); err != nil || len(r.waiting) > 0 {
			return err
		}
		if elements.Len() > sql.MaxResultRowBytes/8 {
			return sql.Errorf(sql.ProgramLimitExceeded, `a list in column "%s" is too long`, r.name)
		}
		if err := r.fill(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (r *columnReader) skip(n int) { r.waiting, r.position = r.waiting[n:], r.position+int64(n) }

// take appends n of the waiting entries.
func (r *columnReader) take(into *types.Vector, n int) (err error) {
	r.stored.Reset()
	for i := 0; i < n && err == nil; i++ {
		if value := &r.waiting[i]; value.IsNull() {
			r.stored.AppendNull()
		} else {
			err = r.decode(r.stored, value)
		}
	}
	first := into.Len()
	if err == nil {
		err = convert(into, r.stored, r.format)
	}
	for i := 0; i < n && err == nil && r.misfits != nil; i++ {
		if text, unfit := r.misfits[r.position+int64(i)]; unfit {
			value := types.NewVector(into.Type)
			if err = value.AppendText(text, nil); err == nil {
				into.Set(first+i, value, 0)
			}
		}
	}
	if r.skip(n); err != nil {
		located := *sql.AsError(err)
		located.Where = `column "` + r.name + `"`
		return &located
	}
	return nil
}

// convert appends all of stored to a vector of any type.
func convert(into, stored *types.Vector, format *types.Format) (err error) {
	from, to, first := stored.Type, into.Type, into.Len()
	if from == to.Plain() && !from.Is(types.Text) {
		into.AppendRange(stored, 0, stored.Len())
		for i := first; to.Mod != 0 && i < into.Len() && err == nil; i++ {
			if !into.IsNull(i) {
				err = into.ApplyModifier(i, false)
			}
		}
		return err
	}
	for i := 0; i < stored.Len() && err == nil; i++ {
		switch {
		case stored.IsNull(i):
			into.AppendNull()
		case from.Is(types.Text) || from.Is(types.Bytea): // Some writers do not mark their strings.
			err = into.AppendText(stored.Strings[i], format)
		default:
			err = into.AppendText(string(stored.Text(nil, i, format)), format)
		}
	}
	return err
}
