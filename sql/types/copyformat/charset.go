package copyformat

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// charsets are PostgreSQL's single-byte encodings, by their names without punctuation.
var charsets = map[string]*charmap.Charmap{
	"utf8": nil, "unicode": nil, "sqlascii": nil,
	"latin1": charmap.ISO8859_1, "latin2": charmap.ISO8859_2, "latin3": charmap.ISO8859_3, "latin4": charmap.ISO8859_4,
	"latin5": charmap.ISO8859_9, "latin6": charmap.ISO8859_10, "latin7": charmap.ISO8859_13, "latin8": charmap.ISO8859_14,
	"latin9": charmap.ISO8859_15, "latin10": charmap.ISO8859_16,
	"iso88591": charmap.ISO8859_1, "iso88592": charmap.ISO8859_2, "iso88595": charmap.ISO8859_5, "iso88596": charmap.ISO8859_6,
	"iso88597": charmap.ISO8859_7, "iso88598": charmap.ISO8859_8, "iso88599": charmap.ISO8859_9, "iso885915": charmap.ISO8859_15,
	"koi8": charmap.KOI8R, "koi8r": charmap.KOI8R, "koi8u": charmap.KOI8U, "win866": charmap.CodePage866, "win874": charmap.Windows874,
	"win1250": charmap.Windows1250, "win1251": charmap.Windows1251, "win1252": charmap.Windows1252, "win1253": charmap.Windows1253,
	"win1254": charmap.Windows1254, "win1255": charmap.Windows1255, "win1256": charmap.Windows1256, "win1257": charmap.Windows1257,
	"win1258": charmap.Windows1258,
}

var multibyteCharsets = strings.Fields("big5 euccn eucjp eucjis2004 euckr euctw gb18030 gbk johab muleinternal sjis shiftjis shiftjis2004 uhc")

func (p *optionParser) setEncoding(option *ast.Option) error {
	name := strings.NewReplacer("-", "", "_", "", " ", "", "windows", "win").Replace(strings.ToLower(option.Value))
	p.charsetName = strings.ToUpper(name)
	var known bool
	switch p.charset, known = charsets[name]; {
	case slices.Contains(multibyteCharsets, name), p.charset != nil && p.Format == Binary:
		return sql.Unsupported("COPY in this format and the encoding %s", option.Value).WithHint("Convert the file to UTF-8.")
	case !known:
		return invalid(`argument to option "encoding" must be a valid encoding name`).At(int(option.Pos))
	}
	return nil
}

// appendDecoded appends data as UTF-8.
func (o *Options) appendDecoded(dst, data []byte) ([]byte, error) {
	for _, c := range data {
		r := o.charset.DecodeByte(c)
		if r == utf8.RuneError && c < 0xa0 && strings.HasPrefix(o.charset.String(), "ISO") {
			r = rune(c) // The tables leave out the control characters that all ISO 8859 encodings share.
		}
		if r == utf8.RuneError {
			return dst, sql.Errorf(sql.UntranslatableCharacter, `character with byte sequence 0x%02x in encoding "%s" has no equivalent in encoding "UTF8"`, c, o.charsetName)
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, nil
}

// Transcode turns what an Encoder wrote into the encoding of the options, in place.
func (o *Options) Transcode(data []byte) ([]byte, error) {
	if o.charset == nil {
		return data, nil
	}
	out := data[:0]
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		c, ok := o.charset.EncodeRune(r)
		if !ok {
			return nil, sql.Errorf(sql.UntranslatableCharacter, `character with byte sequence %s in encoding "UTF8" has no equivalent in encoding "%s"`, hexBytes(data[:size]), o.charsetName)
		}
		out, data = append(out, c), data[size:]
	}
	return out, nil
}

func hexBytes(data []byte) string { return fmt.Sprintf("% #x", data) }
