package load

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/sql/types"
)

// A cell is one value of a file.
type cell struct {
	text string
	kind cellKind
}

type cellKind uint8

const (
	absent cellKind = iota // a key that a JSON object lacks
	null
	bare    // as somebody wrote it, with no quotes
	quoted  // likewise, in quotes
	exact   // as a program wrote it, which needs no respelling
	escaped // in PostgreSQL's text format
	rawJSON
)

// A record is one row of a file. It is valid until the next is read.
type record struct {
	line  int64
	raw   string
	cells []cell
	// fault says why it cannot be loaded, if that is plain from its form.
	fault error
}

// A table is the rows of a file, without the empty ones.
type table interface {
	// columns returns the names so far, which only JSON adds to. Only Parquet knows their types.
	columns() []types.Column
	// next returns nil at the end.
	next() (*record, error)
}

// A file is a source whose format and layout are known.
type file struct {
	*Source
	options *Options
	format  string
	layout
}

// inspect tells a source's format and layout. The relation may be nil.
func inspect(source *Source, options *Options, into *relation) (*file, error) {
	f := &file{Source: source, options: options, format: options.Format}
	if f.format == formatParquet || f.format == "" && source.startsWith(parquetMagic) {
		f.format = formatParquet
		return f, nil
	}
	sample, err := source.sample(options.Encoding)
	if err != nil {
		return nil, err
	}
	stem, _ := compress.Cut(strings.ToLower(source.Name))
	if f.format == formatJSON || f.format == "" && looksLikeJSON(filepath.Ext(stem), string(sample)) {
		f.format = formatJSON
		return f, checkJSONLines(string(sample))
	}
	f.layout, err = findLayout(sample, options, into)
	return f, err
}

// open starts to read the rows: all of them, or for a look ahead those that can be read again.
func (f *file) open(lookAhead bool) (table, error) {
	if f.format == formatParquet {
		return openParquet(f.Source)
	}
	data := f.peek
	if !lookAhead {
		data = f.whole
	}
	text, err := f.decode(data())
	switch {
	case err != nil:
		return nil, err
	case f.format == formatJSON:
		return newJSONTable(text), nil
	}
	return newDelimitedTable(text, f.layout, f.options), nil
}

func (f *file) decode(data io.Reader) (io.Reader, error) {
	text, err := f.text(data, f.options.Encoding)
	if f.backslashesUnknown {
		text = refuseBackslashes(text)
	}
	return text, err
}

// A lineError is about one line of a file, or one row of Parquet.
type lineError struct {
	line int64
	error
}

func (e lineError) Unwrap() error { return e.error }

func faultAt(line int64, format string, args ...any) error {
	return lineError{line, fmt.Errorf(format, args...)}
}
