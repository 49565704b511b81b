package formats

import (
	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/export/csv"
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/jsonl"
	"github.com/weirdb/weir/export/parquet"
)

var writers = map[string]func(*compress.Codec) file.Format{
	"csv":     csv.Format.Compressed,
	"tsv":     csv.TSV.Compressed,
	"jsonl":   jsonl.Format.Compressed,
	"parquet": parquet.Format,
}

// Find returns the format of a type of target, if that writes files. The
// compression is "gzip" or "zstd", and anything else means none.
func Find(kind, compression string) (file.Format, bool) {
	writer, known := writers[kind]
	if !known {
		return file.Format{}, false
	}
	return writer(compress.Named(compression)), true
}
