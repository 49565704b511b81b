package csv

import (
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// Format and TSV make a file.Folder write values between commas, and between tabs.
var (
	Format = file.Format{Extension: ".csv", NewEncoder: NewEncoder}
	TSV    = file.Format{Extension: ".tsv", NewEncoder: newTSVEncoder}
)

// NewEncoder returns an encoder of CSV, whose header is the names of the columns.
func NewEncoder(columns []types.Column) target.Encoder { return newEncoder(copyformat.CSV, columns) }

func newTSVEncoder(columns []types.Column) target.Encoder {
	return newEncoder(copyformat.Text, columns)
}

type encoder struct{ *copyformat.Encoder }

func newEncoder(dialect copyformat.Format, columns []types.Column) encoder {
	options, format := copyformat.Defaults(dialect), types.DefaultFormat()
	options.Header = true
	return encoder{copyformat.NewEncoder(options, columns, &format)}
}

func (e encoder) Rows(dst []byte, batch *types.Batch, _ int64) []byte {
	return e.Encoder.Rows(dst, batch)
}
