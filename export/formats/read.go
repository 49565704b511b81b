package formats

import (
	"errors"
	"io"
	"path"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/export/csv"
	"github.com/weirdb/weir/export/jsonl"
	"github.com/weirdb/weir/export/parquet"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// A Reader turns a file into batches, on one goroutine.
type Reader interface {
	// Next returns the next batch, or nil at the end. It and its strings are valid until the next call.
	Next() (*types.Batch, error)
	// Close frees the reader, and leaves the file open.
	Close() error
}

// Open returns a reader of some of a file's columns, which it finds by name. The
// file's name gives its format and its compression, and format says how to read text.
func Open(name string, data *io.SectionReader, columns []types.Column, format *types.Format) (Reader, error) {
	stem, codec := compress.Cut(name)
	if path.Ext(name) == ".parquet" {
		file, err := parquet.Open(data, data.Size())
		if err != nil {
			return nil, err
		}
		return file.NewReader(columns, format)
	}
	text := io.NopCloser(data)
	if codec != nil {
		var err error
		if text, err = codec.NewReader(data); err != nil {
			return nil, err
		}
	}
	reader, err := openText(stem, text, columns, format)
	if err != nil {
		return nil, errors.Join(err, text.Close())
	}
	return textReader{reader, text}, nil
}

type batches interface {
	Next() (*types.Batch, error)
}

// A textReader owns the buffers of decompression. Those of the batches are left to the collector.
type textReader struct {
	batches
	io.Closer
}

func openText(name string, text io.Reader, columns []types.Column, format *types.Format) (batches, error) {
	switch extension := path.Ext(name); extension {
	case ".csv":
		return csv.NewReader(name, text, copyformat.CSV, columns, format)
	case ".tsv":
		return csv.NewReader(name, text, copyformat.Text, columns, format)
	case ".jsonl":
		return jsonl.NewReader(text, columns, format), nil
	default:
		return nil, sql.Unsupported("reading a file of type %q", extension)
	}
}

// Exact reports whether every value of a type comes back from a file as it went in.
func Exact(name string, t types.Type) bool {
	stem, _ := compress.Cut(name)
	return path.Ext(stem) != ".jsonl" || jsonl.Exact(t)
}
