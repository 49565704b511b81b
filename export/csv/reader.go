package csv

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// readBytes is how much is read at once. A header must fit in it.
const readBytes = 256 << 10

// A Reader turns delimited text into batches, on one goroutine.
type Reader struct {
	text     *bufio.Reader
	splitter *copyformat.Splitter
	decoder  *copyformat.Decoder
	chunk    *copyformat.Chunk
	ended    bool
	// places has the field of each column of batch.
	places []int
	batch  types.Batch
}

// NewReader returns a reader of some of the columns that the text's header names.
// The name is for messages.
func NewReader(name string, text io.Reader, dialect copyformat.Format, columns []types.Column, format *types.Format) (*Reader, error) {
	buffered, options := bufio.NewReaderSize(text, readBytes), copyformat.Defaults(dialect)
	names, err := readHeader(name, buffered, options)
	if err != nil {
		return nil, err
	}
	options.Header = true
	return NewBareReader(name, buffered, options, names, columns, format)
}

// NewBareReader is NewReader for any options, and for text whose fields are known by other means.
func NewBareReader(name string, text io.Reader, options copyformat.Options, names []string, columns []types.Column, format *types.Format) (*Reader, error) {
	r := &Reader{text: bufio.NewReaderSize(text, readBytes), splitter: copyformat.NewSplitter(options, name)}
	fields := make([]types.Column, len(names))
	for i, name := range names {
		fields[i] = types.Column{Name: name, Type: types.Text.Type()}
	}
	for _, column := range columns {
		at := slices.Index(names, column.Name)
		if at < 0 {
			return nil, sql.Errorf(sql.UndefinedColumn, `the file has no column "%s"`, column.Name)
		}
		fields[at], r.places = column, append(r.places, at)
	}
	r.decoder = copyformat.NewDecoder(options, name, fields, format)
	return r, nil
}

// readHeader returns the names in the first row, and leaves that unread.
func readHeader(name string, text *bufio.Reader, options copyformat.Options) ([]string, error) {
	start, err := text.Peek(readBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	end, count := measureRow(start, options)
	fields := make([]types.Column, min(count, sql.MaxColumns+1))
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = strconv.Itoa(i + 1)
		fields[i] = types.Column{Name: names[i], Type: types.Text.Type()}
	}
	header, _ := NewBareReader(name, bytes.NewReader(start[:end]), options, names, fields, nil) // Each field is among the names.
	defer header.Close()
	row, err := header.Next()
	if err != nil {
		return nil, err
	} else if row == nil {
		return nil, sql.Errorf(sql.BadCopyFileFormat, "the file has no header")
	}
	for i, field := range row.Columns {
		if names[i] = ""; !field.IsNull(0) {
			names[i] = strings.Clone(field.Strings[0])
		}
	}
	return names, nil
}

// measureRow returns the length of the first row, and the number of its fields.
func measureRow(text []byte, options copyformat.Options) (length, fields int) {
	quoted := false
	for i, c := range text {
		switch {
		case c == options.Quote && options.Format == copyformat.CSV:
			quoted = !quoted
		case c == options.Delimiter && !quoted:
			fields++
		case c == '\n' && !quoted:
			return i + 1, fields + 1
		}
	}
	return len(text), fields + 1
}

// Next returns the next batch, or nil at the end. Its strings are valid until the next call.
func (r *Reader) Next() (*types.Batch, error) {
	for {
		if r.chunk == nil {
			if err := r.nextChunk(); r.chunk == nil || err != nil {
				return nil, err
			}
		}
		fields, err := r.decoder.Next()
		if err != nil {
			return nil, err
		}
		if fields != nil {
			r.batch = types.Batch{Len: fields.Len, Columns: r.batch.Columns[:0]}
			for _, at := range r.places {
				r.batch.Columns = append(r.batch.Columns, fields.Columns[at])
			}
			return &r.batch, nil
		}
		r.release()
	}
}

func (r *Reader) nextChunk() (err error) {
	for {
		if r.chunk, err = r.splitter.Next(r.ended); r.chunk != nil {
			r.decoder.Start(r.chunk)
		}
		if r.chunk != nil || err != nil || r.ended {
			return err
		}
		if _, err := r.text.Peek(1); errors.Is(err, io.EOF) {
			r.ended = true
			continue
		} else if err != nil {
			return err
		}
		data, _ := r.text.Peek(r.text.Buffered())
		_, _ = r.text.Discard(len(data) - len(r.splitter.Write(data))) // These bytes are buffered.
	}
}

func (r *Reader) release() {
	if r.chunk != nil {
		r.chunk.Release()
		r.chunk = nil
	}
}

// Close frees the reader's buffers.
func (r *Reader) Close() error {
	r.release()
	return nil
}
