package parquet

import (
	"errors"
	"io"
	"slices"

	lib "github.com/parquet-go/parquet-go"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A File is an open Parquet file.
type File struct{ file *lib.File }

// Open reads a file's footer.
func Open(data io.ReaderAt, size int64) (_ *File, err error) {
	defer guard(&err)
	file, err := lib.OpenFile(data, size, lib.SkipPageIndex(true), lib.SkipBloomFilters(true), lib.ReadBufferSize(64<<10))
	return &File{file}, err
}

// guard gives a SQLSTATE to whatever the library makes of a damaged file, a panic included.
func guard(err *error) {
	cause := recover()
	if _, coded := errors.AsType[*sql.Error](*err); cause == nil && *err != nil && !coded {
		cause = *err
	}
	if cause != nil {
		*err = sql.Errorf(sql.BadCopyFileFormat, "invalid Parquet file: %v", cause)
	}
}

// Names returns the names of the file's columns.
func (f *File) Names() (names []string) {
	for _, column := range f.file.Root().Columns() {
		names = append(names, column.Name())
	}
	return names
}

// A Reader turns the rows of a file into batches, on one goroutine.
type Reader struct {
	file    *lib.File
	columns []*columnReader
	batch   *types.Batch
	// group is the next row group, and left the number of rows that the present one has yet to give.
	group int
	left  int64
}

// NewReader returns a reader of some of the file's columns, by name. A value of
// another type than its column's is converted by way of its text in format.
func (f *File) NewReader(columns []types.Column, format *types.Format) (_ *Reader, err error) {
	defer guard(&err)
	r := &Reader{file: f.file, batch: types.NewBatch()}
	for _, column := range columns {
		at := slices.Index(f.Names(), column.Name)
		if at < 0 {
			return nil, sql.Errorf(sql.UndefinedColumn, `the file has no column "%s"`, column.Name)
		}
		reader, err := newColumnReader(f.file.Root().Columns()[at], column, format)
		if err != nil {
			return nil, err
		}
		r.columns, r.batch.Columns = append(r.columns, reader), append(r.batch.Columns, types.NewVector(column.Type))
	}
	return r, nil
}

// Next returns the next batch, or nil at the end.
func (r *Reader) Next() (_ *types.Batch, err error) {
	defer guard(&err)
	for ; r.left <= 0; r.group++ {
		if r.group == len(r.file.RowGroups()) {
			return nil, nil
		}
		if err := r.startGroup(); err != nil {
			return nil, err
		}
	}
	r.batch.Reset()
	r.batch.Len = int(min(r.left, types.BatchRows))
	r.left -= int64(r.batch.Len)
	for c, column := range r.columns {
		if err := column.read(r.batch.Columns[c], r.batch.Len); err != nil {
			return nil, err
		}
	}
	return r.batch, nil
}

func (r *Reader) startGroup() error {
	group, meta := r.file.RowGroups()[r.group], r.file.Metadata().RowGroups[r.group]
	r.left = group.NumRows()
	for _, column := range r.columns {
		if err := column.start(group.ColumnChunks()[column.index], meta.Columns[column.index].MetaData); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the reader's buffers. The file stays open.
func (r *Reader) Close() error {
	for _, column := range r.columns {
		column.close()
	}
	return nil
}
