package csv

import (
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// Format makes a file.Folder write CSV.
var Format = file.Format{Extension: ".csv", NewEncoder: newEncoder}

func newEncoder(columns []types.Column) file.Encoder {
	options, format := copyformat.Defaults(copyformat.CSV), types.DefaultFormat()
	options.Header = true
	return copyformat.NewEncoder(options, columns, &format)
}
