package volt

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"hash"
	"net/url"
	"unicode/utf8"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// Encoders returns the maker of encoders for one of Volt's formats: "csv", "tsv" or "form".
func Encoders(config *deploy.Volt, format string) func([]types.Column) target.Encoder {
	delimiters := delimitersOf(config, format)
	return func(columns []types.Column) target.Encoder {
		if format == "form" {
			return &form{config: config, columns: columns, printers: printers(config, columns)}
		}
		return &delimited{
			printers:  printers(config, columns),
			separator: delimiters[0], quote: delimiters[1], escape: delimiters[2], lineEnd: delimiters[3],
		}
	}
}

// delimitersOf returns the separator, the quote, the escape and the line end.
func delimitersOf(config *deploy.Volt, format string) []rune {
	if config.Delimiters != nil {
		return config.Delimiters
	}
	return map[string][]rune{"csv": {',', '"', '"', '\n'}, "tsv": {'\t', 0, 0, '\n'}}[format]
}

// delimited writes CSV and TSV. A quote or an escape of NUL means none.
type delimited struct {
	printers                          []printer
	separator, quote, escape, lineEnd rune
	scratch                           []byte
}

func (*delimited) Header(dst []byte) []byte { return dst }

func (e *delimited) Rows(dst []byte, batch *types.Batch, _ int64) []byte {
	for i := range batch.Len {
		for c, column := range batch.Columns {
			if c > 0 {
				dst = utf8.AppendRune(dst, e.separator)
			}
			dst = e.appendQuote(dst)
			dst = e.appendQuote(e.protect(e.printers[c].orNull(dst, column, i), len(dst)))
		}
		dst = utf8.AppendRune(dst, e.lineEnd)
	}
	return dst
}

func (e *delimited) appendQuote(dst []byte) []byte {
	if e.quote == 0 {
		return dst
	}
	return utf8.AppendRune(dst, e.quote)
}

// protect puts the escape before each quote and escape in dst[start:].
func (e *delimited) protect(dst []byte, start int) []byte {
	value := dst[start:]
	if e.escape == 0 || !bytes.ContainsRune(value, e.escape) && (e.quote == e.escape || !bytes.ContainsRune(value, e.quote)) {
		return dst
	}
	e.scratch, dst = append(e.scratch[:0], value...), dst[:start]
	for _, r := range string(e.scratch) {
		if r == e.quote || r == e.escape {
			dst = utf8.AppendRune(dst, e.escape)
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}

// form writes the fields of a request, so it is given one row at a time.
type form struct {
	config   *deploy.Volt
	columns  []types.Column
	printers []printer
	scratch  []byte
}

var hashes = map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}

func (*form) Header(dst []byte) []byte { return dst }

func (e *form) Rows(dst []byte, batch *types.Batch, _ int64) []byte {
	start := len(dst)
	add := func(name, value string) {
		if len(dst) > start {
			dst = append(dst, '&')
		}
		dst = append(append(append(dst, url.QueryEscape(name)...), '='), url.QueryEscape(value)...)
	}
	for c, column := range batch.Columns {
		e.scratch = e.printers[c].orNull(e.scratch[:0], column, 0)
		add(e.columns[c].Name, string(e.scratch))
	}
	if e.config.SigningKey != "" {
		signature := hmac.New(hashes[e.config.SignatureHash], []byte(e.config.SigningKey))
		signature.Write(dst[start:])
		add(e.config.SignatureName, base64.URLEncoding.EncodeToString(signature.Sum(nil)))
	}
	return dst
}
