package load

import (
	"errors"
	"strings"

	"github.com/weirdb/weir/export/parquet"
	"github.com/weirdb/weir/sql/types"
)

const parquetMagic = "PAR1"

// A parquetTable gives each value as the text of its own type, for the server to read as its column's.
type parquetTable struct {
	source *Source
	shape  []types.Column
	rows   int64
	reader *parquet.Reader
	format types.Format

	batch  *types.Batch
	row    int
	text   []byte
	record record
}

func openParquet(source *Source) (table, error) {
	if source.rest != nil {
		return nil, errors.New("a Parquet file is read from its end, so a large one cannot come through a pipe; name the file")
	}
	file, err := parquet.Open(source.start, source.start.Size())
	if err != nil {
		return nil, err
	}
	t := &parquetTable{source: source, rows: file.Rows(), format: types.DefaultFormat(), batch: types.NewBatch()}
	if t.shape, err = file.Columns(); err != nil {
		return nil, err
	}
	t.record.cells = make([]cell, len(t.shape))
	t.reader, err = file.NewReader(t.shape, &t.format)
	return t, err
}

func (t *parquetTable) columns() []types.Column { return t.shape }

func (t *parquetTable) next() (_ *record, err error) {
	rec := &t.record
	if t.row++; t.row >= t.batch.Len {
		t.source.report(int64(float64(t.source.Size()) * float64(rec.line) / float64(max(1, t.rows))))
		if t.batch, err = t.reader.Next(); t.batch == nil || err != nil {
			return nil, errors.Join(err, t.reader.Close())
		}
		t.row = 0
	}
	t.text = t.text[:0]
	for i, column := range t.batch.Columns {
		start := len(t.text)
		if rec.cells[i].kind = null; !column.IsNull(t.row) {
			t.text = column.Text(t.text, t.row, &t.format)
			rec.cells[i] = cell{types.Borrow(t.text[start:]), exact}
		}
		t.text = append(t.text, '\t')
	}
	rec.line, rec.raw = rec.line+1, strings.TrimSuffix(types.Borrow(t.text), "\t")
	return rec, nil
}
